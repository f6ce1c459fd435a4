//! The top of a surface that is fitted to all results so far, for a few numbers whose every result is dear.
//!
//! It follows CLOP (Coulom, "Confident Local Optimization for Noisy Black-Box Parameter Tuning", 2011) in fitting a
//! logistic quadratic near the top. It differs in that points play each other, the fit is Bayesian (`prior`, `fit`),
//! and trials are chosen for what they will show (`design`). It finds one top, which need not be the highest of many.

mod axis;
mod design;
mod effects;
mod fit;
mod model;
mod path;
mod prior;
mod trials;
mod window;

use std::collections::BTreeMap;
use std::sync::Arc;

use base::{Error, Result, Stream, within};
use serde::{Deserialize, Serialize};

pub use self::axis::Axis;
use self::design::Design;
pub use self::effects::Effect;
use self::model::{Link, Model};
use self::path::Path;
pub use self::path::Waypoint;
use self::trials::Trial;
pub use self::trials::Trials;
use crate::{Candidate, Genes, Genome, Optimiser};

/// The model is fitted afresh whenever the new trials are this share of those that counted in its last fit.
const GROWTH: f64 = 0.08;
/// Effects are first measured after this many trials.
const FIRST_EFFECTS: usize = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many pairs of candidates a generation has.
    pub pairs: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { pairs: 5 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    trials: Arc<Trials>,
    /// The trials of other islands and nodes, by their origin.
    shared: BTreeMap<String, Arc<Trials>>,
    model: Arc<Model>,
    /// How many trials there were at the last fit.
    fitted: usize,
    path: Path,
    /// The effects when the trials last doubled, and how many trials there then were.
    effects: (Vec<Effect>, usize),
}

impl State {
    fn all_trials(&self) -> Vec<Trial<'_>> {
        self.shared.values().chain([&self.trials]).flat_map(|trials| trials.iter()).collect()
    }

    fn count(&self) -> usize {
        self.shared.values().chain([&self.trials]).map(|trials| trials.count()).sum()
    }

    /// The results of its own candidates.
    pub fn own_trials(&self) -> Arc<Trials> {
        self.trials.clone()
    }

    /// How many results it has from other islands and nodes.
    pub fn shared_trials(&self) -> usize {
        self.count() - self.trials.count()
    }

    /// Takes in all the results of another island or node, in place of the fewer that it had from there.
    pub fn share(&mut self, origin: String, trials: Option<Arc<Trials>>) {
        let known = self.shared.get(&origin).map_or(0, |known| known.count());
        if let Some(trials) =
            trials.filter(|trials| trials.count() > known && trials.fit(self.model.best.len()))
        {
            self.shared.insert(origin, trials);
        }
    }

    /// The best guess at even steps from the start to now.
    pub fn path(&self) -> Vec<Waypoint> {
        self.path.points()
    }

    /// How much each parameter matters. A span shrinks until its ends are hard to tell from the best, so an effect is
    /// given as it was when the most of it was proved.
    pub fn effects(&self, axes: &[Axis]) -> Vec<Effect> {
        let mut effects = effects::of(&self.model, axes, &self.all_trials()).unwrap_or_default();
        for (now, earlier) in effects.iter_mut().zip(&self.effects.0) {
            if earlier.matters && earlier.cost - earlier.margin > now.cost - now.margin {
                *now = *earlier;
            }
        }
        effects
    }

    /// Brings the model up to date, of whose own trials it has had the first `known`.
    fn learn(&mut self, axes: &[Axis], known: usize) {
        let has_scores = self.shared.values().chain([&self.trials]).any(|trials| trials.has_scores());
        if has_scores && matches!(self.model.link, Link::Games { .. }) {
            // Until two scores differ there is nothing to measure them by, and so nothing to learn.
            let Some(link) = fit::first_link(&self.all_trials()) else { return };
            Arc::make_mut(&mut self.model).link = link;
            self.fitted = 0;
        }
        let is_due = (self.count() - self.fitted) as f64 > GROWTH * self.model.support;
        if let Some(model) = is_due.then(|| fit::refit(&self.model, axes, &self.all_trials())).flatten() {
            self.model = Arc::new(model);
            self.fitted = self.count();
        } else {
            self.trials.iter().skip(known).for_each(|trial| Arc::make_mut(&mut self.model).update(trial));
        }
        Arc::make_mut(&mut self.model).climb(axes);
        if self.count() >= FIRST_EFFECTS.max(2 * self.effects.1) {
            self.effects = (self.effects(axes), self.count());
        }
    }
}

fn axes_of(genome: &dyn Genome) -> &[Axis] {
    genome.axes().expect("checked when the run began")
}

fn genes_of(point: &[f64]) -> Arc<Genes> {
    Arc::new(Genes::from_reals(point.iter().map(|&gene| gene as f32).collect()).made_by("design"))
}

impl Optimiser for Settings {
    type State = State;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, _: Stream) -> Result<State> {
        within("pairs", self.pairs, 1..=1024)?;
        let Some((axes, start)) = genome.axes().zip(start) else {
            return Err(
                Error::input("this optimiser is for the parameters of `playbreed tune`").under("kind")
            );
        };
        let model = Model::new(axes, start.reals.iter().map(|&gene| gene.into()).collect());
        Ok(State {
            trials: Arc::default(),
            shared: BTreeMap::new(),
            model: Arc::new(model),
            fitted: 0,
            path: Path::new(start.reals.clone()),
            effects: (Vec::new(), 0),
        })
    }

    fn ask(&self, state: &State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        let mut design = Design::new(&state.model, axes_of(genome));
        let mut rng = stream.rng();
        let pair =
            |group| design.next_pair(&mut rng).map(|point| Candidate { genes: genes_of(&point), group });
        (0..self.pairs).flat_map(pair).collect()
    }

    fn tell(&self, state: &mut State, genome: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        let known = state.trials.count();
        for ([first, second], results) in candidates.as_chunks().0.iter().zip(fitness.as_chunks().0) {
            Arc::make_mut(&mut state.trials).add([&first.genes.reals, &second.genes.reals], *results);
        }
        state.learn(axes_of(genome), known);
        state.path.add(self.pairs, genes_of(&state.model.best).reals.clone());
    }

    /// Only results move the model, and those come by [`State::share`].
    fn adopt(&self, _: &mut State, _: &dyn Genome, _: Arc<Genes>) {}

    fn best(&self, state: &State, _: &dyn Genome) -> Arc<Genes> {
        genes_of(&state.model.best)
    }
}
