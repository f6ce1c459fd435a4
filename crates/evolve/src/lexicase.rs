//! Epsilon-lexicase selection (Spector, 2012; La Cava, Spector and Danai, 2016), in its semi-dynamic form.
//!
//! For each parent the cases are taken in a random order, and each keeps only those whose error on it is within epsilon
//! of the best that is left. Epsilon is the population's median absolute deviation on the case, which is 0 where
//! answers are right or wrong. So an individual that is alone in solving a hard case breeds, however poor its mean.

use base::{Rng, Stream, parallel};

/// One thread draws this many parents at a time.
const DRAWS_IN_A_JOB: usize = 64;

struct Lexicase {
    /// Individuals that have the same errors, as their positions in the population.
    groups: Vec<Vec<usize>>,
    /// For each case, the error of each group.
    columns: Vec<Vec<f32>>,
    epsilons: Vec<f32>,
    /// For each case, the groups that are left when it comes first.
    elites: Vec<Vec<u32>>,
}

/// The positions of `count` parents. `errors` has a row for each individual, the fittest first, and none is NaN.
pub fn draw_parents(errors: &[&[f32]], count: usize, stream: Stream) -> Vec<u32> {
    let lexicase = Lexicase::new(errors);
    let job = |job: usize| {
        let mut rng = stream.at(job as u64).rng();
        let mut cases: Vec<usize> = (0..lexicase.columns.len()).collect();
        (0..DRAWS_IN_A_JOB).map(|_| lexicase.draw(&mut cases, &mut rng) as u32).collect::<Vec<_>>()
    };
    let mut parents = parallel::map(0..count.div_ceil(DRAWS_IN_A_JOB), job).concat();
    parents.truncate(count);
    parents
}

fn median(values: &mut [f32]) -> f32 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f32::total_cmp).1
}

/// The median absolute deviation of the finite errors.
fn deviation(errors: impl Iterator<Item = f32>) -> f32 {
    let mut errors: Vec<f32> = errors.filter(|error| error.is_finite()).collect();
    // Right and wrong are never near enough, even where exactly half of the population is right.
    if errors.iter().all(|&error| error == 0.0 || error == 1.0) {
        return 0.0;
    }
    let centre = median(&mut errors);
    errors.iter_mut().for_each(|error| *error = (*error - centre).abs());
    median(&mut errors)
}

impl Lexicase {
    fn new(errors: &[&[f32]]) -> Self {
        let bits = |individual: usize| errors[individual].iter().map(|error| error.to_bits());
        let mut order: Vec<usize> = (0..errors.len()).collect();
        order.sort_by(|&one, &other| bits(one).cmp(bits(other)));
        let groups: Vec<Vec<usize>> =
            order.chunk_by(|&one, &other| errors[one] == errors[other]).map(<[usize]>::to_vec).collect();
        let cases = errors.iter().map(|row| row.len()).min().unwrap_or(0);
        let column = |case: usize| {
            let of_groups: Vec<f32> = groups.iter().map(|group| errors[group[0]][case]).collect();
            (of_groups, deviation(errors.iter().map(|row| row[case])))
        };
        let (columns, epsilons) = parallel::map(0..cases, column).into_iter().unzip();
        let mut lexicase = Self { groups, columns, epsilons, elites: Vec::new() };
        lexicase.elites = parallel::map(0..cases, |case| {
            let mut left = (0..lexicase.groups.len() as u32).collect();
            lexicase.filter(case, &mut left);
            left
        });
        lexicase
    }

    /// Keeps the groups whose error on a case is near the best among them.
    fn filter(&self, case: usize, left: &mut Vec<u32>) {
        let errors = &self.columns[case];
        // No error is NaN, so a plain comparison serves, and it is quicker than `min`.
        let lower = |best: f32, &group: &u32| {
            if errors[group as usize] < best { errors[group as usize] } else { best }
        };
        let limit = left.iter().fold(f32::INFINITY, lower) + self.epsilons[case];
        // Unlike `retain`, this has no branch to mispredict.
        let mut kept = 0;
        for index in 0..left.len() {
            left[kept] = left[index];
            kept += usize::from(errors[left[index] as usize] <= limit);
        }
        left.truncate(kept);
    }

    fn draw(&self, cases: &mut [usize], rng: &mut Rng) -> usize {
        let mut left: Vec<u32> = (0..self.groups.len() as u32).collect();
        for taken in 0..cases.len() {
            if left.len() == 1 {
                break;
            }
            cases.swap(taken, rng.between(taken, cases.len() - 1));
            if taken == 0 {
                left.clone_from(&self.elites[cases[0]]);
            } else {
                self.filter(cases[taken], &mut left);
            }
        }
        // Among equal errors fitness differs only by size, so the fitter of two keeps programs small.
        let group = &self.groups[*rng.pick(&left) as usize];
        *rng.pick(group).min(rng.pick(group))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percentages(errors: &[&[f32]]) -> Vec<usize> {
        let parents = draw_parents(errors, 100_000, Stream::new(1));
        let share =
            |individual| (parents.iter().filter(|&&parent| parent == individual).count() + 500) / 1000;
        (0..errors.len() as u32).map(share).collect()
    }

    #[test]
    fn a_specialist_breeds_and_one_that_is_best_at_nothing_does_not() {
        // The first case that is drawn decides, and the second individual never has the best of the rest.
        let errors: [&[f32]; 3] = [&[0.0, 0.0, 0.0, 1.0], &[0.0, 1.0, 0.0, 1.0], &[1.0, 1.0, 1.0, 0.0]];
        assert_eq!(percentages(&errors), [75, 0, 25]);
    }

    #[test]
    fn errors_within_epsilon_tie_and_a_missing_answer_is_the_worst() {
        // The median is 5 and the deviations are 4, 3, 0, 1 and 15, so epsilon is 3.
        let errors: [&[f32]; 6] = [&[1.0], &[2.0], &[5.0], &[6.0], &[20.0], &[f32::INFINITY]];
        assert_eq!(percentages(&errors), [50, 50, 0, 0, 0, 0]);
        assert_eq!(percentages(&[&[f32::INFINITY], &[f32::INFINITY]]), [75, 25]);
    }
}
