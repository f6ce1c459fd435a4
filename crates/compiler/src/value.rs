//! A Luau value in 64 bits.
//!
//! A small whole number is itself, so it needs no unpacking, and one unsigned comparison with the size of a list
//! checks both its type and its range. Each value has one form, so equal values have equal bits, save 0 and -0.

/// Whole numbers from minus this, up to but not including it, are stored as they are.
pub const WHOLE_LIMIT: i64 = 1 << 30;
/// A string is this plus its number.
pub const STRINGS: i64 = 0x5000_0000;
/// A function is this plus the offset of its closure in the arena.
pub const FUNCTIONS: i64 = 0x6000_0000;
/// A table is its address, which is this plus its offset in the arena.
pub const TABLES: i64 = 0x7000_0000;
/// The width of each of the three ranges above.
pub const RANGE: i64 = 0x1000_0000;
/// Added to the bits of any other number, which lifts it clear of all the rest.
const FLOAT_BIAS: u64 = 1 << 49;
const FLOAT_RANGE: u64 = f64::NEG_INFINITY.to_bits() + 1;

/// A place in the arena: [`TABLES`] plus an offset.
pub type Address = u32;

/// Any value that compiled rules can hold. NaN is not one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(crate) i64);

/// The address of a table or of a closure, which is laid out like one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table(pub(crate) Address);

impl Value {
    /// It has a single bit, so `a | b` equals it only for a pair of zeros.
    pub(crate) const NEGATIVE_ZERO: Self = Self(WHOLE_LIMIT);
    pub const NIL: Self = Self(WHOLE_LIMIT + 2);
    pub const FALSE: Self = Self(WHOLE_LIMIT + 3);
    pub const TRUE: Self = Self(WHOLE_LIMIT + 4);
    /// What native code returns when it cannot go on. The rules never see it.
    pub(crate) const TRAPPED: Self = Self(WHOLE_LIMIT + 5);

    /// A count or an index, which the size of the arena keeps small.
    #[inline]
    pub fn count(count: u32) -> Self {
        Self(i64::from(count) & (WHOLE_LIMIT - 1))
    }

    /// Nothing for NaN.
    #[inline]
    pub fn number(number: f64) -> Option<Self> {
        let whole = Self(number as i64);
        if (whole.0 as f64).to_bits() == number.to_bits() && whole.as_whole().is_some() {
            Some(whole)
        } else if number == 0.0 {
            Some(Self::NEGATIVE_ZERO)
        } else {
            (!number.is_nan()).then(|| Self((number.to_bits() + FLOAT_BIAS) as i64))
        }
    }

    #[inline]
    pub fn boolean(flag: bool) -> Self {
        if flag { Self::TRUE } else { Self::FALSE }
    }

    #[inline]
    pub(crate) const fn string(number: u32) -> Self {
        Self(STRINGS + number as i64)
    }

    #[inline]
    pub(crate) fn function(closure: Table) -> Self {
        Self(i64::from(closure.0) - RANGE)
    }

    /// The number, if it is small and whole. -0 is not.
    #[inline]
    pub fn as_whole(self) -> Option<i32> {
        (-WHOLE_LIMIT..WHOLE_LIMIT).contains(&self.0).then_some(self.0 as i32)
    }

    #[inline]
    pub fn as_number(self) -> Option<f64> {
        if let Some(whole) = self.as_whole() {
            return Some(whole.into());
        }
        let bits = (self.0 as u64).wrapping_sub(FLOAT_BIAS);
        if bits < FLOAT_RANGE {
            Some(f64::from_bits(bits))
        } else {
            (self == Self::NEGATIVE_ZERO).then_some(-0.0)
        }
    }

    /// The sum of some values if all are small whole numbers above 0. It is exact, and much quicker than adding floats.
    #[inline]
    pub fn sum_of_counts(values: impl Iterator<Item = Self>) -> Option<f64> {
        let add = |(sum, bits): (i64, i64), Self(value)| {
            (sum.wrapping_add(value), bits | value | value.wrapping_sub(1))
        };
        let (sum, bits) = values.fold((0, 0), add);
        (0..WHOLE_LIMIT).contains(&bits).then_some(sum as f64)
    }

    #[inline]
    pub fn as_boolean(self) -> Option<bool> {
        (self == Self::TRUE || self == Self::FALSE).then_some(self == Self::TRUE)
    }

    #[inline]
    pub(crate) fn as_string(self) -> Option<usize> {
        (STRINGS..FUNCTIONS).contains(&self.0).then(|| (self.0 - STRINGS) as usize)
    }

    #[inline]
    pub fn as_closure(self) -> Option<Table> {
        (FUNCTIONS..TABLES).contains(&self.0).then(|| Table((self.0 + RANGE) as Address))
    }

    #[inline]
    pub fn as_table(self) -> Option<Table> {
        (TABLES..TABLES + RANGE).contains(&self.0).then_some(Table(self.0 as Address))
    }

    /// The table or the closure that it refers to.
    #[inline]
    pub(crate) fn as_object(self) -> Option<Table> {
        (FUNCTIONS..TABLES + RANGE).contains(&self.0).then_some(Table((self.0 | RANGE) as Address))
    }

    #[inline]
    pub fn is_nil(self) -> bool {
        self == Self::NIL
    }

    /// Whether it is neither nil nor false.
    #[inline]
    pub fn is_truthy(self) -> bool {
        self != Self::NIL && self != Self::FALSE
    }

    /// Luau's `rawequal`.
    #[inline]
    pub fn equals(self, other: Self) -> bool {
        self == other || self.0 | other.0 == Self::NEGATIVE_ZERO.0
    }
}

impl Table {
    /// A number that no other table has until the heap is next tidied.
    pub fn identity(self) -> usize {
        self.0 as usize
    }
}

impl From<Table> for Value {
    #[inline]
    fn from(table: Table) -> Self {
        Self(table.0.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_comes_back_with_its_bits_and_is_nothing_else() {
        let limit = WHOLE_LIMIT as f64;
        let numbers =
            [0.0, 1.0, 0.5, limit - 1.0, limit, limit + 2.0, TABLES as f64, 1e300, 5e-324, f64::INFINITY];
        for number in numbers.into_iter().flat_map(|number| [number, -number]) {
            let value = Value::number(number).unwrap();
            assert_eq!(value.as_number().map(f64::to_bits), Some(number.to_bits()));
            assert!(value.is_truthy() && value.as_object().is_none() && value.as_string().is_none());
        }
        assert_eq!(Value::number(f64::NAN), None);
        assert!([Value::NIL, Value::TRUE, Value::string(0)].iter().all(|value| value.as_number().is_none()));
    }
}
