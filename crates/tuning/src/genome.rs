//! Parameters as a genome: a gene between -1 and 1 for each.

use std::any::Any;
use std::sync::Arc;

use base::{Result, Rng, settings, under};
use evolve::surrogate::Axis;
use evolve::vector::{Space, Variation};
use evolve::{Genes, Genome};
use games::Description;
use genomes::{Blueprint, Kind, Model, Representation};
use search::{Lookahead, Player};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::parameter::Parameter;

pub const GENOME: Kind = Kind::new("parameters", build, load);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    parameters: Vec<String>,
}

/// The parameters in a recipe's `[genome]`.
pub fn parameters_of(section: &Value) -> Result<Vec<Parameter>> {
    let mut section = section.clone();
    if let Some(table) = section.as_object_mut() {
        table.shift_remove("kind");
    }
    let Settings { parameters } = settings::decode(section)?;
    Parameter::parse_all(&parameters).map_err(under("parameters"))
}

struct Parameters {
    parameters: Vec<Parameter>,
    axes: Vec<Axis>,
    space: Space,
    start: Genes,
}

fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Representation>> {
    let parameters = parameters_of(&blueprint.settings)?;
    let axes: Vec<Axis> = parameters.iter().map(|parameter| parameter.axis).collect();
    let start = Genes::from_reals(axes.iter().map(|axis| axis.gene(axis.start)).collect());
    let space = Space::new(axes.len(), Variation::default().with_limit(1.0))?;
    Ok(Box::new(Parameters { parameters, axes, space, start }))
}

impl Genome for Parameters {
    fn random(&self, rng: &mut Rng) -> Genes {
        self.space.random(rng)
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        self.space.cross(first, second, rng)
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        self.space.mutate(genes, rng);
    }

    fn space(&self) -> Option<&Space> {
        Some(&self.space)
    }

    fn axes(&self) -> Option<&[Axis]> {
        Some(&self.axes)
    }
}

impl Representation for Parameters {
    fn settings(&self) -> Value {
        settings::encode(&Settings { parameters: self.parameters.iter().map(ToString::to_string).collect() })
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(Values::at(&self.parameters, &genes.reals))
    }

    fn start(&self) -> Option<&Genes> {
        Some(&self.start)
    }

    fn headline(&self, genes: &Genes) -> Option<String> {
        Some(Values::at(&self.parameters, &genes.reals).assignments().join(" "))
    }
}

/// A value for each parameter, by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Values {
    pub values: Map<String, Value>,
}

impl Values {
    pub fn at(parameters: &[Parameter], genes: &[f32]) -> Self {
        let value = |(parameter, &gene): (&Parameter, &f32)| {
            (parameter.name.clone(), parameter.json(parameter.axis.value(gene)))
        };
        Self { values: parameters.iter().zip(genes).map(value).collect() }
    }

    /// The values that a model of this genome is.
    pub fn of(model: &dyn Model) -> &Self {
        (model as &dyn Any).downcast_ref().expect("a tuning has no other genome")
    }

    /// A value as a program gets it, in plain digits.
    pub fn text(&self, name: &str) -> String {
        self.values[name].as_f64().unwrap_or_default().to_string()
    }

    /// Each as `NAME=VALUE`.
    pub fn assignments(&self) -> Vec<String> {
        self.values.keys().map(|name| format!("{name}={}", self.text(name))).collect()
    }
}

fn load(saved: Value, _: &Description) -> Result<Arc<dyn Model>> {
    Ok(Arc::new(settings::decode::<Values>(saved)?))
}

impl Model for Values {
    fn kind(&self) -> &'static str {
        GENOME.name
    }

    /// Only the program can play with them, and its file is refused wherever a player is wanted.
    fn player(self: Arc<Self>, _: Lookahead) -> Player {
        Player::Random
    }

    fn save(&self, _: &Description) -> Value {
        json!(self)
    }

    fn describe(&self, _: &Description) -> String {
        self.assignments().iter().map(|line| line.replace(char::is_control, "?") + "\n").collect()
    }
}
