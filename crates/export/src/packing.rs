//! Whole numbers as text that is safe in a string of every language. `portable/unpack.txt` reads it back.
//!
//! It is an (s, c)-dense code (Brisaboa and others, 2003): a number is any digits that go on, and then one that stops.
//! The share of digits that stop is chosen for each table. One more digit announces a run of zeros.

/// Printable ASCII from `#` on, but for what could begin an escape, a trigraph or an HTML tag.
const SKIPPED: [u8; 3] = *b"<?\\";
const RUN: u64 = 88;
const SHORTEST_RUN: usize = 3;
/// C99 promises strings of 4,095 characters.
const MAX_ROW: usize = 4000;
const END_OF_ROW: char = '!';

pub struct Packed {
    /// Each ends between two numbers.
    pub rows: Vec<String>,
    /// How many of the digits stop a number.
    pub stoppers: u64,
    /// What every number is a multiple of, and has been divided by.
    pub step: i32,
}

#[derive(Clone, Copy)]
enum Item {
    /// A number with its sign in the lowest bit.
    Number(u64),
    Zeros(u64),
}

impl Packed {
    pub fn new(numbers: &[i32]) -> Self {
        let step = numbers.iter().fold(0, |divisor, number| gcd(divisor, number.abs())).max(1);
        let items = items(numbers, step);
        let stoppers = best_stoppers(&items);
        let mut rows = vec![String::new()];
        for item in items {
            if rows[rows.len() - 1].len() > MAX_ROW {
                rows.push(String::new());
            }
            let row = rows.last_mut().expect("there is a first row");
            let (Item::Number(number) | Item::Zeros(number)) = item;
            row.extend(matches!(item, Item::Zeros(_)).then(|| character(RUN)));
            push_leading_digits(row, number / stoppers, stoppers);
            row.push(character(number % stoppers));
        }
        rows.iter_mut().for_each(|row| row.push(END_OF_ROW));
        Self { rows, stoppers, step }
    }

    pub fn characters(&self) -> usize {
        self.rows.iter().map(String::len).sum()
    }
}

fn gcd(one: i32, other: i32) -> i32 {
    if other == 0 { one } else { gcd(other, one % other) }
}

fn items(numbers: &[i32], step: i32) -> Vec<Item> {
    let mut items = Vec::new();
    for run in numbers.chunk_by(|&one, &next| one == 0 && next == 0) {
        if run.len() >= SHORTEST_RUN {
            items.push(Item::Zeros(run.len() as u64));
        } else {
            let folded = |number: i32| 2 * u64::from(number.unsigned_abs()) - u64::from(number < 0);
            items.extend(run.iter().map(|number| Item::Number(folded(number / step))));
        }
    }
    items
}

fn best_stoppers(items: &[Item]) -> u64 {
    let mut numbers: Vec<u64> =
        items.iter().map(|&(Item::Number(number) | Item::Zeros(number))| number).collect();
    numbers.sort_unstable();
    let leading_digits = |&stoppers: &u64| {
        // The least number that needs each further digit.
        let next = |&least: &u64| least.checked_mul(RUN - stoppers)?.checked_add(stoppers);
        let needing = |least: u64| numbers.len() - numbers.partition_point(|&number| number < least);
        std::iter::successors(Some(stoppers), next).map(needing).sum::<usize>()
    };
    (1..RUN - 1).min_by_key(leading_digits).expect("the range is not empty")
}

fn push_leading_digits(row: &mut String, number: u64, stoppers: u64) {
    if let Some(rest) = number.checked_sub(1) {
        push_leading_digits(row, rest / (RUN - stoppers), stoppers);
        row.push(character(stoppers + rest % (RUN - stoppers)));
    }
}

fn character(digit: u64) -> char {
    SKIPPED.iter().fold(b'#' + digit as u8, |byte, &skipped| byte + u8::from(byte >= skipped)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_multiples_take_a_character_each_and_zeros_next_to_none() {
        let numbers: Vec<i32> = (-40..=40).map(|number| 300 * number).chain([0; 5000]).collect();
        let packed = Packed::new(&numbers);
        assert_eq!((packed.step, packed.characters()), (300, 81 + 5 + 1));
    }

    #[test]
    fn the_text_needs_no_escape_and_fits_a_string_of_c() {
        let numbers: Vec<i32> = (0..30_000).map(|index| (index - 15_000) * (index % 7 * 9001)).collect();
        for row in Packed::new(&numbers).rows {
            assert!(row.len() < 4095 && row.find(END_OF_ROW) == Some(row.len() - 1));
            assert!(row.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\?<".contains(&byte)), "{row}");
        }
    }
}
