//! What runs and matches come to.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use arena::stats::Estimate;
use train::StopReason;

/// What a run came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The run folder.
    pub folder: PathBuf,
    /// The champion's player file.
    pub champion: PathBuf,
    /// The seed that repeats the run.
    pub seed: u64,
    /// The generations bred, counting those before a resume.
    pub generations: u64,
    /// The training games played, counting those before a resume.
    pub games: u64,
    /// The training time, counting that before a resume.
    pub time: Duration,
    /// Why training stopped.
    pub stopped_by: StopReason,
    /// How the champion did on fresh games.
    pub verdict: Verdict,
    /// What the command line would have warned of, such as mistakes in a game or a genome that you added.
    pub warnings: Vec<String>,
}

/// The champion on games that played no part in breeding or picking it. It prints as `playbreed evolve` prints it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether it beat the start, with 95% confidence.
    pub improved: bool,
    /// Whether it was worse than the start, which the run has then kept in its place.
    pub worse: bool,
    /// The verdict in a sentence.
    pub summary: String,
    /// Whether the run was stopped before all these games were played. Opponents who had none yet are left out.
    pub cut_short: bool,
    /// The games against each opponent. Those against `start` come first.
    pub tests: Vec<Test>,
    /// Whether it never makes a mistake, where the game is small enough to tell.
    pub perfect: Option<bool>,
    /// The plain `mcts` that the run's player matches, unless the recipe or the time left no room to find it.
    pub level: Option<Level>,
    /// In a game with secrets, what the run's player stands to lose to an opponent who knows how it plays.
    pub exploitability: Option<Exploitability>,
    text: String,
}

/// Half of NashConv: half the sum of what each seat could gain by a better strategy against a player.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Exploitability {
    /// In the game's amounts where it has stakes, and otherwise in shares of first place.
    pub value: f64,
    /// Otherwise it is what a bred exploiter or a test opponent gained, and so a lower bound.
    pub exact: bool,
}

/// A strength, as the simulations a move at which plain `mcts` is a player's equal.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The simulations.
    pub sims: u32,
    /// Whether the player still held its own there, and more were not tried.
    pub at_least: bool,
}

/// The champion against one opponent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Test {
    /// The opponent's name. `start` is the player that the run began from, or else the best of generation 0.
    pub opponent: String,
    /// Whether the run trained against it, so that the score says nothing about other opponents.
    pub trained_against: bool,
    /// The champion's score.
    pub score: Score,
    /// With one seat: how much more the champion scores than this opponent does on the same dice.
    pub difference: Option<Score>,
    /// What the start scores in the champion's place, if it has played there.
    pub start_score: Option<f64>,
    /// The games played.
    pub games: u64,
    /// The games that the champion won outright. With one seat there are none.
    pub wins: u64,
    /// The games that it neither won nor lost outright.
    pub draws: u64,
    /// The games in which it had no share of first place. With one seat there are none.
    pub losses: u64,
    /// The games that were not repeats. Where chance has no part in them, the interval rests on these alone.
    pub distinct_games: u64,
    /// The games that hit the limit on length, and counted as drawn.
    pub capped: u64,
    /// The games that the champion forfeited.
    pub forfeits: u64,
    /// The games that the opponent forfeited.
    pub opponent_forfeits: u64,
}

/// A mean share of first place, or with one seat a mean score.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Score {
    /// With two seats, 1 for a win, a half for a draw and 0 for a loss.
    pub score: f64,
    /// The lower end of its 95% interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// What [`Playbreed::evolve`](crate::Playbreed::evolve) came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bred {
    /// The champion's player file.
    pub champion: PathBuf,
    /// Whether it beat the start on fresh games, with 95% confidence.
    pub improved: bool,
    /// The verdict, as `playbreed evolve` prints it.
    pub verdict: String,
}

impl Outcome {
    pub(super) fn new(outcome: runs::Outcome, warnings: Vec<String>) -> Self {
        let verdict = outcome.verdict;
        Self {
            folder: outcome.run,
            champion: outcome.champion,
            seed: outcome.seed,
            generations: outcome.generations,
            games: outcome.games,
            time: Duration::from_secs_f64(outcome.seconds),
            stopped_by: outcome.stopped_by,
            verdict: Verdict {
                improved: verdict.improved,
                worse: verdict.outcome == train::Outcome::Worse,
                level: verdict.level.map(|level| Level { sims: level.sims, at_least: level.at_least }),
                summary: verdict.summary,
                cut_short: verdict.cut_short,
                tests: verdict.tests.into_iter().map(Test::new).collect(),
                perfect: verdict.audit.map(|audit| audit.perfect),
                exploitability: verdict
                    .exploitability
                    .map(|found| Exploitability { value: found.value, exact: found.exact }),
                text: outcome.verdict_text,
            },
            warnings,
        }
    }
}

impl Test {
    fn new(test: train::Test) -> Self {
        let counts = test.result.counts;
        Self {
            opponent: test.opponent,
            trained_against: test.trained_against,
            score: Score::new(test.result.estimate),
            difference: test.difference.map(Score::new),
            start_score: test.start_score,
            games: counts.games,
            wins: counts.wins,
            draws: counts.draws,
            losses: counts.losses,
            distinct_games: test.result.distinct_games,
            capped: counts.capped,
            forfeits: counts.forfeits[0],
            opponent_forfeits: counts.forfeits[1],
        }
    }
}

impl Score {
    pub(super) fn new(Estimate { score, low, high }: Estimate) -> Self {
        Self { score, low, high }
    }
}

impl fmt::Display for Score {
    /// The score and its interval, to three places unless the format says otherwise.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Estimate { score: self.score, low: self.low, high: self.high }.fmt(f)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
