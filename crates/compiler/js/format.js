// `string.format`, which follows C's `printf`.

import { check, numberArgument, textArgument, writeNumber } from "./conversions.js";
import { toText } from "./operators.js";
import { LuauError } from "./table.js";

/** @typedef {import("./table.js").Value} Value */

const ITEM = /%([-+ #0]*)(\d{0,2})(?:\.(\d{0,2}))?([^]?)/g;
/** @type {Record<string, number | undefined>} */
const BASES = { d: 10, i: 10, u: 10, o: 8, x: 16 };
/** @type {Record<string, string | undefined>} */
const ESCAPES = { "\r": "\\r", "\0": "\\000" };

/**
 * The digits of a size times a power of ten. It is exact, and rounds a half to even, as `toFixed` does not.
 * @param {number} size
 * @param {number} places
 */
function scaledDigits(size, places) {
  let denominator = 1n;
  for (; !Number.isInteger(size); size *= 2) denominator *= 2n;
  const numerator = BigInt(size) * 10n ** BigInt(Math.max(places, 0));
  denominator *= 10n ** BigInt(Math.max(-places, 0));
  const [quotient, twiceRest] = [numerator / denominator, 2n * (numerator % denominator)];
  const roundsUp = twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n);
  return String(roundsUp ? quotient + 1n : quotient);
}

/** @param {number} size @param {number} places */
function fixed(size, places) {
  const digits = scaledDigits(size, places).padStart(places + 1, "0");
  return places === 0 ? digits : `${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** @param {number} size @param {number} places */
function scientific(size, places) {
  let exponent = Number(size.toExponential(100).split("e")[1]);
  if (scaledDigits(size, places - exponent).length > places + 1) exponent++;
  const digits = scaledDigits(size, places - exponent).padStart(places + 1, "0");
  const power = `${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
  return `${digits[0]}${places > 0 ? "." : ""}${digits.slice(1)}e${power}`;
}

/** @param {number} size @param {number} digits @param {boolean} keepsZeros */
function general(size, digits, keepsZeros) {
  const long = scientific(size, digits - 1);
  const exponent = Number(long.split("e")[1]);
  const text = exponent < -4 || exponent >= digits ? long : fixed(size, digits - 1 - exponent);
  return keepsZeros || !text.includes(".") ? text : text.replace(/\.?0*(e.*)?$/, "$1");
}

/**
 * What goes before any zeros that pad a number, and what goes after them.
 * @param {number} number
 * @param {string} kind In lower case.
 * @param {string} flags
 * @param {number | undefined} precision
 */
function numberParts(number, kind, flags, precision) {
  const plus = ["+", " "].find((flag) => flags.includes(flag)) ?? "";
  const base = BASES[kind];
  if (base !== undefined) {
    const whole = Number.isFinite(number) ? BigInt(Math.trunc(number)) : -(2n ** 63n);
    const isSigned = kind === "d" || kind === "i";
    const size = isSigned && whole < 0n ? -whole : BigInt.asUintN(64, whole);
    const digits = (size === 0n ? "" : size.toString(base)).padStart(precision ?? 1, "0");
    if (isSigned) return [whole < 0n ? "-" : plus, digits];
    return [(flags.includes("#") && size > 0n && { o: "0", x: "0x" }[kind]) || "", digits];
  }
  const [sign, size] = [number < 0 || Object.is(number, -0) ? "-" : plus, Math.abs(number)];
  if (!Number.isFinite(size)) return [sign, writeNumber(size)];
  if (kind === "g") return [sign, general(size, Math.max(precision ?? 6, 1), flags.includes("#"))];
  return [sign, (kind === "f" ? fixed : scientific)(size, precision ?? 6)];
}

/** @type {(value: Value, kind: string, flags: string, width: number, precision?: number) => string} */
function formatItem(value, kind, flags, width, precision) {
  const padded = (/** @type {string} */ text) =>
    flags.includes("-") ? text.padEnd(width) : text.padStart(width);
  if (kind === "*") return toText(value);
  if (kind === "s") return padded(textArgument(value).slice(0, precision));
  if (kind === "c") return padded(String.fromCharCode(numberArgument(value) & 0xff));
  if (kind === "q")
    return `"${textArgument(value).replace(/["\\\n\r\0]/g, (one) => ESCAPES[one] ?? `\\${one}`)}"`;
  if (!/[diuoxXeEfgG]/.test(kind)) throw new LuauError(`invalid option '%${kind}' to 'format'`);
  const lower = kind.toLowerCase();
  const [front, digits] = numberParts(numberArgument(value), lower, flags, precision);
  const takesZeros = lower in BASES ? precision === undefined : /\d/.test(digits);
  const hasZeros = takesZeros && flags.includes("0") && !flags.includes("-");
  const text = padded(front + (hasZeros ? digits.padStart(width - front.length, "0") : digits));
  return kind === lower ? text : text.toUpperCase();
}

/** @param {Value} pattern @param {Value[]} values */
export function format(pattern, ...values) {
  let used = 0;
  return textArgument(pattern).replace(ITEM, (item, flags, width, precision, kind) => {
    if (item === "%%") return "%";
    check(used < values.length, `missing argument #${used + 2}`);
    const value = values[used++];
    if (item === "%d" && Number.isSafeInteger(value)) return String(value);
    return formatItem(
      value,
      kind,
      flags,
      Number(width),
      precision === undefined ? undefined : Number(precision),
    );
  });
}
