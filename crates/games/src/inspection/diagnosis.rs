//! What to tell an author whose rules do not repeat themselves.
//!
//! Two checks find that out: `purity`, which `check` runs on any game, and the short survey that Luau rules get
//! whenever they load. The same cause gets the same words from both.

use base::{Error, ErrorKind};

use crate::RulesLanguage;

const GLOBAL_STATE: &str = "the same moves led to a different position or move list. The rules seem to depend on \
    hidden global state: keep everything that changes in the state, and change it only in `play` and `roll`";
const TABLE_KEYS: &str = "A loop over a table whose keys are tables or functions goes in the order of their addresses, \
    which differs each time. Use numbers or strings as keys, or loop over a list";
const REGAINED_KEYS: &str = "The order of a loop also varies once its table has lost a string key and gained it again, \
    so sort what such a loop collects";
const COPY_DIFFERS: &str = "a move on a copy of a position changed the original, or led elsewhere than it does in \
    place. Copies share what a function in the state has captured, so keep what changes as plain data. They do not \
    share a table that was made during a game, so make constants as the file loads";
const CHANGED_BY_LOOKING: &str = "looking at the state changed it; change it only in `play` and `roll`";
const SHARED_TEMPLATE: &str = "the state holds a table that was made outside `start`, which `play` changes and the \
    rules also use by name. Every game would share it. Make it in `start`, and reach it only through the state";

/// Why the same moves do not always lead to the same position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrepeatable {
    /// The rules keep something that changes outside the state.
    GlobalState,
    /// Luau rules loop over a table in the order of its keys' addresses.
    TableKeys,
    /// One of those two, which are hard to tell apart in Luau.
    GlobalStateOrTableKeys,
    /// A copy of a state shares something with the original.
    CopyDiffers,
    /// The rules change the state when they are only asked about it.
    ChangedByLooking,
    /// Every game of Luau rules would share a table that `play` changes.
    SharedTemplate,
}

impl Unrepeatable {
    /// What may be the cause when all that is known is that a game went otherwise the second time.
    pub fn suspected_in(language: RulesLanguage) -> Self {
        match language {
            RulesLanguage::Rust => Self::GlobalState,
            RulesLanguage::Luau => Self::GlobalStateOrTableKeys,
        }
    }

    /// The error that names the cause and its mend.
    pub fn error(self) -> Error {
        let message = match self {
            Self::GlobalState => GLOBAL_STATE.to_owned(),
            Self::TableKeys => {
                format!("the same moves led to different games. {TABLE_KEYS}. {REGAINED_KEYS}")
            }
            Self::GlobalStateOrTableKeys => {
                format!("{GLOBAL_STATE}. If they do not: {TABLE_KEYS}. {REGAINED_KEYS}")
            }
            Self::CopyDiffers => format!("{COPY_DIFFERS}. {REGAINED_KEYS}"),
            Self::ChangedByLooking => CHANGED_BY_LOOKING.to_owned(),
            Self::SharedTemplate => SHARED_TEMPLATE.to_owned(),
        };
        Error::fault(message).with_kind(ErrorKind::Rules)
    }
}
