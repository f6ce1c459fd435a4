// The `string` library, save `pack`, `packsize` and `unpack`.

import { NOTHING, check, isTruthy, textArgument, wholeArgument } from "./conversions.js";
import { format } from "./format.js";
import { first, index } from "./operators.js";
import { Matcher } from "./patterns.js";
import { Table } from "./table.js";

/** @typedef {import("./table.js").Value} Value */

const SPECIALS = /[$%(*+\-.?[^]/;

/**
 * A place in a string from 1, or from its end if it is negative.
 * @param {string} text
 * @param {Value} given
 * @param {number} [usual]
 */
export function placeIn(text, given, usual) {
  const place = wholeArgument(given, usual);
  return place < 0 ? Math.max(text.length + 1 + place, 0) : place;
}

/** @param {string} text @param {number} start @param {number} end */
function part(text, start, end) {
  return text.slice(Math.max(start, 1) - 1, end);
}

/** Takes any `^` off a pattern. @param {string} text @param {string} pattern */
function prepare(text, pattern) {
  const isAnchored = pattern.startsWith("^");
  return { matcher: new Matcher(text, isAnchored ? pattern.slice(1) : pattern), isAnchored };
}

/** The first match from a place on. @param {string} text @param {string} pattern @param {number} start */
function search(text, pattern, start) {
  const { matcher, isAnchored } = prepare(text, pattern);
  for (; start <= text.length; start++) {
    const end = matcher.matchAt(start);
    if (end >= 0) return { matcher, start, end };
    if (isAnchored) break;
  }
  return undefined;
}

/** What `gsub` puts for a match. @param {Value} rule @param {string} whole @param {Value[]} captures */
function replacement(rule, whole, captures) {
  if (typeof rule === "function" || rule instanceof Table) {
    const given = rule instanceof Table ? index(rule, captures[0]) : first(rule(...captures));
    return isTruthy(given) ? textArgument(given) : whole;
  }
  return textArgument(rule).replace(/%([^]?)/g, (_, mark) => {
    check(/[%\d]/.test(mark), "invalid use of '%' in replacement string");
    return mark === "%" ? mark : textArgument(mark === "0" ? whole : captures[mark - 1]);
  });
}

/** @type {import("./conversions.js").Functions} */
export const strings = {
  byte(given, from, to) {
    const text = textArgument(given);
    const start = placeIn(text, from, 1);
    if (to === undefined) return start >= 1 && start <= text.length ? text.charCodeAt(start - 1) : NOTHING;
    return Array.from(part(text, start, placeIn(text, to)), (character) => character.charCodeAt(0));
  },
  char(...given) {
    const codes = given.map((code) => wholeArgument(code));
    check(!codes.some((code) => code < 0 || code > 0xff), "invalid value");
    return String.fromCharCode(...codes);
  },
  find(given, wanted, from, isPlain) {
    const [text, pattern] = [textArgument(given), textArgument(wanted)];
    const skipped = Math.max(placeIn(text, from, 1), 1) - 1;
    if (isTruthy(isPlain) || !SPECIALS.test(pattern)) {
      const start = skipped > text.length ? -1 : text.indexOf(pattern, skipped);
      return start < 0 ? undefined : [start + 1, start + pattern.length];
    }
    const found = search(text, pattern, skipped);
    return found && [found.start + 1, found.end, ...found.matcher.captured()];
  },
  format,
  gmatch(text, pattern) {
    const matcher = new Matcher(textArgument(text), textArgument(pattern));
    let next = 0;
    return () => {
      for (let start = next; start <= matcher.text.length; start++) {
        const end = matcher.matchAt(start);
        if (end < 0) continue;
        next = Math.max(end, start + 1);
        return matcher.results(start, end);
      }
      return NOTHING;
    };
  },
  gsub(given, pattern, rule, limit) {
    const text = textArgument(given);
    const { matcher, isAnchored } = prepare(text, textArgument(pattern));
    const most = wholeArgument(limit, text.length + 1);
    let [changed, count, start] = ["", 0, 0];
    while (count < most && start <= text.length) {
      const end = matcher.matchAt(start);
      if (end >= 0) {
        count++;
        changed += replacement(rule, text.slice(start, end), matcher.results(start, end));
      }
      if (end > start) start = end;
      else changed += text.charAt(start++);
      if (isAnchored) break;
    }
    return [changed + text.slice(start), count];
  },
  len: (text) => textArgument(text).length,
  lower: (text) => textArgument(text).replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
  match(given, pattern, from) {
    const text = textArgument(given);
    const found = search(text, textArgument(pattern), Math.max(placeIn(text, from, 1), 1) - 1);
    return found?.matcher.results(found.start, found.end);
  },
  rep: (text, times) => textArgument(text).repeat(Math.max(wholeArgument(times), 0)),
  reverse: (text) => textArgument(text).split("").reverse().join(""),
  split: (text, separator = ",") => Table.list(textArgument(text).split(textArgument(separator))),
  sub(given, from, to) {
    const text = textArgument(given);
    return part(text, placeIn(text, from), placeIn(text, to, -1));
  },
  upper: (text) => textArgument(text).replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
};
