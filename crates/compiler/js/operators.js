// Luau's operators on any values, metatables included. Generated code has only the common cases inline.

import { asNumber, asText, isTruthy, typeOf } from "./conversions.js";
import { LuauError, Table } from "./table.js";

/** @typedef {import("./table.js").Value} Value */

/** How many metatables Luau follows in search of a key. */
const MAX_CHAIN = 100;
/** Sites that name a field share so many guesses at its node. */
const SLOTS = 4096;
const slots = new Int32Array(SLOTS);

/** The metatable of strings. Its `__index` is set as the heap is loaded. */
export const stringMetatable = Table.empty();

/** The first of a function's results. @param {Value} results @returns {Value} */
export function first(results) {
  return Array.isArray(results) ? results[0] : results;
}

/** All of a function's results. @param {Value} results @returns {Value[]} */
export function all(results) {
  return Array.isArray(results) ? results : [results];
}

/** A field of a table's metatable. @param {Value} value @param {string} event @returns {Value} */
export function handler(value, event) {
  return value instanceof Table ? value.metatable?.get(event) : undefined;
}

/** @param {string} action @param {Value[]} values */
function mistake(action, ...values) {
  return new LuauError(`attempt to ${action} ${values.map(typeOf).join(" and ")}`);
}

/** @param {Value} value @returns {(...values: Value[]) => Value} */
export function callable(value) {
  return typeof value === "function" ? value : callHandler(value);
}

/** @param {Value} value */
function callHandler(value) {
  const call = handler(value, "__call");
  if (typeof call !== "function") throw mistake("call", value);
  return call.bind(undefined, value);
}

/** `value[key]`, where the value does not have the key itself. @param {Value} value @param {Value} key */
function inherit(value, key) {
  for (let links = 1; links < MAX_CHAIN; links++) {
    const next = typeof value === "string" ? stringMetatable.get("__index") : handler(value, "__index");
    if (typeof next === "function") return first(next(value, key));
    if (next === undefined && value instanceof Table) return undefined;
    if (next === undefined) throw new LuauError(`attempt to index ${typeOf(value)} with '${asText(key)}'`);
    value = next;
    const found = value instanceof Table ? value.get(key) : undefined;
    if (found !== undefined) return found;
  }
  throw new LuauError("'__index' chain too long");
}

/** `value[key]`. @param {Value} value @param {Value} key @returns {Value} */
export function index(value, key) {
  if (!(value instanceof Table)) return inherit(value, key);
  const found = value.get(key);
  return found !== undefined || value.metatable === undefined ? found : inherit(value, key);
}

/** The node of a field, which is most often where the site last found it, or -1. */
function nodeAt(/** @type {Table} */ table, /** @type {string} */ key, /** @type {number} */ site) {
  const guess = slots[site % SLOTS];
  if (guess < table.keys.length && table.keys[guess] === key) return guess;
  const node = table.find(key);
  if (node >= 0) slots[site % SLOTS] = node;
  return node;
}

/** `value.key`. @param {Value} value @param {string} key @param {number} site @returns {Value} */
export function field(value, key, site) {
  if (!(value instanceof Table)) return inherit(value, key);
  const node = nodeAt(value, key, site);
  const found = node < 0 ? undefined : value.values[node];
  return found !== undefined || value.metatable === undefined ? found : inherit(value, key);
}

/** `value[key] = content`. @param {Value} value @param {Value} key @param {Value} content */
export function assign(value, key, content) {
  if (value instanceof Table && value.metatable === undefined) value.set(key, content);
  else assignThrough(value, key, content);
}

/** @param {Value} value @param {Value} key @param {Value} content */
function assignThrough(value, key, content) {
  for (let links = 0; links < MAX_CHAIN; links++) {
    if (!(value instanceof Table)) throw mistake("index", value);
    const next = value.get(key) === undefined ? handler(value, "__newindex") : undefined;
    if (next === undefined) return value.set(key, content);
    if (typeof next === "function") return void next(value, key, content);
    value = next;
  }
  throw new LuauError("'__newindex' chain too long");
}

