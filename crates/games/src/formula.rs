//! Formulas over a view. Games define their features with them.

use crate::Cell;

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(f64),
    /// The cell with this index, or 0 when there is none.
    Cell(Box<Expr>),
    Feature(usize),
    Binary(Operator, Box<[Expr; 2]>),
    /// The second when the first is not 0, otherwise the third.
    If(Box<[Expr; 3]>),
    /// The sum of the body with [`Expr::Each`] standing for each of the numbers.
    Sum(Vec<usize>, Box<Expr>),
    /// The current number of the innermost sum.
    Each,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Anything divided by 0 is 1.
    Divide,
    /// The remainder with the sign of the left side; 0 when the right side is 0.
    Remainder,
    /// 1 or 0.
    Equal,
    /// 1 or 0.
    Less,
    Max,
}

impl Operator {
    #[inline(always)]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide if right == 0.0 => 1.0,
            Self::Divide => left / right,
            Self::Remainder if right == 0.0 => 0.0,
            Self::Remainder => left % right,
            Self::Equal => f64::from(left == right),
            Self::Less => f64::from(left < right),
            Self::Max if left < right => right,
            Self::Max => left,
        }
    }
}

impl Expr {
    pub fn cell(index: impl Into<Self>) -> Self {
        Self::Cell(Box::new(index.into()))
    }

    #[must_use]
    pub fn with(self, operator: Operator, right: impl Into<Self>) -> Self {
        Self::Binary(operator, Box::new([self, right.into()]))
    }

    #[must_use]
    pub fn is(self, right: impl Into<Self>) -> Self {
        self.with(Operator::Equal, right)
    }

    #[must_use]
    pub fn below(self, right: impl Into<Self>) -> Self {
        self.with(Operator::Less, right)
    }

    pub fn choose(condition: Self, then: impl Into<Self>, otherwise: impl Into<Self>) -> Self {
        Self::If(Box::new([condition, then.into(), otherwise.into()]))
    }

    pub fn sum(over: impl IntoIterator<Item = usize>, body: Self) -> Self {
        Self::Sum(over.into_iter().collect(), Box::new(body))
    }

    /// How many of `cells` hold `piece`.
    pub fn count(cells: impl IntoIterator<Item = usize>, piece: usize) -> Self {
        Self::sum(cells, Self::cell(Self::Each).is(piece))
    }

    pub fn value(&self, cells: &[Cell], features: &[f64]) -> f64 {
        self.value_at(cells, features, 0.0)
    }

    fn value_at(&self, cells: &[Cell], features: &[f64], each: f64) -> f64 {
        let value = |part: &Self| part.value_at(cells, features, each);
        match self {
            Self::Number(number) => *number,
            Self::Cell(index) => {
                let index = value(index);
                cells.get(index as usize).filter(|_| index >= 0.0).map_or(0.0, |&cell| cell.into())
            }
            Self::Feature(feature) => features[*feature],
            Self::Binary(operator, parts) => operator.apply(value(&parts[0]), value(&parts[1])),
            Self::If(parts) => value(&parts[if value(&parts[0]) == 0.0 { 2 } else { 1 }]),
            Self::Sum(over, body) => {
                over.iter().fold(0.0, |sum, &n| sum + body.value_at(cells, features, n as f64))
            }
            Self::Each => each,
        }
    }
}

impl From<usize> for Expr {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $operator:ident),*) => {$(
        impl<T: Into<Expr>> std::ops::$name<T> for Expr {
            type Output = Self;

            fn $method(self, right: T) -> Self {
                self.with(Operator::$operator, right)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Rem rem Remainder);
