//! The transposition table of principal-variation search, in buckets of two.

use games::Move;

use crate::effort::Effort;

const MAX_MEGABYTES: usize = 96;
/// About the most positions that any game has judged in a second.
const NODES_A_SECOND: f64 = 4e7;
/// The depth of an entry that rests on finished games alone, and so serves any search.
pub const SOLVED: u8 = u8::MAX;

/// A position's key; its score; and its best move, depth, bound and age.
/// Plain words, so that the table's untouched pages cost no memory.
type Slot = [u64; 3];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Lower = 1,
    Upper,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub score: f64,
    pub bound: Bound,
    pub depth: u8,
    pub best: Option<Move>,
}

#[derive(Default)]
pub struct Table {
    buckets: Vec<[Slot; 2]>,
    /// Counts searches, so that entries of earlier ones give way.
    age: u8,
}

impl Table {
    /// Makes room for a search of this effort. Entries are kept unless the table must grow.
    pub fn begin(&mut self, effort: Effort) {
        let by_time = effort.time.map(|time| (time.as_secs_f64() * NODES_A_SECOND) as u64);
        // By nodes where there are any, so that a limit on time that is not reached changes nothing.
        let nodes = effort.nodes.or(by_time).unwrap_or(u64::MAX);
        let most = (MAX_MEGABYTES << 20) / size_of::<[Slot; 2]>();
        let wanted = (nodes / 16).clamp(1024, most as u64) as usize;
        if wanted > 2 * self.buckets.len() {
            self.buckets = vec![[[0; 3]; 2]; wanted];
        }
        self.age = self.age.wrapping_add(1);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> usize {
        ((u128::from(key) * self.buckets.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        let &[_, score, rest] = self.buckets[self.bucket(key)].iter().find(|slot| slot[0] == key)?;
        let bound = match (rest >> 40) as u8 {
            0 => return None,
            1 => Bound::Lower,
            2 => Bound::Upper,
            _ => Bound::Exact,
        };
        let best = (rest >> 56 & 1 == 1).then_some(rest as Move);
        Some(Entry { score: f64::from_bits(score), bound, depth: (rest >> 32) as u8, best })
    }

    /// Replaces the same position, or else the older or shallower of two. `plies` is how deep it was searched.
    #[inline(always)]
    pub fn store(&mut self, key: u64, entry: Entry, plies: u32) {
        let age = self.age;
        let index = self.bucket(key);
        let worth = |slot: &Slot| match slot {
            [known, ..] if *known == key => 0,
            [.., rest] => 1 + (rest >> 57) + if (rest >> 48) as u8 == age { 128 } else { 0 },
        };
        let bucket = &mut self.buckets[index];
        let rest = u64::from(entry.best.unwrap_or(0))
            | u64::from(entry.depth) << 32
            | (entry.bound as u64) << 40
            | u64::from(age) << 48
            | u64::from(entry.best.is_some()) << 56
            | u64::from(plies.min(127)) << 57;
        bucket[usize::from(worth(&bucket[1]) < worth(&bucket[0]))] = [key, entry.score.to_bits(), rest];
    }
}
