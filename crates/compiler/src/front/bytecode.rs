//! Reads the bytecode that Luau's own compiler makes of a file.
//!
//! Starting from bytecode means that the syntax, constant folding and inlining are Luau's, exactly as the interpreter
//! has them.

/// The version of the format that this reads.
const VERSION: u8 = 9;

/// A function as it is written, which closures are made from.
#[derive(Default)]
pub struct Prototype {
    pub registers: usize,
    pub parameters: usize,
    pub is_vararg: bool,
    pub code: Vec<u32>,
    pub constants: Vec<Constant>,
    /// The prototypes of the functions written inside it.
    pub children: Vec<usize>,
    /// The line of each word of the code.
    pub lines: Vec<u32>,
    /// For each variable that it captures, whether it is ever assigned, and so shared and not copied.
    pub shares: Vec<bool>,
}

pub enum Constant {
    Nil,
    Boolean(bool),
    Number(f64),
    String(Vec<u8>),
    /// The keys of a record, each with any constant that it starts as.
    Record(Vec<(usize, Option<usize>)>),
    Closure(usize),
    /// One that no instruction reads, or that is not compiled.
    Other,
}

macro_rules! operations {
    ($($name:ident)*) => {
        /// Luau's operations, in the order of their numbers.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op { $($name),* }
        const OPS: &[Op] = &[$(Op::$name),*];
    };
}

operations! {
    Nop Break LoadNil LoadB LoadN LoadK Move GetGlobal SetGlobal GetUpval SetUpval CloseUpvals GetImport GetTable
    SetTable GetTableKs SetTableKs GetTableN SetTableN NewClosure NameCall Call Return Jump JumpBack JumpIf JumpIfNot
    JumpIfEq JumpIfLe JumpIfLt JumpIfNotEq JumpIfNotLe JumpIfNotLt Add Sub Mul Div Mod Pow AddK SubK MulK DivK ModK
    PowK And Or AndK OrK Concat Not Minus Length NewTable DupTable SetList ForNPrep ForNLoop ForGLoop ForGPrepINext
    FastCall3 ForGPrepNext NativeCall GetVarargs DupClosure PrepVarargs LoadKx JumpX FastCall Coverage Capture SubRk
    DivRk FastCall1 FastCall2 FastCall2K ForGPrep JumpXEqKNil JumpXEqKB JumpXEqKN JumpXEqKS IDiv IDivK
}

/// How a closure captures a variable: operand A of [`Op::Capture`].
pub const BY_VALUE: usize = 0;
pub const BY_REFERENCE: usize = 1;

/// One instruction, with every reading of its operands.
#[derive(Clone, Copy)]
pub struct Word {
    pub op: Op,
    pub a: usize,
    pub b: usize,
    pub c: usize,
    pub d: i32,
    /// The word after it, where that belongs to it.
    pub aux: u32,
    /// The place of the next instruction.
    pub next: usize,
    /// Where it may jump to.
    pub target: Option<usize>,
}

impl Word {
    /// Whether it never goes on to the next instruction.
    pub fn is_last(&self) -> bool {
        use Op::*;
        let always_jumps =
            matches!(self.op, LoadB | Jump | JumpBack | JumpX | ForGPrep | ForGPrepNext | ForGPrepINext);
        self.op == Return || always_jumps && self.target.is_some()
    }
}

impl Prototype {
    /// The instruction at a place. Its operation was checked when the prototype was read.
    pub fn at(&self, place: usize) -> Word {
        self.decode(place).expect("every instruction has been decoded once")
    }

    fn decode(&self, place: usize) -> Option<Word> {
        use Op::*;
        let word = *self.code.get(place)?;
        let [op, a, b, c] = word.to_le_bytes().map(usize::from);
        let (op, d) = (*OPS.get(op)?, word as i32 >> 16);
        let compares = matches!(op, JumpIfEq | JumpIfLe | JumpIfLt | JumpIfNotEq | JumpIfNotLe | JumpIfNotLt)
            || matches!(op, JumpXEqKNil | JumpXEqKB | JumpXEqKN | JumpXEqKS | ForGLoop);
        let has_aux = compares
            || matches!(
                op,
                GetGlobal | SetGlobal | GetImport | GetTableKs | SetTableKs | NameCall | NewTable
            )
            || matches!(op, SetList | LoadKx | FastCall2 | FastCall2K | FastCall3);
        let distance = match op {
            Jump | JumpBack | JumpIf | JumpIfNot | ForNPrep | ForNLoop => Some(d),
            ForGPrep | ForGPrepNext | ForGPrepINext => Some(d),
            JumpX => Some(word as i32 >> 8),
            LoadB if c > 0 => Some(c as i32),
            _ => compares.then_some(d),
        };
        let aux = if has_aux { *self.code.get(place + 1)? } else { 0 };
        let target = distance.map(|distance| (place + 1).wrapping_add_signed(distance as isize));
        Some(Word { op, a, b, c, d, aux, next: place + 1 + usize::from(has_aux), target })
    }

