//! The sections of `general` that say how much is played. Each stage gets so many seconds of one core, which the
//! game's profile turns into counts, so that the recipe is the same on every machine.

use games::Description;
use games::profile::Profile;
use train::settings::LEARNING_SAMPLES;

use super::genome::{Genome, Model, has_cheap_games};
use super::wishes::Wishes;

/// The seconds of one core for a round of learning games, a generation, each side of a validation, a measure of
/// progress, and each of the verdict's opponents.
const ROUND: f64 = 0.005;
const GENERATION: f64 = 0.35;
const VALIDATION: f64 = 0.1;
const PROGRESS: f64 = 0.1;
const VERDICT: f64 = 4.0;
/// Without learning, a generation takes longer.
pub const BREEDING_GENERATION: f64 = 2.0 * GENERATION;
/// The positions that `greedy` judges for each move where it samples the dice, which it does if every face would
/// take this many times as long.
const GREEDY_SAMPLES: u32 = 32;
const WORTH_SAMPLING: f64 = 2.0;
/// However cheap its games, a generation has no more than this, so that a budget in games is not far overshot.
const MAX_GAMES: u64 = 1000;
/// Large tables are copied in each round and generation, so without dice a generation is this many times as long, and
/// a round the square of that. Games with dice are long enough.
const LENGTHENING: u64 = 2;
/// A round lasts as long as its longest game, so it takes this many games to keep 16 cores busy. Rules that would need
/// more seconds than this for them get fewer, since a minute would otherwise have too few rounds to learn in.
const ROUND_FOR_MANY_CORES: u64 = 64;
const LONGEST_ROUND: f64 = 4.0;
const BATCH: u64 = 32;
/// A round of evolution goes by the positions of this many generations, within these limits.
const GENERATIONS_OF_ERRORS: u64 = 4;
const POSITIONS_OF_ERRORS: (u64, u64) = (2000, 40_000);
/// With several kinds of piece a pattern is rarer, and its table larger, so later rounds are up to this many times as large.
const GROWTH_WITH_KINDS: usize = 5;
/// A move is learned again about this often at most.
const MAX_REPLAYS: f64 = 8.0;
/// Games are scarce if the rules take this many seconds for one.
const SCARCE_GAME: f64 = 0.008;
/// A network's learning rate has halved after about this many games.
const GAMES_TO_HALVE: u64 = 3000;
/// Games of one ply teach the most for their cost at first. After about this many, games by search teach more.
const GAMES_BEFORE_SEARCH: u64 = 200_000;
const CHEAP_GAMES_BEFORE_SEARCH: u64 = 1_500_000;
const LEARNING_SIMULATIONS: u32 = 32;

/// The constants of learning that suit a model.
struct Constants {
    rate: f64,
    lambda: f64,
    moves_kept: u32,
    /// The most moves that are learned again for each game.
    most_replayed: f64,
    /// The least chance of a random move, however long the game.
    noise: f64,
}

pub struct Schedule<'a> {
    pub game: &'a Description,
    pub profile: Profile,
    pub genome: &'a Genome,
    pub wishes: &'a Wishes,
}

