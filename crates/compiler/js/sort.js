// `table.sort`.
//
// The sort is not stable, and rules may depend on where ties end up. So this makes the very comparisons and
// swaps that Luau makes, as src/runtime/library/sort.rs does for native code.

import { NOTHING, check, isTruthy, tableArgument } from "./conversions.js";
import { callable, first, less } from "./operators.js";

/** @typedef {import("./table.js").Value} Value */

class Sorting {
  /** @param {Value[]} items @param {(one: Value, other: Value) => Value} comparison */
  constructor(items, comparison) {
    this.items = items;
    this.comparison = comparison;
  }

  /** @param {number} one @param {number} other */
  isBefore(one, other) {
    return isTruthy(first(this.comparison(this.items[one], this.items[other])));
  }

  /** @param {number} one @param {number} other */
  swap(one, other) {
    const item = this.items[one];
    this.items[one] = this.items[other];
    this.items[other] = item;
  }

  /** Swaps two items that are out of order, and says so. @param {number} earlier @param {number} later */
  order(earlier, later) {
    const isReversed = this.isBefore(later, earlier);
    if (isReversed) this.swap(earlier, later);
    return isReversed;
  }

  /** @param {number} low @param {number} high @param {number} patience */
  quicksort(low, high, patience) {
    while (low < high) {
      if (patience === 0) return this.heapsort(low, high - low + 1);
      this.order(low, high);
      const middle = (low + high) >> 1;
      if (middle > low && !this.order(low, middle)) this.order(middle, high);
      if (high - low <= 2) break;
      const pivot = this.partition(low, middle, high);
      patience = (patience >> 1) + (patience >> 2);
      if (pivot - low < high - pivot) {
        this.quicksort(low, pivot - 1, patience);
        low = pivot + 1;
      } else {
        this.quicksort(pivot + 1, high, patience);
        high = pivot - 1;
      }
    }
  }

  /**
   * Parts the items around the middle one, and returns where that ends up.
   * @param {number} low
   * @param {number} middle
   * @param {number} high
   */
  partition(low, middle, high) {
    const pivot = high - 1;
    this.swap(middle, pivot);
    for (let up = low + 1, down = pivot - 1; ; up++, down--) {
      while (this.isBefore(up, pivot)) check(++up <= high, "invalid order function for sorting");
      while (this.isBefore(pivot, down)) check(--down >= low, "invalid order function for sorting");
      if (down < up) {
        this.swap(pivot, up);
        return up;
      }
      this.swap(up, down);
    }
  }

  /** @param {number} start @param {number} count */
  heapsort(start, count) {
    for (let root = (count >> 1) - 1; root >= 0; root--) this.siftDown(start, count, root);
    for (let left = count - 1; left > 0; left--) {
      this.swap(start, start + left);
      this.siftDown(start, left, 0);
    }
  }

  /** @param {number} start @param {number} count @param {number} parent */
  siftDown(start, count, parent) {
    for (;;) {
      let largest = parent;
      for (let child = 2 * parent + 1; child < Math.min(count, 2 * parent + 3); child++) {
        if (this.isBefore(start + largest, start + child)) largest = child;
      }
      if (largest === parent) return;
      this.swap(start + parent, start + largest);
      parent = largest;
    }
  }
}

/** @param {Value} list @param {Value} comparison */
export function sort(list, comparison = less) {
  tableArgument(list).allowChange();
  new Sorting(list.items, callable(comparison)).quicksort(0, list.length() - 1, list.length());
  return NOTHING;
}
