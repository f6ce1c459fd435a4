// Luau's hash functions, which decide the order in which a loop meets the keys of a table.

const float = new DataView(new ArrayBuffer(8));

/** @param {number} into @param {number} from @param {number} shift */
function mix(into, from, shift) {
  return Math.imul(into ^ (from >>> shift), 0x5bd1e995);
}

/** It leaves out the sign. @param {number} number */
function hashNumber(number) {
  float.setFloat64(0, Math.abs(number));
  const low = mix(float.getInt32(4), float.getInt32(0), 18);
  const high = mix(float.getInt32(0), low, 22);
  return mix(high, mix(low, high, 17), 19);
}

/** The hash of the first blocks of a long string. @param {string} text @param {number} end */
function hashBlocks(text, end) {
  const lanes = [0, 0, text.length];
  for (let block = 0; block < end; block += 12) {
    for (let byte = 0; byte < 12; byte++) {
      lanes[byte >> 2] = (lanes[byte >> 2] + (text.charCodeAt(block + byte) << (8 * (byte & 3)))) | 0;
    }
    for (const [lane, turn] of [14, 11, 25].entries()) {
      const previous = lanes[(lane + 2) % 3];
      lanes[lane] = ((lanes[lane] ^ previous) - ((previous >>> turn) | (previous << (32 - turn)))) | 0;
    }
  }
  return lanes[2];
}

/** @param {string} text */
function hashString(text) {
  const end = text.length < 32 ? 0 : 12 * Math.ceil((text.length - 31) / 12);
  let hash = end === 0 ? text.length : hashBlocks(text, end);
  for (let place = text.length - 1; place >= end; place--) {
    hash ^= (hash << 5) + (hash >>> 2) + text.charCodeAt(place);
  }
  return hash;
}

/** The hash of a number, a string or a boolean. @param {unknown} key */
export function hashOf(key) {
  if (typeof key === "number") return hashNumber(key);
  return typeof key === "string" ? hashString(key) : Number(key === true);
}
