//! A game as an objective: its rules, its contest, and the opponents that measure a player.

use std::ops::RangeInclusive;
use std::sync::Arc;

use arena::stats::Estimate;
use arena::{AnyGame, Conditions, MatchConfig, matches};
use base::{Cancel, Error, Options, Result, Stream, under};
use games::Description;
use genomes::{Model, Representation};
use search::{Agent, Lookahead};
use serde_json::Value;

use crate::contest::{self, Contest, Round};
use crate::contestant::{Contestant, FindPlayer, split_player};
use crate::game_objective::search_trial::SearchTrial;
use crate::game_objective::validation::{Burden, Validator};
use crate::game_objective::verdict::{self, Judge, Opponent, START};
use crate::imitation::Imitator;
use crate::objective::{
    Challenge, Examination, Finalists, Fitness, Judgement, Labels, Objective, Population,
};
use crate::settings::{Imitation, Learning, ProgressSettings, Signal, Training, Validation, VerdictSettings};
use crate::td::{Memory, TdTrainer};
use crate::verdict::Verdict;

/// The sections of a recipe that only games have. Those that are lent mutably get their defaults filled in.
pub struct GameSections<'a> {
    pub start: Option<&'a str>,
    pub player: Lookahead,
    pub contest: &'a mut Value,
    pub training: &'a mut Training,
    pub learning: Option<&'a Learning>,
    pub imitation: Option<Imitation>,
    pub validation: &'a Validation,
    pub progress: &'a mut ProgressSettings,
    pub verdict: &'a mut VerdictSettings,
}

pub struct GameObjective {
    pub game: Arc<dyn AnyGame>,
    /// The player that the run begins from.
    pub start: Option<Contestant>,
    /// The conditions of the yardstick's games and of the verdict's.
    pub test_conditions: Conditions,
    /// Whom the run trained against before its recipe was changed, and whom its start was trained against.
    pub former_opponents: Vec<String>,
    /// For each player that is a run's own copy of a file, that and what the user called it.
    pub given_names: Vec<[String; 2]>,
    lookahead: Lookahead,
    contest: Box<dyn Contest>,
    training: Training,
    training_conditions: Conditions,
    learning: Option<Learning>,
    imitation: Option<Imitation>,
    /// The opponents of the learning games that are not self-play.
    partners: Vec<Contestant>,
    validation: Validation,
    yardstick: Contestant,
    progress: ProgressSettings,
    verdict: VerdictSettings,
    /// The verdict's opponents besides `start`.
    test_opponents: Vec<Contestant>,
}

impl GameObjective {
    /// Checks the sections and finds their players. With `is_new`, the openings are tried out too.
    pub fn new(
        game: Arc<dyn AnyGame>,
        sections: GameSections<'_>,
        players: &dyn FindPlayer,
        is_new: bool,
    ) -> Result<Self> {
        let GameSections {
            start,
            player,
            contest,
            training,
            learning,
            imitation,
            validation,
            progress,
            verdict,
        } = sections;
        let about = game.description();
        let training_conditions = training.settle(about).map_err(under("training"))?;
        let test_conditions = verdict.settle(about).map_err(under("verdict"))?;
        progress.settle(about).map_err(under("progress"))?;
        if is_new {
            try_openings(&*game, &training_conditions).map_err(under("training.openings"))?;
            try_openings(&*game, &test_conditions).map_err(under("verdict.openings"))?;
        }

        let start = match start {
            Some(spec) => Some(players.find(spec).map_err(under("start"))?),
            None => None,
        };
        let contest = contest::settle(contest, about, players).map_err(under("contest"))?;
        if training.signal == Signal::OpponentScore && (learning.is_some() || contest.opponents().is_empty())
        {
            let reason = "`opponent-score` suits only fixed opponents without learning; use `margin`";
            return Err(Error::input(reason).under("training.signal"));
        }
        if training.seat.is_some() && learning.is_some() {
            return Err(Error::input("learning takes every seat; drop this key, or set learning=false")
                .under("training.seat"));
        }
        let yardstick = players.find_ready(&progress.yardstick).map_err(under("progress.yardstick"))?;
        let mut test_opponents = find_all(
            |spec| players.find_ready(spec),
            verdict.opponents.iter().flatten(),
            "verdict.opponents",
        )?;
        if verdict.sims > 0 {
            test_opponents.push(players.find(&format!("mcts,sims={}", verdict.sims))?);
        }
        let partners = learning.iter().flat_map(|learning| &learning.partners);
        Ok(Self {
            partners: find_all(|spec| players.find_for_training(spec), partners, "learning.partners")?,
            game,
            start,
            test_conditions,
            former_opponents: Vec::new(),
            given_names: Vec::new(),
            lookahead: player,
            contest,
            training: training.clone(),
            training_conditions,
            learning: learning.cloned(),
            imitation,
            validation: validation.clone(),
            yardstick,
            progress: progress.clone(),
            verdict: verdict.clone(),
            test_opponents,
        })
    }

