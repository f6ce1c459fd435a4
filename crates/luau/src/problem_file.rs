//! A problem as a Luau file: its cases, and how wrong an answer to one is. Each thread has a machine of its own.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Weak};

use base::{Error, ErrorKind, Options, Result, names, refuse};
use mlua::Value;

use crate::complaint::Complaint;
use crate::problem_declaration::{self, Declared};
use crate::sandbox::{Loading, Sandbox};

/// A larger error counts as infinite, so that no sum of errors or of their squares overflows.
const MAX_ERROR: f64 = 1e30;
/// How many errors a machine remembers. Candidates often give the same answers, and a call takes ten times a look-up.
const CACHE_SLOTS: usize = 1 << 16;
/// The answers with which `error` is tried on some cases when the file is loaded.
const TRIAL_ANSWERS: [f64; 5] = [0.0, 1.0, -1.0, 0.5, 1000.0];
const TRIAL_CASES: usize = 200;

thread_local! {
    /// This thread's machine for each problem that is still in use, by the problem's source.
    static MACHINES: RefCell<Vec<(Weak<str>, Rc<Machine>)>> = const { RefCell::new(Vec::new()) };
}

pub struct ProblemFile {
    /// The name of the file without its folder.
    pub name: String,
    /// That name with every option spelled out.
    pub spec: String,
    /// The text of the file. Its address also tells this problem's machines from others'.
    pub source: Arc<str>,
    /// The names of the inputs.
    pub inputs: Vec<String>,
    /// The values of the inputs in each case.
    pub cases: Vec<Vec<f64>>,
}

/// One thread's copy of the file.
struct Machine {
    sandbox: Sandbox,
    declared: Declared,
    /// A case, the bits of an answer, and its error.
    cache: RefCell<Vec<(usize, u64, f64)>>,
}

/// Whether a file that is no game is meant to be a problem: it returns a table with one of a problem's keys, and no rules.
pub fn is_problem(file: &str, source: &str, options: &mut Options) -> bool {
    match Sandbox::load(file, source, options, Loading::Again) {
        Ok((_sandbox, returned)) => problem_declaration::is_meant(&returned),
        Err(_) => false,
    }
}

impl ProblemFile {
    /// Loads a problem, and tries its `error` out. `file` is the name of its file without the folder.
    pub fn new(file: &str, source: &str, options: &mut Options) -> Result<Self> {
        let machine = Machine::load(file, source, options, Loading::First)?;
        options.finish().map_err(|error| error.in_file(file))?;
        machine.try_out()?;
        let Declared { inputs, values, .. } = machine.declared;
        Ok(Self {
            name: file.to_owned(),
            spec: options.spell(file),
            source: source.into(),
            inputs,
            cases: values,
        })
    }

    /// How wrong each answer is for the case with that index. One that is not finite has an infinite error.
    pub fn errors(&self, cases: &[usize], answers: &[f64]) -> Result<Vec<f64>> {
        let machine = self.machine()?;
        let mut cache = machine.cache.borrow_mut();
        cache.resize(CACHE_SLOTS, (usize::MAX, 0, 0.0));
        let error = |(&case, &answer): (&usize, &f64)| {
            if !answer.is_finite() {
                return Ok(f64::INFINITY);
            }
            let slot =
                &mut cache[base::mix(case as u64, answer.to_bits().swap_bytes()) as usize % CACHE_SLOTS];
            if (slot.0, slot.1) != (case, answer.to_bits()) {
                *slot = (case, answer.to_bits(), machine.error(case, answer)?);
            }
            Ok(slot.2)
        };
        cases
            .iter()
            .zip(answers)
            .map(error)
            .collect::<Result<_>>()
            .map_err(|error| error.with_kind(ErrorKind::Rules))
    }

