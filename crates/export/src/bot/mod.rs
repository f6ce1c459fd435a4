//! A whole bot: a model inside its language's template, which has the search, the clock and the levels.
//!
//! A template has [`sections`](crate::sections) for each way of choosing a move, and an export keeps those that it needs.

mod header;
mod sample_game;

use std::sync::Arc;

use arena::AnyGame;
use base::{Result, refuse};
use games::{Description, RulesLanguage};
use genomes::Model;
use search::{Agent, Evaluator, Lookahead};

use self::sample_game::SampleGame;
use crate::cases::{self, Sample};
use crate::code::{Code, SET_UP};
use crate::context::Export;
use crate::language::{Language, Type};
use crate::player;
use crate::request::Request;
use crate::writers::{inputs_of_code, patterns, secrets};

pub const LEVELS: usize = 5;
/// The depth at which a search by the clock stops, if nothing has stopped it before.
const MAX_DEPTH: u32 = 60;

/// How a bot plays at one level of difficulty.
#[derive(Clone, Debug)]
pub struct Level {
    /// As [`Lookahead::mistakes`].
    pub mistakes: u32,
    /// Without one it searches for as long as it has.
    pub depth: Option<u32>,
    /// What was measured of it, as the end of a sentence.
    pub finding: String,
}

pub struct Bot<'a> {
    pub arena: &'a dyn AnyGame,
    pub model: &'a Arc<dyn Model>,
    /// The weakest first.
    pub levels: &'a [Level; LEVELS],
    /// A sentence on how its weights are rounded.
    pub rounding: &'a str,
}

/// What a bot's template and its callers must provide.
#[derive(Clone, Copy, Default)]
struct Needs {
    search: bool,
    playouts: bool,
    afterstates: bool,
    /// Whether it reads the scores of games that go on, and whose roll it is.
    scores: bool,
    roller: bool,
}

impl Needs {
    fn of(game: &Description, model: &dyn Model, agent: &Agent, sample: &SampleGame) -> Self {
        let Some(evaluator) = agent.evaluator().filter(|_| !game.has_secrets()) else {
            return Self { playouts: agent.patterns().is_some(), ..Self::default() };
        };
        let inputs = inputs_of_code(model, evaluator);
        Self {
            search: true,
            playouts: false,
            afterstates: inputs.afterstates,
            scores: inputs.lead || inputs.predicts_score_to_come(game.seats.len()),
            roller: inputs.afterstates && sample.has_roller,
        }
    }
}

impl Bot<'_> {
    /// Whether a model can be exported only as a whole bot, since it has no value of a position to give.
    pub fn is_the_only_form(game: &Description, agent: &Agent) -> bool {
        game.has_secrets() || agent.patterns().is_some()
    }

    pub fn source_code(&self, request: &Request<'_>) -> Result<String> {
        let game = self.arena.description();
        let sample = SampleGame::choose(self.arena)?;
        let agent = &genomes::agent(self.model, Lookahead::default());
        let needs = Needs::of(game, &**self.model, agent, &sample);
        let mut code = request.code()?;
        code.constant("seats", game.seats.len());
        code.constant("shown", game.cells.len());
        code.constant("afterstates", needs.afterstates);
        code.constant("reads_scores", needs.scores);
        code.constant("has_secrets", game.has_secrets());
        code.portable(include_str!("../portable/lead.txt"), &[]);
        let mut code = self.write_model(code, agent, request.tests)?;
        let comment =
            "For each level: the per cent of random moves, the rate of mistakes, and the most plies.";
        code.numbers("levels", comment, self.levels.iter().flat_map(|level| level.settings(game)));
        sample.write(&mut code, self.arena, needs)?;

        let wanted = [
            ("search", needs.search),
            ("dice", needs.search && game.has_dice),
            ("roller", needs.roller),
            ("secrets", game.has_secrets()),
            ("playouts", needs.playouts),
        ];
        let wanted: Vec<&str> = wanted.into_iter().filter_map(|(name, is)| is.then_some(name)).collect();
        let holds_rules = request.language == Language::Luau && game.language == RulesLanguage::Luau;
        let template = rename(&mut code, needs);
        let header = header::lines(self, &code, needs, holds_rules)?;
        let rules = if holds_rules { luau::rules_as_luau(game)? } else { String::new() };
        code.public.extend(holds_rules.then(|| "rules".to_owned()));
        Ok(code.assemble(&header, &template, &wanted, &code.class_name("Bot"), &rules))
    }

    /// Defines all that the template calls to choose a move, and the self-test of that.
    fn write_model(&self, mut code: Code, agent: &Agent, tests: usize) -> Result<Code> {
        let (game, model) = (self.arena.description(), &**self.model);
        if let Some(policy) = agent.patterns() {
            patterns::write(policy, game, &mut code)?;
            patterns::write_cases(&mut code, self.arena, agent, tests)?;
            return Ok(code);
        }
        let Some(evaluator) = agent.evaluator() else {
            refuse!(
                "a bot's search needs the value of a position, and this genome of kind `{}` gives none. Export it \
                 without --bot, or breed with the default recipe of {}",
                model.kind(),
                game.name
            );
        };
        if !game.has_secrets() {
            return self.write_evaluator(code, agent, evaluator, tests);
        }
        let mut code = secrets::write(model, evaluator, game, code)?;
        secrets::write_cases(&mut code, self.arena, agent, tests)?;
        Ok(code)
    }

    fn write_evaluator(
        &self,
        mut code: Code,
        agent: &Agent,
        evaluator: &dyn Evaluator,
        tests: usize,
    ) -> Result<Code> {
        use Type::{Int, Ints, MutableInts, Real};
        let (game, model) = (self.arena.description(), &**self.model);
        let seats = game.seats.len();
        let Sample { cases, last_mover_wins } = cases::sample(self.arena, agent, tests)?;
        let inputs = &inputs_of_code(model, evaluator);
        let name = code.bind_function("estimate");
        let parameters =
            [("cells", Ints), ("seat", Int), ("to_move", Int), ("lead", Real), ("memory", MutableInts)];
        let outer = code.begin(&name, false, &parameters, Real);
        code.portable("ignore lead, memory", &[]);
        let mut export = Export { last_mover_wins, kept: Some(0), ..Export::new(code, game) };
        let value = player::write_value(model, inputs, &mut export)?;
        let mut code = export.code;
        code.end(outer, &value);

        code.constant("memory", (seats * export.kept.unwrap_or(0)).max(1));
        code.bind("unit", code.language.real(evaluator.unit()));
        let scale = match seats {
            1 => "solo",
            _ if game.has_dice => "chances",
            _ => "margins",
        };
        let wanted = [scale, if inputs.lead { "lead" } else { "" }, if game.has_dice { "dice" } else { "" }];
        code.portable(include_str!("../portable/judgement.txt"), &wanted);
        player::write_cases(&mut code, game, &cases, inputs.lead)?;
        Ok(code)
    }
}

