//! Weights for the wire, as 16-bit integers with a scale for each block of them.
//!
//! A scale is a power of two, so weights that have been packed once come through again unchanged. The high bytes of a
//! block come before its low ones, which makes them easier to compress.

use genomes::quantise::largest;

const BLOCK: usize = 1024;
/// The largest weight of a block takes this many bits, besides its sign.
const BITS: i32 = 14;
/// Smaller blocks are kept as coarsely as one whose largest weight has this exponent.
const MIN_EXPONENT: i32 = -100;

pub fn pack(weights: &[f32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(2 * weights.len() + weights.len().div_ceil(BLOCK));
    let mut codes = Vec::with_capacity(BLOCK);
    for block in weights.chunks(BLOCK) {
        let exponent = libm::frexpf(largest(block)).1.max(MIN_EXPONENT);
        let scale = libm::ldexpf(1.0, BITS - exponent);
        codes.clear();
        codes.extend(block.iter().map(|weight| {
            let integer = (weight * scale + 0.5_f32.copysign(*weight)) as i16;
            // The sign goes to the lowest bit, so that a small weight has a high byte of 0.
            (((integer << 1) ^ (integer >> 15)) as u16).to_be_bytes()
        }));
        bytes.push(exponent as u8);
        bytes.extend(codes.iter().map(|[high, _]| high));
        bytes.extend(codes.iter().map(|[_, low]| low));
    }
    bytes
}

/// The weights, unless the bytes are cut short. Whether they are in range is for their genome to say.
pub fn unpack(bytes: &[u8]) -> Option<Vec<f32>> {
    let mut weights = Vec::with_capacity(bytes.len() / 2);
    for block in bytes.chunks(1 + 2 * BLOCK) {
        let (&exponent, codes) = block.split_first().filter(|(_, codes)| codes.len() % 2 == 0)?;
        let unit = libm::ldexpf(1.0, i32::from(exponent as i8) - BITS);
        let (highs, lows) = codes.split_at(codes.len() / 2);
        weights.extend(highs.iter().zip(lows).map(|(&high, &low)| {
            let code = u16::from_be_bytes([high, low]);
            f32::from((code >> 1) as i16 ^ -((code & 1) as i16)) * unit
        }));
    }
    Some(weights)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_block_keeps_fourteen_bits_of_its_own_largest_and_loses_no_more_later() {
        let mut rng = base::Stream::new(1).rng();
        let sizes = [1e-6, 0.0, 1.0, 3e8];
        let size_at = |index: usize| sizes[index / BLOCK];
        let weights: Vec<f32> =
            (0..3 * BLOCK + 7).map(|index| size_at(index) * (2.0 * rng.unit() as f32 - 1.0)).collect();
        let once = unpack(&pack(&weights)).unwrap();
        assert_eq!(once.len(), weights.len());
        for (index, (rounded, weight)) in once.iter().zip(&weights).enumerate() {
            assert!((rounded - weight).abs() <= size_at(index) / 16_384.0, "{weight} became {rounded}");
        }
        assert_eq!(unpack(&pack(&once)).unwrap(), once);
        assert_eq!(unpack(&pack(&weights)[..100]), None);
    }
}
