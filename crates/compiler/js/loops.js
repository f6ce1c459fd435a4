// `for … in` loops, and the iterators that they know without calling them.

import { NOTHING, tableArgument, wholeArgument } from "./conversions.js";
import { all, callable, handler } from "./operators.js";
import { Table } from "./table.js";

/** @typedef {import("./table.js").Value} Value */

const NO_ITEMS = Table.empty();

/** @param {Value} table @param {Value} key */
export function next(table, key) {
  const place = tableArgument(table).nextPlace(table.placeAfter(key));
  return place < 0 ? undefined : [table.keyAt(place), table.valueAt(place)];
}

/** What `ipairs` returns. @param {Value} table @param {Value} passed */
export function nextItem(table, passed) {
  const key = wholeArgument(passed) + 1;
  const value = tableArgument(table).get(key);
  return value === undefined ? NOTHING : [key, value];
}

export class Loop {
  /**
   * @param {Table} table
   * @param {Value} iterator `next`, `nextItem`, or any other function, whose table is then empty.
   * @param {Value} state
   * @param {Value} control
   */
  constructor(table, iterator, state, control) {
    this.table = table;
    this.iterator = iterator;
    this.state = state;
    this.passed = 0;
    /** The first two variables, and all that the iterator last gave. */
    this.key = control;
    /** @type {Value} */
    this.value = undefined;
    this.results = NOTHING;
  }

  /** A loop over the three values after `in`. @type {(...values: Value[]) => Loop} */
  static over(iterator, state, control) {
    if (iterator instanceof Table) {
      const begin = handler(iterator, "__iter");
      if (begin !== undefined) [iterator, state, control] = all(callable(begin)(iterator));
      else if (handler(iterator, "__call") === undefined)
        return new Loop(iterator, next, iterator, undefined);
    }
    const isKnown = (iterator === next && control === undefined) || (iterator === nextItem && control === 0);
    return new Loop(isKnown && state instanceof Table ? state : NO_ITEMS, iterator, state, control);
  }

  /** Goes on to the next turn, and says whether there is one. */
  step() {
    const { items } = this.table;
    if (this.passed >= items.length || items[this.passed] === undefined) return this.stepBeyondItems();
    this.value = items[this.passed];
    this.key = ++this.passed;
    return true;
  }

  stepBeyondItems() {
    const { table } = this;
    if (table === NO_ITEMS) {
      this.results = all(callable(this.iterator)(this.state, this.key));
      [this.key, this.value] = this.results;
      return this.key !== undefined;
    }
    const place = this.iterator === next ? table.nextPlace(this.passed) : -1;
    if (place < 0) return false;
    this.key = table.keyAt(place);
    this.value = table.valueAt(place);
    this.passed = place + 1;
    return true;
  }
}
