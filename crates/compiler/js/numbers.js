// The `math` and `bit32` libraries.

import { check, numberArgument as number, wholeArgument as whole } from "./conversions.js";
import { power } from "./operators.js";

/** @typedef {import("./table.js").Value} Value */

/** @param {number} value */
function splitExponent(value) {
  if (value === 0 || !Number.isFinite(value)) return [value, 0];
  let [fraction, exponent] = [value, 0];
  for (; Math.abs(fraction) >= 1; exponent++) fraction /= 2;
  for (; Math.abs(fraction) < 0.5; exponent--) fraction *= 2;
  return [fraction, exponent];
}

/** @type {import("./conversions.js").Functions} */
export const math = {
  abs: (x) => Math.abs(number(x)),
  acos: (x) => Math.acos(number(x)),
  asin: (x) => Math.asin(number(x)),
  atan: (x) => Math.atan(number(x)),
  atan2: (y, x) => Math.atan2(number(y), number(x)),
  ceil: (x) => Math.ceil(number(x)),
  clamp(x, low, high) {
    check(number(low) <= number(high), "max must be greater than or equal to min");
    if (number(x) < number(low)) return number(low);
    return number(x) > number(high) ? number(high) : number(x);
  },
  cos: (x) => Math.cos(number(x)),
  cosh: (x) => Math.cosh(number(x)),
  deg: (x) => number(x) / (Math.PI / 180),
  exp: (x) => Math.exp(number(x)),
  floor: (x) => Math.floor(number(x)),
  fmod: (x, y) => number(x) % number(y),
  frexp: (x) => splitExponent(number(x)),
  isfinite: (x) => Number.isFinite(number(x)),
  isinf: (x) => Math.abs(number(x)) === Infinity,
  isnan: (x) => Number.isNaN(number(x)),
  ldexp: (x, exponent) => number(x) * 2 ** whole(exponent),
  lerp: (a, b, t) => (number(t) === 1 ? number(b) : number(a) + (number(b) - number(a)) * number(t)),
  log(x, base) {
    if (base === 2) return Math.log2(number(x));
    if (base === 10) return Math.log10(number(x));
    return base === undefined ? Math.log(number(x)) : Math.log(number(x)) / Math.log(number(base));
  },
  log10: (x) => Math.log10(number(x)),
  map(...values) {
    const [x, fromLow, fromHigh, toLow, toHigh] = values.map(number);
    return toLow + ((x - fromLow) * (toHigh - toLow)) / (fromHigh - fromLow);
  },
  max(x, ...others) {
    let most = number(x);
    for (const other of others) if (number(other) > most) most = number(other);
    return most;
  },
  min(x, ...others) {
    let least = number(x);
    for (const other of others) if (number(other) < least) least = number(other);
    return least;
  },
  modf: (x) => [Math.trunc(number(x)), Math.abs(x) === Infinity ? 1 / x : x % 1],
  pow: (x, y) => power(number(x), number(y)),
  rad: (x) => number(x) * (Math.PI / 180),
  // Halves go away from zero.
  round: (x) => Math.sign(number(x)) * Math.round(Math.abs(x)),
  sign: (x) => Math.sign(number(x)) || 0,
  sin: (x) => Math.sin(number(x)),
  sinh: (x) => Math.sinh(number(x)),
  sqrt: (x) => Math.sqrt(number(x)),
  tan: (x) => Math.tan(number(x)),
  tanh: (x) => Math.tanh(number(x)),
};

/** To the left, or for a negative count to the right. @param {Value} bits @param {number} places */
function shift(bits, places) {
  if (Math.abs(places) >= 32) return 0;
  return places < 0 ? number(bits) >>> -places : (number(bits) << places) >>> 0;
}

/** @param {Value} bits @param {number} places */
function rotate(bits, places) {
  return ((number(bits) << places) | (number(bits) >>> -places)) >>> 0;
}

/** The mask of a field, moved down to bit 0. @param {Value} lowest @param {Value} width */
function maskOf(lowest, width) {
  const isWithin = whole(lowest) >= 0 && whole(width, 1) > 0 && whole(lowest) + whole(width, 1) <= 32;
  check(isWithin, "trying to access non-existent bits");
  return -1 >>> (32 - whole(width, 1));
}

/** @param {Value[]} values */
function allBits(...values) {
  return values.reduce((all, bits) => all & number(bits), -1) >>> 0;
}

/** @type {import("./conversions.js").Functions} */
export const bit32 = {
  arshift: (bits, places) =>
    whole(places) < 0 ? shift(bits, -whole(places)) : (number(bits) >> Math.min(whole(places), 31)) >>> 0,
  band: allBits,
  bnot: (bits) => ~number(bits) >>> 0,
  bor: (...values) => values.reduce((all, bits) => all | number(bits), 0) >>> 0,
  btest: (...values) => allBits(...values) !== 0,
  bxor: (...values) => values.reduce((all, bits) => all ^ number(bits), 0) >>> 0,
  byteswap: (bits) => ((rotate(bits, 8) & 0x00ff00ff) | (rotate(bits, 24) & 0xff00ff00)) >>> 0,
  countlz: (bits) => Math.clz32(number(bits)),
  countrz: (bits) => 32 - Math.clz32(~number(bits) & ((number(bits) | 0) - 1)),
  extract: (bits, lowest, width) => ((number(bits) >>> lowest) & maskOf(lowest, width)) >>> 0,
  lrotate: (bits, places) => rotate(bits, whole(places)),
  lshift: (bits, places) => shift(bits, whole(places)),
  replace(bits, content, lowest, width) {
    const mask = maskOf(lowest, width);
    return ((number(bits) & ~(mask << lowest)) | ((number(content) & mask) << lowest)) >>> 0;
  },
  rrotate: (bits, places) => rotate(bits, -whole(places)),
  rshift: (bits, places) => shift(bits, -whole(places)),
};
