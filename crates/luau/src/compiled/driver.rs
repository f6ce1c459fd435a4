//! Calls compiled rules on the state that is in the arena. Whatever `driver.luau` would refuse is a trap here.

use compiler::{Cause, Heap, Loaded, Mark, Obstacle, Result, Runtime, Table, Trap, Value};
use games::secrets::{MoveId, id_of_name};
use games::{Cell, Description, Move, Scores};

use crate::key;
use crate::machine::{DICE, Machine, OVER};
use crate::node::MAX_WEIGHT;
use crate::reader::Reader;

const REFUSED: Trap = Trap::Uncovered(Cause::Error);
/// Scores and features must be smaller than this.
const MAX_SIZE: f64 = 1e15;

/// The strings that the driver needs, in the order of [`WORDS`]. All but the last are fields of the rules.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Start,
    Turn,
    Moves,
    Play,
    Dice,
    Roll,
    Scores,
    MoveName,
    Features,
    Players,
    Audience,
    Over,
}

const WORDS: [&str; 12] = [
    "start",
    "turn",
    "moves",
    "play",
    "dice",
    "roll",
    "scores",
    "move_name",
    "features",
    "players",
    "audience",
    "over",
];

/// What is known of the state in the arena.
#[derive(Clone, Copy)]
pub struct Frame {
    state: Value,
    /// Where the state ends.
    end: Mark,
    /// As `decode_turn` reads it, which is quicker to copy than a `Turn`.
    pub turn: i32,
    /// The legal moves or the faces of the dice, and the weights of those. Nil until they have been asked for.
    list: Value,
    weights: Value,
    count: Move,
    total_weight: f64,
}

impl Frame {
    fn new(state: Value, end: Mark, turn: i32) -> Self {
        Self { state, end, turn, list: Value::NIL, weights: Value::NIL, count: 0, total_weight: 0.0 }
    }
}

pub struct Driver {
    pub runtime: Runtime,
    pub frame: Frame,
    /// Whether the rules have been called since this was last cleared, and so may have changed the state.
    pub has_called: bool,
    /// The first seat's view of the state, or empty.
    cells: Vec<Cell>,
    /// Room for the name of a move.
    text: Vec<u8>,
    seats: usize,
    rules: Value,
    words: [Value; WORDS.len()],
    /// The field of the rules for each word, unless the rules change their own table.
    fields: [Option<Value>; WORDS.len()],
    /// The fields of a state that hold its cells.
    cell_fields: Vec<Value>,
}

impl Driver {
    pub fn new(machine: &Machine, reader: &Reader, seats: usize) -> std::result::Result<Self, Obstacle> {
        let names: Vec<&str> = WORDS.into_iter().chain(reader.fields()).collect();
        let loaded: Loaded = machine.for_compiler(&names).map_err(Trap::from)?;
        let runtime = Runtime::new(loaded)?;
        let (rules, names) = (runtime.roots()[0], &runtime.roots()[1..]);
        let (words, cell_fields) = (std::array::from_fn(|word| names[word]), names[WORDS.len()..].to_vec());
        let frame = Frame::new(Value::NIL, Mark::START, OVER);
        let fields = [None; WORDS.len()];
        let mut driver = Self {
            runtime,
            frame,
            has_called: false,
            cells: Vec::new(),
            text: Vec::new(),
            seats,
            rules,
            words,
            fields,
            cell_fields,
        };
        driver.look_up_fields();
        Ok(driver)
    }

    fn look_up_fields(&mut self) {
        self.fields = self.words.map(|word| self.runtime.constant_field(self.rules, word));
    }

    /// See [`Runtime::recover`].
    pub fn recover(&mut self, trap: Trap) -> std::result::Result<(), Obstacle> {
        self.runtime.recover(trap)?;
        self.look_up_fields();
        Ok(())
    }

    /// Takes on a state that has just been put in the arena.
    #[inline]
    pub fn adopt(&mut self, frame: Frame) {
        self.frame = frame;
        self.has_called = false;
        self.cells.clear();
    }

    #[inline(always)]
    fn field(&mut self, word: Word) -> Result<Value> {
        self.fields[word as usize]
            .map_or_else(|| self.runtime.field(self.rules, self.words[word as usize]), Ok)
    }

    #[inline(always)]
    fn call(&mut self, function: Value, arguments: &[Value]) -> Result<Value> {
        self.has_called = true;
        self.cells.clear();
        self.runtime.call(function, arguments)
    }

    #[inline(always)]
    fn call_rule(&mut self, word: Word, arguments: &[Value]) -> Result<Value> {
        let function = self.field(word)?;
        self.call(function, arguments)
    }

