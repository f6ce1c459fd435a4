// The global functions.

import { NOTHING, asNumber, check, isTruthy, tableArgument } from "./conversions.js";
import { textArgument, typeOf, wholeArgument } from "./conversions.js";
import { next, nextItem } from "./loops.js";
import { all, callable, first, handler, stringMetatable, toText } from "./operators.js";
import { LuauError, Table } from "./table.js";

/** @typedef {import("./table.js").Value} Value */

/** The table, unless its metatable is protected. @param {Value} value */
export function unprotected(value) {
  check(handler(value, "__metatable") === undefined, "the table has a protected metatable");
  return tableArgument(value);
}

/** @param {Value} called @param {Value[]} values @param {(error: Value) => Value} explain */
function protectedCall(called, values, explain) {
  try {
    return [true, ...all(callable(called)(...values))];
  } catch (error) {
    if (error instanceof LuauError) return [false, explain(error.value)];
    throw error;
  }
}

/** @param {string} text @param {number} base */
function readInBase(text, base) {
  check(base >= 2 && base <= 36, "base out of range");
  const digits = (base === 16 ? text.trim().replace(/^0x/i, "") : text.trim()).split("");
  const isNumber = digits.length > 0 && digits.every((digit) => parseInt(digit, 36) < base);
  return isNumber ? parseInt(digits.join(""), base) : undefined;
}

/** @type {import("./conversions.js").Functions} */
export const basic = {
  assert(...values) {
    if (!isTruthy(values[0])) throw new LuauError(values[1] ?? "assertion failed!");
    return values;
  },
  error(value) {
    throw new LuauError(value);
  },
  getmetatable(value) {
    if (typeof value === "string") return stringMetatable;
    return handler(value, "__metatable") ?? (value instanceof Table ? value.metatable : undefined);
  },
  ipairs: (table) => [nextItem, tableArgument(table), 0],
  next,
  pairs: (table) => [next, tableArgument(table), undefined],
  pcall: (called, ...values) => protectedCall(called, values, (error) => error),
  print: () => NOTHING,
  rawequal: (one, other) => one === other,
  rawget: (table, key) => tableArgument(table).get(key),
  rawlen: (value) => (typeof value === "string" ? value.length : tableArgument(value).length()),
  rawset(table, key, value) {
    tableArgument(table).set(key, value);
    return table;
  },
  select(which, ...values) {
    if (which === "#") return values.length;
    const place = wholeArgument(which);
    check(place !== 0 && place >= -values.length, "index out of range");
    return values.slice(place < 0 ? place : place - 1);
  },
  setmetatable(table, metatable) {
    unprotected(table).allowChange();
    table.metatable = metatable === undefined ? undefined : tableArgument(metatable);
    return table;
  },
  tonumber: (value, base = 10) =>
    base === 10 ? asNumber(value) : readInBase(textArgument(value), wholeArgument(base)),
  tostring: toText,
  type: typeOf,
  typeof: typeOf,
  xpcall: (called, explain, ...values) => protectedCall(called, values, (error) => first(explain(error))),
};
