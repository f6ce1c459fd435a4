//! What follows from a rules file's secrets: its description, and the wrapper of `cards.luau` around its functions.

use base::{Error, Result, refuse, under};
use games::Description;
use mlua::Value;
use serde::Serialize;

use crate::declaration::{Count, Declaration};
use crate::sandbox::Sandbox;

/// The same description with secrets, teams and stakes, as they are declared.
pub fn describe(mut game: Description, declared: &Declaration) -> Result<Description> {
    let board = declared.board.as_ref();
    let symmetries = [
        ("symmetries", !declared.symmetries.is_empty()),
        ("board.symmetries", board.is_some_and(|board| !board.symmetries.is_empty())),
        ("board.second_seat_sees", board.is_some_and(|board| board.second_seat_sees.is_some())),
    ];
    if let Some((key, _)) = symmetries.into_iter().find(|&(_, is_declared)| is_declared) {
        let reason =
            "with secrets players know a move by its name, which has no mirror image; leave this out";
        return Err(Error::input(reason).under(key));
    }
    game.secrets.cards.clone_from(&declared.cards);
    game = game.with_secrets();
    if let Some(teams) = &declared.teams {
        // Seat 0 becomes one that does not exist.
        let from_0 = |team: &Vec<usize>| team.iter().map(|seat| seat.wrapping_sub(1)).collect();
        game = game.with_teams(&teams.iter().map(from_0).collect::<Vec<_>>()).map_err(under("teams"))?;
    }
    match declared.stakes {
        Some(stakes) => game.with_stakes(stakes).map_err(under("stakes")),
        None => Ok(game),
    }
}

/// Gives a count of cards its length, and refuses what cannot go with `cards` or `private`.
pub fn settle_count(count: &mut Count, kinds: usize) -> Result<()> {
    if count.private && !count.per_seat {
        refuse!("a `private` count needs `per_seat = true`. For what no seat sees, leave it out of `counts`");
    }
    if count.cards {
        if kinds == 0 {
            refuse!("a count of `cards` needs `game.cards`, the list of their names");
        } else if count.items().is_some_and(|items| items != kinds) {
            refuse!(
                "a count of `cards` has one number for each of the {kinds} kinds of card; leave its size out"
            );
        }
        count.length = Some(kinds);
    }
    Ok(())
}

/// What the wrapper is told of the cards, and of the fields of a state that seats can see.
#[derive(Serialize)]
pub struct Piles<'a> {
    seats: usize,
    cards: &'a [String],
    public: Vec<&'a str>,
    private: Vec<&'a str>,
    /// The wrapper relies on the private ones coming first.
    per_seat: Vec<&'a str>,
}

pub fn piles(declared: &Declaration) -> Piles<'_> {
    let names = |is_wanted: fn(&Count) -> bool| {
        declared.counts.iter().filter(move |count| is_wanted(count)).map(|count| count.name.as_str())
    };
    let board = declared.board.as_ref().map(|_| "board");
    let private = || names(|count| count.private);
    Piles {
        seats: declared.seats.len(),
        cards: &declared.cards,
        public: board.into_iter().chain(names(|count| !count.per_seat)).collect(),
        private: private().collect(),
        per_seat: private().chain(names(|count| count.per_seat && !count.private)).collect(),
    }
}

/// The rules as the drivers call them.
pub fn wrap(sandbox: &Sandbox, rules: Value, declared: &Declaration) -> mlua::Result<Value> {
    let Piles { seats, cards, public, private, per_seat } = piles(declared);
    let given = sandbox.lua.create_table()?;
    given.set("seats", seats)?;
    given.set("cards", cards.to_vec())?;
    given.set("public", public)?;
    given.set("private", private)?;
    given.set("per_seat", per_seat)?;
    let wrapper = sandbox.wrapper.as_ref().expect("rules that have loaded have the wrapper beside them");
    sandbox.call(wrapper, (rules, given))
}
