//! The command line of the program that is tuned.

use arena::outside::Template;
use base::{Result, names, refuse};

use crate::genome::Values;
use crate::parameter::{ALL, Parameter, SEED};

pub struct Command(Template);

impl Command {
    /// Checks that a command line has every parameter, and no other name.
    pub fn new(line: &str, parameters: &[Parameter]) -> Result<Self> {
        // A word that stands for all the parameters is written out, once for each.
        let all = format!("{{{ALL}}}");
        let written_out = |word: &str| {
            let with = |Parameter { name, .. }: &Parameter| word.replace(&all, &format!("{name}={{{name}}}"));
            let is_for_all = word.contains(&all) && !word.contains(&format!("{{{all}}}"));
            if is_for_all {
                parameters.iter().map(with).collect::<Vec<_>>().join(" ")
            } else {
                word.to_owned()
            }
        };
        let line = line.split(' ').map(written_out).collect::<Vec<_>>().join(" ");
        let known: Vec<&str> =
            parameters.iter().map(|parameter| parameter.name.as_str()).chain([SEED, ALL]).collect();
        let template = Template::new(&line, &known)?;
        if let Some(unused) =
            parameters.iter().find(|parameter| template.names().all(|name| name != parameter.name))
        {
            refuse!(
                "it never uses the parameter `{0}`; put {{{0}}} where its value goes",
                names::clip(&unused.name)
            );
        }
        Ok(Self(template))
    }

    pub fn line(&self, values: &Values, seed: &str) -> String {
        self.0.line(&|name| if name == SEED { seed.to_owned() } else { values.text(name) })
    }

    pub fn words(&self, values: &Values, seed: &str) -> Vec<String> {
        self.0.words(&|name| if name == SEED { seed.to_owned() } else { values.text(name) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_parameters_take_a_word_each() {
        let parameters = ["x=1e-7,0,1", "n=3,1,9,int"].map(|text| Parameter::parse(text).unwrap());
        let start = parameters.each_ref().map(|parameter| parameter.axis.gene(parameter.axis.start));
        let command = Command::new("./bot 'a  b' --{params} {seed}", &parameters).unwrap();
        assert_eq!(command.line(&Values::at(&parameters, &start), "7"), "./bot 'a  b' --x=0.0000001 --n=3 7");
    }
}
