//! The intermediate form: functions as blocks of instructions on untyped registers.
//!
//! It says what the rules mean and nothing about a machine. Whatever the file made as it loaded is a constant in it,
//! globals and library functions included. A variable that closures share is a table with one item.

use crate::value::{Table, Value};

pub type Register = usize;
/// A place in [`Function::blocks`].
pub type Label = usize;
/// A place in [`Program::sites`].
pub type SiteId = usize;

#[derive(Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub sites: Vec<Site>,
}

/// Where an instruction comes from.
#[derive(Clone, Copy)]
pub struct Site {
    pub function: usize,
    /// The line of the rules file. playbreed's own Luau has none.
    pub line: Option<u32>,
}

#[derive(Default)]
pub struct Function {
    /// The arguments arrive in the first registers.
    pub parameters: usize,
    /// The register for a pack of any further arguments.
    pub varargs: Option<Register>,
    pub registers: usize,
    /// The first is the entry.
    pub blocks: Vec<Block>,
}

impl Function {
    /// Whether it calls anything but metamethods and iterators.
    pub fn makes_calls(&self) -> bool {
        let calls =
            |(_, instruction): &(SiteId, Instruction)| matches!(instruction, Instruction::Call { .. });
        self.blocks
            .iter()
            .any(|block| matches!(block.exit.1, Exit::ReturnCall(_)) || block.instructions.iter().any(calls))
    }
}

pub struct Block {
    pub instructions: Vec<(SiteId, Instruction)>,
    pub exit: (SiteId, Exit),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Register(Register),
    Constant(Value),
}

/// Some values, and then all those of a pack: a table whose capacity is their number.
#[derive(Debug)]
pub struct Values {
    pub fixed: Vec<Operand>,
    pub pack: Option<Register>,
}

#[derive(Debug)]
pub struct Call {
    pub function: Operand,
    pub arguments: Values,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Results {
    /// So many, filled up with nil, in registers from `first` on.
    Fixed { first: Register, count: usize },
    /// All of them, as a pack.
    Packed(Register),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Modulo,
    Power,
    /// Luau works out a power in another way when the exponent is written as a number.
    ConstantPower,
    /// Both operands are the same.
    Negate,
}

#[derive(Debug)]
pub enum Instruction {
    Copy {
        to: Register,
        from: Operand,
    },
    Arithmetic {
        to: Register,
        operator: Arithmetic,
        left: Operand,
        right: Operand,
    },
    /// Fails unless the register holds a number, as the bounds of a `for` loop must.
    ExpectNumber(Register),
    Not {
        to: Register,
        of: Operand,
    },
    Length {
        to: Register,
        of: Operand,
    },
    Concat {
        to: Register,
        parts: Vec<Operand>,
    },
    /// A copy of the template, which has the room and the fields that the constructor needs.
    NewTable {
        to: Register,
        template: Table,
    },
    Get {
        to: Register,
        table: Operand,
        key: Operand,
    },
    Set {
        table: Operand,
        key: Operand,
        value: Operand,
    },
    /// Stores the items of a constructor, from the index `first` on.
    SetList {
        table: Register,
        first: u32,
        values: Values,
    },
    /// The captures are read after `to` is set, so a closure can capture itself.
    NewClosure {
        to: Register,
        function: usize,
        captures: Vec<Operand>,
    },
    /// One of the running closure's captures, counted from 0.
    Captured {
        to: Register,
        index: usize,
    },
    Call {
        call: Call,
        results: Results,
    },
    /// Turns the three values after `in`, in the registers from this one on, into what [`Exit::Next`] needs.
    BeginLoop(Register),
    /// Counts one turn of a loop against the limit on work.
    Tick,
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Truthy(Operand),
    Equal(Operand, Operand),
    Less(Operand, Operand),
    LessOrEqual(Operand, Operand),
}

#[derive(Debug)]
pub enum Exit {
    Jump(Label),
    Branch {
        test: Test,
        yes: Label,
        no: Label,
    },
    /// One turn of a `for … in` loop. Its variables are the registers that follow the three at `state`.
    Next {
        state: Register,
        variables: usize,
        body: Label,
        done: Label,
    },
    Return(Values),
    /// Returns all that a call returns.
    ReturnCall(Call),
}
