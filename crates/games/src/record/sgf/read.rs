//! Playing a game's main line.
//!
//! SGF plays a move of Go whatever the rules say, so one that ours forbid is played too, with a note.
//! Only a move on a stone is refused, since no rules allow it.

use base::text::counted;
use base::{Result, names, refuse};

use super::point::Points;
use super::syntax::{self, Property};
use super::{COLOURS, Kind, board_of, ggf, info};
use crate::position::Position;
use crate::record::{PASS, Record, Remarks};
use crate::setup::Setup;
use crate::{Edit, Turn};

/// Plays at most `most_moves` moves of an SGF record on `position`, which must be at the start.
pub fn play(record: &Record<'_>, position: &mut dyn Position, most_moves: usize) -> Result<Remarks> {
    let (grid, kind) = board_of(position.description())?;
    let mut game = syntax::parse(record)?;
    // A node's set-up comes before its move and its territory after, in whatever order they are written.
    game.properties.sort_by_key(|property| {
        (property.node, territory_owner(property).is_some(), mover(property).is_some())
    });
    for property in &game.properties {
        info::check_fit(property, position.description(), grid, kind)
            .map_err(|error| record.locate(error, property.offset))?;
    }
    let mut remarks =
        Remarks { result: info::result(&game), notes: game.notes.clone(), ..Remarks::default() };
    remarks.notes.extend(match kind {
        Kind::Go => info::komi_note(&game, position.description()),
        Kind::Othello => ggf::type_note(&game),
    });
    let mut reader = Reader {
        record,
        handicap: info::handicap(&game),
        rules: game.find("RU").map(Property::value),
        position,
        points: Points { grid, kind },
        remarks,
        last_mover: None,
    };

    let first_move = game.properties.iter().position(|property| mover(property).is_some());
    let (before_moves, from_first_move) =
        game.properties.split_at(first_move.unwrap_or(game.properties.len()));
    reader.set_up(before_moves, from_first_move.first().and_then(mover))?;
    for property in from_first_move {
        if let Some(seat) = mover(property).filter(|_| reader.remarks.line_lengths.len() == most_moves) {
            reader.position.give_turn(seat)?;
            break;
        }
        reader.apply(property).map_err(|error| record.locate(error, property.offset))?;
    }
    Ok(reader.remarks)
}

fn seat_of(colour: &str) -> Option<usize> {
    COLOURS.iter().position(|&known| known == colour)
}

/// The seat whose move a property is.
fn mover(property: &Property) -> Option<usize> {
    seat_of(&property.name)
}

fn territory_owner(property: &Property) -> Option<usize> {
    seat_of(property.name.strip_prefix('T')?)
}

/// The seat that `PL` names. Old files number the colours.
fn seat_to_play(property: &Property) -> Result<usize> {
    match property.value().to_lowercase().as_str() {
        "b" | "black" | "1" => Ok(0),
        "w" | "white" | "2" => Ok(1),
        _ => refuse!("{property} names no colour; write PL[B] or PL[W]"),
    }
}

struct Reader<'a> {
    record: &'a Record<'a>,
    handicap: usize,
    /// The record's name for its rules.
    rules: Option<&'a str>,
    position: &'a mut dyn Position,
    points: Points,
    remarks: Remarks,
    /// Who made the last move, unless the position has been set up since.
    last_mover: Option<usize>,
}

