//! Features, clocks and arithmetic as code.

use base::{Result, refuse};
use games::Clock;
use games::formula::{Expr, Operator};

use super::{Code, Export, Type};

impl Code {
    /// Both sides are reals.
    pub fn arithmetic(&mut self, operator: Operator, left: &str, right: &str) -> Result<String> {
        let language = self.language;
        let mut call = |name: &str, value: String| {
            let function =
                self.function((name, false), &[("a", Type::Real), ("b", Type::Real)], Type::Real, |_| {
                    Ok(value)
                })?;
            Ok(format!("{function}({left}, {right})"))
        };
        match operator {
            Operator::Add => Ok(format!("({left} + {right})")),
            Operator::Subtract => Ok(format!("({left} - {right})")),
            Operator::Multiply => Ok(format!("({left} * {right})")),
            Operator::Equal => Ok(language.choose(&format!("{left} == {right}"), "1.0", "0.0")),
            Operator::Less => Ok(language.choose(&format!("{left} < {right}"), "1.0", "0.0")),
            Operator::Divide => call("divide", language.choose("b == 0.0", "1.0", "a / b")),
            Operator::Max => call("larger", language.choose("a < b", "b", "a")),
            // Formulas take remainders only of small whole numbers.
            Operator::Remainder => call(
                "left_over",
                language.choose(
                    "b == 0.0",
                    "0.0",
                    &format!("a - b * {}", language.to_real(&language.to_int("a / b"))),
                ),
            ),
        }
    }

    /// `view` is how the list of cells is passed on from here.
    fn formula(&mut self, formula: &Expr, cells: usize, view: &str) -> Result<String> {
        let language = self.language;
        Ok(match formula {
            Expr::Number(number) => language.real(*number),
            Expr::Each => language.to_real("each"),
            Expr::Feature(_) => refuse!("a feature that is made of other features cannot be exported"),
            Expr::Binary(operator, parts) => {
                let (left, right) =
                    (self.formula(&parts[0], cells, view)?, self.formula(&parts[1], cells, view)?);
                self.arithmetic(*operator, &left, &right)?
            }
            Expr::If(parts) => {
                let parts =
                    parts.iter().map(|part| self.formula(part, cells, view)).collect::<Result<Vec<_>>>()?;
                language.choose(&format!("{} != 0.0", parts[0]), &parts[1], &parts[2])
            }
            Expr::Cell(index) => match **index {
                Expr::Number(index) if (0.0..cells as f64).contains(&index) => {
                    language.to_real(&language.at("view", &(index as usize).to_string()))
                }
                _ => {
                    let content = language.to_real(&language.at("view", &language.to_int("index")));
                    let value = language.choose(
                        &language.both("index >= 0.0", &format!("index < {cells}.0")),
                        &content,
                        "0.0",
                    );
                    let function = self.function(
                        ("cell", false),
                        &[("view", Type::Ints), ("index", Type::Real)],
                        Type::Real,
                        |_| Ok(value),
                    )?;
                    format!("{function}({view}, {})", self.formula(index, cells, view)?)
                }
            },
            Expr::Sum(over, _) if over.is_empty() => "0.0".to_owned(),
            Expr::Sum(over, body) => {
                let name = self.fresh("sum");
                let terms = self.table(
                    &format!("{name}_terms"),
                    Type::Ints,
                    &format!("What {name} runs over."),
                    over,
                );
                let function =
                    self.function((&name, false), &[("view", Type::Ints)], Type::Real, |code| {
                        code.set("total", Type::Real, "0.0");
                        code.count("term", 0, over.len());
                        code.set("each", Type::Int, &language.at(&terms, "term"));
                        let term = code.formula(body, cells, "view")?;
                        ["each", "view"]
                            .into_iter()
                            .filter(|name| !term.contains(name))
                            .for_each(|name| code.may_ignore(name));
                        code.line(&format!("total += {term}"));
                        code.close();
                        Ok("total".to_owned())
                    })?;
                format!("{function}({view})")
            }
        })
    }
}

impl Export<'_> {
    /// A real variable that holds a feature.
    pub fn feature(&mut self, feature: usize) -> Result<String> {
        if let Some(variable) = self.features.get(&feature) {
            return Ok(variable.clone());
        }
        let about = &self.game.features[feature];
        let Some(formula) = &about.formula else {
            refuse!(
                "the feature `{}` has no formula over the cells, so only the rules can work it out. Breed without it, or use the genome `ntuple`",
                about.name
            );
        };
        let value = self.code.formula(formula, self.game.cells.len(), &self.code.language.lend("view"))?;
        let name = self.code.fresh(&about.name);
        self.features.insert(feature, self.code.set(&name, Type::Real, &value));
        Ok(name)
    }

    /// An int that says how far the clock has run, of the game's `clock.span.abs()`.
    pub fn elapsed(&mut self, clock: &Clock) -> String {
        let (language, code) = (self.code.language, &mut self.code);
        let reading = self.clock.get_or_insert_with(|| {
            let counts: Vec<String> =
                clock.cells.iter().map(|cell| language.at("view", &cell.to_string())).collect();
            code.set(
                "reading",
                Type::Int,
                &if counts.is_empty() { "0".to_owned() } else { counts.join(" + ") },
            );
            if counts.is_empty() {
                code.count("place", 0, self.game.cells.len());
                code.when(&format!("{} != 0", language.at("view", "place")), "reading += 1");
                code.close();
            }
            "reading".to_owned()
        });
        format!("({reading} - ({})) * ({})", clock.first, clock.span.signum())
    }

    /// An int variable that holds the phase.
    pub fn phase(&mut self, clock: &Clock, phases: usize) -> String {
        if phases == 1 || clock.span == 0 {
            return "0".to_owned();
        }
        let elapsed = self.elapsed(clock);
        let code = &mut self.code;
        code.set("phase", Type::Int, &elapsed);
        code.when("phase < 0", "phase = 0");
        code.line(&format!(
            "phase = {}",
            code.language.quotient(&format!("phase * {phases}"), &clock.span.abs().to_string())
        ));
        code.when(&format!("phase > {}", phases - 1), &format!("phase = {}", phases - 1));
        "phase".to_owned()
    }
}
