// Numbers as strings and strings as numbers, and the checks of a library function's arguments.

import { LuauError, Table } from "./table.js";

/** @typedef {import("./table.js").Value} Value */
/** @typedef {Record<string, (...values: Value[]) => Value>} Functions */

const DECIMAL = /^[ \t-\r]*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)[ \t-\r]*$/i;
const HEXADECIMAL = /^[ \t-\r]*([-+]?)0x([\da-f]+)[ \t-\r]*$/i;
const UNBOUNDED = /^[ \t-\r]*([-+]?)(?:(inf|infinity)|nan)[ \t-\r]*$/i;

/** What a function gives when it has no result. @type {Value[]} */
export const NOTHING = [];

/** @param {Value} value */
export function isTruthy(value) {
  return value !== undefined && value !== false;
}

/** @param {Value} value */
export function typeOf(value) {
  if (value === undefined) return "nil";
  return typeof value === "object" ? "table" : typeof value;
}

/** A number as Luau writes it. @param {number} number */
export function writeNumber(number) {
  if (number === 0) return Object.is(number, -0) ? "-0" : "0";
  if (!Number.isFinite(number)) return String(number).toLowerCase().replace("inity", "");
  return Math.abs(number) < 1e-6 ? String(number).replace(/e-(\d)$/, "e-0$1") : String(number);
}

/** A string, or a number as one. Anything else gives nil. @param {Value} value */
export function asText(value) {
  if (typeof value === "string") return value;
  return typeof value === "number" ? writeNumber(value) : undefined;
}

/** A number, or the one that a string spells. Anything else gives nil. @param {Value} value */
export function asNumber(value) {
  if (typeof value === "number") return value;
  if (typeof value !== "string") return undefined;
  if (DECIMAL.test(value)) return Number(value);
  const hexadecimal = HEXADECIMAL.exec(value);
  if (hexadecimal) return parseInt(hexadecimal[1] + hexadecimal[2], 16);
  const unbounded = UNBOUNDED.exec(value);
  return unbounded ? Number(unbounded[1] + (unbounded[2] ? "Infinity" : "NaN")) : undefined;
}

/** @param {string} expected @param {Value} value @returns {never} */
function refuse(expected, value) {
  throw new LuauError(`invalid argument (${expected} expected, got ${typeOf(value)})`);
}

/** @param {Value} value @returns {number} */
export function numberArgument(value) {
  return typeof value === "number" ? value : (asNumber(value) ?? refuse("number", value));
}

/** It loses any fraction. Nil gives the default. @param {Value} value @param {number} [usual] */
export function wholeArgument(value, usual) {
  return Math.trunc(numberArgument(value ?? usual)) + 0;
}

/** @param {Value} value @returns {string} */
export function textArgument(value) {
  return asText(value) ?? refuse("string", value);
}

/** @param {Value} value @returns {Table} */
export function tableArgument(value) {
  return value instanceof Table ? value : refuse("table", value);
}

/** @param {boolean} isSound @param {string} problem */
export function check(isSound, problem) {
  if (!isSound) throw new LuauError(problem);
}
