// The `utf8` library, and the way from a string of bytes to text.

import { NOTHING, check, textArgument, wholeArgument } from "./conversions.js";
import { placeIn } from "./strings.js";

/** @typedef {import("./table.js").Value} Value */

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The text that a string of bytes spells, with U+FFFD for what is not UTF-8. @param {string} bytes */
export function decode(bytes) {
  if (!/[\x80-\xff]/.test(bytes)) return bytes;
  return decoder.decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

/** @param {number} code */
function encode(code) {
  check(code >= 0 && code <= 0x10ffff, "value out of range");
  return String.fromCharCode(...new TextEncoder().encode(String.fromCodePoint(code)));
}

/** Whether the byte at a place from 1 goes on with a character. @param {string} text @param {number} place */
function continues(text, place) {
  return (text.charCodeAt(place - 1) & 0xc0) === 0x80;
}

/**
 * The characters that begin between two places, and the place of the first that is not UTF-8, if one is not.
 * @param {string} text
 * @param {number} place
 * @param {number} last
 */
function read(text, place, last) {
  check(place >= 1 && last <= text.length, "position out of range");
  const codes = [];
  while (place <= last) {
    const code = decode(text.slice(place - 1, place + 3)).codePointAt(0) ?? 0;
    if (!text.startsWith(encode(code), place - 1)) return { codes, fault: place };
    codes.push(code);
    place += encode(code).length;
  }
  return { codes, fault: undefined };
}

/** @type {(...values: Value[]) => Value[]} */
function codepoint(given, from, to) {
  const text = textArgument(given);
  const start = placeIn(text, from, 1);
  const { codes, fault } = read(text, start, placeIn(text, to, start));
  check(fault === undefined, "invalid UTF-8 code");
  return codes;
}

/** @param {string} text @param {number} place */
function nextCode(text, place) {
  do place++;
  while (place > 1 && continues(text, place));
  return place > text.length ? NOTHING : [place, ...codepoint(text, place)];
}

/** @type {import("./conversions.js").Functions} */
export const utf8 = {
  char: (...codes) => codes.map((code) => encode(wholeArgument(code))).join(""),
  codepoint,
  codes: (text) => [nextCode, textArgument(text), 0],
  len(given, from, to) {
    const text = textArgument(given);
    const { codes, fault } = read(text, placeIn(text, from, 1), placeIn(text, to, -1));
    return fault === undefined ? codes.length : [undefined, fault];
  },
  offset(given, count, from) {
    const [text, characters] = [textArgument(given), wholeArgument(count)];
    let place = placeIn(text, from, characters >= 0 ? 1 : text.length + 1);
    check(place >= 1 && place <= text.length + 1, "position out of range");
    check(characters === 0 || !continues(text, place), "initial position is a continuation byte");
    while (place > 1 && continues(text, place)) place--;
    for (let left = characters > 0 ? characters - 1 : -characters; left > 0; left--) {
      do place += Math.sign(characters);
      while (place > 1 && continues(text, place));
      if (place < 1 || place > text.length + 1) return undefined;
    }
    return place;
  },
};
