//! The sections of `general` for a game with secrets: a softmax policy, learned by a regularised policy gradient.

use arena::AnyGame;
use base::{Cancel, Result};
use games::Description;
use games::profile::Profile;
use genomes::network;
use search::WholeGame;
use train::MAGNET_STEPS;

use super::wishes::Wishes;

/// The seconds of one core for a generation, each side of a validation, and a measure of progress.
const GENERATION: f64 = 0.35;
const VALIDATION: f64 = 0.1;
const PROGRESS: f64 = 0.05;
const HIDDEN: usize = 128;
/// A step goes by about this many decisions, in no more games than that.
const DECISIONS_A_ROUND: f64 = 1000.0;
const MAX_ROUND: u64 = 256;
/// Rounds are smaller where those between two moves of the magnet would take more seconds than this.
const LONGEST_GENERATION: f64 = 2.0;
/// With more pay for mixing, a game of many moves stays near random play, and so never meets the positions of good play.
const MAX_ENTROPY: f64 = 0.15;
/// With a weaker magnet the policy circles, and with a stronger one it is slow.
const MAGNET_FOR_ENTROPY: f64 = 3.0;
/// The `decay` in steps, with a sampled gradient and with an exact one.
const SAMPLED_DECAY: u64 = 600;
const EXACT_DECAY: u64 = 200;
/// About what an exact step takes for each position of the game, and the most steps in a generation.
const SECONDS_A_POSITION: f64 = 6e-8;
const MAX_EXACT_STEPS: u64 = 2000;

/// The sections from `[genome]` to `[optimiser]`.
pub fn learning(rules: &dyn AnyGame, profile: &Profile, wishes: &Wishes) -> Result<String> {
    let game = rules.description();
    let population = if wishes.needs_rivals { 4 } else { 1 };
    let seconds = GENERATION / f64::from(population);
    let suits_a_table = !game.for_players().hash_cells.is_empty()
        && wishes.kind.as_deref().is_none_or(|kind| kind == "ntuple")
        && wishes.may_be_exact;
    let whole = if suits_a_table { rules.whole_game(Cancel::never())? } else { None };
    let making = match whole {
        Some(whole) => exact(game.for_players(), whole, seconds),
        None => format!("{}\n{}", genome(game, wishes), sampled(game, profile, seconds)),
    };
    let contest = match game.seats.len() {
        1 => "[contest]\nkind = \"fixed\"\ngames = 100\n\n",
        _ if wishes.needs_contest => {
            "[contest]\nkind = \"peers\"\npeers = 2\nhall_of_fame = 1\ngames = 20\n\n"
        }
        _ => "",
    };
    Ok(format!(
        r#"{making}
{contest}# The answer is the average of the latest weights.
[optimiser]
kind = "averaging"
population = {population}
averaging = 0.15
"#
    ))
}

/// The sections `[genome]` and `[learning]` for a small game.
fn exact(rows: &Description, whole: &WholeGame, seconds: f64) -> String {
    let affordable = (seconds / (SECONDS_A_POSITION * whole.positions() as f64)) as u64;
    let steps = affordable.clamp(1, MAX_EXACT_STEPS).next_multiple_of(MAGNET_STEPS);
    let tuples: Vec<String> =
        rows.cells[rows.hash_cells.clone()].chunks(2).map(|pair| pair.join(" ")).collect();
    format!(
        r#"# The game is small, so these tables give each move of each view a score of its own, by a hash of the two.
[genome]
kind = "ntuple"
tuples = {}
bands = {}
tilings = 1
blank = true  # it begins at random play

# A softmax turns the scores into chances. It is paid for its payoff, and for keeping its moves mixed.
[learning]
method = "policy-gradient"
exact = true  # each step goes through all {} ways that a game can go
games = {}
rate = 0.4
entropy = 0.05  # the pay for mixing, in standard deviations of a payoff
decay = {}  # generations
cooling = 1.0  # the pay is divided by 1 + generation / decay, to this power
magnet = 0.3  # the cost of straying from its policy of a few steps before
"#,
        toml::Value::from(tuples),
        rows.levels(rows.hash_cells.start),
        whole.games(),
        steps * whole.games(),
        EXACT_DECAY.div_ceil(steps),
    )
}

