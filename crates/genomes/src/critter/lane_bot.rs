//! A traced scorer during one game. It gives the interpreter's scores without running the code.

use base::{Result, Rng};
use search::{Bot, Observation};

use super::lanes::{LANES, LaneProgram, Lanes};
use super::program::Critter;
use super::sight::Boards;

pub struct LaneBot<'a> {
    critter: &'a Critter,
    program: &'a LaneProgram,
    seat: usize,
    boards: Boards,
    registers: Vec<Lanes>,
    /// The score of each legal move in the last turn.
    values: Vec<f64>,
}

impl<'a> LaneBot<'a> {
    pub fn new(critter: &'a Critter, program: &'a LaneProgram, seat: usize) -> Self {
        Self {
            critter,
            program,
            seat,
            boards: Boards::default(),
            registers: program.registers(),
            values: Vec::new(),
        }
    }

    /// Fills a lane of the input registers with what the legal move with this index shows.
    #[inline(always)]
    fn load(&mut self, observation: &Observation<'_>, index: usize) {
        let world = &*self.critter.world;
        let lane = index % LANES;
        let (of_places, of_facts) = self.registers.split_at_mut(self.program.places.len());
        if !of_places.is_empty() {
            let shown = world.shown(self.boards.of(index), self.seat);
            let sources = world.views.sources(observation.targets[index]);
            for (register, &place) in of_places.iter_mut().zip(&self.program.places) {
                register[lane] = shown(sources[place].into());
            }
        }
        for (register, fact) in of_facts.iter_mut().zip(&self.program.facts) {
            register[lane] = fact.of(world, observation, index);
        }
    }
}

impl Bot for LaneBot<'_> {
    fn wants_landings(&self) -> bool {
        self.critter.rules.has_move_views()
    }

    fn values(&self) -> &[f64] {
        &self.values
    }

    fn choose(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Result<Option<usize>> {
        let count = observation.legal.len();
        self.values.clear();
        if count == 1 {
            return Ok(Some(0));
        }
        if !self.program.places.is_empty() {
            self.boards.look(&self.critter.rules, observation);
        }
        for first in (0..count).step_by(LANES) {
            let end = count.min(first + LANES);
            for index in first..end {
                self.load(observation, index);
            }
            self.program.run(&mut self.registers);
            let scores = &self.registers[self.program.results[0]][..end - first];
            self.values.extend(scores.iter().map(|&score| f64::from(score)));
        }
        Ok(Some(search::any_best(&self.values, rng.bits() as u32)))
    }
}