impl Schedule<'_> {
    /// About what a game takes when players judge this many positions in it.
    fn seconds_a_game(&self, positions: f64) -> f64 {
        self.profile.seconds_a_game(positions) + positions * self.genome.seconds
    }

    /// The positions that the genome judges in a game.
    fn positions(&self) -> f64 {
        if self.genome.rolls_no_dice { self.profile.afterstates } else { self.profile.outcomes }
    }

    /// The positions that `greedy` judges in a game against itself.
    fn positions_of_greedy(&self) -> f64 {
        let sampled = self.profile.decisions * f64::from(GREEDY_SAMPLES);
        if self.profile.outcomes > WORTH_SAMPLING * sampled { sampled } else { self.profile.outcomes }
    }

    /// The games and the plies that fit in this time. Plies hold it there as players get better and games longer.
    fn allowance(&self, seconds: f64, positions: f64) -> (u64, u64) {
        self.games_and_plies(seconds / self.seconds_a_game(positions))
    }

    fn games_and_plies(&self, games: f64) -> (u64, u64) {
        (games as u64, (games * self.profile.plies).ceil() as u64)
    }

    /// The line for `training.openings`.
    pub fn openings(&self) -> String {
        let opening =
            if self.game.has_dice { 0 } else { self.game.opening_plies.max(4).min(self.game.ply_cap - 1) };
        format!("openings = [0, {opening}]  # random plies, including the real start\n")
    }

    pub fn training_sections(&self) -> String {
        let training = format!("[training]\n{}", self.openings());
        match &self.wishes.breeding {
            Some(optimiser) => {
                let (games, _) = self.allowance(BREEDING_GENERATION, self.positions());
                let is_network = self.genome.model == Model::Network;
                format!("{training}\n{}", breeding(self.game, self.wishes, optimiser, games, is_network))
            }
            None => self.learning(&training),
        }
    }

    fn constants(&self) -> Constants {
        let tables = Constants { rate: 1.5, lambda: 0.4, moves_kept: 3, most_replayed: 100.0, noise: 0.0 };
        match (self.genome.model, self.game.seats.len()) {
            (Model::Network, _) => {
                Constants { rate: 1.0, lambda: 0.3, moves_kept: 4, most_replayed: 250.0, ..tables }
            }
            // A score has no bound, so a high rate, or the best of several noisy entries, can run away with it.
            (Model::Tables, 1) => Constants { rate: 0.5, lambda: 0.5, moves_kept: 1, ..tables },
            (Model::Tables, 2) if has_cheap_games(self.game, &self.profile) => {
                Constants { rate: 1.0, lambda: 0.6, moves_kept: 1, most_replayed: 0.0, noise: 0.1 }
            }
            // With no dice and no third seat, what follows a move is less noisy, and is worth crediting further back.
            (Model::Tables, 2) if !self.game.has_dice => {
                let steady = Constants { rate: 3.5, lambda: 0.7, noise: 0.1, ..tables };
                // Large tables come to fit the games that they see again, so fresh ones are better while there are enough.
                if self.genome.has_large_tables && self.profile.seconds_a_game(self.positions()) < SCARCE_GAME
                {
                    Constants { moves_kept: 1, most_replayed: 0.0, ..steady }
                } else {
                    steady
                }
            }
            (Model::Tables, _) => tables,
        }
    }

    /// The sections for a learner. `training` begins that section.
    fn learning(&self, training: &str) -> String {
        let population = if self.wishes.needs_rivals { 4 } else { 1 };
        let sampled = self.profile.decisions * f64::from(LEARNING_SAMPLES);
        let positions = self.positions().min(sampled.max(self.profile.afterstates));
        let Constants { rate, lambda, moves_kept, most_replayed, noise } = self.constants();
        let replay = most_replayed.min(MAX_REPLAYS * self.profile.decisions).round();
        let examples = replay + self.profile.decisions;
        // An example is scored with the moves kept beside it, and then once more each way.
        let learning = 1.5 * examples * f64::from(moves_kept + 2) * self.genome.seconds;
        let seconds_a_game = self.seconds_a_game(positions) + learning;
        let (games, plies) = self.games_and_plies(GENERATION / f64::from(population) / seconds_a_game);
        let round = ((ROUND / seconds_a_game) as u64).clamp(8, 256).min(games.next_multiple_of(2).max(2));
        let games = games.clamp(2, MAX_GAMES).next_multiple_of(round);
        let lengthening = if self.genome.has_large_tables && !self.game.has_dice { LENGTHENING } else { 1 };
        let [games, plies] = [games, plies].map(|count| lengthening * count);
        let for_many_cores = ROUND_FOR_MANY_CORES.min((LONGEST_ROUND / seconds_a_game) as u64);
        let round = (lengthening * lengthening * round).max(for_many_cores);
        let games = games.next_multiple_of(round);
        let contest = if self.wishes.needs_contest || self.game.seats.len() == 1 {
            contest(self.game, 1) + "\n"
        } else {
            String::new()
        };
        // Temporal coherence slows a table's steps by itself.
        let decay = if self.genome.model == Model::Network { (GAMES_TO_HALVE / games).max(5) } else { 0 };
        format!(
            r#"{}{training}noise = {noise:?}  # the least chance of a random move

# It plays itself, and learns by temporal differences from those games and from older ones.
[learning]
method = "replay"
games = {games}
plies = {plies}  # a generation ends sooner if its games grow long
round = {round}  # games between updates, which are played side by side
batch = {BATCH}  # and how many are learned side by side
replay = {replay}  # older moves that are learned again, for each game
moves_kept = {moves_kept}
random_moves = 5  # in each game, to explore
rate = {rate:?}
decay = {decay}  # the generation in which the rate has halved; 0 keeps it
lambda = {lambda}
{}
{contest}# The answer is the average of the latest weights.
[optimiser]
kind = "averaging"
population = {population}
averaging = 0.2
"#,
            self.evolution(plies.min((games as f64 * self.profile.decisions) as u64)),
            self.learning_from_search(games),
        )
    }

    /// The section `[genome.evolution]` and an empty line, where tuples evolve. A generation has this many positions.
    fn evolution(&self, positions: u64) -> String {
        let Some(max_lookups) = self.genome.max_lookups else { return String::new() };
        let (fewest, most) = POSITIONS_OF_ERRORS;
        // A generation has room for only a few networks that grow so large.
        let grows = self.game.contents.kinds > 1 && !self.wishes.may_be_many;
        let growth = if grows { GROWTH_WITH_KINDS } else { 1 };
        format!(
            r#"# Those are only the first tuples. Others are bred and selected by the error that they explain.
[genome.evolution]
positions = {}  # in each round
growth = {growth}  # later rounds have up to this many times as many
max_lookups = {max_lookups}

"#,
            (GENERATIONS_OF_ERRORS * positions).clamp(fewest, most)
        )
    }

    /// The section `[learning.search]` after an empty line, where it suits. A generation has this many games.
    fn learning_from_search(&self, games: u64) -> String {
        if self.game.has_dice || self.game.seats.len() != 2 || !self.wishes.replays {
            return String::new();
        }
        let games_before = if has_cheap_games(self.game, &self.profile) {
            CHEAP_GAMES_BEFORE_SEARCH
        } else {
            GAMES_BEFORE_SEARCH
        };
        format!(
            r#"
# Later it plays itself by tree search, and learns the values of the whole tree.
[learning.search]
after = {}  # generations
sims = {LEARNING_SIMULATIONS}
"#,
            games_before.div_ceil(games)
        )
    }

    pub fn testing_sections(&self) -> String {
        let tolerance = if self.wishes.breeding.is_none() && self.wishes.program.is_none() { 2 } else { 0 };
        let (validation_games, validation_plies) = self.allowance(VALIDATION, self.positions());
        let validation_games = validation_games.clamp(4, 1000);

        let samples_dice = self.positions_of_greedy() < self.profile.outcomes;
        let mut opponents = vec!["random".to_owned()];
        for name in &self.game.yardsticks {
            opponents.push(if name == "greedy" && samples_dice {
                format!("greedy,samples={GREEDY_SAMPLES}")
            } else {
                name.clone()
            });
        }
        let yardstick = opponents.last().map_or("random", String::as_str);
        let against_greedy = self.positions().max(self.positions_of_greedy() / 2.0);
        let meets_greedy = yardstick.starts_with("greedy") && self.game.seats.len() > 1;
        let (progress_games, progress_plies) =
            self.allowance(PROGRESS, if meets_greedy { against_greedy } else { self.positions() });
        let progress_games = progress_games.clamp(2, 400);

        let (verdict_games, verdict_plies) = self.allowance(VERDICT, against_greedy);
        let verdict_games = verdict_games.clamp(30, 4000);
        let sims =
            [200, 50, 10].into_iter().find(|&sims| self.profile.mcts_games(VERDICT, sims) >= 12).unwrap_or(0);
        let mcts_games = self.profile.mcts_games(VERDICT, sims.max(1)).clamp(12, 200);
        format!(
            r#"[validation]
every = 10
games = {validation_games}
plies = {validation_plies}
hall = 4
tolerance = {tolerance}  # the later player wins unless it trails by this many standard errors

[progress]
yardstick = {}
games = {progress_games}
plies = {progress_plies}

[verdict]
opponents = {}
games = {verdict_games}
plies = {verdict_plies}
sims = {sims}
mcts_games = {mcts_games}
"#,
            toml::Value::from(yardstick),
            toml::Value::from(opponents.clone()),
        )
    }
}