impl Level {
    /// Its row of the table that templates read.
    fn settings(&self, game: &Description) -> [u32; 3] {
        // With secrets a mistake is a random move. Without, only at the highest rate is it that.
        let is_blunder = game.has_secrets() || self.mistakes == 100;
        let [blunders, mistakes] = if is_blunder { [self.mistakes, 0] } else { [0, self.mistakes] };
        [blunders, mistakes, self.depth.unwrap_or(MAX_DEPTH)]
    }
}

/// C has no modules, so the template's own names need the prefix too.
fn bind_names_of_c(code: &mut Code, template: &str) {
    let heads = template.lines().filter_map(|line| Some(line.strip_prefix("static ")?.split_once('(')?.0));
    let functions = heads.filter_map(|head| head.rsplit([' ', '*']).next());
    for name in functions.chain([SET_UP, "Rules", "Thinker", "Choices"]) {
        code.bind_function(name);
    }
    for name in ["TURN_OVER", "TURN_DICE", "SPARE_SHARE", "SPARE_SECONDS"] {
        code.bind(name, code.full_capitals(name));
    }
}

/// The language's template, with the user's prefix on its public names and on all that it uses of the model.
fn rename(code: &mut Code, needs: Needs) -> String {
    let template = match code.language {
        Language::Python => include_str!("../../templates/bot.py"),
        Language::JavaScript => include_str!("../../templates/bot.js"),
        Language::C => include_str!("../../templates/bot.c"),
        Language::Rust => include_str!("../../templates/bot.rs"),
        Language::CSharp => include_str!("../../templates/bot.cs"),
        Language::Luau => include_str!("../../templates/bot.luau"),
    };
    if code.language == Language::C {
        bind_names_of_c(code, template);
    }
    for name in ["choose_move", "test_rules"].into_iter().chain(needs.search.then_some("move_at_depth")) {
        let name = code.bind_function(name);
        code.public.push(name);
    }
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut renamed = String::new();
    for piece in template.split_inclusive(|c| !is_in_word(c)) {
        let word = piece.trim_end_matches(|c| !is_in_word(c));
        let is_name = piece.ends_with(['(', '<']) || word.starts_with(|c: char| c.is_ascii_uppercase());
        match code.names.get(word).filter(|_| is_name) {
            Some(name) => renamed += &piece.replacen(word, name, 1),
            None if word == "Bot" => renamed += &piece.replacen(word, &code.class_name(word), 1),
            None => renamed += piece,
        }
    }
    renamed
}
