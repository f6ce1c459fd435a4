//! The players of a league: their names, and whether they are still what they were when they joined.

use std::path::Path;

use arena::outside;
use base::{Options, Result, files, names, refuse};
use runs::players::Roster;
use studies::league::Member;

use crate::output;

/// The name and the player in `NAME=PLAYER`. A path, an option or a command line may have an equals sign of its own.
fn split_name(spec: &str) -> Option<(&str, &str)> {
    let (name, player) = spec.split_once('=')?;
    let is_plain = |c: char| !c.is_control() && !",:/\\\"'".contains(c);
    // In `python3 bot.py --depth=4` the last word is a flag.
    let is_name = name.chars().all(is_plain) && name.split_whitespace().count() == 1;
    (is_name && !Path::new(Options::split(spec).0).exists()).then(|| (name.trim(), player.trim()))
}

/// The players on a command line. Only where no league is kept may one without a name be there twice.
pub fn read(specs: &[String], is_kept: bool) -> Result<Vec<Member>> {
    let mut members: Vec<Member> = Vec::new();
    for spec in specs {
        let named = split_name(spec);
        let (name, player) = named.unwrap_or((spec, spec));
        if player.trim().is_empty() {
            refuse!("`{}` names no player; write NAME=PLAYER, such as old=greedy", names::clip(spec));
        }
        if (is_kept || named.is_some()) && members.iter().any(|member| member.name == name) {
            refuse!(
                "two players are called `{}`; give each a name of its own, as NAME=PLAYER",
                names::clip(name)
            );
        }
        members.push(Member { name: name.to_owned(), player: player.to_owned(), checksum: None });
    }
    Ok(members)
}

/// Whether a file differs from the one that the member joined with. A new member joins with this one.
fn has_changed(member: &mut Member, contents: &[u8]) -> bool {
    let checksum = train::checksum(contents);
    *member.checksum.get_or_insert(checksum) != checksum
}

/// Refuses a saved player that has been replaced or trained further.
pub fn check_unchanged(member: &mut Member, roster: &Roster<'_>) -> Result<()> {
    if let Some((_, command)) = outside::command_of(&member.player) {
        let command = command.to_owned();
        warn_if_rebuilt(member, &command);
    } else if let Some((path, None)) = roster.file_of(&member.player)?
        && has_changed(member, files::read_text(&path, files::MAX_FILE_BYTES)?.as_bytes())
    {
        let name = names::clip(&member.name);
        refuse!(
            "{} has changed since `{name}` joined the league; enter it under a new name, and add --without {name}",
            path.display()
        );
    }
    Ok(())
}

/// A program may well be built again from the same source, so a change to it is only a warning.
pub fn warn_if_rebuilt(member: &mut Member, command: &str) {
    if let Some(path) = outside::program_file(command)
        && files::read(&path, files::MAX_FILE_BYTES).is_ok_and(|contents| has_changed(member, &contents))
    {
        output::warn(&format!(
            "{} has changed since `{}` joined the league, and its earlier games still count. If it plays differently, enter it under a new name",
            path.display(),
            names::clip(&member.name)
        ));
    }
}
