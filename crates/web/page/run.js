// A run's page. It is also the report, so it asks the server for nothing itself.

import { heat } from "./colours.js";
import { button, capitalised, card, h, note, patch, put, short, stack, table } from "./dom.js";
import { bits, drawInside } from "./inside.js";
import { term, verdictCard } from "./verdict.js";

/** How many steps towards consensus are shown, besides the first. */
const MAX_CONSENSUS_STEPS = 8;

/** @param {RunSummary} run */
export function badge(run) {
  if (run.live) return h("span", { class: "badge live" }, "breeding");
  if (!run.verdict) return h("span", { class: "badge" }, "stopped");
  if (run.verdict.improved) return h("span", { class: "badge good" }, "improved");
  if (run.verdict.outcome === "worse") return h("span", { class: "badge bad" }, "worse");
  return h("span", { class: "badge" }, "no evidence");
}

/**
 * A chart that the server drew. It goes into the document, not into an image, to take the page's colours.
 * This is the only markup that the page parses, and the server escapes all the text in it.
 * @param {string | null} markup
 */
function chart(markup) {
  if (markup === null) return note("Nothing is measured yet.");
  return new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
}

/** @param {Run} run */
function totals(run) {
  const { game, kind, seed, last, labels } = run;
  const generations = (last ? last.generation + 1 : 0).toLocaleString("en");
  const work = `${short(last?.games ?? 0)} ${labels.work}s`;
  const effort = `${generations} generations and ${work} in ${short(last?.seconds ?? 0)} s`;
  return h("p", { class: "note totals" }, `${game} · `, term(run, kind ?? ""), ` · seed ${seed} · ${effort}`);
}

/** @param {Run} run */
function strength({ yardstick, charts, seats }) {
  const equal = seats && seats > 2 ? ` ${yardstick} takes every other seat, or the other team's.` : "";
  const against = yardstick ? ` against ${yardstick}` : "";
  // The style sheet shows the one whose text is large enough at the window's width.
  return card(
    seats === 1 ? "Points a game" : `Strength${against}`,
    h("div", { class: "wide-only" }, chart(charts.strength)),
    h("div", { class: "narrow-only" }, chart(charts.narrow_strength)),
    note(`The champion's score by generation, with its 95% interval.${equal}`),
  );
}

/**
 * The generations that agreed on more than any before them, and then the latest.
 * @param {Generation[]} history
 */
function stepsToConsensus(history) {
  const steps = [];
  let fewestUndecided = Infinity;
  for (const entry of history) {
    const { generation, consensus } = entry;
    if (consensus === null) continue;
    const undecided = [...consensus].filter((bit) => bit === "X").length;
    if (undecided < fewestUndecided || entry === history.at(-1)) steps.push({ generation, consensus });
    fewestUndecided = Math.min(fewestUndecided, undecided);
  }
  return steps;
}

/** @param {Run} run */
function consensusCard({ history }) {
  const steps = stepsToConsensus(history);
  if (steps.length === 0) return null;
  // Counting from the end keeps the latest step.
  const stride = Math.ceil(steps.length / MAX_CONSENSUS_STEPS);
  const shown = steps.filter((_, index) => index === 0 || (steps.length - 1 - index) % stride === 0);
  const lines = shown.map((step) =>
    h("div", { class: "consensus" }, h("small", {}, short(step.generation)), bits(step.consensus)),
  );
  return card(
    "Consensus",
    note("What nine in ten of the population agree on, by generation. A blank is undecided."),
    lines,
  );
}

/** @param {Run} run */
function smallCharts({ charts, labels }) {
  return h(
    "div",
    { class: "tiles" },
    card(
      "Diversity",
      chart(charts.diversity),
      note("How far apart the population is. A lone learner has 0."),
    ),
    card("Size of a genome", chart(charts.size), note("The mean number of weights, nodes or instructions.")),
    card(
      `${capitalised(labels.speed)} a second`,
      chart(charts.speed),
      note("The speed of training, by generation."),
    ),
  );
}

