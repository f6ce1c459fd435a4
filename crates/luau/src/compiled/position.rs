//! Positions of compiled rules, and which of them is in the arena.
//!
//! A position is copied out only when another needs the arena while it is still wanted. So a game that is just played
//! on copies nothing, and search copies one block of bytes for each move that it tries.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use compiler::{Cause, Image, Obstacle, Result, Trap};
use games::{Move, Turn};

use super::driver::{Driver, Frame};
use crate::history::History;
use crate::machine::{Machine, OVER, decode_turn};
use crate::node::Node;
use crate::reader::Reader;

/// One thread's compiled rules.
pub struct Engine {
    driver: Driver,
    /// The position that is in the arena.
    resident: Weak<Position>,
    /// Whether that position holds a copy of the arena, unless the driver has called the rules since.
    is_saved: bool,
    /// How often the heap has been reset. What was saved before the last time is void.
    epoch: u32,
    /// Images that no position needs any more.
    spare_images: Vec<Image>,
}

/// How many unused images are kept for their room.
const MAX_SPARE_IMAGES: usize = 32;

pub struct Position {
    pub machine: Rc<Machine>,
    turn: Cell<i32>,
    history: RefCell<History>,
    saved: RefCell<Option<Box<Saved>>>,
    /// The same position in the interpreter, once that has been needed.
    twin: RefCell<Option<Rc<Node>>>,
}

struct Saved {
    epoch: u32,
    frame: Frame,
    image: Image,
}

impl Engine {
    pub fn new(machine: &Machine, reader: &Reader, seats: usize) -> std::result::Result<Self, Obstacle> {
        let driver = Driver::new(machine, reader, seats)?;
        Ok(Self { driver, resident: Weak::new(), is_saved: false, epoch: 0, spare_images: Vec::new() })
    }

    /// Makes native code of all the rules at once, and not as each function is called.
    pub fn compile_all(&mut self) -> Result<()> {
        self.driver.runtime.compile_all()
    }

    /// Has a position that is in the arena hold a copy of it.
    #[inline]
    fn save(&mut self, position: &Position) {
        if !self.is_saved || self.driver.has_called {
            let mut saved = position.saved.borrow_mut();
            let mut image =
                saved.take().map(|old| old.image).or_else(|| self.spare_images.pop()).unwrap_or_default();
            self.driver.runtime.heap.save(&mut image);
            *saved = Some(Box::new(Saved { epoch: self.epoch, frame: self.driver.frame, image }));
            (self.is_saved, self.driver.has_called) = (true, false);
        }
    }

    /// Puts a position in the arena, in place of the one that is there.
    fn bring_in(&mut self, position: &Rc<Position>) -> Result<()> {
        if let Some(resident) = std::mem::take(&mut self.resident).upgrade() {
            self.save(&resident);
        }
        let saved = position.saved.borrow();
        let saved = saved.as_deref().filter(|saved| saved.epoch == self.epoch);
        self.is_saved = saved.is_some();
        if let Some(saved) = saved {
            self.driver.runtime.heap.restore(&saved.image);
            self.driver.adopt(saved.frame);
        } else {
            self.driver.start()?;
            for chosen in position.history.borrow().to_vec() {
                self.driver.play(chosen)?;
            }
        }
        self.resident = Rc::downgrade(position);
        Ok(())
    }

    #[inline(always)]
    fn attempt<T>(
        &mut self,
        position: &Rc<Position>,
        work: &mut impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.resident.as_ptr() != Rc::as_ptr(position) {
            self.bring_in(position)?;
        }
        work(self)
    }

    /// Mends what made the work trap and does it again, until it is done or only the interpreter can do it.
    #[cold]
    fn retry<T>(
        &mut self,
        mut trap: Trap,
        position: &Rc<Position>,
        work: &mut impl FnMut(&mut Self) -> Result<T>,
    ) -> std::result::Result<T, Obstacle> {
        loop {
            self.resident = Weak::new();
            self.epoch += 1;
            self.driver.recover(trap)?;
            trap = match self.attempt(position, work) {
                Ok(result) => return Ok(result),
                Err(Trap::Crowded) => Cause::Memory.into(),
                Err(next) => next,
            };
        }
    }
}