/** `value.key = content`. @type {(value: Value, key: string, content: Value, site: number) => void} */
export function assignField(value, key, content, site) {
  const node = value instanceof Table && !value.isFrozen ? nodeAt(value, key, site) : -1;
  if (node >= 0 && (value.metatable === undefined || value.values[node] !== undefined)) {
    value.values[node] = content;
  } else assign(value, key, content);
}

/** Stores a constructor's items. @param {Table} table @param {number} start @param {Value[]} items */
export function setList(table, start, items) {
  table.reserve(start - 1 + items.length);
  for (let place = 0; place < items.length; place++) table.set(start + place, items[place]);
}

/** C's `pow`, which differs from `**` for a base of 1. @param {number} base @param {number} exponent */
export function power(base, exponent) {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}

/** @type {Record<string, (left: number, right: number) => number>} */
const ON_NUMBERS = {
  __add: (left, right) => left + right,
  __sub: (left, right) => left - right,
  __mul: (left, right) => left * right,
  __div: (left, right) => left / right,
  __idiv: (left, right) => Math.floor(left / right),
  __mod: (left, right) => left - Math.floor(left / right) * right,
  __pow: power,
  __unm: (left) => -left,
};

/** @param {string} event @param {Value} left @param {Value} right @returns {Value} */
export function arithmetic(event, left, right) {
  const [one, other] = [asNumber(left), asNumber(right)];
  if (one !== undefined && other !== undefined) return ON_NUMBERS[event](one, other);
  const operator = handler(left, event) ?? handler(right, event);
  if (operator === undefined) throw mistake(`perform arithmetic (${event.slice(2)}) on`, left, right);
  return first(callable(operator)(left, right));
}

/** A bound of a `for` loop. @param {Value} value */
export function loopBound(value) {
  const bound = asNumber(value);
  if (bound === undefined) throw mistake("count a 'for' loop with", value);
  return bound;
}

/** `#value`. @param {Value} value @returns {number} */
export function length(value) {
  if (value instanceof Table && value.metatable === undefined) return value.length();
  if (typeof value === "string") return value.length;
  if (!(value instanceof Table)) throw mistake("get the length of", value);
  const measure = handler(value, "__len");
  return measure === undefined ? value.length() : first(callable(measure)(value, undefined));
}

/** The handler of a comparison, which both tables must have. @type {(...values: Value[]) => Value} */
function commonHandler(event, left, right) {
  const found = handler(left, event);
  return found === handler(right, event) ? found : undefined;
}

/** `left == right`. @param {Value} left @param {Value} right */
export function equal(left, right) {
  const compare = typeof left === "object" ? commonHandler("__eq", left, right) : undefined;
  return compare === undefined ? left === right : isTruthy(first(callable(compare)(left, right)));
}

/** @param {Value} left @param {Value} right */
function areOrdered(left, right) {
  return typeof left === typeof right && (typeof left === "number" || typeof left === "string");
}

/** `left < right`. @param {Value} left @param {Value} right */
export function less(left, right) {
  if (areOrdered(left, right)) return left < right;
  const compare = commonHandler("__lt", left, right);
  if (compare === undefined) throw mistake("compare", left, right);
  return isTruthy(first(callable(compare)(left, right)));
}

/** `left <= right`. @param {Value} left @param {Value} right */
export function lessOrEqual(left, right) {
  if (areOrdered(left, right)) return left <= right;
  const compare = commonHandler("__le", left, right);
  return compare === undefined ? !less(right, left) : isTruthy(first(callable(compare)(left, right)));
}

/** `left .. right`. @param {Value} left @param {Value} right @returns {Value} */
export function concat(left, right) {
  const [front, back] = [asText(left), asText(right)];
  if (front !== undefined && back !== undefined) return front + back;
  const join = handler(left, "__concat") ?? handler(right, "__concat");
  if (join === undefined) throw mistake("concatenate", left, right);
  return first(callable(join)(left, right));
}

/** Luau's `tostring`. A table or a function has no address here. @param {Value} value @returns {string} */
export function toText(value) {
  const write = handler(value, "__tostring");
  const text = asText(write === undefined ? value : first(callable(write)(value)));
  if (text === undefined && write !== undefined) throw new LuauError("'__tostring' must return a string");
  return text ?? (typeof value === "boolean" ? String(value) : typeOf(value));
}
