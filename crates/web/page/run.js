// A run's page. It is also the report, so it asks the server for nothing itself.

import { chart } from "./chart.js";
import { card, h, heat, note, put, short, table } from "./dom.js";
import { bits, drawInside } from "./inside.js";

/** @param {RunSummary} run */
export function badge(run) {
  const [style, text] = run.live ? ["live", "breeding"] : !run.verdict ? ["", "stopped"] : run.verdict.improved ? ["good", "improved"] : ["", "no evidence"];
  return h("span", { class: `badge ${style}` }, text);
}

/** @param {Run} run */
function verdict(run) {
  if (!run.verdict) return h("p", { class: "verdict" }, run.live ? "The verdict comes when the run ends." : "It stopped before its verdict. Finish it with playbreed resume.");
  const rows = run.verdict.tests.map((test) => [
    test.opponent + (test.trained_against ? " *" : ""),
    h("b", {}, test.score.toFixed(3)),
    `${test.low.toFixed(3)} to ${test.high.toFixed(3)}`,
    short(test.games),
  ]);
  const isForecast = run.game === "forecast";
  return card("Verdict", h("p", { class: "verdict" }, run.verdict.summary),
    table(["Against", isForecast ? "Skill" : "Score", "95% interval", isForecast ? "Rows" : "Games"], rows),
    run.verdict.tests.some((test) => test.trained_against) && note("* It trained against this opponent."));
}

/** @param {Run} run */
function consensus({ history }) {
  let fewest = Infinity;
  // The steps towards agreement, and then how it stands now.
  const lines = history.filter((row, index) => {
    const undecided = row.consensus?.split("X").length ?? Infinity;
    const isNews = undecided < fewest || (row.consensus && index === history.length - 1);
    fewest = Math.min(fewest, undecided);
    return isNews;
  });
  const shown = lines.filter((_, index) => index === 0 || (lines.length - 1 - index) % Math.ceil(lines.length / 8) === 0);
  return lines.length > 0 && card("Consensus", note("What nine in ten of the population agree on, by generation. A blank is undecided."),
    shown.map((row) => h("div", { class: "consensus" }, h("small", {}, short(row.generation)), bits(row.consensus ?? ""))));
}

/** @param {Run} run */
function charts({ history, game }) {
  const speeds = history.slice(1).map((row, index) => {
    const earlier = history[Math.max(0, index - 9)];
    return { x: row.generation, y: (row.games - earlier.games) / Math.max(1e-6, row.seconds - earlier.seconds) };
  });
  return h("div", { class: "tiles" },
    card("Diversity", chart(history.map((row) => ({ x: row.generation, y: row.diversity })), 320)),
    card("Size of a genome", chart(history.map((row) => ({ x: row.generation, y: row.size })), 320)),
    card(game === "forecast" ? "Rows a second" : "Games a second", chart(speeds, 320)));
}

/** @param {Run} run */
function migrants({ migrants: { received, dropped, latest } }) {
  return latest.length + dropped > 0 && card("Migrants", note(`${received} received, and ${dropped} dropped as unfit. The latest:`),
    table(["Name", "From", "When"], latest.map(({ name, origin, time }) => [name, origin, new Date(time).toLocaleString()])));
}

export class RunPage {
  /** @param {string} [playLink] */
  constructor(playLink) {
    this.title = h("h1");
    this.play = h("a", { class: "button primary", href: playLink, hidden: true }, "Play against it");
    this.progress = h("div", { class: "stack" });
    this.grid = h("div");
    this.inside = h("div", { class: "stack inside" });
    this.element = h("div", { class: "stack" }, h("div", { class: "row spread" }, this.title, playLink && this.play), this.progress, this.grid, this.inside);
  }

  /** @param {Run} run */
  update(run) {
    put(this.title, run.name, badge(run));
    this.play.hidden = run.game === "forecast" || !run.champions.length;
    const strength = run.history.flatMap(({ generation, yardstick }) => (yardstick ? [{ x: generation, y: yardstick.score, ...yardstick }] : []));
    const { generation = -1, games = 0, seconds = 0 } = run.last ?? {};
    const unit = run.game === "forecast" ? "scored rows" : "training games";
    put(this.progress,
      h("p", { class: "note totals" }, `${run.game} · ${run.kind} · seed ${run.seed} · ${(generation + 1).toLocaleString("en")} generations and ${short(games)} ${unit} in ${short(seconds)} s`),
      h("div", { class: "pair" },
        card(`Strength against ${run.yardstick}`, chart(strength, innerWidth < 600 ? 340 : 520), note("The champion's score by generation, with its 95% interval.")),
        verdict(run)),
      consensus(run), charts(run), migrants(run));
  }

  /** @param {Grid | null} grid */
  showGrid(grid) {
    if (!grid) return put(this.grid);
    /** @param {number | null} score */
    const cell = (score) => h("span", { class: "swatch", style: { background: heat(2 * (score ?? 0.5) - 1) } }, score?.toFixed(2));
    const rows = grid.scores.map((scores, row) => [short(grid.generations[row]), ...scores.slice(0, row).map(cell)]).slice(1);
    put(this.grid, h("div", { class: "ages" }, card("Champions against earlier champions",
      note(`Each row's score against each column, by generation, over ${grid.games} games. Steady progress is all blue; red means that something was forgotten, or luck.`),
      table(["", ...grid.generations.slice(0, -1).map(short)], rows))));
  }

  /** @param {Inside} inside */
  showInside(inside) {
    put(this.inside, h("h2", { class: "chapter" }, "Inside the champion"), drawInside(inside));
  }
}
