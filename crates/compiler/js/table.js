// Luau's tables, without regard to metatables.
//
// Rules can see how Luau lays a table out, through the order of a loop. So a key goes to the very node, and a
// table grows at the very moment, that it would in Luau. src/runtime/nodes.rs does the same for native code.

import { hashOf } from "./hashes.js";

/**
 * Nil is undefined, and a string has one character for each byte. A function gives exactly one result as it
 * is, and any other number of them as an array.
 * @typedef {any} Value
 */

/** Luau keeps no larger key in the list part of a table. */
const MAX_INDEX = 1 << 26;
/** Engines have several kinds of array, and are quickest with one. Copies of this are all of one kind. */
const NILS = Array.from({ length: 64 }, () => /** @type {Value} */ (undefined));
const NO_NODES = nils(0);

/** An error that `pcall` can catch. */
export class LuauError extends Error {
  /** @param {Value} value */
  constructor(value) {
    super(typeof value === "object" ? "the rules raised an error" : String(value));
    this.value = value;
  }
}

/** @param {number} count */
function nils(count) {
  const list = NILS.slice(0, count);
  while (list.length < count) list.push(undefined);
  return list;
}

/** Whether a key can be an index into a list. @param {Value} key */
function isIndex(key) {
  return typeof key === "number" && (key | 0) === key && key > 0 && key <= MAX_INDEX;
}

/** The exponent of the least power of two that is not below a count. @param {number} count */
function powerFor(count) {
  return 32 - Math.clz32(count - 1);
}

/** @param {Value} value */
export function isReference(value) {
  return typeof value === "object" || typeof value === "function";
}

export class Table {
  /**
   * @param {Value[]} items Those for the keys from 1 to the capacity.
   * @param {Value[]} keys The key of each node. Clones share them and the links until one gains a key.
   * @param {Value[]} values The value of each node.
   * @param {Value[]} links The next node in each one's chain, if there is one.
   * @param {number} free No node from this one on is free.
   */
  constructor(items, keys, values, links, free) {
    this.items = items;
    this.keys = keys;
    this.values = values;
    this.links = links;
    this.free = free;
    this.ownsKeys = false;
    /**
     * The node of each key, in a table that is only listed: one whose order Luau chose as the file loaded, or
     * leaves open because a key is a table or a function. New keys then go at the end.
     * @type {Map<Value, number> | undefined}
     */
    this.listing = undefined;
    /** Where the length was last found. */
    this.border = 0;
    /** @type {Table | undefined} */
    this.metatable = undefined;
    this.isFrozen = false;
    /** Whether states share it, and do not copy it. */
    this.isConstant = false;
    /** Room for whoever copies states: a copy, and which copying made it. @type {Table | undefined} */
    this.twin = undefined;
    this.copying = 0;
  }

  /** An empty table with room for so many items and other keys. */
  static empty(capacity = 0, keys = 0) {
    const table = new Table(nils(capacity), NO_NODES, NO_NODES, NO_NODES, 0);
    if (keys > 0) table.renewNodes(keys);
    return table;
  }

  /** @param {Value[]} items */
  static list(items, keys = 0) {
    const table = Table.empty(items.length, keys);
    for (let place = 0; place < items.length; place++) table.items[place] = items[place];
    return table;
  }

  /** A copy with the same layout and metatable, which is not frozen. */
  clone() {
    const values = this.keys.length === 0 ? NO_NODES : this.values.slice();
    const clone = new Table(this.items.slice(), this.keys, values, this.links, this.free);
    clone.listing = this.listing;
    clone.border = this.border;
    clone.metatable = this.metatable;
    this.ownsKeys = false;
    return clone;
  }

  /** The node with this key, whose value may be nil, or -1. @param {Value} key */
  find(key) {
    const { keys, links, listing } = this;
    if (listing !== undefined) return listing.get(key) ?? -1;
    if (keys.length === 0 || key === undefined) return -1;
    let node = hashOf(key) & (keys.length - 1);
    while (keys[node] !== key) {
      node = links[node];
      if (node === undefined) return -1;
    }
    return node;
  }

  /** Luau's `rawget`. @param {Value} key @returns {Value} */
  get(key) {
    if (isIndex(key) && key <= this.items.length) return this.items[key - 1];
    const node = this.find(key);
    return node < 0 ? undefined : this.values[node];
  }