/** @param {Migrants} migrants */
function migrantsCard({ received, dropped, latest }) {
  if (latest.length === 0 && dropped === 0) return null;
  const rows = latest.map(({ name, origin, time }) => [name, origin, new Date(time).toLocaleString()]);
  return card(
    "Migrants",
    note(`${received} received, and ${dropped} dropped as unfit. The latest:`),
    table(["Name", "From", "When"], rows),
  );
}

/** @param {number | null} score @param {number} even */
function swatch(score, even) {
  if (score === null) return null;
  const background = heat((score - even) / (score > even ? 1 - even : even));
  return h("span", { class: "swatch", style: { background } }, score.toFixed(2));
}

/**
 * Each champion against the earlier ones.
 * @param {Grid} grid
 */
function gridCard({ generations, games, scores, even }) {
  const age = (/** @type {number} */ generation) => generation.toLocaleString("en");
  const header = ["", ...generations.slice(0, -1).map(age)];
  const rows = [];
  for (let champion = 1; champion < generations.length; champion++) {
    const againstEarlier = scores[champion].slice(0, champion);
    rows.push([age(generations[champion]), ...againstEarlier.map((score) => swatch(score, even))]);
  }
  const explanation =
    `Each row's score against each column, by generation, over ${games} games. ` +
    `Equals score ${even.toFixed(2)}. ` +
    "Steady progress is all blue; red means that something was forgotten, or luck.";
  return card("Champions against earlier champions", note(explanation), table(header, rows));
}

export class RunPage {
  title = h("h1");
  action = h("div");
  verdict = stack();
  strength = h("div", { class: "strength" });
  progress = stack();
  grid = h("div");
  chapter = h("div", { class: "row spread chapter" });
  inside = h("div", { class: "stack inside" });
  /** Whether the reader has touched the champion's pictures, which then stay as they are. */
  isInspected = false;
  shownInside = "";

  /** @param {(seats: number | null) => string} [playLink] Where to play the champion. A report has none. */
  constructor(playLink) {
    this.playLink = playLink;
    const heading = h("div", { class: "row spread" }, this.title, this.action);
    this.element = stack(
      heading,
      this.verdict,
      h("div", { class: "pair" }, this.strength, this.grid),
      this.progress,
      this.chapter,
      this.inside,
    );
    for (const type of ["pointerdown", "focusin", "scroll"]) {
      this.inside.addEventListener(type, () => (this.isInspected = true), { capture: true });
    }
  }

  /** @param {Run} run */
  update(run) {
    const href = run.playable && run.champions.length > 0 && this.playLink?.(run.seats);
    const words = run.seats === 1 ? "Watch it play" : "Play against it";
    patch(this.title, run.name, badge(run));
    patch(this.action, href && h("a", { class: "button primary", href }, words));
    patch(this.verdict, totals(run), verdictCard(run));
    // A tuning has no yardstick and no population. Its progress is the paths of its parameters, further down.
    const isBred = run.game !== "tuning";
    patch(this.strength, isBred && strength(run));
    patch(this.progress, consensusCard(run), isBred && smallCharts(run), migrantsCard(run.migrants));
  }

  /** @param {Grid | null} grid */
  showGrid(grid) {
    patch(this.grid, grid && h("div", { class: "ages" }, gridCard(grid)));
  }

  /** @param {Inside} inside */
  showInside(inside) {
    const latest = JSON.stringify(inside);
    const title = h("h2", {}, "Inside the champion");
    const isKept = this.inside.querySelector(".card") !== null;
    if (isKept && latest === this.shownInside) return;
    if (isKept && this.isInspected) {
      const show = () => {
        this.isInspected = false;
        this.showInside(inside);
      };
      patch(this.chapter, title, button("Show the newer champion", show));
      return;
    }
    this.shownInside = latest;
    patch(this.chapter, title);
    put(this.inside, drawInside(inside));
  }
}
