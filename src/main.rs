//! The `playbreed` command.

fn main() -> std::process::ExitCode {
    playbreed::Playbreed::new().main()
}
