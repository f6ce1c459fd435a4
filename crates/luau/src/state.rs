//! A position of a Luau game, in compiled code or in the interpreter. Both give the same answers.

use std::rc::Rc;

use games::{Move, Turn};

use crate::compiled::{Driver, Position};
use crate::node::Node;

/// A position. Clones share it until one of them moves.
#[derive(Clone)]
pub struct State(Form);

#[derive(Clone)]
enum Form {
    Compiled(Rc<Position>),
    Interpreted(Rc<Node>),
}

impl From<Rc<Position>> for State {
    fn from(position: Rc<Position>) -> Self {
        Self(Form::Compiled(position))
    }
}

impl From<Rc<Node>> for State {
    fn from(node: Rc<Node>) -> Self {
        Self(Form::Interpreted(node))
    }
}

impl State {
    /// The position in the interpreter.
    pub(crate) fn node(&self) -> Rc<Node> {
        match &self.0 {
            Form::Compiled(position) => position.twin(),
            Form::Interpreted(node) => node.clone(),
        }
    }

    /// The answer of compiled code, if it has one.
    #[inline]
    pub(crate) fn ask_compiled<T>(
        &self,
        question: impl FnMut(&mut Driver) -> compiler::Result<T>,
    ) -> Option<T> {
        match &self.0 {
            Form::Compiled(position) => position.ask(question),
            Form::Interpreted(_) => None,
        }
    }

    /// The answer of compiled code, or else the interpreter's.
    #[inline]
    pub(crate) fn ask<T>(
        &self,
        compiled: impl FnMut(&mut Driver) -> compiler::Result<T>,
        interpreted: impl FnOnce(&Node) -> T,
    ) -> T {
        self.ask_compiled(compiled).unwrap_or_else(|| interpreted(&self.node()))
    }

    /// After a fault every game is over.
    #[inline]
    pub(crate) fn turn(&self) -> Turn {
        let (machine, turn) = match &self.0 {
            Form::Compiled(position) => (&position.machine, position.turn()),
            Form::Interpreted(node) => (&node.machine, node.turn),
        };
        if machine.has_failed() { Turn::Over } else { turn }
    }

    /// How many moves or faces there are.
    pub(crate) fn count(&self) -> Move {
        self.ask(|driver| driver.count(), Node::count)
    }

    pub(crate) fn play(&mut self, chosen: Move) {
        if let Form::Compiled(position) = &mut self.0
            && !position.play(chosen)
        {
            self.0 = Form::Interpreted(position.twin());
        }
        if let Form::Interpreted(node) = &mut self.0 {
            node.play(chosen);
        }
    }

    /// A field of the state, if it is a whole number.
    pub(crate) fn whole_field(&self, name: &str) -> Option<i64> {
        self.ask(|driver| Ok(driver.whole_field(name)), |node| node.whole_field(name))
    }
}