/// The sections `[training]` and `[learning]` for any other.
fn sampled(game: &Description, profile: &Profile, seconds: f64) -> String {
    let games_in = |seconds: f64| (seconds / network::seconds_a_rollout(profile, HIDDEN)) as u64;
    let round =
        ((DECISIONS_A_ROUND / profile.decisions) as u64).min(games_in(LONGEST_GENERATION) / MAGNET_STEPS);
    let round = round.clamp(1, MAX_ROUND).next_multiple_of(if round > 8 { 16 } else { 2 });
    let steps = (games_in(seconds) / round).max(1).next_multiple_of(MAGNET_STEPS);
    // Only with two seats does mixing lead to an equilibrium. With others, much of it only costs strength.
    // Where the pay falls faster than the rate, which has the power 0.5, a long run gets easier to exploit.
    let (mixing, cooling, noise) = if game.seats.len() == 2 { (2.0, 0.4, 0.15) } else { (1.0, 0.8, 0.05) };
    // One of many decisions has a smaller part in the result.
    let entropy = (mixing / profile.decisions).min(MAX_ENTROPY);
    let magnet = MAGNET_FOR_ENTROPY * entropy;
    format!(
        r#"[training]
openings = 0
noise = {noise}  # the chance of a random move, for one seat in each game

# It plays itself, and is paid for its payoff and for keeping its moves mixed.
[learning]
method = "policy-gradient"
games = {}
plies = {}  # a generation ends sooner if its games grow long
round = {round}  # games for each step, which are played side by side
rate = 1.0
entropy = {entropy:.3}  # the pay for mixing, in standard deviations of a payoff
decay = {}  # generations
cooling = {cooling}  # the pay is divided by 1 + generation / decay, to this power
magnet = {magnet:.3}  # the cost of straying from its policy of a few steps before
lambda = 0.6
critic = {HIDDEN}  # hidden units of the network that values moves in training
"#,
        steps * round,
        (4.0 * (steps * round) as f64 * profile.plies).ceil(),
        SAMPLED_DECAY.div_ceil(steps),
    )
}

/// About how many games between bred players, which learn nothing from them, one core plays in this time.
pub fn games_in(seconds: f64, profile: &Profile) -> u64 {
    (3.0 * seconds / network::seconds_a_rollout(profile, HIDDEN)) as u64
}

/// The section `[genome]`.
pub fn genome(game: &Description, wishes: &Wishes) -> String {
    let (rows, view) = (game.for_players(), game.cells.len());
    let blank = if wishes.begins_blank && wishes.breeding.is_none() {
        "blank = true  # it begins at random play\n"
    } else {
        ""
    };
    if wishes.kind.as_deref() == Some("ntuple") {
        let tuples =
            vec![format!("crossed {}", rows.cells[view..rows.cells.len() - rows.hash_cells.len()].join(" "))];
        return format!(
            "# A table for each pair of a cell of the move with another cell.\n[genome]\nkind = \"ntuple\"\ntuples = {}\n{blank}",
            toml::Value::from(tuples)
        );
    }
    let hidden = if wishes.breeding.is_none() { HIDDEN } else { 16 };
    format!(
        "# A perceptron scores the seat's view together with each move, and a softmax turns the scores into chances.\n\
         [genome]\nkind = \"network\"\nhidden = {hidden}\nsteps = {}\n{blank}",
        network::steps_for(rows)
    )
}

/// The sections from `[validation]` on. Progress is not measured against a search, since finding worlds is slow.
pub fn testing(game: &Description, profile: &Profile, wishes: &Wishes) -> String {
    let tolerance = if wishes.breeding.is_none() && wishes.program.is_none() { 3 } else { 0 };
    format!(
        r#"[validation]
every = 10
games = {}
hall = 4
tolerance = {tolerance}  # the later player wins unless it trails by this many standard errors

[progress]
yardstick = {}
games = {}

[verdict]
games = 20000
sims = 100
mcts_games = 2000
"#,
        games_in(VALIDATION, profile).clamp(4, 2000),
        toml::Value::from(game.players.last().map_or("random", String::as_str)),
        games_in(PROGRESS, profile).clamp(2, 2000),
    )
}
