// Plays the games that as_javascript.rs writes to standard input, and fails where a position differs.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";

function observe(rules, state) {
  const [turn, moves] = [rules.turn(state), rules.moves(state)];
  return {
    turn,
    cells: rules.cells(state),
    scores: rules.scores(state),
    roller: rules.roller(state),
    names: moves.map((move) => rules.name(state, move)),
    odds: moves.map((move) => rules.odds(state, move)),
    shapes: rules.shapes(state, typeof turn === "number" ? turn : 0),
  };
}

for (const { label, script, steps } of await json(process.stdin)) {
  try {
    const { rules } = new Function(`${script} return modules["rules.js"];`)();
    let state = rules.start();
    assert.ok(steps.length > 0, "no move was made");
    for (const { seen, chosen } of steps) {
      assert.deepEqual(observe(rules, state), seen);
      // A search makes several moves from one state.
      if (chosen !== null) rules.after(state, chosen);
      state = chosen === null ? rules.start() : rules.after(state, chosen);
    }
  } catch (error) {
    console.error(`${label}: ${error.stack}`);
    process.exitCode = 1;
  }
}
