import { readFileSync } from "node:fs";
import * as bot from "./bot.js";

const [head, ...lines] = readFileSync("tree.txt", "utf8").split("\n");
const [seats, taskCount] = head.split(" ").map(Number);
const words = (index) => lines[taskCount + index].split(" ");
const parsed = [];
const node = (index) => (parsed[index] ??= words(index).slice(0, -1).map(Number));

const rules = {
  turn: (state) => ({ "-1": "over", "-2": "dice" })[node(state)[1]] ?? node(state)[1],
  moves: (state) => Array.from({ length: node(state)[5] }, (_, place) => node(state)[0] + place),
  after: (_, move) => move,
  cells: (state) => node(state).slice(7 + seats),
  scores: (state) => node(state).slice(7, 7 + seats),
  odds: (_, face) => node(face)[6],
  roller: (state) => node(state)[2],
  name: (_, move) => words(move).at(-1),
  played: (state, ago) => node(state)[3 + ago],
};

for (const task of lines.slice(0, taskCount)) {
  const [kind, state, number, level] = task.split(" ").map(Number);
  if (kind === 0) console.log(bot.my_self_test());
  if (kind === 1) console.log(bot.my_test_rules(rules, state));
  if (kind === 2) console.log(bot.my_choose_move(rules, state, number / 1000, level));
  if (kind === 3) console.log(bot.my_move_at_depth(rules, state, number));
}
