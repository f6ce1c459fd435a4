//! A program that is started once for each result, which is the last line that it prints.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::{Cancel, Result, names};
use search::Incident;

use super::incidents::{Incidents, Patience};
use super::process::{OUT_OF_TIME, Process};
use super::program::{NO_SHELL, Program};

pub const USUAL_CALL_TIME: Duration = Duration::from_secs(60);

pub struct Caller {
    folder: PathBuf,
    limit: Duration,
    incidents: Incidents,
    patience: Patience,
}

impl Caller {
    /// Calls run in `folder`, and each may take as long as `limit`. `mend` is advice for when they keep failing.
    pub fn new(folder: &Path, limit: Duration, mend: &'static str) -> Self {
        Self {
            folder: folder.to_owned(),
            limit,
            incidents: Incidents::default(),
            patience: Patience::new(mend),
        }
    }

    pub fn incidents(&self) -> Vec<Incident> {
        self.incidents.list()
    }

    /// Runs a command, and has `read` make a result of its last line, which should be `expected`.
    ///
    /// A call that fails is counted, and gives no result. It is an error only if that keeps happening.
    pub fn call<T>(
        &self,
        words: Vec<String>,
        expected: &str,
        read: impl FnOnce(&str) -> Option<T>,
        cancel: &Cancel,
    ) -> Result<Option<T>> {
        cancel.check()?;
        self.patience.check()?;
        let program = Program::new(words, &self.folder);
        let mut process = Process::start(&program)?;
        let mut last = String::new();
        let ending = process.run_to_end(&mut last, self.limit, cancel);
        let what = match ending.map(|()| read(&last)) {
            Ok(Some(result)) => return self.patience.note("calls", None).map(|()| Some(result)),
            Ok(None) => "gave no result",
            Err(what) => what,
        };
        // A wait that we broke off is not the program's fault.
        cancel.check()?;

        let mut sentences = vec![format!("The command was `{program}`.")];
        if what == OUT_OF_TIME {
            sentences.push(format!("It had {} s, and --timeout gives it longer.", self.limit.as_secs_f64()));
        }
        if !last.is_empty() {
            sentences.push(format!("The last line of its output was `{}`.", names::clip(&last)));
        }
        if ending.is_ok() {
            sentences.push(format!("Its output must end with {expected}."));
        }
        sentences.extend(program.looks_meant_for_a_shell().then(|| NO_SHELL.to_owned()));
        sentences.push(process.last_words());
        let detail = sentences.join(" ").trim_end().to_owned();
        self.patience.note("calls", Some(&format!("the program {what}. {detail}")))?;
        self.incidents.count(what, || detail);
        Ok(None)
    }
}