    /// Each instruction from a place on, with its place.
    pub fn words_from(&self, place: usize) -> impl Iterator<Item = (usize, Word)> {
        let first = self.decode(place).map(|word| (place, word));
        std::iter::successors(first, |(_, word)| Some((word.next, self.decode(word.next)?)))
    }

    /// The prototype that an instruction makes a closure of.
    pub fn child_made_by(&self, word: Word) -> Option<usize> {
        match (word.op, self.constants.get(word.d as usize)) {
            (Op::NewClosure, _) => self.children.get(word.d as usize).copied(),
            (Op::DupClosure, Some(&Constant::Closure(child))) => Some(child),
            _ => None,
        }
    }

    /// The captures that follow an instruction that makes a closure.
    pub fn captures_after(&self, word: Word) -> impl Iterator<Item = Word> {
        self.words_from(word.next).map(|(_, word)| word).take_while(|word| word.op == Op::Capture)
    }
}

/// The prototypes of a chunk. Nothing if it has another version of the format, or an operation that this lacks.
pub fn read(bytecode: &[u8]) -> Option<Vec<Prototype>> {
    let mut input = Input { rest: bytecode, strings: Vec::new() };
    let [VERSION, _types] = input.array()? else { return None };
    input.strings = input.list(Input::bytes)?;
    while input.byte()? != 0 {
        input.number()?;
    }
    let mut prototypes = input.list(Input::prototype)?;
    // A function comes after those inside it.
    for parent in (0..prototypes.len()).rev() {
        let (inner, [outer, ..]) = prototypes.split_at_mut(parent) else { return None };
        for (_, word) in outer.words_from(0) {
            if let Some(child) = outer.child_made_by(word) {
                let is_shared = |capture: Word| {
                    capture.a == BY_REFERENCE || capture.a != BY_VALUE && outer.shares[capture.b]
                };
                inner.get_mut(child)?.shares = outer.captures_after(word).map(is_shared).collect();
            }
        }
    }
    Some(prototypes)
}

struct Input<'a> {
    rest: &'a [u8],
    strings: Vec<&'a [u8]>,
}

impl<'a> Input<'a> {
    fn array<const LENGTH: usize>(&mut self) -> Option<[u8; LENGTH]> {
        self.rest.split_off(..LENGTH)?.try_into().ok()
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    /// A number in groups of seven bits, lowest first.
    fn number(&mut self) -> Option<usize> {
        let byte = usize::from(self.byte()?);
        if byte < 0x80 { Some(byte) } else { Some(byte & 0x7f | self.number()? << 7) }
    }

    fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.rest.split_off(..length)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn prototype(&mut self) -> Option<Prototype> {
        let [registers, parameters, captures, is_vararg, _flags] = self.array()?.map(usize::from);
        let _types = self.bytes()?;
        let code = self.list(|input| input.array().map(u32::from_le_bytes))?;
        let constants = self.list(Self::constant)?;
        let children = self.list(Self::number)?;
        let (_first_line, _name) = (self.number()?, self.number()?);
        let lines = self.lines(code.len())?;
        let [0] = self.array()? else { return None };
        let (is_vararg, shares) = (is_vararg != 0, vec![false; captures]);
        let prototype =
            Prototype { registers, parameters, is_vararg, code, constants, children, lines, shares };
        let end = prototype.words_from(0).last()?.1.next;
        (end == prototype.code.len()).then_some(prototype)
    }

    fn constant(&mut self) -> Option<Constant> {
        Some(match self.byte()? {
            0 => Constant::Nil,
            1 => Constant::Boolean(self.byte()? != 0),
            2 => Constant::Number(f64::from_le_bytes(self.array()?)),
            3 => {
                let place = self.number()?.checked_sub(1)?;
                Constant::String(self.strings.get(place)?.to_vec())
            }
            4 => self.array::<4>().map(|_import| Constant::Other)?,
            5 => Constant::Record(self.list(|input| Some((input.number()?, None)))?),
            6 => Constant::Closure(self.number()?),
            7 => self.array::<16>().map(|_vector| Constant::Other)?,
            8 => Constant::Record(self.list(|input| {
                Some((input.number()?, usize::try_from(i32::from_le_bytes(input.array()?)).ok()))
            })?),
            _ => return None,
        })
    }

    /// Each word's line is that of its stretch of the code plus an offset, and both are stored as differences.
    fn lines(&mut self, words: usize) -> Option<Vec<u32>> {
        let [1, stretch_bits] = self.array()? else { return None };
        let offsets = self.rest.split_off(..words)?.iter().scan(0_u8, |offset, &step| {
            *offset = offset.wrapping_add(step);
            Some(u32::from(*offset))
        });
        let mut bases = vec![0_u32];
        for stretch in 0..=words.checked_sub(1)? >> stretch_bits {
            bases.push(bases[stretch].wrapping_add(u32::from_le_bytes(self.array()?)));
        }
        Some(offsets.enumerate().map(|(place, offset)| bases[1 + (place >> stretch_bits)] + offset).collect())
    }
}
