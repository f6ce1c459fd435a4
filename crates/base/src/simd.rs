//! The choice between AVX-512, AVX2 and portable code, and the small kernels that several crates share.
//!
//! All paths give the same answers, bit for bit.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;
use std::sync::LazyLock;

/// Which instructions may be used. Only detection can allow any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Level);

/// Each level has all that those before it have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Portable,
    /// AVX2 with its bit-manipulation companions, of which `pdep` and `pext` are too slow to use.
    Avx2WithoutPdep,
    Avx2,
    /// The AVX-512 of Ice Lake and Zen 4. Earlier processors slow their clocks for theirs, and lack `vpopcntdq`.
    Avx512,
}

static DETECTED: LazyLock<Level> =
    LazyLock::new(|| offered().min(allowed(&std::env::var("PLAYBREED_SIMD").unwrap_or_default())));

/// The highest level that a value of `PLAYBREED_SIMD` allows.
fn allowed(setting: &str) -> Level {
    match setting.trim().to_ascii_lowercase().as_str() {
        "off" => Level::Portable,
        "avx2" => Level::Avx2,
        _ => Level::Avx512,
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn offered() -> Level {
    Level::Portable
}

#[cfg(target_arch = "x86_64")]
fn offered() -> Level {
    use std::arch::x86_64::__cpuid;

    let has_avx2 = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    let has_avx512 = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512dq")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vpopcntdq");
    let maker = __cpuid(0);
    let vendor = [maker.ebx, maker.edx, maker.ecx].map(u32::to_le_bytes);
    if !has_avx2 {
        Level::Portable
    } else if is_pdep_microcoded(vendor.as_flattened(), __cpuid(1).eax) {
        Level::Avx2WithoutPdep
    } else if has_avx512 {
        Level::Avx512
    } else {
        Level::Avx2
    }
}

/// Whether `pdep` and `pext` take several cycles for each bit of their mask, as on AMD before Zen 3 and on Hygon.
/// `vendor` is from CPUID's leaf 0, and `signature` is EAX of leaf 1.
#[cfg(any(target_arch = "x86_64", test))]
fn is_pdep_microcoded(vendor: &[u8], signature: u32) -> bool {
    const ZEN_3: u32 = 0x19;
    let base_family = signature >> 8 & 0xf;
    let family = if base_family == 0xf { base_family + (signature >> 20 & 0xff) } else { base_family };
    vendor == b"HygonGenuine" || vendor == b"AuthenticAMD" && family < ZEN_3
}

/// Returns from the calling function with a kernel's result, when the level that it needs is in use.
macro_rules! prefer {
    ($simd:expr, $level:ident, $call:expr) => {
        #[cfg(target_arch = "x86_64")]
        if $simd.0 >= Level::$level {
            // SAFETY: no `Simd` has a level above the one that was detected.
            return unsafe { $call };
        }
    };
}

impl Simd {
    /// Portable code, whatever the processor offers.
    pub const OFF: Self = Self(Level::Portable);

    /// The best that this processor offers, unless `PLAYBREED_SIMD` is `off` or `avx2`.
    pub fn detect() -> Self {
        Self(*DETECTED)
    }

    /// Every path up to the detected one, for testing that they agree.
    pub fn all() -> impl Iterator<Item = Self> {
        let levels = [Level::Portable, Level::Avx2WithoutPdep, Level::Avx2, Level::Avx512];
        levels.into_iter().filter(|level| *level <= *DETECTED).map(Self)
    }

    /// Whether the AVX2 kernels are in use.
    #[inline(always)]
    pub fn is_on(self) -> bool {
        cfg!(target_arch = "x86_64") && self.0 >= Level::Avx2WithoutPdep
    }

    /// The name of the path in use, for reports.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            Level::Avx2WithoutPdep | Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
        }
    }

    /// Runs `work` compiled for AVX2. Only what is inlined into it gains, so mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        prefer!(self, Avx2WithoutPdep, avx2::run(work));
        work()
    }

    /// [`Self::run`] as a function of its own, for a tight loop that needs all the registers.
    #[inline(always)]
    pub fn run_apart<T>(self, work: impl FnOnce() -> T) -> T {
        prefer!(self, Avx2WithoutPdep, avx2::run_apart(work));
        work()
    }

    /// Runs `work` compiled for AVX-512 where that is in use, and otherwise as it stands.
    /// Each call compiles it once more, so this is for small kernels that measure faster so.
    #[inline(always)]
    pub fn run_wide<T>(self, work: impl FnOnce() -> T) -> T {
        prefer!(self, Avx512, avx512::run(work));
        work()
    }

    /// The position of one set bit, chosen uniformly by `random_bits`, or 64 if there is none.
    #[inline(always)]
    pub fn any_bit(self, set: u64, random_bits: u32) -> usize {
        self.nth_bit(set, random_rank(set, random_bits))
    }

    /// [`Self::any_bit`] for each of several sets.
    #[inline(always)]
    pub fn any_bits<const N: usize>(self, sets: &[u64; N], random_bits: &[u32; N]) -> [u32; N] {
        let mut positions = [0; N];
        // NEON counts bits in vectors. On x86, one set at a time is at least as quick.
        if cfg!(target_arch = "aarch64") {
            for lane in 0..N {
                positions[lane] = any_bit_by_halving(sets[lane], random_bits[lane]);
            }
        } else {
            for lane in 0..N {
                positions[lane] = self.any_bit(sets[lane], random_bits[lane]) as u32;
            }
        }
        positions
    }

    /// The position of the set bit that has `rank` others below it. For an empty set and rank 0 it is 64.
    #[inline(always)]
    pub fn nth_bit(self, set: u64, rank: u32) -> usize {
        prefer!(self, Avx2, std::arch::x86_64::_pdep_u64(1 << rank, set).trailing_zeros() as usize);
        // Broadword selection (Vigna, 2008): running totals find the byte, and a table the bit in it.
        const ONES: u64 = 0x0101_0101_0101_0101;
        const TOPS: u64 = ONES << 7;
        let pairs = set - (set >> 1 & 0x5555_5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
        let totals = ((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(ONES);
        let beyond_rank = (totals | TOPS) - u64::from(rank + 1) * ONES;
        let start = (beyond_rank & TOPS | 1 << 63).trailing_zeros() - 7;
        let rank_in_byte = rank.wrapping_sub((totals << 8 >> start) as u32) & 7;
        start as usize
            + usize::from(NTH_BIT_OF_BYTE[usize::from((set >> start) as u8)][rank_in_byte as usize])
    }

    /// The eight bits around bit `width + 1` of a row-major board, lowest first.
    #[inline(always)]
    pub fn ring(self, board: u64, width: u32) -> usize {
        prefer!(self, Avx2, std::arch::x86_64::_pext_u64(board, 7 | 5 << width | 7 << (2 * width)) as usize);
        let middle = board >> width;
        (board & 7 | (middle & 1) << 3 | (middle & 4) << 2 | (middle >> width & 7) << 5) as usize
    }

    /// One bit for each of the first `count` values that equals the highest of them.
    #[inline(always)]
    pub fn highest(self, values: &[i32; 64], count: usize) -> u64 {
        if count <= 16 {
            prefer!(self, Avx2WithoutPdep, avx2::highest_of_16(values, count));
            return highest_of_16(values, count);
        }
        let best = values[..count].iter().max();
        values[..count].iter().rev().fold(0, |set, value| set << 1 | u64::from(Some(value) == best))
    }
}

/// For each byte, the positions of its set bits, and then 8s.
static NTH_BIT_OF_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 {
        let mut byte = index as u8;
        let mut rank = 0;
        while rank < 8 {
            table[index][rank] = byte.trailing_zeros() as u8;
            byte &= byte.wrapping_sub(1);
            rank += 1;
        }
        index += 1;
    }
    table
};

#[inline(always)]
fn random_rank(set: u64, random_bits: u32) -> u32 {
    ((u64::from(random_bits) * u64::from(set.count_ones())) >> 32) as u32
}

/// [`Simd::any_bit`] as a binary search on 32-bit words, with no table or branch, so that a loop over it is vectorised.
#[inline(always)]
fn any_bit_by_halving(set: u64, random_bits: u32) -> u32 {
    let low = set as u32;
    let high = (set >> 32) as u32;
    let count = low.count_ones() + high.count_ones();
    let mut rank = ((u64::from(random_bits) * u64::from(count)) >> 32) as u32;
    let mut position = u32::from(count == 0);
    let mut word = low;
    for width in [32, 16, 8, 4, 2, 1] {
        let below = (word & u32::MAX >> (32 - width)).count_ones();
        let is_above = rank >= below;
        let above = if width == 32 { high } else { word >> width };
        word = select_unpredictable(is_above, above, word);
        rank -= select_unpredictable(is_above, below, 0);
        position += select_unpredictable(is_above, width, 0);
    }
    position
}

/// [`Simd::highest`] for at most 16 values. It reads all 16, so that its loops are vectorised.
#[inline(always)]
fn highest_of_16(values: &[i32; 64], count: usize) -> u64 {
    // Sixteen of these, from the right place, let the first `count` values through and sink the rest.
    static CEILINGS: [[i32; 16]; 2] = [[i32::MAX; 16], [i32::MIN; 16]];
    let ceilings = &CEILINGS.as_flattened()[16 - count..][..16];
    let best = (0..16).fold(i32::MIN, |best, lane| best.max(values[lane].min(ceilings[lane])));
    let bit = |lane: usize| select_unpredictable(values[lane] == best, 1u32 << lane, 0);
    let set = (0..16).fold(0, |set, lane| set | bit(lane));
    u64::from(set & ((1 << count) - 1))
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    #[inline(never)]
    #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq,bmi1,bmi2,popcnt")]
    pub fn run<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn run<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(never)]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub fn run_apart<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn highest_of_16(values: &[i32; 64], count: usize) -> u64 {
        let lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        let half = |first: usize| {
            // SAFETY: `first` is 0 or 8, so all eight values are inside the array.
            let loaded = unsafe { _mm256_loadu_si256(values.as_ptr().add(first).cast()) };
            let used = _mm256_cmpgt_epi32(_mm256_set1_epi32(count as i32 - first as i32), lanes);
            _mm256_blendv_epi8(_mm256_set1_epi32(i32::MIN), loaded, used)
        };
        let low = half(0);
        let high = half(8);
        // Three swaps, of halves, pairs and neighbours, leave the maximum in every lane.
        let mut best = _mm256_max_epi32(low, high);
        best = _mm256_max_epi32(best, _mm256_permute2x128_si256::<1>(best, best));
        best = _mm256_max_epi32(best, _mm256_shuffle_epi32::<0b0100_1110>(best));
        best = _mm256_max_epi32(best, _mm256_shuffle_epi32::<0b1011_0001>(best));
        let equal = |half| _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(half, best))) as u64;
        (equal(low) | equal(high) << 8) & ((1 << count) - 1)
    }
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (set != 0).then(|| set.trailing_zeros() as usize & 63);
            set &= set.wrapping_sub(1);
            lowest
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_path_picks_the_same_bit(dense: u64, mask: u64, shift in 0u32..64, random_bits: u32) {
            for set in [0, u64::MAX, 1 << shift, dense, dense & mask >> shift, dense & mask << shift] {
                for random_bits in [0, random_bits, u32::MAX] {
                    let expected = bits(set).nth(random_rank(set, random_bits) as usize).unwrap_or(64);
                    prop_assert_eq!(any_bit_by_halving(set, random_bits) as usize, expected);
                    for simd in Simd::all() {
                        prop_assert_eq!(simd.any_bit(set, random_bits), expected);
                        prop_assert_eq!(simd.any_bits(&[set], &[random_bits]), [expected as u32]);
                    }
                }
            }
        }

        #[test]
        fn every_path_finds_the_same_ring(board: u64, width in 3u32..=16) {
            prop_assert!(Simd::all().all(|simd| simd.ring(board, width) == Simd::OFF.ring(board, width)));
        }

        #[test]
        fn every_path_finds_the_highest(some in prop::collection::vec(-2..3, 1..=64), lowest: bool) {
            let mut values = [9; 64];
            for (value, &given) in values.iter_mut().zip(&some) {
                *value = if lowest { i32::MIN } else { given };
            }
            let best = values[..some.len()].iter().max();
            let expected: u64 = (0..some.len()).map(|index| u64::from(Some(&values[index]) == best) << index).sum();
            prop_assert!(Simd::all().all(|simd| simd.highest(&values, some.len()) == expected));
        }
    }

    #[test]
    fn pdep_is_avoided_where_it_is_microcoded() {
        for (processor, vendor, signature, expected) in [
            ("Excavator", b"AuthenticAMD", 0x0066_0f01, true),
            ("Zen", b"AuthenticAMD", 0x0080_0f11, true),
            ("Zen 2", b"AuthenticAMD", 0x0083_0f10, true),
            ("Dhyana", b"HygonGenuine", 0x0090_0f01, true),
            ("Zen 3", b"AuthenticAMD", 0x00a2_0f10, false),
            ("Zen 4", b"AuthenticAMD", 0x00a1_0f11, false),
            ("Zen 5", b"AuthenticAMD", 0x00b4_0f40, false),
            ("Haswell", b"GenuineIntel", 0x0003_06c3, false),
            ("Sapphire Rapids", b"GenuineIntel", 0x0008_06f8, false),
        ] {
            assert_eq!(is_pdep_microcoded(vendor, signature), expected, "{processor}");
        }
    }

    #[test]
    fn the_setting_caps_the_level() {
        assert_eq!(["", " OFF ", "avx2"].map(allowed), [Level::Avx512, Level::Portable, Level::Avx2]);
    }
}
