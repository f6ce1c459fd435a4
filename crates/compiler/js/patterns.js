// Lua's patterns, matched by backtracking.

import { check } from "./conversions.js";

/** The length of a capture that is not yet closed, and of one that is only a position. */
const OPEN = -1;
const POSITION = -2;
const NO_MATCH = -1;

/** @type {Record<string, RegExp | undefined>} */
const CLASSES = {
  a: /[A-Za-z]/,
  c: /[^ -~\x80-\xff]/,
  d: /\d/,
  g: /[!-~]/,
  l: /[a-z]/,
  p: /[!-/:-@[-`{-~]/,
  s: /[ \t-\r]/,
  u: /[A-Z]/,
  w: /[A-Za-z\d]/,
  x: /[A-Fa-f\d]/,
  z: /\0/,
};

/** Whether a character is in the class that follows a `%`. @param {string} character @param {string} name */
function isInClass(character, name) {
  const members = CLASSES[name.toLowerCase()];
  return members ? members.test(character) === name >= "a" : character === name;
}

export class Matcher {
  /** @param {string} text @param {string} pattern */
  constructor(text, pattern) {
    this.text = text;
    this.pattern = pattern;
    /** @type {{ start: number, length: number }[]} */
    this.captures = [];
  }

  /** Where a match that begins here ends, or -1. @param {number} start */
  matchAt(start) {
    this.captures = [];
    return this.match(start, 0);
  }

  /** The captures of the last match. */
  captured() {
    return this.captures.map(({ start, length }) => {
      check(length !== OPEN, "unfinished capture");
      return length === POSITION ? start + 1 : this.text.slice(start, start + length);
    });
  }

  /** Those, or the whole match if it has none. @param {number} start @param {number} end */
  results(start, end) {
    return this.captures.length > 0 ? this.captured() : [this.text.slice(start, end)];
  }

  /** Where the item of the pattern that stands for one character ends. @param {number} item */
  endOfItem(item) {
    const { pattern } = this;
    if (pattern[item] === "%") check(item + 1 < pattern.length, "malformed pattern (ends with '%')");
    if (pattern[item] !== "[") return item + (pattern[item] === "%" ? 2 : 1);
    let end = item + (pattern[item + 1] === "^" ? 2 : 1);
    do {
      check(end < pattern.length, "malformed pattern (missing ']')");
      end += pattern[end] === "%" ? 2 : 1;
    } while (pattern[end] !== "]");
    return end + 1;
  }

  /** @param {string} character @param {number} item @param {number} end */
  isInSet(character, item, end) {
    const { pattern } = this;
    const isInverted = pattern[item + 1] === "^";
    for (let place = item + (isInverted ? 2 : 1); place < end - 1; place++) {
      if (pattern[place] === "%") {
        if (isInClass(character, pattern[++place])) return !isInverted;
      } else if (pattern[place + 1] === "-" && place + 2 < end - 1) {
        if (pattern[place] <= character && character <= pattern[place + 2]) return !isInverted;
        place += 2;
      } else if (pattern[place] === character) return !isInverted;
    }
    return isInverted;
  }

  /** Whether a character fits an item. @param {number} at @param {number} item @param {number} end */
  fits(at, item, end) {
    const { text, pattern } = this;
    if (at >= text.length) return false;
    if (pattern[item] === "%") return isInClass(text[at], pattern[item + 1]);
    if (pattern[item] === "[") return this.isInSet(text[at], item, end);
    return pattern[item] === "." || pattern[item] === text[at];
  }

  /** Matches the pattern from an item on. @param {number} at @param {number} item @returns {number} */
  match(at, item) {
    const { text, pattern } = this;
    if (at === NO_MATCH || item === pattern.length) return at;
    if (pattern[item] === "(") return this.openCapture(at, item);
    if (pattern[item] === ")") return this.closeCapture(at, item);
    if (pattern[item] === "$" && item + 1 === pattern.length) return at === text.length ? at : NO_MATCH;
    const escaped = pattern[item] === "%" ? pattern[item + 1] : "";
    if (escaped === "b") return this.match(this.afterBalanced(at, item + 2), item + 4);
    if (escaped === "f") return this.matchFrontier(at, item + 2);
    if (escaped >= "0" && escaped <= "9") return this.match(this.afterRepeat(at, Number(escaped)), item + 2);
    const end = this.endOfItem(item);
    if (pattern[end] === "-") return this.matchFewest(at, item, end);
    if (pattern[end] === "*") return this.matchMost(at, item, end, Infinity);
    if (pattern[end] === "?") return this.matchMost(at, item, end, 1);
    if (!this.fits(at, item, end)) return NO_MATCH;
    return pattern[end] === "+" ? this.matchMost(at + 1, item, end, Infinity) : this.match(at + 1, end);
  }

  /** @param {number} at @param {number} item @param {number} end @param {number} limit */
  matchMost(at, item, end, limit) {
    let count = 0;
    while (count < limit && this.fits(at + count, item, end)) count++;
    for (; count >= 0; count--) {
      const found = this.match(at + count, end + 1);
      if (found !== NO_MATCH) return found;
    }
    return NO_MATCH;
  }

  /** @param {number} at @param {number} item @param {number} end */
  matchFewest(at, item, end) {
    for (; ; at++) {
      const found = this.match(at, end + 1);
      if (found !== NO_MATCH || !this.fits(at, item, end)) return found;
    }
  }

  /** @param {number} at @param {number} item */
  openCapture(at, item) {
    const isPosition = this.pattern[item + 1] === ")";
    this.captures.push({ start: at, length: isPosition ? POSITION : OPEN });
    const found = this.match(at, item + (isPosition ? 2 : 1));
    if (found === NO_MATCH) this.captures.pop();
    return found;
  }

  /** @param {number} at @param {number} item */
  closeCapture(at, item) {
    const capture = this.captures[this.captures.findLastIndex(({ length }) => length === OPEN)];
    check(capture !== undefined, "invalid pattern capture");
    capture.length = at - capture.start;
    const found = this.match(at, item + 1);
    if (found === NO_MATCH) capture.length = OPEN;
    return found;
  }

  /** `%f[set]`. @param {number} at @param {number} item */
  matchFrontier(at, item) {
    check(this.pattern[item] === "[", "missing '[' after '%f' in pattern");
    const end = this.endOfItem(item);
    const [wasIn, isIn] = [at - 1, at].map((place) => this.isInSet(this.text[place] ?? "\0", item, end));
    return isIn && !wasIn ? this.match(at, end) : NO_MATCH;
  }

  /** `%bxy`. @param {number} at @param {number} item */
  afterBalanced(at, item) {
    const { text, pattern } = this;
    check(item + 1 < pattern.length, "malformed pattern (missing arguments to '%b')");
    if (text[at] !== pattern[item]) return NO_MATCH;
    for (let depth = 1, place = at + 1; place < text.length; place++) {
      if (text[place] === pattern[item + 1]) depth--;
      else if (text[place] === pattern[item]) depth++;
      if (depth === 0) return place + 1;
    }
    return NO_MATCH;
  }

  /** `%1`. @param {number} at @param {number} number */
  afterRepeat(at, number) {
    const { start, length } = this.captures[number - 1] ?? { start: 0, length: OPEN };
    check(length !== OPEN, `invalid capture index %${number}`);
    const isRepeated = length >= 0 && this.text.startsWith(this.text.slice(start, start + length), at);
    return isRepeated ? at + length : NO_MATCH;
  }
}
