//! Who is in a league, who meets whom, and on what terms.

use arena::{Conditions, Openings};
use base::{Result, names, refuse};
use games::Description;
use serde::{Deserialize, Serialize};

use super::played::StoredGames;
use crate::rating::schedule;

/// What every game of a league has in common. Games on other terms cannot be added to it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    game: Option<String>,
    /// The checksum of a rules file.
    rules: Option<u64>,
    referee: Option<String>,
    noise: f64,
    /// A number of plies, or a book by its checksum.
    openings: String,
    seed: u64,
}

impl Terms {
    pub fn of_game(game: &Description, conditions: &Conditions, seed: u64) -> Self {
        let openings = match &conditions.openings {
            Openings::Plies(plies) => plies.end().to_string(),
            Openings::Varied => "varied".to_owned(),
            Openings::Book(lines) => {
                let lines: Vec<_> = lines.iter().map(|line| (&line.setup, &line.moves)).collect();
                format!(
                    "the book {:x}",
                    train::checksum(base::settings::encode(&lines).to_string().as_bytes())
                )
            }
        };
        Self {
            game: Some(game.spec.clone()),
            rules: game.source.as_ref().map(|rules| train::checksum(rules.as_bytes())),
            referee: None,
            noise: conditions.noise,
            openings,
            seed,
        }
    }

    pub fn of_referee(command: &str, seed: u64) -> Self {
        Self { referee: Some(command.trim().to_owned()), seed, ..Self::default() }
    }

    /// Refuses other terms than these, which are a stored league's.
    fn require(&self, given: &Self) -> Result<()> {
        let term = if self.referee != given.referee || self.game != given.game {
            match &self.referee {
                Some(referee) => format!("--referee \"{}\"", referee.replace(char::is_control, "?")),
                None => format!("the game {}", names::clip(self.game.as_deref().unwrap_or_default())),
            }
        } else if self.rules != given.rules {
            "the rules as they were before an edit".to_owned()
        } else if self.noise != given.noise {
            format!("--noise {}", self.noise)
        } else if self.openings != given.openings {
            format!("--openings {}", names::clip(&self.openings))
        } else if self.seed != given.seed {
            format!("--seed {}", self.seed)
        } else {
            return Ok(());
        };
        refuse!("this league is played with {term}; give the same, or begin another league with a new --out")
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    /// What the tables call it.
    pub name: String,
    /// The player as a command line names it.
    pub player: String,
    /// The checksum of its file or its program when it joined, if it has one.
    pub checksum: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Charter {
    pub terms: Terms,
    /// How many games each pairing has.
    pub games: u64,
    pub members: Vec<Member>,
    /// The two members of each pairing. Its place here decides its games, so new ones go at the end.
    pub pairings: Vec<[usize; 2]>,
}

impl Charter {
    pub fn new(terms: Terms, games: u64) -> Self {
        Self { terms, games, members: Vec::new(), pairings: Vec::new() }
    }

    /// The stored league, to be carried on under these terms.
    pub fn carried_on(self, terms: &Terms) -> Result<Self> {
        self.terms.require(terms).map(|()| self)
    }

    /// For each member, whether it has any of these games.
    pub fn have_played(&self, games: &StoredGames) -> Vec<bool> {
        let mut have_played = vec![false; self.members.len()];
        for member in games.keys().flat_map(|&(pairing, ..)| self.pairings[pairing]) {
            have_played[member] = true;
        }
        have_played
    }

    /// Adds a member, unless it is in the league already. A name is bound only once it has played.
    pub fn admit(&mut self, member: Member, have_played: &[bool]) -> Result<()> {
        match self.members.iter_mut().zip(have_played).find(|(known, _)| known.name == member.name) {
            None => self.members.push(member),
            Some((known, false)) => *known = member,
            Some((known, _)) if known.player == member.player => {}
            Some((known, _)) => refuse!(
                "the name `{}` is taken by `{}`; give this player another",
                names::clip(&known.name),
                names::clip(&known.player)
            ),
        }
        Ok(())
    }

    /// Pairs the members who have not met, in a game of this many sides.
    pub fn pair_all(&mut self, sides: usize) {
        let known: std::collections::HashSet<[usize; 2]> = self.pairings.iter().copied().collect();
        self.pairings
            .extend(schedule(self.members.len(), sides).into_iter().filter(|pair| !known.contains(pair)));
    }

    pub(super) fn seed(&self) -> u64 {
        self.terms.seed
    }

    pub(super) fn is_sound(&self) -> bool {
        let distinct: std::collections::HashSet<_> = self.pairings.iter().collect();
        distinct.len() == self.pairings.len()
            && (1..=1 << 40).contains(&self.games)
            && self.pairings.iter().all(|&[a, b]| a != b && a.max(b) < self.members.len())
    }
}
