// What generated code builds its constants with: library functions, loaded tables and templates.

import { basic } from "./basic.js";
import { lists } from "./lists.js";
import { nextItem } from "./loops.js";
import { bit32, math } from "./numbers.js";
import { strings } from "./strings.js";
import { LuauError, Table } from "./table.js";
import { utf8 } from "./utf8.js";

/** @typedef {import("./table.js").Value} Value */

/** @type {Record<string, import("./conversions.js").Functions>} */
const MODULES = { table: lists, math, bit32, string: strings, utf8 };
/** @type {import("./conversions.js").Functions} */
const GLOBALS = { ...basic, unpack: lists.unpack, "the iterator of ipairs": nextItem };

/** The functions that were there when the rules had loaded, and so have captured no part of a state. */
export const constantFunctions = new WeakSet();

/** The library function with a name such as `table.insert`. @param {string} name */
export function builtin(name) {
  const [module, member] = name.split(".");
  const unavailable = () => {
    throw new LuauError(`\`${name}\` is not available`);
  };
  return (member === undefined ? GLOBALS[name] : MODULES[module][member]) ?? unavailable;
}

/** Lets states share these tables and functions. @param {Value[]} values */
export function share(values) {
  for (const value of values) {
    if (value instanceof Table) value.isConstant = true;
    else constantFunctions.add(value);
  }
}

/**
 * Gives a loaded table its contents.
 * @param {Table} table
 * @param {Value[]} items
 * @param {Value[]} others The other keys in Luau's order, each followed by its value.
 * @param {Table | undefined} metatable
 * @param {boolean} isFrozen
 */
export function fill(table, items, others, metatable, isFrozen) {
  table.items = Table.list(items).items;
  for (let place = 0; place < others.length; place += 2) table.addListed(others[place], others[place + 1]);
  table.metatable = metatable;
  table.isFrozen = isFrozen;
}

/**
 * The table that a constructor starts from.
 * @param {number} capacity
 * @param {[Value, Value, number | undefined][]} nodes The key, the value and the link of each.
 * @param {number} free
 */
export function template(capacity, nodes, free) {
  const table = Table.empty(capacity, nodes.length);
  for (const [node, content] of nodes.entries()) {
    [table.keys[node], table.values[node], table.links[node]] = content;
  }
  table.free = free;
  return table;
}
