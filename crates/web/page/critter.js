// Stepping through one turn of a critter, which is a Funge-98 program.

import { classes, h, note, put, row, stack } from "./dom.js";

/**
 * The sign for an instruction pointer's direction.
 * @param {number[]} delta
 */
function arrow([x, y, z]) {
  if (x !== 0) return x > 0 ? "→" : "←";
  if (y !== 0) return y > 0 ? "↓" : "↑";
  return z > 0 ? "⊗" : "⊙";
}

/**
 * The cells of the code, in squares of this side.
 * @param {HTMLElement[]} cells
 * @param {number} side
 */
function planes(cells, side) {
  const area = side * side;
  const squares = [];
  for (let first = 0; first < cells.length; first += area) {
    squares.push(h("div", { class: "code", style: { "--columns": side } }, cells.slice(first, first + area)));
  }
  return squares;
}

/** @param {HTMLElement[]} cells @param {Arrow[]} pointers */
function markPointers(cells, pointers) {
  for (const cell of cells) cell.removeAttribute("data-pointer");
  for (const { cell, delta } of pointers) {
    if (cell !== null) cells[cell].dataset.pointer = arrow(delta);
  }
}

/**
 * Scrolls the code, and not the page, until a cell is in view.
 * @param {HTMLElement} codeWindow
 * @param {HTMLElement} cell
 */
function centre(codeWindow, cell) {
  const [outer, inner] = [codeWindow, cell].map((element) => element.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    codeWindow.scrollTop += inner.top - outer.top - outer.height / 2;
  }
}

/** @param {Extract<Picture, { view: "critter" }>} critter */
export function stepper({ side, code, frames, ending, chosen }) {
  const visited = new Set(frames.flatMap((frame) => frame.pointers.map((pointer) => pointer.cell)));
  const cells = [...code].map((instruction, cell) =>
    h("span", { class: classes({ idle: !visited.has(cell) }) }, instruction),
  );
  const codeWindow = h("div", { class: "row planes" }, planes(cells, side));
  const state = h("div", { class: "stack stepper-state", "aria-live": "polite" });
  const lastStep = Math.max(0, frames.length - 1);
  const slider = h("input", {
    type: "range",
    min: 0,
    max: lastStep,
    value: 0,
    "aria-label": "Step",
    oninput: show,
  });

  function show() {
    const step = slider.valueAsNumber;
    const frame = frames[step];
    if (!frame) {
      put(state, note(`It ran no instruction: it ${ending}.`));
      return;
    }
    markPointers(cells, frame.pointers);
    const { cell } = frame.pointers[0];
    if (cell !== null) centre(codeWindow, cells[cell]);
    const sentence = h(
      "p",
      { class: "step" },
      `Step ${step + 1} of ${frames.length}: `,
      h("code", {}, frame.instruction),
      ` with ${frame.tokens.toLocaleString("en")} tokens left.`,
      cell === null && " The pointer is outside the code.",
      step === lastStep && ` Then it ${ending}.`,
      step === lastStep && chosen !== null && ` The move that it makes is ${chosen}.`,
    );
    const values = frame.stack.map((value) => h("code", {}, String(value)));
    put(state, sentence, row(h("small", {}, "Stack, top first"), values));
  }

  /** @param {string} label @param {number} steps */
  function stepButton(label, steps) {
    const onclick = () => {
      slider.valueAsNumber += steps;
      show();
    };
    return h("button", { type: "button", onclick }, label);
  }

  show();
  return stack(row(stepButton("Back", -1), stepButton("Step", 1), slider), codeWindow, state);
}
