// Copies states so that the rules cannot tell a copy from its original, as state.luau and native.rs do.

import { constantFunctions } from "../../compiler/js/heap.js";
import { Table, isReference } from "../../compiler/js/table.js";

/** @typedef {import("../../compiler/js/table.js").Value} Value */

let copyings = 0;

/**
 * Whether a frozen table holds nothing that can change, so that states can share it.
 * @param {Table} table
 * @returns {boolean}
 */
function isInert(table) {
  table.isConstant = true;
  const isSettled = (/** @type {Value} */ part) =>
    !(part instanceof Table) || part.isConstant || (part.isFrozen && isInert(part));
  return (table.isConstant = table.entries().every((entry) => entry.every(isSettled)));
}

/** One copying, in which a table that is met twice gets one copy. */
export class Copying {
  number = ++copyings;
  /** The copies whose parts are still the originals'. @type {Table[]} */
  unfilled = [];
  /** Whether it has met a function that was made in play, whose captures cannot be replaced. */
  hasMetClosure = false;

  /** @param {Value} value @returns {Value} */
  copy(value) {
    const copy = isReference(value) ? this.twinOf(value) : value;
    for (let twin = this.unfilled.pop(); twin !== undefined; twin = this.unfilled.pop()) this.fill(twin);
    return copy;
  }

  /** @param {Value} value A table or a function. @returns {Value} */
  twinOf(value) {
    if (!(value instanceof Table)) {
      this.hasMetClosure ||= !constantFunctions.has(value);
      return value;
    }
    if (value.copying === this.number) return value.twin;
    if (value.isConstant || (value.isFrozen && isInert(value))) return value;
    const twin = value.clone();
    twin.isFrozen = value.isFrozen;
    value.twin = twin;
    value.copying = this.number;
    this.unfilled.push(twin);
    return twin;
  }

  /** @param {Value[]} parts */
  replaceAll(parts) {
    for (let place = 0; place < parts.length; place++) {
      if (isReference(parts[place])) parts[place] = this.twinOf(parts[place]);
    }
    return parts;
  }

  /** @param {Table} twin */
  fill(twin) {
    this.replaceAll(twin.items);
    this.replaceAll(twin.values);
    if (twin.listing !== undefined && twin.keys.some(isReference))
      twin.relist(this.replaceAll(twin.keys.slice()));
    if (twin.metatable !== undefined) twin.metatable = this.twinOf(twin.metatable);
  }
}