fn contest(game: &Description, games: u64) -> String {
    if game.seats.len() == 1 {
        return format!("[contest]\nkind = \"fixed\"\ngames = {games}\n");
    }
    let opponents = games.div_ceil(game.seats.len() as u64);
    format!(
        "[contest]\nkind = \"peers\"\npeers = {}\nhall_of_fame = {}\ngames = 1\n",
        opponents - opponents / 3,
        opponents / 3
    )
}

/// The sections `[optimiser]` and `[contest]` for breeding without learning, in generations of about this many games.
pub fn breeding(
    game: &Description,
    wishes: &Wishes,
    optimiser: &str,
    games: u64,
    is_network: bool,
) -> String {
    let population = (games / 8).clamp(8, 100).next_multiple_of(2);
    let mut settings = match optimiser {
        "es" => format!("pairs = {}", population / 2),
        "ga" => format!("population = {population}\nelite = 1"),
        _ => format!("population = {population}"),
    };
    if matches!(optimiser, "es" | "cma") && is_network {
        settings += "\nsigma = 0.1  # the size of its first weights";
    }
    if optimiser == "cma" && wishes.keeps_the_genome() {
        settings += "\ndiagonal = true  # there are too many weights for a full covariance";
    }
    let optimiser = toml::Value::from(optimiser);
    format!(
        "[optimiser]\nkind = {optimiser}\n{settings}\n\n{}",
        contest(game, (games / population).clamp(1, 24))
    )
}
