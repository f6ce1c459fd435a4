//! `table.sort`.
//!
//! The sort is not stable, and rules may depend on where ties end up. So this makes the very comparisons and swaps that
//! Luau makes: a quicksort on the median of three, which turns to a heapsort where it goes too deep.

use crate::runtime::Runtime;
use crate::runtime::heap::header;
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

struct Sorting<'a> {
    runtime: &'a mut Runtime,
    list: Table,
    length: u32,
    /// The rules' own comparison, or nil for `<`.
    comparison: Value,
}

pub fn sort(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let (list, comparison) = (runtime.heap.table_argument(0)?, runtime.heap.argument(1));
    if !comparison.is_nil() && comparison.as_closure().is_none() {
        return Err(Cause::Error.into());
    }
    let length = runtime.heap.length(list)?;
    runtime.heap.allow_change(list, &[])?;
    Sorting { runtime, list, length, comparison }.quicksort(1, length, length)?;
    runtime.heap.arena.pass(&[])
}

impl Sorting<'_> {
    #[inline]
    fn is_before(&mut self, one: u32, other: u32) -> Result<bool> {
        let heap = &mut self.runtime.heap;
        heap.arena.charge(1)?;
        let (one, other) = (heap.item(self.list, one), heap.item(self.list, other));
        let is_before = match self.comparison {
            Value::NIL => self.runtime.less(one, other, false)?,
            comparison => self.runtime.call_within(comparison, &[one, other])?.is_truthy(),
        };
        let is_whole = self.runtime.heap.field(self.list, header::LENGTH) == self.length;
        if is_whole { Ok(is_before) } else { Err(Cause::Function.into()) }
    }

    #[inline]
    fn swap(&mut self, one: u32, other: u32) {
        let heap = &mut self.runtime.heap;
        let (first, second) = (heap.item(self.list, one), heap.item(self.list, other));
        heap.arena.set_value(heap.item_at(self.list, one), second);
        heap.arena.set_value(heap.item_at(self.list, other), first);
    }

    /// Swaps two items if the later one belongs first, and says whether it did.
    fn order(&mut self, earlier: u32, later: u32) -> Result<bool> {
        let is_reversed = self.is_before(later, earlier)?;
        if is_reversed {
            self.swap(earlier, later);
        }
        Ok(is_reversed)
    }

    fn quicksort(&mut self, mut low: u32, mut high: u32, mut patience: u32) -> Result<()> {
        while low < high {
            if patience == 0 {
                return self.heapsort(low, high - low + 1);
            }
            self.order(low, high)?;
            let middle = low.midpoint(high);
            if middle > low && !self.order(low, middle)? {
                self.order(middle, high)?;
            }
            if high - low <= 2 {
                break;
            }
            let pivot = self.partition(low, middle, high)?;
            patience = patience / 2 + patience / 4;
            if pivot - low < high - pivot {
                self.quicksort(low, pivot - 1, patience)?;
                low = pivot + 1;
            } else {
                self.quicksort(pivot + 1, high, patience)?;
                high = pivot - 1;
            }
        }
        Ok(())
    }

    /// Parts the items around the middle one, and returns where that ends up.
    fn partition(&mut self, low: u32, middle: u32, high: u32) -> Result<u32> {
        let pivot = high - 1;
        self.swap(middle, pivot);
        let (mut up, mut down) = (low + 1, pivot - 1);
        loop {
            // Only a comparison that contradicts itself runs off an end.
            while self.is_before(up, pivot)? {
                up = Some(up + 1).filter(|&up| up <= high).ok_or(Cause::Error)?;
            }
            while self.is_before(pivot, down)? {
                down = Some(down - 1).filter(|&down| down >= low).ok_or(Cause::Error)?;
            }
            if down < up {
                self.swap(pivot, up);
                return Ok(up);
            }
            self.swap(up, down);
            (up, down) = (up + 1, down - 1);
        }
    }

    fn heapsort(&mut self, first: u32, count: u32) -> Result<()> {
        for root in (0..count / 2).rev() {
            self.sift_down(first, count, root)?;
        }
        for left in (1..count).rev() {
            self.swap(first, first + left);
            self.sift_down(first, left, 0)?;
        }
        Ok(())
    }

    fn sift_down(&mut self, first: u32, count: u32, mut parent: u32) -> Result<()> {
        loop {
            let mut largest = parent;
            for child in (2 * parent + 1..count).take(2) {
                if self.is_before(first + largest, first + child)? {
                    largest = child;
                }
            }
            if largest == parent {
                return Ok(());
            }
            self.swap(first + parent, first + largest);
            parent = largest;
        }
    }
}