    /// This thread's machine, which is loaded when it is first needed.
    fn machine(&self) -> Result<Rc<Machine>> {
        MACHINES.with_borrow_mut(|machines| {
            machines.retain(|(owner, _)| owner.strong_count() > 0);
            let is_ours = |owner: &Weak<str>| std::ptr::addr_eq(owner.as_ptr(), Arc::as_ptr(&self.source));
            if let Some((_, machine)) = machines.iter().find(|(owner, _)| is_ours(owner)) {
                return Ok(machine.clone());
            }
            let (_, mut options) = Options::split(&self.spec);
            let machine = games::quiet::quietly(|| {
                Machine::load(&self.name, &self.source, &mut options, Loading::Again)
            })?;
            if machine.declared.values != self.cases {
                refuse!(
                    "{}: `cases` gave other cases when it was loaded again; use only its `random` for chance",
                    self.name
                );
            }
            let machine = Rc::new(machine);
            machines.push((Arc::downgrade(&self.source), machine.clone()));
            Ok(machine)
        })
    }
}

impl Machine {
    fn load(file: &str, source: &str, options: &mut Options, loading: Loading) -> Result<Self> {
        let (sandbox, returned) = Sandbox::load(file, source, options, loading)?;
        let declared = problem_declaration::read(&sandbox, &returned)?;
        Ok(Self { sandbox, declared, cache: RefCell::default() })
    }

    fn error(&self, case: usize, answer: f64) -> Result<f64> {
        // Adding 0 turns -0 into 0.
        self.ask(case, answer).map(|error| if error <= MAX_ERROR { error + 0.0 } else { f64::INFINITY })
    }

    /// What `error` returns, which may be NaN.
    fn ask(&self, case: usize, answer: f64) -> Result<f64> {
        let complain = |mut complaint: Complaint| -> Error {
            complaint.message += &format!(" (in `error`, for the answer {answer} to case {})", case + 1);
            complaint.into_error(&self.sandbox.file)
        };
        let returned = self.sandbox.call(&self.declared.error, (answer, &self.declared.cases[case]));
        let returned: Value =
            returned.map_err(|error| complain(Complaint::explain(&error, &self.sandbox.file)))?;
        match problem_declaration::number(&returned) {
            Some(error) if error < 0.0 => {
                let message = format!(
                    "it returned {error}, but a right answer is 0 and no error is less; use `math.abs`"
                );
                Err(complain(Complaint::new(message)))
            }
            Some(error) => Ok(error),
            None => {
                let found = names::clip(returned.type_name());
                Err(complain(Complaint::new(format!(
                    "it must return a number, or true for wrong, and not {found}"
                ))))
            }
        }
    }

    /// Whether `error` gives NaN for a case whatever the answer, as it does where the case itself holds one.
    fn is_hopeless(&self, case: usize) -> Result<bool> {
        for answer in TRIAL_ANSWERS.into_iter().chain([1e12, -1e12]) {
            if !self.ask(case, answer)?.is_nan() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Refuses an `error` that fails on plain answers, or that remembers earlier calls.
    fn try_out(&self) -> Result<()> {
        let count = self.declared.cases.len();
        for case in 0..count {
            if games::quiet::quietly(|| self.is_hopeless(case))? {
                let message = format!(
                    "`error` gave NaN for every answer that was tried on case {}; mend that case, or leave it out",
                    case + 1
                );
                return Err(Error::input(message).in_file(&self.sandbox.file));
            }
        }
        let cases = (0..count).step_by(count.div_ceil(TRIAL_CASES));
        let trials: Vec<(usize, f64)> =
            cases.flat_map(|case| TRIAL_ANSWERS.map(|answer| (case, answer))).collect();
        let first =
            trials.iter().map(|&(case, answer)| self.error(case, answer)).collect::<Result<Vec<_>>>()?;
        for (&(case, answer), &before) in trials.iter().zip(&first).rev() {
            let again = games::quiet::quietly(|| self.error(case, answer))?;
            if again != before {
                let message = format!(
                    "`error` gave {before} and then {again} for the answer {answer} to case {}; it must keep nothing \
                     from one call to the next",
                    case + 1
                );
                return Err(Error::input(message).in_file(&self.sandbox.file));
            }
        }
        Ok(())
    }
}
