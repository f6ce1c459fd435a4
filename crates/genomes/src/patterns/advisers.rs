//! Breeding a register program as a prior. Its fitness is how much its ranking of the moves explains of the search's
//! choices, beyond what the rest of the policy does.

use base::{Result, Stream, parallel};
use evolve::selection::ranking;
use evolve::{Genes, Method, MethodState, Optimiser, ga};
use games::Description;
use search::patterns::{RANKS, Vocabulary, ranks};

use super::fitting::{Lesson, Residual};
use super::knowledge::Knowledge;
use crate::Representation;
use crate::registers::{Program, adviser};

const POPULATION: usize = 100;
/// In each round there are so many generations, each with so many lessons of its own.
const GENERATIONS: u64 = 4;
const LESSONS: usize = 300;
/// The best few then meet the policy's own program on so many.
const FINALISTS: usize = 4;
const LESSONS_FOR_FINAL: usize = 3000;
/// What each live atom costs, in log-likelihood for each lesson.
const SIZE_PENALTY: f64 = 0.0002;
/// Lessons are summed in parts of this many, whatever the threads.
const PART: usize = 50;

type ByRank = [Residual; RANKS.len()];

pub struct Breeder<'a> {
    pub game: &'a Description,
    pub vocabulary: &'a Vocabulary,
    pub programs: &'a dyn Representation,
}

impl Breeder<'_> {
    /// One round, after which the best program is the policy's.
    pub fn breed(
        &self,
        knowledge: &mut Knowledge,
        lessons: &[Lesson],
        population: &mut Option<MethodState>,
        stream: Stream,
    ) -> Result<()> {
        let settings = ga::Settings {
            population: POPULATION,
            tournament: 4,
            crossover: 1.0,
            mutation: 0.7,
            elite: 2,
            ..ga::Settings::default()
        };
        let method = Method::Ga(settings);
        let own = (!knowledge.program.is_empty()).then(|| Genes::from_code(knowledge.program.clone()));
        let population = match population {
            Some(population) => population,
            None => {
                population.insert(method.begin(self.programs, own.as_ref(), stream.purpose("founders"))?)
            }
        };
        let mut unadvised = knowledge.weights.clone();
        unadvised[self.vocabulary.advice.clone()].fill(0.0);
        let mut rng = stream.purpose("lessons").rng();
        let mut score = |genes: &[&Genes], count: usize| {
            let drawn: Vec<&Lesson> = (0..count.min(lessons.len())).map(|_| rng.pick(lessons)).collect();
            let sums = self.explain(genes, &drawn, &unadvised);
            let fitness = |(genes, sums): (&&Genes, &ByRank)| {
                let gain: f32 = sums.iter().map(|sum| sum.gain()).sum();
                f64::from(gain) / drawn.len() as f64 - SIZE_PENALTY * self.programs.size(genes)
            };
            (genes.iter().zip(&sums).map(fitness).collect::<Vec<f64>>(), sums)
        };
        for generation in 0..GENERATIONS {
            let candidates = method.ask(population, self.programs, stream.at(generation));
            let genes: Vec<&Genes> = candidates.iter().map(|candidate| &*candidate.genes).collect();
            method.tell(population, self.programs, &candidates, &score(&genes, LESSONS).0);
        }

        let finalists: Vec<&Genes> =
            own.iter().chain(population.members().iter().take(FINALISTS).map(|genes| &**genes)).collect();
        let (fitness, sums) = score(&finalists, LESSONS_FOR_FINAL);
        let best = ranking(&fitness)[0];
        if own.is_none() || fitness[best] > fitness[0] {
            knowledge.program.clone_from(&finalists[best].code);
            // A first guess, which the next generation's fitting refines.
            knowledge.weights[self.vocabulary.advice.clone()]
                .copy_from_slice(&sums[best].map(Residual::weight));
        }
        Ok(())
    }

    /// For each program, the residuals of the moves that it gives each rank.
    fn explain(&self, genes: &[&Genes], lessons: &[&Lesson], weights: &[f32]) -> Vec<ByRank> {
        let programs: Vec<Program> = genes.iter().map(|genes| adviser(&genes.code, self.game)).collect();
        let parts = parallel::map(lessons.chunks(PART), |lessons| {
            let mut sums = vec![ByRank::default(); programs.len()];
            for lesson in lessons {
                let residuals = lesson.residuals(weights);
                for (sums, scores) in
                    sums.iter_mut().zip(Program::scores_of_all(&programs, &lesson.example.scene))
                {
                    ranks(&scores).zip(&residuals).for_each(|(rank, &residual)| sums[rank] += residual);
                }
            }
            sums
        });
        let mut totals = vec![ByRank::default(); programs.len()];
        for part in parts {
            totals
                .as_flattened_mut()
                .iter_mut()
                .zip(part.as_flattened())
                .for_each(|(total, &sum)| *total += sum);
        }
        totals
    }
}