    pub fn seats(&self) -> usize {
        self.game.description().seats.len()
    }

    /// The players that training or validation games are played against.
    pub fn training_opponents(&self) -> Vec<String> {
        let opponents = self.contest.opponents().iter().map(|(opponent, _)| opponent);
        let mut names: Vec<String> =
            opponents.chain(&self.partners).map(|opponent| opponent.name.clone()).collect();
        // Without outside opponents, the start is the first member of the hall of fame.
        let start = self.start.as_ref().map(|start| &start.name);
        if self.is_competitive() || start.is_some_and(|start| names.contains(start)) {
            names.extend(start.cloned());
            names.push(START.to_owned());
        }
        names
    }

    /// Whether the run has ever trained against the player that `spec` names, under any options.
    pub fn trains_against(&self, spec: &str) -> bool {
        let (name, _) = split_player(spec);
        let is_it = |other: &String| split_player(other).0.eq_ignore_ascii_case(name);
        self.training_opponents().iter().chain(&self.former_opponents).any(is_it)
    }

    fn given_name<'a>(&'a self, spec: &'a str) -> &'a str {
        self.given_names.iter().find(|[copy, _]| copy == spec).map_or(spec, |[_, given]| given)
    }

    /// Every player that the recipe names.
    fn contestants(&self) -> impl Iterator<Item = &Contestant> {
        let opponents = self.contest.opponents().iter().map(|(opponent, _)| opponent);
        self.start
            .iter()
            .chain(opponents)
            .chain([&self.yardstick])
            .chain(&self.test_opponents)
            .chain(&self.partners)
    }

    fn agent(&self, model: &Arc<dyn Model>) -> Agent {
        genomes::agent(model, self.lookahead)
    }

    /// A model as it plays in training and validation.
    fn trainee(&self, model: &Arc<dyn Model>) -> Agent {
        self.training.limit(self.agent(model)).resigning_below(self.training.resign.unwrap_or(0.0))
    }

    fn agents(&self, models: &[Arc<dyn Model>]) -> Vec<Agent> {
        models.iter().map(|model| self.trainee(model)).collect()
    }

    fn validator<'a>(&'a self, stream: Stream, cancel: &'a Cancel) -> Validator<'a> {
        let opponents = self.contest.opponents();
        Validator { game: &*self.game, conditions: &self.training_conditions, opponents, stream, cancel }
    }
}

impl Objective for GameObjective {
    fn description(&self) -> &Description {
        self.game.description()
    }

    fn identity(&self) -> String {
        let game = self.game.description();
        match &game.source {
            // Rules are the same under another file name.
            Some(source) => format!("{source}{}", Options::tail(&game.spec)),
            None => game.spec.clone(),
        }
    }

