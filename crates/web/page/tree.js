// A tree as a diagram.

import { scroller, svg } from "./dom.js";

/** The measures of a tree's diagram, in pixels. */
const TREE = { rowHeight: 26, letterWidth: 7.4, padding: 14, gap: 24, minColumnWidth: 52, margin: 2 };

/**
 * A tree with a row for each leaf. The root is on the left, so that long names have room.
 * @param {Branch} root
 */
export function treeDiagram(root) {
  /** @type {SVGElement[]} */
  const edges = [];
  /** @type {SVGElement[]} */
  const nodes = [];
  let width = 0;
  let height = 0;

  /**
   * Draws a subtree from `x` on, and returns its root's y.
   * @param {Branch} node
   * @param {number} x
   * @returns {number}
   */
  function place({ label, branches }, x) {
    const length = TREE.letterWidth * label.length + TREE.padding;
    const right = x + length;
    const childX = Math.max(x + TREE.minColumnWidth, right + TREE.gap);
    const childYs = branches.map((branch) => place(branch, childX));
    const isLeaf = branches.length === 0;
    const y = isLeaf ? height + TREE.rowHeight / 2 : (childYs[0] + childYs[childYs.length - 1]) / 2;
    if (isLeaf) height += TREE.rowHeight;
    width = Math.max(width, right + TREE.margin);

    for (const childY of childYs) {
      const curve = `M${right} ${y}C${childX - 8} ${y} ${right + 8} ${childY} ${childX} ${childY}`;
      edges.push(svg("path", { d: curve }));
    }
    const box = svg("rect", { x, y: y - 10, width: length, height: 20, rx: 10 });
    const text = svg("text", { x: x + length / 2, y: y + 4 }, label);
    nodes.push(svg("g", { class: isLeaf ? "leaf" : "function" }, box, text));
    return y;
  }

  place(root, TREE.margin);
  return scroller(svg("svg", { class: "tree", width, height }, edges, nodes));
}
