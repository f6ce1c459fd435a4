// The `table` library.

import { unprotected } from "./basic.js";
import { NOTHING, check, tableArgument, textArgument, wholeArgument } from "./conversions.js";
import { callable, equal, first } from "./operators.js";
import { sort } from "./sort.js";
import { Table } from "./table.js";

/** @typedef {import("./table.js").Value} Value */

/** The items from one key, or 1, to another, or the length. @type {(...values: Value[]) => Value[]} */
function itemsOf(list, from, to) {
  const last = wholeArgument(to, tableArgument(list).length());
  const items = [];
  for (let key = wholeArgument(from, 1); key <= last; key++) items.push(list.get(key));
  return items;
}

/** The first thing that a function gives for any of some entries. @param {Value[][]} entries */
function firstAnswer(entries, /** @type {Value} */ visit) {
  for (const [key, value] of entries) {
    const answer = first(callable(visit)(key, value));
    if (answer !== undefined) return answer;
  }
  return NOTHING;
}

/** @type {import("./conversions.js").Functions} */
export const lists = {
  clear(table) {
    tableArgument(table).clear();
    return NOTHING;
  },
  clone: (table) => unprotected(table).clone(),
  concat: (list, separator = "", from, to) =>
    itemsOf(list, from, to).map(textArgument).join(textArgument(separator)),
  create(count, value) {
    check(wholeArgument(count) >= 0, "size out of range");
    const list = Table.empty(wholeArgument(count));
    if (value !== undefined) list.items.fill(value);
    return list;
  },
  find(list, wanted, from) {
    tableArgument(list);
    for (let key = wholeArgument(from, 1); ; key++) {
      const item = list.get(key);
      if (item === undefined) return undefined;
      if (equal(wanted, item)) return key;
    }
  },
  foreach: (table, visit) => firstAnswer(tableArgument(table).entries(), visit),
  foreachi: (list, visit) =>
    firstAnswer(
      itemsOf(list).map((item, place) => [place + 1, item]),
      visit,
    ),
  freeze(table) {
    unprotected(table).allowChange();
    table.isFrozen = true;
    return table;
  },
  getn: (list) => tableArgument(list).length(),
  insert(list, second, third) {
    const length = tableArgument(list).length();
    if (arguments.length === 2) {
      list.set(length + 1, second);
      return NOTHING;
    }
    check(arguments.length === 3, "wrong number of arguments to 'insert'");
    const place = wholeArgument(second);
    for (let key = length; key >= place && place >= 1; key--) list.set(key + 1, list.get(key));
    list.set(place, third);
    return NOTHING;
  },
  isfrozen: (table) => tableArgument(table).isFrozen,
  maxn: (table) =>
    tableArgument(table)
      .entries()
      .reduce((most, [key]) => (typeof key === "number" && key > most ? key : most), 0),
  move(source, from, last, to, target = source) {
    const [start, end] = [wholeArgument(from), wholeArgument(last)];
    const [place, count] = [wholeArgument(to), end - start + 1];
    tableArgument(source);
    if (count <= 0) return tableArgument(target);
    tableArgument(target).allowChange();
    if (place > 0 && place - 1 <= target.items.length) target.reserve(place - 1 + count);
    const goesBackwards = source === target && place > start && place <= end;
    for (let done = 0; done < count; done++) {
      const step = goesBackwards ? count - 1 - done : done;
      target.set(place + step, source.get(start + step));
    }
    return target;
  },
  pack(...items) {
    const list = Table.list(items, 1);
    list.set("n", items.length);
    return list;
  },
  remove(list, at) {
    const length = tableArgument(list).length();
    const place = wholeArgument(at, length);
    if (place < 1 || place > length) return NOTHING;
    list.allowChange();
    const { items } = list;
    const removed = items[place - 1];
    for (let key = place; key < length; key++) items[key - 1] = items[key];
    items[length - 1] = undefined;
    list.border = length - 1;
    return removed;
  },
  sort,
  unpack: itemsOf,
};