    fn labels(&self) -> Labels<'_> {
        let yardstick = (self.seats() > 1).then_some(self.given_name(&self.yardstick.name));
        Labels { yardstick, ..Labels::GAMES }
    }

    fn warnings(&self, representation: &dyn Representation) -> Vec<String> {
        let game = self.game.description();
        let mut warnings: Vec<String> =
            self.contestants().filter_map(|contestant| contestant.warning.clone()).collect();
        if representation.has_phases() && game.for_players().clock.span == 0 {
            warnings.push(format!(
                "{} has no board to tell how far a game has got, so the genome has one phase, whatever the recipe asks for. \
                 Declare the round or the turn as a count, which tuples and trees can read",
                game.name
            ));
        }
        warnings
    }

    fn is_competitive(&self) -> bool {
        self.contest.opponents().is_empty()
    }

    fn lacks_cases(&self) -> Option<&'static str> {
        (!self.contest.has_cases()).then_some(
            "in this contest candidates play different games; use `peers`, `fixed` or `round-robin`",
        )
    }

    fn population_sizes(&self) -> RangeInclusive<usize> {
        self.contest.sizes()
    }

    fn td_trainer<'a>(
        &'a self,
        representation: &'a dyn Representation,
        memory: &'a Memory,
        generation: u64,
        cancel: &'a Cancel,
    ) -> Option<TdTrainer<'a>> {
        Some(TdTrainer {
            game: &*self.game,
            representation,
            learning: self.learning.as_ref()?,
            training: &self.training,
            conditions: &self.training_conditions,
            lookahead: self.lookahead,
            partners: &self.partners,
            memory,
            generation,
            cancel,
        })
    }

    fn limit(&self, agent: Agent) -> Agent {
        self.training.limit(agent)
    }

    fn imitator<'a>(&'a self, cancel: &'a Cancel) -> Option<Imitator<'a>> {
        let settings = self.imitation.as_ref()?;
        Some(Imitator { game: &*self.game, settings, conditions: &self.training_conditions, cancel })
    }

    fn score(&self, population: &Population<'_>) -> Result<Fitness> {
        self.contest.score(&Round {
            game: &*self.game,
            conditions: &self.training_conditions,
            training: &self.training,
            candidates: population.candidates,
            compile: &|candidate| self.trainee(&population.representation.express(&candidate.genes)),
            hall_of_fame: &self.agents(population.hall_of_fame),
            is_local: population.is_local,
            splits_bouts: false,
            stream: population.stream,
            cancel: population.cancel,
        })
    }

    fn compare(
        &self,
        entrants: &[Arc<dyn Model>],
        hall_of_fame: &[Arc<dyn Model>],
        games: u64,
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Fitness> {
        let latest = hall_of_fame.last().map(|model| self.trainee(model));
        self.validator(stream, cancel).compare(&self.agents(entrants), latest.as_ref(), games)
    }

    fn beats_champion(&self, challenge: &Challenge<'_>) -> Result<bool> {
        let Challenge { stream, cancel, needs_proof, .. } = *challenge;
        let Validation { games, plies, tolerance, .. } = self.validation;
        let challenger = self.trainee(&challenge.challenger);
        let champion = self.trainee(&challenge.champion);
        let pilot = MatchConfig::new(&challenger, &champion, &self.training_conditions, stream).until(cancel);
        let games = match challenge.games {
            Some(games) => games,
            None => matches::affordable(&*self.game, &pilot, games, plies)?,
        };
        self.validator(stream, cancel).beats_champion(
            &challenger,
            &champion,
            &self.agents(challenge.hall_of_fame),
            games,
            if needs_proof { Burden::Proof } else { Burden::Within(tolerance) },
        )
    }

    fn measure(
        &self,
        champion: &Arc<dyn Model>,
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Option<Estimate>> {
        let champion = self.training.limit(self.agent(champion));
        let config =
            MatchConfig::new(&champion, &self.yardstick.agent, &self.test_conditions, stream).until(cancel);
        let games = matches::affordable(&*self.game, &config, self.progress.games, self.progress.plies)?;
        Ok(Some(matches::play(&*self.game, &config, games)?.summary().estimate))
    }

    fn judge(&self, finalists: &Finalists, examination: &Examination<'_>) -> Result<Judgement> {
        let method = finalists.search.as_ref().map(|trial| trial.method).unwrap_or_default();
        let saved =
            [&finalists.champion, &finalists.start].map(|model| self.agent(model).with_search(method, None));
        let [champion, start] = saved.clone().map(|agent| agent.with_search(method, self.verdict.nodes));
        let others = self.test_opponents.iter().map(|opponent| (opponent.name.as_str(), &opponent.agent));
        let opponent = |(spec, agent)| Opponent {
            name: self.given_name(spec),
            agent,
            trained_against: self.trains_against(spec),
        };
        let judge = Judge {
            game: &*self.game,
            conditions: &self.test_conditions,
            settings: &self.verdict,
            opponents: &[(START, &start)].into_iter().chain(others).map(opponent).collect::<Vec<_>>(),
            examination,
            models: [&finalists.champion, &finalists.start],
        };
        let verdict = judge.verdict(&champion, saved.each_ref(), finalists.are_the_same)?;
        let nodes = self.verdict.nodes.filter(|_| champion.effort().is_some());
        Ok(Verdict { search: finalists.search.clone(), nodes, ..verdict }.into())
    }

    fn try_searches(
        &self,
        champion: &Arc<dyn Model>,
        games: u64,
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Option<SearchTrial>> {
        SearchTrial::play(&*self.game, &self.agent(champion), games, stream, cancel)
    }

    fn describe(&self, verdict: &Verdict) -> String {
        verdict::describe(verdict)
    }

    fn incidents(&self) -> Vec<String> {
        self.contestants().flat_map(Contestant::incident_lines).collect()
    }
}

/// The players of the list at `key`.
fn find_all<'a>(
    find: impl Fn(&str) -> Result<Contestant>,
    specs: impl Iterator<Item = &'a String>,
    key: &str,
) -> Result<Vec<Contestant>> {
    specs.enumerate().map(|(index, spec)| find(spec).map_err(under(&format!("{key}.{index}")))).collect()
}

/// Refuses openings that leave no game to play now, and not when the run first needs them.
fn try_openings(game: &dyn AnyGame, conditions: &Conditions) -> Result<()> {
    const TRIALS: u64 = 4;
    let conditions = Conditions { seat: Some(0), ..conditions.clone() };
    let config = MatchConfig::new(Agent::random(), Agent::random(), &conditions, Stream::new(0));
    match game.play(&config, 0..TRIALS, &mut Vec::new()) {
        // An error in the rules is no fault of the openings, and is reported by the check of the rules.
        Err(error) if !error.is_fault() => Err(error),
        _ => Ok(()),
    }
}
