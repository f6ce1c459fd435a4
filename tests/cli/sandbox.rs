//! Runs the program in an empty folder.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};

use serde_json::Value;

/// Makes any recipe's side games few, so that a test is quick.
pub const QUICK: &str = "--set verdict.games=200 --set validation.games=40 --set validation.every=3 --set progress.games=10 --set verdict.mcts_games=2";

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The arguments are split at spaces, and `␣` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playbreed"));
        command.args(arguments.split_whitespace().map(|argument| argument.replace('␣', " ")));
        command
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        // The program may have finished without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap()
    }

    pub fn text(&self, arguments: &str) -> String {
        succeeded(self.run(arguments, ""))
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// A's score in a match.
    pub fn score(&self, arguments: &str) -> f64 {
        self.json(&format!("match {arguments}"))["score"].as_f64().unwrap()
    }

    /// Checks that the program exits with `status` and says all of `phrases` on standard error.
    #[track_caller]
    pub fn fails(&self, status: i32, arguments: &str, phrases: &[&str]) {
        let output = self.run(arguments, "");
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{arguments}: {message}");
        for phrase in phrases {
            assert!(message.contains(phrase), "{arguments}: no `{phrase}` in: {message}");
        }
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, phrases: &[&str]) {
        self.fails(2, arguments, phrases);
    }
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Ends its process when the test does, however that is.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// What `check --json` says of a rules file in which it finds nothing.
pub fn spotless() -> Value {
    serde_json::json!({"ok": true, "problems": [], "warnings": [], "compiled": true, "not_compiled": null})
}

/// Copies a folder of the project into the sandbox.
pub fn copy_in(sandbox: &Sandbox, from: &str, to: &str) {
    fs::create_dir_all(sandbox.path(to)).unwrap();
    for entry in fs::read_dir(format!("{}/{from}", env!("CARGO_MANIFEST_DIR"))).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            copy_in(sandbox, &format!("{from}/{name}"), &format!("{to}/{name}"));
        } else {
            fs::copy(entry.path(), sandbox.path(&format!("{to}/{name}"))).unwrap();
        }
    }
}
