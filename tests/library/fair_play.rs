//! No player can cheat: two positions that differ only in what the mover cannot see give the same choice.
//!
//! What is hidden in each game is worked out here from its rules as people know them, and not by asking playbreed.

use std::ops::Range;

use playbreed::game::{Rng, Turn};
use playbreed::{Agent, Playbreed, Position};

const PAIRS: usize = 12;
const QUICK: [&str; 3] = ["verdict={games=20, sims=0}", "validation.games=4", "progress.games=2"];
/// Each begins from random genes, so that its choice depends on whatever it is shown.
const GENOMES: [&[&str]; 7] = [
    &["genome.blank=false", "learning.games=40"],
    &["genome.kind=network", "genome.blank=false", "learning.games=40"],
    &["genome.kind=ntuple", "genome.blank=false", "learning.games=40"],
    &["genome.kind=network", "learning=false", "contest.games=2"],
    &["genome.kind=weights", "learning=false", "contest.games=2"],
    &["genome.kind=trees", "learning=false", "optimiser.kind=ga", "contest.games=2"],
    &["genome.kind=trees", "optimiser.population=8"],
];
const WAYS_TO_PLAY: [&str; 3] = ["", ",sims=20", ",mistakes=30"];

/// The plies of a game so far that the seat to move has not seen.
type Hidden = fn(&[String], &[Turn], usize) -> Vec<usize>;

fn not_among(plies: Range<usize>, own: Range<usize>) -> Vec<usize> {
    plies.filter(|ply| !own.contains(ply)).collect()
}

fn hidden_in_poker(_: &[String], _: &[Turn], seat: usize) -> Vec<usize> {
    vec![1 - seat]
}

fn hidden_in_whist(_: &[String], _: &[Turn], seat: usize) -> Vec<usize> {
    not_among(0..12, 3 * seat..3 * seat + 3)
}

fn hidden_in_bids(names: &[String], _: &[Turn], seat: usize) -> Vec<usize> {
    Vec::from_iter((seat == 1).then(|| names.len() - 1))
}

/// The other's cards since the mover last played a spy. After a trick its winner draws first, and then leads.
fn hidden_in_duel(names: &[String], turns: &[Turn], seat: usize) -> Vec<usize> {
    let spied = (0..names.len()).rfind(|&ply| turns[ply] == Turn::Seat(seat) && names[ply] == "spy");
    let is_the_others = |&ply: &usize| match ply {
        0..6 => ply / 3 != seat,
        _ if turns[ply] != Turn::Chance => false,
        _ if turns[ply + 1] == Turn::Chance => turns[ply + 2] != Turn::Seat(seat),
        _ => turns[ply + 1] == Turn::Seat(seat),
    };
    (spied.unwrap_or(0)..names.len()).filter(is_the_others).collect()
}

/// A random position with a choice to make, and the same with other hidden moves.
fn twins(start: &Position, hidden: Hidden, rng: &mut Rng) -> Option<[Position; 2]> {
    let (mut one, mut turns) = (start.clone(), vec![start.turn()]);
    let mut others = Vec::new();
    let seat = loop {
        let legal: Vec<String> = one.legal_moves().into_iter().map(str::to_owned).collect();
        match one.turn() {
            Turn::Over => return None,
            Turn::Seat(seat) if legal.len() > 1 && rng.chance(0.2) => break seat,
            _ => one.play(rng.pick::<String>(&legal)).unwrap(),
        }
        others.push(rng.pick(&legal).clone());
        turns.push(one.turn());
    };
    let mut names = one.history().to_vec();
    let hidden = hidden(&names, &turns, seat);
    let [ply, other] = [(); 2].map(|()| hidden.get(rng.below(hidden.len())).copied());
    let (ply, other) = (ply?, other?);
    if ply == other {
        names[ply].clone_from(&others[ply]);
    } else {
        names.swap(ply, other);
    }
    let mut twin = start.clone();
    names.iter().try_for_each(|name| twin.play(name)).ok()?;
    (names != one.history()).then_some([one, twin])
}

fn check(game: &str, hidden: Hidden, own_players: &[&str]) {
    let (playbreed, folder) = (Playbreed::new(), tempfile::tempdir().unwrap());
    let mut players: Vec<String> = ["random", "greedy", "greedy,samples=2", "mcts,sims=30"]
        .iter()
        .chain(own_players)
        .map(|&name| name.to_owned())
        .collect();
    for (number, settings) in GENOMES.iter().enumerate() {
        let run = playbreed.run(game).generations(1).folder(folder.path().join(number.to_string()));
        let bred = QUICK.iter().chain(*settings).fold(run, |run, &setting| run.set(setting)).start();
        let champion = bred.unwrap_or_else(|error| panic!("{settings:?}: {error}")).champion;
        players.extend(WAYS_TO_PLAY.map(|way| format!("{}{way}", champion.display())));
    }
    let (start, mut rng) = (playbreed.start(game).unwrap(), base::Stream::new(1).rng());
    let pairs: Vec<_> = (0..100_000).filter_map(|_| twins(&start, hidden, &mut rng)).take(PAIRS).collect();
    assert_eq!(pairs.len(), PAIRS);
    for player in &players {
        let agent: Agent = playbreed.player(game, player).unwrap();
        for (seed, pair) in (0..).zip(&pairs) {
            let [one, other] = pair.each_ref().map(|position| {
                (agent.choose(position, seed).unwrap().unwrap(), agent.rate_moves(position).unwrap())
            });
            assert_eq!(one, other, "{player} after {:?} and {:?}", pair[0].history(), pair[1].history());
        }
    }
}

#[test]
fn no_player_sees_the_others_card_in_poker() {
    check("kuhn", hidden_in_poker, &["perfect"]);
}

#[test]
fn no_player_sees_the_other_hands_in_whist() {
    check("examples/whist.luau,ranks=3", hidden_in_whist, &[]);
}

#[test]
fn no_player_sees_a_sealed_bid() {
    check("templates/bids.luau,cards=3", hidden_in_bids, &["match-prize", "perfect"]);
}

#[test]
fn no_player_sees_what_it_has_not_spied() {
    check("templates/cards.luau", hidden_in_duel, &["just-enough"]);
}
