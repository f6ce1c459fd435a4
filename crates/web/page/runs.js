// The list of runs, and keeping a run's page up to date.

import { ask, link, pause } from "./api.js";
import { card, h, note, problem, put, short } from "./dom.js";
import { RunPage, badge } from "./run.js";

const REFRESH = 1000;
const FEWEST_MILLISECONDS_BETWEEN_GRIDS = 8000;

/** @param {RunSummary} run */
function tile(run) {
  if (run.broken) return h("div", { class: "card run" }, h("h2", {}, run.name, h("span", { class: "badge bad" }, "broken")), note(run.broken));
  const test = run.verdict?.tests.find(({ opponent }) => opponent === run.yardstick);
  return h("a", { class: "card run", href: link("run", { name: run.name }) },
    h("h2", {}, run.name, badge(run)),
    note(`${run.game} · ${run.kind}`),
    test && h("p", { class: "figure" }, test.score.toFixed(2), h("small", {}, ` against ${test.opponent}`)),
    run.last && note(`${short(run.last.generation + 1)} generations in ${short(run.last.seconds)} s`));
}

/** @param {Index} index */
function welcome(index) {
  return card("No runs here yet",
    h("p", {}, "Breed a player in a terminal. It takes a minute, and you can watch it here:"),
    h("pre", {}, "playbreed evolve othello"),
    h("p", {}, "Meanwhile, play one of the built-in players:"),
    h("div", { class: "row" }, index.games.map((game) => h("a", { class: "button", href: link("play", { game: game.id }) }, game.name))));
}

/** @param {HTMLElement} page */
export async function showRuns(page) {
  for (let shown = ""; page.isConnected; await pause(2 * REFRESH)) {
    /** @type {Index} */
    const index = await ask("index");
    if (shown === JSON.stringify(index)) continue;
    shown = JSON.stringify(index);
    const focused = document.activeElement?.getAttribute("href");
    put(page, h("h1", {}, "Runs"), index.runs.length ? h("div", { class: "tiles" }, index.runs.map(tile)) : welcome(index));
    [...page.querySelectorAll("a")].find((anchor) => anchor.getAttribute("href") === focused)?.focus();
  }
}

/** @param {HTMLElement} page @param {string} name */
export async function showRun(page, name) {
  const view = new RunPage(link("play", { game: `run:${name}`, player: `run:${name}` }));
  let [shown, champion, askedAt] = ["", "", 0];
  for (; page.isConnected; await pause(REFRESH)) {
    /** @type {Run} */
    const run = await ask("run", name);
    if (!shown) put(page, view.element);
    if (shown !== JSON.stringify(run)) view.update(run);
    shown = JSON.stringify(run);
    const latest = `${run.champions.at(-1)} ${run.live}`;
    if (run.champions.length && latest !== champion && (!run.live || Date.now() - askedAt > FEWEST_MILLISECONDS_BETWEEN_GRIDS)) {
      [champion, askedAt] = [latest, Date.now()];
      ask("inside", name).then((inside) => view.showInside(inside), (error) => put(view.inside, problem(error)));
      ask("grid", name).then((grid) => view.showGrid(grid), (error) => put(view.grid, problem(error)));
    }
  }
}
