//! A blob: a value as MessagePack, compressed without loss.
//!
//! Nearly all the bytes are in long arrays of 32-bit words, on which deflate alone does poorly. So each array is first
//! XORed with an earlier one like it, its zeros are left out, and its bytes are sorted by their place in the word.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::{ByteBuf, Bytes};

/// The first byte of a compressed blob. MessagePack never uses it, so it begins no blob of version 1.
const MARK: u8 = 0xc1;
/// The most bytes of MessagePack that one part stands for.
const PART: usize = 1 << 20;
/// A shorter array does not repay a part of its own.
const MIN_ARRAY: usize = 1 << 12;
/// Higher levels take several times as long, and save under 3%.
const LEVEL: u8 = 1;

type Unpacked<T> = Result<T, Box<dyn std::error::Error>>;

/// A stretch of the MessagePack, ready for deflate.
#[derive(Serialize, Deserialize)]
enum Part {
    Plain(ByteBuf),
    Words {
        count: usize,
        /// How many bytes back the words lie that these were XORed with, or 0 if they were not.
        distance: usize,
        /// A bit for each word, set if it is not zero.
        nonzero: ByteBuf,
        /// The first byte of each such word, then the second of each, and so on.
        planes: ByteBuf,
    },
}

/// MessagePack being written. The serialiser hands over an array in one write, which shows where that lies.
#[derive(Default)]
struct Message {
    bytes: Vec<u8>,
    arrays: Vec<Range<usize>>,
}

impl Write for Message {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() >= MIN_ARRAY && bytes.len().is_multiple_of(4) {
            self.arrays.push(self.bytes.len()..self.bytes.len() + bytes.len());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Message {
    /// Where each part lies and, if it is of an array, the distance back to the array that is most like that.
    fn stretches(&self) -> Vec<(Range<usize>, Option<usize>)> {
        let mut stretches = Vec::new();
        let mut cut = |whole: Range<usize>, distance| {
            let starts = whole.clone().step_by(PART);
            stretches.extend(starts.map(|start| (start..whole.end.min(start + PART), distance)));
        };
        let mut by_content = HashMap::new();
        let mut by_length = HashMap::new();
        let mut done = 0;
        for array in &self.arrays {
            let equal = by_content.insert(&self.bytes[array.clone()], array.start);
            let as_long = by_length.insert(array.len(), array.start);
            cut(done..array.start, None);
            cut(array.clone(), Some(equal.or(as_long).map_or(0, |earlier| array.start - earlier)));
            done = array.end;
        }
        cut(done..self.bytes.len(), None);
        stretches
    }
}

impl Part {
    fn of_words(message: &[u8], stretch: Range<usize>, distance: usize) -> Self {
        let earlier = &message[stretch.start - distance..];
        let mut bytes = message[stretch].to_vec();
        if distance > 0 {
            xor(&mut bytes, earlier);
        }
        let words = bytes.as_chunks_mut::<4>().0;
        let count = words.len();
        let mut nonzero = vec![0; count.div_ceil(8)];
        let mut kept = 0;
        // Zeros fall at random, so a branch on them would be slow.
        for index in 0..count {
            let is_kept = words[index] != [0; 4];
            nonzero[index / 8] |= u8::from(is_kept) << (index % 8);
            words[kept] = words[index];
            kept += usize::from(is_kept);
        }
        let mut planes = Vec::with_capacity(4 * kept);
        for shift in [0, 8, 16, 24] {
            planes.extend(words[..kept].iter().map(|&word| (u32::from_le_bytes(word) >> shift) as u8));
        }
        Self::Words { count, distance, nonzero: nonzero.into(), planes: planes.into() }
    }

