// Stepping through one turn of a critter.

import { h, note, put } from "./dom.js";

/** @param {number[]} delta */
function arrow([x, y, z]) {
  return x > 0 ? "→" : x < 0 ? "←" : y > 0 ? "↓" : y < 0 ? "↑" : z > 0 ? "⊗" : "⊙";
}

/** @param {CritterPart} critter */
export function stepper({ side, code, frames, ending }) {
  const visited = new Set(frames.flatMap((frame) => frame.pointers.map((pointer) => pointer.cell)));
  const cells = [...code].map((instruction, cell) => h("span", { class: visited.has(cell) ? "" : "idle" }, instruction));
  const planes = Array.from({ length: Math.ceil(cells.length / side ** 2) }, (_, plane) =>
    h("div", { class: "code", style: { "--columns": side } }, cells.slice(plane * side ** 2, (plane + 1) * side ** 2)));
  const state = h("div", { class: "stack", "aria-live": "polite" });
  const slider = h("input", { type: "range", min: 0, max: Math.max(0, frames.length - 1), value: 0, "aria-label": "Step", oninput: () => show(0) });

  /** @param {number} steps */
  function show(steps) {
    slider.valueAsNumber += steps;
    const frame = frames[slider.valueAsNumber];
    if (!frame) return put(state, note(`It ran no instruction: it ${ending}.`));
    cells.forEach((cell) => cell.removeAttribute("data-pointer"));
    for (const { cell, delta } of frame.pointers) if (cell !== null) cells[cell].dataset.pointer = arrow(delta);
    const isLast = slider.valueAsNumber === frames.length - 1;
    put(state,
      h("p", { class: "step" }, `Step ${slider.valueAsNumber + 1} of ${frames.length}: `, h("code", {}, frame.instruction), ` with ${frame.tokens.toLocaleString("en")} tokens left.`, isLast && ` Then it ${ending}.`),
      h("div", { class: "row" }, h("small", {}, "Stack, top first"), frame.stack.map((cell) => h("code", {}, String(cell)))));
  }

  show(0);
  return h("div", { class: "stack" }, h("div", { class: "row" }, planes),
    h("div", { class: "row" }, h("button", { type: "button", onclick: () => show(-1) }, "Back"), h("button", { type: "button", onclick: () => show(1) }, "Step"), slider),
    state);
}
