// The list of runs, and keeping a run's page up to date.

import { link } from "./address.js";
import { pause, server } from "./api.js";
import { byName, card, h, note, patch, problem, put, row, short } from "./dom.js";
import { RunPage, badge } from "./run.js";

const LIST_REFRESH_MS = 2000;
const RUN_REFRESH_MS = 1000;
/** A grid costs the server many games, so a run that is still training gets a new one only so often. */
const MIN_MS_BETWEEN_GRIDS = 8000;
/** Where `evolve` puts a run unless it is told. */
const USUAL_FOLDER = /^(\.\/)?runs\/?$/;

/** @param {ListedRun} run */
function tile(run) {
  if ("broken" in run) {
    const title = h("h2", {}, run.name, h("span", { class: "badge bad" }, "damaged"));
    return h("div", { class: "card run", "data-key": run.name }, title, note(run.broken));
  }
  const test = run.verdict?.tests.find(({ opponent }) => opponent === run.yardstick);
  const figure = test?.opponent_score
    ? [
        short(test.score),
        h("small", {}, ` a game, where ${test.opponent} gets ${short(test.opponent_score.score)}`),
      ]
    : test && [test.score.toFixed(2), h("small", {}, ` against ${test.opponent}`)];
  return h(
    "a",
    { class: "card run", "data-key": run.name, href: link("run", { name: run.name }) },
    h("h2", {}, run.name, badge(run)),
    note(`${run.game} · ${run.kind}`),
    figure && h("p", { class: "figure" }, figure),
    run.last && note(`${short(run.last.generation + 1)} generations in ${short(run.last.seconds)} s`),
  );
}

/**
 * A path as one word of a command.
 * @param {string} path
 */
function quoted(path) {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {Index} index */
function welcome({ folder, default_game: game }) {
  const out = USUAL_FOLDER.test(folder) ? "" : ` --out ${quoted(`${folder.replace(/\/$/, "")}/${game}-1`)}`;
  return card(
    `No runs in ${folder === "." ? "this folder" : folder} yet`,
    h("p", {}, "Breed a player in a terminal. It takes a minute, and you can watch it here:"),
    h("pre", {}, `playbreed evolve ${game}${out}`),
  );
}

/** @param {Index} index */
function gameLinks({ games, folder }) {
  /** @param {ListedGame} game */
  const playLink = ({ id, name }) => h("a", { class: "button", href: link("play", { game: id }) }, name);
  const hint = note("Rules files in ", h("code", {}, folder), " are listed here too.");
  return h(
    "section",
    { class: "card", "data-key": "games" },
    h("h2", {}, "Play a game"),
    row(games.filter(({ id }) => !id.startsWith("run:")).map(playLink)),
    hint,
  );
}

/** @param {HTMLElement} page @param {AbortSignal} signal */
export async function showRuns(page, signal) {
  document.title = "Runs · playbreed";
  page.classList.add("stack");
  for (;;) {
    const contents = await server.index(signal).then((index) => {
      const runs = index.runs.toSorted((one, other) => byName(one.name, other.name));
      return [
        runs.length > 0 ? h("div", { class: "tiles" }, runs.map(tile)) : welcome(index),
        gameLinks(index),
      ];
    }, problem);
    signal.throwIfAborted();
    patch(page, h("h1", {}, "Runs"), contents);
    await pause(LIST_REFRESH_MS, signal);
  }
}

/** The slow parts of a run's page, which change with its champions. */
class Champions {
  /** Which champions are shown, or are being asked for. */
  version = "";
  isAsking = false;
  answeredAt = 0;

  /** @param {RunPage} view @param {string} name @param {AbortSignal} signal */
  constructor(view, name, signal) {
    this.view = view;
    this.name = name;
    this.signal = signal;
  }

  /** @param {Run} run */
  async refresh(run) {
    const { view, name, signal } = this;
    const version = `${run.champions} ${run.live} ${run.verdict?.summary}`;
    const isDue = Date.now() - this.answeredAt > MIN_MS_BETWEEN_GRIDS || (!run.live && this.version !== "");
    if (run.champions.length === 0 || version === this.version || this.isAsking || !isDue) return;
    Object.assign(this, { version, isAsking: true });
    /** @param {HTMLElement} place */
    const fail = (place) => (/** @type {unknown} */ error) => {
      this.version = "";
      put(place, problem(error));
    };
    await Promise.all([
      server.inside(name, signal).then((inside) => view.showInside(inside), fail(view.inside)),
      server.grid(name, signal).then((grid) => view.showGrid(grid), fail(view.grid)),
    ]);
    Object.assign(this, { isAsking: false, answeredAt: Date.now() });
  }
}

/** @param {HTMLElement} page @param {string} name @param {AbortSignal} signal */
export async function showRun(page, name, signal) {
  document.title = `${name} · playbreed`;
  const id = `run:${name}`;
  const view = new RunPage((seats) =>
    link("play", seats === 1 ? { game: id, seat1: id } : { game: id, player: id }),
  );
  const champions = new Champions(view, name, signal);
  const messages = h("div", { class: "messages" });
  put(page, view.element, messages);
  let shown = "";
  for (;;) {
    try {
      const run = await server.run(name, signal);
      const latest = JSON.stringify(run);
      if (latest !== shown) view.update(run);
      shown = latest;
      patch(messages);
      void champions.refresh(run);
    } catch (error) {
      signal.throwIfAborted();
      patch(messages, problem(error));
    }
    await pause(RUN_REFRESH_MS, signal);
  }
}
