//! Growing large shapes. A genetic algorithm breeds them for how much they explain of the choices that the weights do not.
//!
//! A founder is part of the surroundings of a move that was chosen. Its fitness is the lesser of its gains on two halves
//! of the lessons, so a shape that fits only a few games gets nowhere. The fittest join the policy one at a time, each
//! judged on what those before it have left.

use std::collections::BTreeMap;

use base::simd::{Simd, bits};
use base::{Result, Rng, Stream, parallel};
use evolve::{Genes, Genome, Optimiser, ga};
use games::stones::SURROUNDINGS;
use search::patterns::{LargeShape, Vocabulary};

use super::fitting::{Lesson, Residual};
use super::knowledge::Knowledge;

const POPULATION: usize = 200;
const GENERATIONS: u64 = 8;
/// A shape joins if it raises the log-likelihood of each half by this much.
const LEAST_GAIN: f32 = 4.0;
/// In one round, so many of the fittest are tried, and so many may join.
const FINALISTS: usize = 100;
const MAX_NEWCOMERS: usize = 12;

/// The moves of the lessons, as rows.
struct Sample<'a> {
    vocabulary: &'a Vocabulary,
    /// For each of the surroundings and each colour, a bit for each row that has that colour there.
    columns: Vec<Vec<u64>>,
    residuals: Vec<Residual>,
    /// The surroundings of the moves that were chosen.
    chosen: Vec<u64>,
}

impl<'a> Sample<'a> {
    fn new(lessons: &[Lesson], weights: &[f32], vocabulary: &'a Vocabulary) -> Self {
        let residuals = parallel::map(lessons, |lesson| lesson.residuals(weights)).concat();
        let placings = || {
            lessons
                .iter()
                .flat_map(|lesson| lesson.example.placings.iter().map(move |placing| (lesson, placing)))
        };
        let rows: Vec<u64> = placings().map(|(_, &(_, around))| around).collect();
        let columns = parallel::map(0..SURROUNDINGS.len(), |place| {
            let mut columns = [(); 4].map(|()| Vec::with_capacity(rows.len() / 64 + 1));
            for rows in rows.chunks(64) {
                let plane =
                    |bit: usize| rows.iter().rev().fold(0, |word, around| word << 1 | around >> bit & 1);
                let [low, high] = [plane(2 * place), plane(2 * place + 1)];
                let all = u64::MAX >> (64 - rows.len());
                let words = [all & !(low | high), low & !high, high & !low, low & high];
                columns.iter_mut().zip(words).for_each(|(column, word)| column.push(word));
            }
            columns
        });
        let chosen = placings().filter(|(lesson, placing)| placing.0 as usize == lesson.chosen);
        Self {
            vocabulary,
            columns: columns.into_flattened(),
            residuals,
            chosen: chosen.map(|(_, placing)| placing.1).collect(),
        }
    }

    /// Visits each row that a shape fits, turned any way.
    fn for_each_match(&self, shape: LargeShape, mut visit: impl FnMut(usize)) {
        let words = self.columns[0].len();
        let mut matches = vec![0; words];
        let mut fits = vec![0; words];
        Simd::detect().run(
            #[inline(always)]
            || {
                for image in shape.images(self.vocabulary) {
                    fits.fill(if image.mask == 0 { 0 } else { u64::MAX });
                    for (place, colour) in image.conditions() {
                        let column = &self.columns[4 * place + usize::from(colour)];
                        fits.iter_mut().zip(column).for_each(|(fits, word)| *fits &= word);
                    }
                    matches.iter_mut().zip(&fits).for_each(|(matches, fits)| *matches |= fits);
                }
                for (word, &matches) in matches.iter().enumerate() {
                    bits(matches).for_each(|bit| visit(64 * word + bit));
                }
            },
        );
    }

    /// The sums over the rows that a shape fits, in each half.
    fn halves(&self, shape: LargeShape) -> [Residual; 2] {
        let mut halves = [Residual::default(); 2];
        self.for_each_match(shape, |row| {
            halves[usize::from(2 * row >= self.residuals.len())] += self.residuals[row]
        });
        halves
    }

    fn fitness(&self, shape: LargeShape) -> f32 {
        let [one, other] = self.halves(shape);
        if one.slope * other.slope > 0.0 { one.gain().min(other.gain()) } else { 0.0 }
    }

    fn total(&self, shape: LargeShape) -> Residual {
        let [mut total, other] = self.halves(shape);
        total += other;
        total
    }
}

/// A gene for each of the surroundings: 0 for any colour, or one more than the colour that is asked for.
fn shape_of(genes: &Genes) -> LargeShape {
    let colours = genes.code.iter().map(|&gene| (gene as u8).checked_sub(1));
    colours.enumerate().fold(LargeShape::default(), |shape, (place, colour)| shape.with(place, colour))
}

/// One of the surroundings, and more often a near one.
fn any_place(rng: &mut Rng) -> usize {
    rng.below(SURROUNDINGS.len()).min(rng.below(2 * SURROUNDINGS.len()))
}