    /// Does work that makes no move, and drops what it has made.
    #[inline]
    fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let before = self.runtime.heap.mark_top();
        let result = work(self)?;
        self.runtime.heap.release(before);
        self.keep_what_is_kept()?;
        Ok(result)
    }

    #[inline(always)]
    fn keep_what_is_kept(&mut self) -> Result<()> {
        if self.runtime.heap.has_new_kept() {
            let mut results = [self.frame.list, self.frame.weights];
            let state = self.runtime.heap.keep(self.frame.state, &mut results)?;
            let [list, weights] = results;
            self.frame = Frame { state, end: Mark::START, list, weights, ..self.frame };
        }
        Ok(())
    }

    /// Asks whose turn it is in a state that a move has made, and leaves only that state in the arena.
    #[inline(always)]
    fn arrive(&mut self, state: Value, end: Mark) -> Result<()> {
        let answer = self.call_rule(Word::Turn, &[state])?;
        let turn = match answer.as_whole() {
            Some(seat @ 1..) if seat as usize <= self.seats => seat,
            _ if answer == self.words[Word::Over as usize] => OVER,
            _ if answer == self.words[Word::Dice as usize] && self.field(Word::Dice)?.is_truthy() => DICE,
            _ => return Err(REFUSED),
        };
        let state = self.runtime.heap.settle_state(state, end)?;
        self.frame = Frame::new(state, self.runtime.heap.mark_top(), turn);
        Ok(())
    }

    pub fn start(&mut self) -> Result<()> {
        self.runtime.heap.clear_work();
        let state = self.call_rule(Word::Start, &[])?.as_table().ok_or(REFUSED)?;
        let state = self.runtime.heap.settle_first_state(state.into())?;
        self.arrive(state, self.runtime.heap.mark_top())
    }

    /// How many moves or faces there are. The rules are asked only once.
    #[inline(always)]
    pub fn count(&mut self) -> Result<Move> {
        if self.frame.list.is_nil() {
            self.ask_for_choices()?;
        }
        Ok(self.frame.count)
    }

    #[inline]
    fn ask_for_choices(&mut self) -> Result<()> {
        let is_dice = self.frame.turn == DICE;
        let list = self.call_rule(if is_dice { Word::Dice } else { Word::Moves }, &[self.frame.state])?;
        let weights = if is_dice { self.runtime.result(1) } else { Value::NIL };
        let count = self.runtime.length(list.as_table().ok_or(REFUSED)?.into())?;
        let count = count.as_whole().filter(|&count| count > 0).ok_or(REFUSED)? as Move;
        let total_weight =
            if weights.is_nil() { count.into() } else { self.total_weight(weights, count).ok_or(REFUSED)? };
        let frame = &mut self.frame;
        (frame.list, frame.weights, frame.count, frame.total_weight) = (list, weights, count, total_weight);
        self.keep_what_is_kept()
    }

    /// Nothing unless there is one positive weight for each face.
    fn total_weight(&self, weights: Value, count: Move) -> Option<f64> {
        let weights = Some(self.runtime.heap.list(weights.as_table()?))
            .filter(|weights| weights.len() == count as usize)?;
        let sound = |weight: Value| weight.as_number().filter(|&weight| weight > 0.0 && weight < MAX_WEIGHT);
        Value::sum_of_counts(weights.clone()).or_else(|| weights.map(sound).sum())
    }

    pub fn random_face(&mut self, draw: f64) -> Result<Move> {
        let count = self.count()?;
        let Frame { weights, total_weight, .. } = self.frame;
        let weight = |weight: Value| weight.as_number().unwrap_or(1.0);
        Ok(match weights.as_table() {
            Some(weights) => {
                games::place_of_draw(draw, total_weight, self.runtime.heap.list(weights).map(weight)) as Move
            }
            None => ((draw * total_weight) as Move).min(count - 1),
        })
    }

    #[inline]
    pub fn odds(&mut self, face: Move) -> Result<f64> {
        self.count()?;
        let weight = |weights| self.runtime.heap.get(weights, Value::count(face + 1)).as_number();
        Ok(self.frame.weights.as_table().and_then(weight).unwrap_or(1.0))
    }

    #[inline(always)]
    fn choice(&mut self, chosen: Move) -> Result<Value> {
        if chosen >= self.count()? {
            return Err(REFUSED);
        }
        self.runtime.index(self.frame.list, Value::count(chosen + 1))
    }

    #[inline]
    pub fn play(&mut self, chosen: Move) -> Result<()> {
        let choice = self.choice(chosen)?;
        let Frame { state, end, turn, .. } = self.frame;
        let returned =
            self.call_rule(if turn == DICE { Word::Roll } else { Word::Play }, &[state, choice])?;
        if returned.as_table().is_some() && !self.runtime.equal(returned, state)? {
            return Err(REFUSED);
        }
        self.arrive(state, end)
    }

    #[inline]
    pub fn scores(&mut self) -> Result<Scores> {
        self.aside(|driver| {
            let given = driver.call_rule(Word::Scores, &[driver.frame.state])?.as_table().ok_or(REFUSED)?;
            let mut scores = Scores::default();
            for (seat, score) in (1..).zip(&mut scores[..driver.seats]) {
                *score = finite(driver.runtime.heap.get(given, Value::count(seat)))?;
            }
            Ok(scores)
        })
    }

    /// What the rules call a move, before it is made fit for a record.
    pub fn name(&mut self, named: Move) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        self.write_name(named, &mut text).map(|()| text)
    }

    /// The hash of that name.
    pub fn move_id(&mut self, named: Move) -> Result<MoveId> {
        let mut text = std::mem::take(&mut self.text);
        text.clear();
        self.write_name(named, &mut text)?;
        self.text = text;
        Ok(id_of_name(&self.text))
    }

    /// Who sees a move, as [`games::Audience::from_bits`] reads it.
    pub fn audience(&mut self, chosen: Move) -> Result<u8> {
        self.count()?;
        self.aside(|driver| {
            let choice = driver.choice(chosen)?;
            let bits = driver.call_rule(Word::Audience, &[driver.frame.state, choice])?.as_whole();
            bits.map(|bits| bits as u8).ok_or(REFUSED)
        })
    }

    fn write_name(&mut self, named: Move, text: &mut Vec<u8>) -> Result<()> {
        self.count()?;
        self.aside(|driver| {
            let mut name = driver.choice(named)?;
            if driver.field(Word::MoveName)?.is_truthy() && driver.frame.turn != DICE {
                name = driver.call_rule(Word::MoveName, &[driver.frame.state, name])?;
            }
            let is_written = match name.as_table() {
                Some(parts) => driver.join(parts, text)?,
                None => driver.runtime.append_text(name, text)?,
            };
            if !is_written {
                *text = (named + 1).to_string().into_bytes();
            }
            Ok(())
        })
    }

    /// Writes a list of numbers and strings with dashes between them. Says whether it is one.
    fn join(&mut self, parts: Table, text: &mut Vec<u8>) -> Result<bool> {
        if self.runtime.length(parts.into())?.as_number().is_none_or(|length| length <= 0.0) {
            return Ok(false);
        }
        for index in 1..=self.runtime.heap.length(parts)? {
            text.extend((index > 1).then_some(b'-'));
            if !self.runtime.append_text(self.runtime.heap.get(parts, Value::count(index)), text)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The function of this name among the rules' features or players.
    fn named(&mut self, group: Word, name: &str) -> Result<Value> {
        let (group, name) = (self.field(group)?, self.runtime.heap.find_string(name).ok_or(REFUSED)?);
        self.runtime.field(group, name)
    }

    pub fn feature(&mut self, seat: usize, name: &str) -> Result<f64> {
        self.aside(|driver| {
            let function = driver.named(Word::Features, name)?;
            finite(driver.call(function, &[driver.frame.state, Value::count(seat as u32 + 1)])?)
        })
    }

    pub fn scripted_move(&mut self, name: &str) -> Result<Move> {
        self.count()?;
        self.aside(|driver| {
            let (function, list) =
                (driver.named(Word::Players, name)?, driver.frame.list.as_table().ok_or(REFUSED)?);
            let offered = driver.runtime.clone_table(list)?;
            let chosen = driver.call(function, &[driver.frame.state, offered])?;
            Ok(driver.runtime.find(list, chosen, 1)?.ok_or(REFUSED)? - 1)
        })
    }

    /// The cells as the first seat sees them.
    #[inline]
    pub fn first_view(&mut self, reader: &Reader, game: &Description) -> Result<&[Cell]> {
        if self.cells.is_empty() {
            let (heap, state) = (&mut self.runtime.heap, self.frame.state.as_table().ok_or(REFUSED)?);
            let mut trap = None;
            let read = reader.read(game, &mut self.cells, |field, shape, cells| {
                let gathered = gather(heap, heap.get(state, self.cell_fields[field]), shape, cells);
                gathered.map_err(|met| trap = Some(met)).unwrap_or(false)
            });
            trap.or(read.err().map(|_| REFUSED)).map_or(Ok(()), Err)?;
        }
        Ok(&self.cells)
    }

    /// A field of the state, if it is a whole number.
    pub fn whole_field(&self, name: &str) -> Option<i64> {
        let heap = &self.runtime.heap;
        heap.get(self.frame.state.as_table()?, heap.find_string(name)?).as_whole().map(i64::from)
    }

    pub fn key(&self) -> u64 {
        key::of(&self.runtime, self.frame.state)
    }
}

fn finite(value: Value) -> Result<f64> {
    value.as_number().filter(|number| number.abs() < MAX_SIZE).ok_or(REFUSED)
}

/// Appends the numbers in nested lists of these lengths. Says whether the value has that shape.
#[inline]
fn gather(heap: &mut Heap, value: Value, shape: &[usize], cells: &mut Vec<Cell>) -> Result<bool> {
    let Some((&length, inner_shape)) = shape.split_first() else {
        let cell = value.as_whole().or(value.as_boolean().map(Cell::from));
        cells.extend(cell);
        return Ok(cell.is_some());
    };
    let Some(list) = value.as_table() else { return Ok(false) };
    if heap.length(list)? as usize != length {
        return Ok(false);
    } else if inner_shape.is_empty() && heap.append_counts(list, cells) {
        return Ok(true);
    }
    for index in 1..=length as u32 {
        if !gather(heap, heap.get(list, Value::count(index)), inner_shape, cells)? {
            return Ok(false);
        }
    }
    Ok(true)
}
