//! A scorer's tape as a whole Funge-98 program, which any interpreter can run without a game.

use base::{Result, refuse};

use super::phrases::spell_number;
use super::program::Critter;
use super::sight::Fact;
use super::tapes::serpentine;

/// Where the code begins in the file: under the prelude, and after the `>` that leads into it.
const CODE_AT: [usize; 2] = [1, 2];
/// `&` reflects at the end of the input, and the program then ends.
const READ: &str = "#@&";

fn number(number: usize) -> String {
    spell_number(number).into_iter().map(char::from).collect()
}

impl Critter {
    /// The critter's code as it is, under a prelude that reads one move's view and lays it where the code expects it.
    pub fn standalone(&self) -> Result<String> {
        let tape = serpentine(self.code.dimensions, self.code.side, self.rules.mode)
            .and_then(|serpentine| serpentine.unfold(&self.code));
        if tape.is_none() || !self.rules.has_move_views() || self.rules.relative_reads {
            refuse!(
                "only a scorer that was bred by phrases, with a view for each move, can run without a game"
            );
        }
        let prelude = self.prelude();
        let mut text = format!("{prelude}v\nv{}<\n", " ".repeat(prelude.len() - 1));
        for (index, row) in self.code.rows().iter().enumerate() {
            text += &format!("{}{row}\n", if index == 0 { '>' } else { ' ' });
        }
        // The instructions lie beyond all that the code can read.
        let blank_rows = self.fence.greatest[1] as usize - self.code.side + self.world.view_height() + 16;
        Ok(text + &"\n".repeat(blank_rows) + &self.instructions())
    }

    /// What is added to a piece's symbol in the input, since `&` reads no sign.
    fn bias(&self) -> usize {
        self.world.symbols.iter().flatten().map(|&symbol| -symbol).max().unwrap_or(0).max(0) as usize
    }

    fn prelude(&self) -> String {
        let world = &self.world;
        let [x, y] = [0, 1].map(|axis| number(CODE_AT[axis] + self.fence.greatest[axis] as usize));
        // `}` restores the storage offset from the stack below, where `u` has put ours in place of the old one.
        let mut prelude = format!("0{{2u$${y}{x}02-u0}}");
        let at = |x: usize, y: usize| format!("{}{}", number(x), number(y));
        for place in 0..world.views.places() {
            let position = at(place % world.view_width, place / world.view_width);
            prelude += &format!("{READ}{}-{position}p", number(self.bias()));
        }
        for (column, fact) in Fact::ALL.into_iter().enumerate() {
            let value = if fact.is_told(&self.rules) { READ } else { "0" };
            prelude += &format!("{value}{}p", at(column, world.view_height()));
        }
        for fact in Fact::on_stack(&self.rules) {
            let column = Fact::ALL.iter().position(|&other| other == fact).unwrap_or(0);
            prelude += &format!("{}g", at(column, world.view_height()));
        }
        prelude
    }

    fn instructions(&self) -> String {
        let facts: Vec<&str> =
            Fact::ALL.into_iter().filter(|fact| fact.is_told(&self.rules)).map(Fact::name).collect();
        format!(
            "Input: the {} cells of one move's view, row by row and each with {} added, and then {}.\n\
             The score is left on top of the stack, which `playbreed funge --stack` prints.\n",
            self.world.views.places(),
            self.bias(),
            facts.join(", "),
        )
    }
}
