//! The `funge` command: runs a Funge-98 program.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base::text::grouped;
use base::{Error, Result, files};
use funge::sandbox::Sandbox;
use funge::{Cell, Halt};

use crate::commands::shared::context::Context;
use crate::commands::shared::seed::stream_or_fresh;
use crate::output;

const MAX_PROGRAM_BYTES: u64 = 4 * files::MIB;

/// Run a Funge-98 program in the sandbox
///
/// It has standard input and output, and no files, shell, environment or fingerprints. `q` gives the exit status.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed funge hello.b98")]
pub struct Args {
    /// The source file
    file: PathBuf,
    /// What the program's `y` is told besides its name
    arguments: Vec<String>,
    /// From 1 to 4 [default: 1 for .u98, 3 for .t98, otherwise 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=4))]
    dimensions: Option<u8>,
    /// Stop after this many steps
    #[arg(long, value_name = "N", default_value_t = 1_000_000_000)]
    max_steps: u64,
    /// Stop when space and stacks take about this many MiB
    #[arg(long, value_name = "MIB", default_value_t = 256)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    max_memory: u32,
    /// Fixes the choices of `?` [default: different each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// When it ends, print what is on its stack, the top first
    #[arg(long)]
    stack: bool,
}

pub fn run(args: Args, _: &Context) -> Result<ExitCode> {
    let program = files::read(&args.file, MAX_PROGRAM_BYTES)?;
    let dimensions = args.dimensions.map_or_else(|| usual_dimensions(&args.file), usize::from);
    let mut sandbox = Sandbox {
        input: io::stdin().lock(),
        output: BufWriter::new(io::stdout().lock()),
        rng: stream_or_fresh(args.seed).rng(),
        steps: args.max_steps,
        arguments: [vec![args.file.display().to_string()], args.arguments].concat(),
        clock,
        failure: None,
    };
    let max_bytes = (args.max_memory as usize).saturating_mul(1 << 20);
    let (halt, pointer) = sandbox.run(&program, dimensions, max_bytes);
    let problem = match sandbox.failure {
        Some(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(ExitCode::SUCCESS),
        Some(error) => format!("cannot write the output: {error}"),
        None => match halt {
            Halt::Quit(code) => {
                if args.stack {
                    let cells: Vec<String> = pointer.stack.iter().rev().map(Cell::to_string).collect();
                    output::print(&format!("{}\n", cells.join(" ")))?;
                }
                return Ok(ExitCode::from(code as u8));
            }
            Halt::Memory => format!("it needs over {} MiB; raise --max-memory", args.max_memory),
            _ => format!("it has not ended within {} steps; raise --max-steps", grouped(args.max_steps)),
        },
    };
    Err(Error::fault(format!("{}, at {:?}: {problem}", args.file.display(), &pointer.position[..dimensions])))
}

/// The dimensions that a file's extension implies: Unefunge, Trefunge, or else Befunge.
fn usual_dimensions(file: &Path) -> usize {
    match files::extension(file).as_str() {
        "u98" => 1,
        "t98" => 3,
        _ => 2,
    }
}

/// The date and the time in UTC, packed as the instruction `y` gives them.
fn clock() -> [Cell; 2] {
    let now = jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC);
    let pack = |high: Cell, middle: i8, low: i8| high << 16 | Cell::from(middle) << 8 | Cell::from(low);
    [
        pack(Cell::from(now.year()) - 1900, now.month(), now.day()),
        pack(now.hour().into(), now.minute(), now.second()),
    ]
}