impl Reader<'_> {
    /// Makes what comes before the first move into the position that the game begins from.
    fn set_up(&mut self, properties: &[Property], first_mover: Option<usize>) -> Result<()> {
        let start = Setup::of(self.position)?;
        let (mut owners, mut named_mover) = (start.owners.clone(), None);
        for property in properties {
            self.add_to_setup(property, &mut owners, &mut named_mover)
                .map_err(|error| self.record.locate(error, property.offset))?;
        }
        let (has_setup, handicap) = (owners != start.owners, self.handicap);
        let implied_mover = match self.points.kind {
            Kind::Go => first_mover.or((has_setup && handicap > 0).then_some(1)),
            Kind::Othello => first_mover.filter(|_| has_setup),
        };
        if self.points.kind == Kind::Go && handicap > 0 && !has_setup && first_mover != Some(0) {
            let note =
                format!("HA[{handicap}] places no stones, and the record has no AB to say where they are.");
            self.remarks.notes.push(note);
        }
        let setup = Setup { owners, mover: named_mover.or(implied_mover).unwrap_or(start.mover) };
        if setup != start {
            self.position.set_up(&setup.to_string())?;
        }
        Ok(())
    }

    fn add_to_setup(
        &mut self,
        property: &Property,
        owners: &mut Vec<Option<usize>>,
        mover: &mut Option<usize>,
    ) -> Result<()> {
        match property.name.as_str() {
            "AB" | "AW" | "AE" => {
                for cell in self.points.of_list(&property.values)? {
                    owners[cell] = seat_of(&property.name[1..]);
                }
            }
            "PL" if !property.value().is_empty() => *mover = Some(seat_to_play(property)?),
            "BO" if self.points.kind == Kind::Othello => {
                let board = ggf::board(property.value(), self.points.grid)?;
                (*owners, *mover) = (board.owners, Some(board.mover));
            }
            "TB" | "TW" => self.mark_territory(property)?,
            _ => {}
        }
        Ok(())
    }

    /// Applies a move, or a property that follows one.
    fn apply(&mut self, property: &Property) -> Result<()> {
        let (length, moves) = (self.position.line().moves.len(), self.position.history().len());
        let is_allowed = match (mover(property), property.name.as_str()) {
            (Some(seat), _) => self.play_move(property, seat).map(|()| true)?,
            (_, "AB" | "AW" | "AE") => self.edit_stones(property)?,
            (_, "PL") if !property.value().is_empty() && self.position.turn() != Turn::Over => {
                self.last_mover = None;
                self.position.give_turn(seat_to_play(property)?)?
            }
            (_, "TB" | "TW") => self.mark_territory(property).map(|()| true)?,
            _ => true,
        };
        if !is_allowed {
            refuse!("{property} sets up a position after the first move, which only go allows");
        }
        // An edit lengthens the line, but not the history.
        self.remarks.is_irregular |=
            self.position.line().moves.len() - length != self.position.history().len() - moves;
        Ok(())
    }

    /// Returns whether the game allows it.
    fn edit_stones(&mut self, property: &Property) -> Result<bool> {
        let (owner, before) = (seat_of(&property.name[1..]), Setup::of(self.position)?);
        for cell in self.points.of_list(&property.values)? {
            if before.owners[cell] != owner && !self.position.edit(Edit::Set(cell, owner))? {
                return Ok(false);
            }
        }
        self.last_mover = None;
        Ok(true)
    }

    fn mark_territory(&mut self, property: &Property) -> Result<()> {
        let (owner, territory) = (territory_owner(property), &mut self.remarks.territory);
        if self.points.kind != Kind::Go {
            return Ok(());
        }
        // A later count replaces an earlier one.
        territory.iter_mut().filter(|mark| **mark == owner).for_each(|mark| *mark = None);
        for cell in self.points.of_list(&property.values)? {
            territory.resize(self.points.grid.cells(), None);
            territory[cell] = owner;
        }
        Ok(())
    }

    fn play_move(&mut self, property: &Property, seat: usize) -> Result<()> {
        if property.values.len() > 1 {
            refuse!("{property} has more than one value; each move needs its own `;B` or `;W`");
        }
        let cell = self.points.of_move(property.value())?;
        let game = self.position.description();
        let name = cell.map_or(PASS, |cell| &game.cells[cell]).to_owned();
        let number = self.position.history().len() + 1;
        let subject = format!("Move {number}, {} {name},", game.seats[seat]);
        if self.points.kind == Kind::Go {
            self.note_turn(&subject, seat, cell.is_some());
        }
        self.remarks.line_lengths.push(self.position.line().moves.len());
        if !self.position.play_as(seat, &name)? {
            let Some(offence) = cell.map_or(Ok(None), |cell| self.force(cell))? else {
                refuse!("move {number}, {property}, which is {name}, is illegal");
            };
            let rules = self.rules.map(|rules| format!(" (rules: {})", names::clip(rules)));
            self.remarks.notes.push(format!(
                "{subject} {offence}, which playbreed's rules forbid. It is played as recorded{}.",
                rules.unwrap_or_default()
            ));
        }
        if cell.is_some() {
            // Territory that was marked before this move no longer fits the board.
            self.remarks.territory.clear();
        }
        self.last_mover = Some(seat);
        Ok(())
    }

    /// Notes a move of Go that is out of turn. Some servers write free handicap stones as Black's moves.
    fn note_turn(&mut self, subject: &str, seat: usize, is_stone: bool) {
        let is_handicap = seat == 0 && self.position.history().len() < self.handicap;
        let offence = match self.position.turn() {
            Turn::Over if is_stone => "resumes a game that two passes had ended",
            Turn::Seat(_) if self.last_mover == Some(seat) && !is_handicap => {
                "is the second move running by that colour"
            }
            _ => return,
        };
        self.remarks.notes.push(format!("{subject} {offence}. It is played as recorded."));
    }

    /// Plays an illegal move if the game can, and says what was wrong with it.
    fn force(&mut self, cell: usize) -> Result<Option<String>> {
        let before = self.position.cells(0)?;
        if before[cell] != 0 || !self.position.edit(Edit::Force(cell))? {
            return Ok(None);
        }
        self.remarks.is_irregular = true;
        let after = self.position.cells(0)?;
        if after[cell] != 0 {
            return Ok(Some("repeats an earlier position (superko)".to_owned()));
        }
        let lost = 1 + before.iter().zip(&after).filter(|(old, new)| old != new).count();
        Ok(Some(format!("is a suicide of {}", counted(lost as u64, "stone"))))
    }
}