  allowChange() {
    if (this.isFrozen) throw new LuauError("attempt to modify a readonly table");
  }

  /** Luau's `rawset`. @param {Value} key @param {Value} value */
  set(key, value) {
    this.allowChange();
    if (isIndex(key) && key <= this.items.length) {
      this.items[key - 1] = value;
      return;
    }
    const node = this.find(key);
    if (node >= 0) this.values[node] = value;
    else if (key === undefined || key !== key) throw new LuauError("table index is nil or NaN");
    else if (this.listing !== undefined || isReference(key)) this.addListed(key, value);
    else this.insert(key, value);
  }

  /** Luau's `rawlen`. */
  length() {
    const { items, border } = this;
    const capacity = items.length;
    if (capacity === 0 || items[capacity - 1] !== undefined) return capacity;
    if (border > 0 && border < capacity && items[border - 1] !== undefined) {
      if (items[border] === undefined) return border;
      if (items[border + 1] === undefined) return ++this.border;
    }
    let base = 0;
    for (let rest = capacity; rest > 1; rest -= rest >> 1) {
      if (items[base + (rest >> 1)] !== undefined) base += rest >> 1;
    }
    return (this.border = items[base] === undefined ? base : base + 1);
  }

  /** The first place of a loop, from this one on, that has a value, or -1. @param {number} place */
  nextPlace(place) {
    const { items, values } = this;
    for (; place < items.length; place++) if (items[place] !== undefined) return place;
    for (; place < items.length + values.length; place++) {
      if (values[place - items.length] !== undefined) return place;
    }
    return -1;
  }

  /** @param {number} place */
  keyAt(place) {
    return place < this.items.length ? place + 1 : this.keys[place - this.items.length];
  }

  /** @param {number} place */
  valueAt(place) {
    return place < this.items.length ? this.items[place] : this.values[place - this.items.length];
  }

  /** How many places a loop has passed when it has met this key. @param {Value} key */
  placeAfter(key) {
    if (key === undefined) return 0;
    if (isIndex(key) && key <= this.items.length) return key;
    const node = this.find(key);
    if (node < 0) throw new LuauError("invalid key to 'next'");
    return this.items.length + node + 1;
  }

  /** The keys and values, in the order of a loop. @returns {[Value, Value][]} */
  entries() {
    const entries = [];
    for (let place = this.nextPlace(0); place >= 0; place = this.nextPlace(place + 1)) {
      entries.push(/** @type {[Value, Value]} */ ([this.keyAt(place), this.valueAt(place)]));
    }
    return entries;
  }

  /** Luau's `table.clear`, which keeps the room. */
  clear() {
    this.allowChange();
    this.items.fill(undefined);
    this.renewNodes(this.listing === undefined ? this.keys.length : 0);
  }

  /** Makes room among the items for keys up to `last`. @param {number} last */
  reserve(last) {
    if (last > this.items.length && this.listing === undefined) {
      this.resize(this.extent(last, undefined), this.keys.length);
    }
  }

  /** Makes it a table that is only listed, with these keys for its nodes. @param {Value[]} keys */
  relist(keys) {
    this.keys = keys;
    this.values = this.values.slice();
    this.listing = new Map(keys.map((key, node) => [key, node]));
    this.listing.delete(undefined);
    this.ownsKeys = true;
  }

  /** @param {Value} key @param {Value} value */
  addListed(key, value) {
    if (value === undefined) return;
    if (key !== this.items.length + 1) {
      if (this.listing === undefined || !this.ownsKeys) this.relist(this.keys.slice());
      this.listing?.set(key, this.keys.length);
      this.keys.push(key);
      this.values.push(value);
      return;
    }
    this.items.push(value);
    // The length is found among the items alone, so the keys that now follow them move there.
    for (let node = this.find(key + 1); node >= 0; node = this.find(this.items.length + 1)) {
      this.items.push(this.values[node]);
      this.values[node] = undefined;
    }
  }

  /** Adds a key that has no node, growing the table if Luau would. @param {Value} key @param {Value} value */
  insert(key, value) {
    for (;;) {
      if (isIndex(key) && key <= this.items.length) {
        this.items[key - 1] = value;
        return;
      }
      const node = key === this.items.length + 1 ? -1 : this.claimNode(key);
      if (node >= 0) {
        this.keys[node] = key;
        this.values[node] = value;
        return;
      }
      this.rehash(key);
    }
  }