    /// The bytes that this part stands for, given all those before it.
    fn restore(self, before: &[u8]) -> Option<Vec<u8>> {
        let (count, distance, nonzero, planes) = match self {
            Self::Plain(bytes) => return Some(bytes.into_vec()),
            Self::Words { count, distance, nonzero, planes } => (count, distance, nonzero, planes),
        };
        if count > PART / 4 || nonzero.len() != count.div_ceil(8) {
            return None;
        }
        let places: Vec<usize> =
            (0..count).filter(|index| nonzero[index / 8] >> (index % 8) & 1 == 1).collect();
        if planes.len() != 4 * places.len() {
            return None;
        }
        let mut bytes = vec![0; 4 * count];
        for (rank, place) in places.iter().enumerate() {
            for plane in 0..4 {
                bytes[4 * place + plane] = planes[plane * places.len() + rank];
            }
        }
        if distance > 0 {
            let earlier = before[before.len().checked_sub(distance)?..].get(..bytes.len())?;
            xor(&mut bytes, earlier);
        }
        Some(bytes)
    }
}

fn xor(bytes: &mut [u8], others: &[u8]) {
    for (byte, other) in bytes.iter_mut().zip(others) {
        *byte ^= other;
    }
}

/// The blob of a value. Its fields are named, so that later versions can add some.
pub fn pack(value: &impl Serialize) -> Vec<u8> {
    let mut message = Message::default();
    write(&mut message, value);
    let compress = |(stretch, distance): (Range<usize>, Option<usize>)| {
        deflate(&match distance {
            Some(distance) => Part::of_words(&message.bytes, stretch, distance),
            None => Part::Plain(message.bytes[stretch].to_vec().into()),
        })
    };
    let parts = base::parallel::map(message.stretches(), compress);
    drop(message);
    join(&parts)
}

fn deflate(part: &Part) -> ByteBuf {
    let mut bytes = Vec::new();
    write(&mut bytes, part);
    compress_to_vec_zlib(&bytes, LEVEL).into()
}

fn join(parts: &[ByteBuf]) -> Vec<u8> {
    let mut blob = vec![MARK];
    write(&mut blob, &parts);
    blob
}

fn write(memory: &mut impl Write, value: &impl Serialize) {
    rmp_serde::encode::write_named(memory, value).expect("writing to memory cannot fail");
}

/// The value in a blob of any version.
///
/// # Errors
///
/// If the blob is damaged, or expands to more than `max_bytes`.
pub fn unpack<T: DeserializeOwned>(blob: &[u8], max_bytes: u64) -> Unpacked<T> {
    let [MARK, parts @ ..] = blob else { return Ok(rmp_serde::from_slice(blob)?) };
    let mut message = Vec::new();
    for deflated in rmp_serde::from_slice::<Vec<&Bytes>>(parts)? {
        let inflated =
            decompress_to_vec_zlib_with_limit(deflated, 2 * PART).map_err(|error| error.to_string())?;
        let part: Part = rmp_serde::from_slice(&inflated)?;
        let bytes = part.restore(&message).ok_or("a compressed array is malformed")?;
        if (message.len() + bytes.len()) as u64 > max_bytes {
            return Err(format!("a blob expands to more than {max_bytes} bytes").into());
        }
        message.try_reserve(bytes.len())?;
        message.extend_from_slice(&bytes);
    }
    Ok(rmp_serde::from_slice(&message)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Random words, of which about half are zero.
    fn array(seed: u64, words: usize) -> ByteBuf {
        let mut rng = base::Stream::new(seed).rng();
        let word = |_| (rng.bits() as u32 * (rng.bits() as u32 & 1)).to_le_bytes();
        ByteBuf::from((0..words).flat_map(word).collect::<Vec<u8>>())
    }

    #[test]
    fn any_arrays_come_back_and_equal_ones_are_stored_once() {
        let long = PART / 4 + 1003;
        let odd = ByteBuf::from(vec![7; PART + 1]);
        let zeros = ByteBuf::from(vec![0; MIN_ARRAY]);
        let mut arrays = vec![array(1, long), array(2, 5), array(3, long), odd, zeros, ByteBuf::new()];
        let without_the_copy = pack(&arrays).len();
        arrays.push(array(1, long));
        let blob = pack(&arrays);
        assert!(blob.len() < without_the_copy + 1000);
        assert!(unpack::<Vec<ByteBuf>>(&blob, u64::MAX).unwrap() == arrays);
        assert!(unpack::<Vec<ByteBuf>>(&blob, PART as u64).is_err());
    }

    #[test]
    fn damage_never_gives_another_value() {
        let arrays = vec![array(1, 1030), array(1, 1030)];
        let blob = pack(&arrays);
        for place in 0..blob.len() {
            assert!(unpack::<Vec<ByteBuf>>(&blob[..place], u64::MAX).is_err());
            let mut damaged = blob.clone();
            damaged[place] ^= 1 << (place % 8);
            assert!(unpack::<Vec<ByteBuf>>(&damaged, u64::MAX).ok().is_none_or(|value| value == arrays));
        }
    }

    #[test]
    fn parts_that_could_not_have_been_written_are_refused() {
        let words = |count, distance, nonzero: &[u8], planes: usize| Part::Words {
            count,
            distance,
            nonzero: nonzero.to_vec().into(),
            planes: vec![1; planes].into(),
        };
        let before = [0; 40];
        assert!(words(8, 32, &[1], 4).restore(&before).is_some());
        for part in [
            words(usize::MAX, 0, &[], 0),
            words(9, 0, &[0], 0),
            words(8, 0, &[3], 4),
            words(8, 41, &[1], 4),
            words(8, 31, &[1], 4),
        ] {
            assert!(part.restore(&before).is_none());
        }
        let oversized = deflate(&Part::Plain(vec![0; 3 * PART].into()));
        assert!(unpack::<u8>(&join(&[oversized]), u64::MAX).is_err());
    }
}