impl Position {
    fn new(machine: Rc<Machine>, turn: i32, history: History) -> Rc<Self> {
        let (turn, history) = (turn.into(), history.into());
        Rc::new(Self { machine, turn, history, saved: RefCell::default(), twin: RefCell::default() })
    }

    /// Nothing if the game must be played in the interpreter.
    pub fn start(machine: &Rc<Machine>) -> Option<Rc<Self>> {
        let start = Self::new(machine.clone(), OVER, History::default());
        start.turn.set(start.ask(|driver| Ok(driver.frame.turn))?);
        Some(start)
    }

    #[inline]
    pub fn turn(&self) -> Turn {
        decode_turn(self.turn.get())
    }

    /// Does work with this position in the arena. If compiled code cannot, this machine runs none from then on.
    #[inline(always)]
    fn run<T>(self: &Rc<Self>, mut work: impl FnMut(&mut Engine) -> Result<T>) -> Option<T> {
        let mut slot = self.machine.engine.borrow_mut();
        let engine = slot.as_mut().filter(|_| !self.machine.has_failed())?;
        let trap = match engine.attempt(self, &mut work) {
            Ok(result) => return Some(result),
            Err(trap) => trap,
        };
        let obstacle = match engine.retry(trap, self, &mut work) {
            Ok(result) => return Some(result),
            Err(obstacle) => obstacle,
        };
        *slot = None;
        let _ = self.machine.obstacle.set(obstacle);
        None
    }

    /// Asks the rules something about this position. Nothing if the interpreter must be asked.
    #[inline]
    pub fn ask<T>(self: &Rc<Self>, mut question: impl FnMut(&mut Driver) -> Result<T>) -> Option<T> {
        self.run(|engine| question(&mut engine.driver))
    }

    /// Makes a move, and leaves any other holder of the position with the old one. Says whether it could.
    #[inline]
    pub fn play(self: &mut Rc<Self>, chosen: Move) -> bool {
        if Rc::strong_count(self) > 1 {
            return self.play_on_copy(chosen).map(|next| *self = next).is_some();
        }
        let played = self.run(|engine| {
            engine.driver.play(chosen)?;
            self.turn.set(engine.driver.frame.turn);
            Ok(())
        });
        if played.is_some() {
            self.twin.take();
            self.history.borrow_mut().push(chosen);
        }
        played.is_some()
    }

    fn play_on_copy(self: &Rc<Self>, chosen: Move) -> Option<Rc<Self>> {
        self.run(|engine| {
            engine.driver.count()?;
            engine.save(self);
            engine.driver.play(chosen)?;
            let next =
                Self::new(self.machine.clone(), engine.driver.frame.turn, self.history.borrow().clone());
            next.history.borrow_mut().push(chosen);
            (engine.resident, engine.is_saved) = (Rc::downgrade(&next), false);
            Ok(next)
        })
    }

    /// This position in the interpreter, which plays the game again up to here.
    #[cold]
    pub fn twin(&self) -> Rc<Node> {
        if let Some(twin) = &*self.twin.borrow() {
            return twin.clone();
        }
        let mut node = Node::start(self.machine.clone());
        for chosen in self.history.borrow().to_vec() {
            node.play(chosen);
        }
        if !self.machine.has_failed() {
            self.twin.replace(Some(node.clone()));
        }
        node
    }
}

impl Drop for Position {
    #[inline]
    fn drop(&mut self) {
        if let Some(saved) = self.saved.get_mut().take()
            && let Ok(Some(engine)) = self.machine.engine.try_borrow_mut().as_deref_mut()
            && engine.spare_images.len() < MAX_SPARE_IMAGES
        {
            engine.spare_images.push(saved.image);
        }
    }
}
