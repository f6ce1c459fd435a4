//! A program that is ready to start.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use base::{Error, files, names};

pub const NO_SHELL: &str = "No shell runs; for one, write sh -c '...'.";

/// A program with its arguments, and the folder that it runs in. An empty path is the working folder.
pub struct Program {
    words: Vec<String>,
    folder: PathBuf,
}

impl Program {
    pub fn new(words: Vec<String>, folder: &Path) -> Self {
        Self { words, folder: folder.to_owned() }
    }

    /// The program, its script and its network are inputs of this command too.
    pub fn note_inputs(&self) {
        for word in &self.words {
            files::note_input(&self.folder.join(word));
        }
    }

    pub fn cannot_start(&self, reason: &str) -> Error {
        let hint = if self.looks_meant_for_a_shell() { format!(". {NO_SHELL}") } else { String::new() };
        Error::fault(format!(
            "the program `{}` cannot start: {}{hint}",
            names::clip(&self.words[0]),
            reason.trim()
        ))
    }

    pub fn looks_meant_for_a_shell(&self) -> bool {
        let is_an_operator =
            |word: &String| ["|", "&&", ";", "<", ">"].contains(&word.as_str()) || word.starts_with("2>");
        self.words[0].contains('=') || self.words[0].starts_with('~') || self.words.iter().any(is_an_operator)
    }

    /// Starts the program with piped streams, as the leader of a new process group.
    pub fn spawn(&self) -> io::Result<Child> {
        let spawn = |program: &Path| {
            let mut command = Command::new(program);
            command
                .args(&self.words[1..])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            if !self.folder.as_os_str().is_empty() {
                command.current_dir(&self.folder);
            }
            #[cfg(unix)]
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            command.spawn()
        };
        let name = Path::new(&self.words[0]);
        if name.components().count() > 1 {
            return spawn(&self.folder.join(name));
        }
        // Debian keeps games out of the path of scripts and of root.
        spawn(name).or_else(|error| spawn(&Path::new("/usr/games").join(name)).map_err(|_| error))
    }
}

/// The command line, with quotes around each word that needs them.
impl std::fmt::Display for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let quoted = |word: &String| match word.is_empty() || word.contains([' ', '"', '\'']) {
            true => format!("'{}'", word.replace('\'', r"'\''")),
            false => word.clone(),
        };
        f.write_str(&self.words.iter().map(quoted).collect::<Vec<_>>().join(" "))
    }
}