impl Genome for Sample<'_> {
    fn random(&self, rng: &mut Rng) -> Genes {
        let around = *rng.pick(&self.chosen);
        let mut code = vec![0; SURROUNDINGS.len()];
        for _ in 0..rng.between(2, 5) {
            let place = any_place(rng);
            code[place] = 1 + (around >> (2 * place) & 3) as u32;
        }
        Genes::from_code(code)
    }

    /// The child has all the conditions of one parent, and about half of the other's.
    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        let gene = |(&own, &other): (&u32, &u32)| if own == 0 && rng.chance(0.5) { other } else { own };
        Genes::from_code(first.code.iter().zip(&second.code).map(gene).collect())
    }

    /// Drops a condition, or sets one to a colour that is usual there.
    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        let asked: Vec<usize> = shape_of(genes).conditions().map(|(place, _)| place).collect();
        if asked.len() > 1 && rng.chance(0.3) {
            genes.code[*rng.pick(&asked)] = 0;
        } else {
            let place = any_place(rng);
            genes.code[place] = 1 + (rng.pick(&self.chosen) >> (2 * place) & 3) as u32;
        }
    }
}

/// One round. Where there are already `most` shapes, newcomers take the places of those that explain least.
pub fn grow(
    knowledge: &mut Knowledge,
    lessons: &[Lesson],
    vocabulary: &Vocabulary,
    most: usize,
    stream: Stream,
) -> Result<()> {
    let mut sample = Sample::new(lessons, &knowledge.weights, vocabulary);
    if sample.chosen.is_empty() {
        return Ok(());
    }
    let first = vocabulary.shape_features().end;
    let mut newcomers = 0;
    for shape in finalists(&sample, stream)? {
        if newcomers == MAX_NEWCOMERS
            || knowledge.large_shapes.contains(&shape)
            || sample.fitness(shape) < LEAST_GAIN
        {
            continue;
        }
        let weight = sample.total(shape).weight();
        let mut rows = Vec::new();
        sample.for_each_match(shape, |row| rows.push(row));
        for row in rows {
            sample.residuals[row].slope -= weight * sample.residuals[row].curvature;
        }
        knowledge.large_shapes.push(shape);
        knowledge.weights.push(weight);
        newcomers += 1;
    }
    if knowledge.large_shapes.len() > most {
        let weighted = knowledge.large_shapes.iter().copied().zip(knowledge.weights.split_off(first));
        let mut ranked = parallel::map(weighted, |(shape, weight)| {
            (weight * weight * sample.total(shape).curvature, shape, weight)
        });
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.truncate(most);
        knowledge.large_shapes = ranked.iter().map(|&(_, shape, _)| shape).collect();
        knowledge.weights.extend(ranked.iter().map(|&(.., weight)| weight));
    }
    Ok(())
}

/// The fittest shapes of all the generations, the best first.
fn finalists(sample: &Sample<'_>, stream: Stream) -> Result<Vec<LargeShape>> {
    // Selection is weak, since many different shapes are wanted and not the one best.
    let method =
        ga::Settings { population: POPULATION, tournament: 2, crossover: 0.2, ..ga::Settings::default() };
    let mut population = method.begin(sample, None, stream.purpose("founders"))?;
    let mut scored = BTreeMap::new();
    for generation in 0..GENERATIONS {
        let candidates = method.ask(&population, sample, stream.at(generation));
        let results = parallel::map(&candidates, |candidate| {
            let shape = shape_of(&candidate.genes).images(sample.vocabulary)[0];
            (shape, scored.get(&shape).copied().unwrap_or_else(|| sample.fitness(shape)))
        });
        let fitness: Vec<f64> = results.iter().map(|&(_, fitness)| fitness.into()).collect();
        method.tell(&mut population, sample, &candidates, &fitness);
        scored.extend(results);
    }
    let mut ranked: Vec<(LargeShape, f32)> =
        scored.into_iter().filter(|&(_, fitness)| fitness >= LEAST_GAIN).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(ranked.into_iter().take(FINALISTS).map(|(shape, _)| shape).collect())
}

#[cfg(test)]
mod tests {
    use games::Game;
    use games::go::{Rules, SmallGo};
    use search::patterns::Example;

    use super::*;

    /// Lessons of eight moves in random surroundings. The chosen one is the first that `wanted` fits, or else any.
    fn grown_for(wanted: Option<LargeShape>) -> (Knowledge, Vocabulary) {
        let vocabulary = Vocabulary::of(SmallGo::new(Rules { size: 9, komi: 7.5 }).description()).unwrap();
        let images = wanted.map_or(Vec::new(), |shape| shape.images(&vocabulary));
        let mut rng = Stream::new(1).rng();
        let lesson = |_| {
            let placings: Vec<(u32, u64)> = (0..8).map(|index| (index, rng.bits() >> 8)).collect();
            let fitting =
                placings.iter().position(|&(_, around)| images.iter().any(|image| image.fits(around)));
            let example = Example { moves: (0..8).collect(), placings, ..Example::default() };
            Lesson { example, chosen: fitting.unwrap_or_else(|| rng.below(8)) }
        };
        let lessons: Vec<Lesson> = (0..3000).map(lesson).collect();
        let mut knowledge = Knowledge::blank(&vocabulary);
        grow(&mut knowledge, &lessons, &vocabulary, 3, Stream::new(2)).unwrap();
        (knowledge, vocabulary)
    }

    #[test]
    fn a_planted_shape_is_found() {
        let planted = LargeShape::default().with(0, Some(1)).with(8, Some(2));
        let (knowledge, vocabulary) = grown_for(Some(planted));
        assert_eq!(knowledge.large_shapes[0], planted.images(&vocabulary)[0]);
        assert!(knowledge.weights[vocabulary.shape_features().end] > 1.0);
        assert!(knowledge.large_shapes.len() <= 3);
    }

    #[test]
    fn nothing_is_found_in_noise() {
        assert_eq!(grown_for(None).0.large_shapes, []);
    }
}