  /**
   * A node for a new key, linked into its chain, or -1. A key that is not in its own home gives way.
   * @param {Value} key
   */
  claimNode(key) {
    if (this.keys.length === 0) return -1;
    if (!this.ownsKeys) {
      this.keys = this.keys.slice();
      this.links = this.links.slice();
      this.ownsKeys = true;
    }
    const { keys, values, links } = this;
    const home = hashOf(key) & (keys.length - 1);
    if (values[home] === undefined) return home;
    let free = this.free - 1;
    while (free >= 0 && keys[free] !== undefined) free--;
    this.free = Math.max(free, 0);
    if (free < 0) return -1;
    links[free] = links[home];
    let previous = hashOf(keys[home]) & (keys.length - 1);
    if (previous === home) return (links[home] = free);
    while (links[previous] !== undefined && links[previous] !== home) previous = links[previous];
    links[previous] = free;
    keys[free] = keys[home];
    values[free] = values[home];
    links[home] = undefined;
    return home;
  }

  /** Sizes both parts afresh, with room for one more key. @param {Value} newKey */
  rehash(newKey) {
    const { items, keys, values } = this;
    if (keys.length === 0 && newKey === items.length + 1 && !items.includes(undefined)) {
      // A full list doubles, which is all that the rest would find.
      for (const capacity = 1 << powerFor(newKey); items.length < capacity;) items.push(undefined);
      return;
    }
    const indices = isIndex(newKey) ? [newKey] : [];
    let others = 1 - indices.length;
    for (let place = 0; place < items.length; place++)
      if (items[place] !== undefined) indices.push(place + 1);
    for (let node = 0; node < keys.length; node++) {
      if (values[node] === undefined) continue;
      if (isIndex(keys[node])) indices.push(keys[node]);
      else others++;
    }
    const [capacity, within] = bestCapacity(indices);
    const beyond = this.extent(capacity, newKey) - capacity;
    this.resize(this.extent(capacity + 2 * beyond, newKey), others + indices.length - within - beyond);
  }

  /**
   * The least capacity from this one up that is not followed at once by a key.
   * @param {number} capacity
   * @param {Value} newKey
   */
  extent(capacity, newKey) {
    while (newKey === capacity + 1 || this.get(capacity + 1) !== undefined) capacity++;
    return capacity;
  }

  /** Moves everything into parts of these sizes. @param {number} capacity @param {number} keyCount */
  resize(capacity, keyCount) {
    const { items, keys, values } = this;
    const cutOff = items.length > capacity ? items.splice(capacity) : NO_NODES;
    while (items.length < capacity) items.push(undefined);
    this.renewNodes(keyCount);
    for (let place = 0; place < cutOff.length; place++) {
      if (cutOff[place] !== undefined) this.insert(capacity + place + 1, cutOff[place]);
    }
    for (let node = keys.length - 1; node >= 0; node--) {
      if (values[node] !== undefined) this.insert(keys[node], values[node]);
    }
  }

  /** Gives it empty nodes for so many keys. @param {number} keyCount */
  renewNodes(keyCount) {
    const count = keyCount === 0 ? 0 : 1 << powerFor(keyCount);
    this.keys = count === 0 ? NO_NODES : nils(count);
    this.values = count === 0 ? NO_NODES : nils(count);
    this.links = count === 0 ? NO_NODES : nils(count);
    this.free = count;
    this.ownsKeys = true;
    this.listing = undefined;
  }
}

const byPower = new Int32Array(powerFor(MAX_INDEX) + 1);

/**
 * The largest power of two that these indices fill more than half of, and how many of them lie within it.
 * @param {number[]} indices
 */
function bestCapacity(indices) {
  byPower.fill(0);
  for (const index of indices) byPower[powerFor(index)]++;
  const best = [0, 0];
  for (let power = 0, within = 0; within < indices.length; power++) {
    within += byPower[power];
    if (byPower[power] > 0 && within > (1 << power) >> 1) {
      best[0] = 1 << power;
      best[1] = within;
    }
  }
  return best;
}
