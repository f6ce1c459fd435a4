// A run's verdict, with all that the terminal says of it.

import { capitalised, card, h, note, table } from "./dom.js";

/**
 * A player's name, which explains itself under the pointer.
 * @param {Run} run
 * @param {string} spec
 */
export function term({ terms }, spec) {
  const meaning = terms.find(([name]) => name === spec.split(",")[0])?.[1];
  return meaning ? h("abbr", { title: meaning }, spec) : spec;
}

/** @param {Run} run */
function testTable(run) {
  const [header, ...rows] = run.verdict_rows;
  const hasNotes = rows.some((row) => row.at(-1));
  const titles = header.map((title) => capitalised(title || "notes")).slice(0, hasNotes ? undefined : -1);
  const cells = rows.map(([opponent, ...rest]) => [
    term(run, opponent),
    // On a phone each test is a list, and so each figure needs its title.
    ...titles.slice(1).map((title, column) => h("span", { "data-title": title }, rest[column])),
  ]);
  return h("div", { class: "tests" }, table(titles, cells));
}

/** @param {Run} run */
function howToRead({ verdict, seats }) {
  const isAlone = verdict?.tests.some((test) => test.opponent_score);
  const many = (seats ?? 2) > 2 ? " The opponent takes every other seat, or the other team's." : "";
  const scores = isAlone
    ? "A score is the mean of a game's points, and both play with the same dice."
    : `A score counts a win as 1 and shares out a tie.${many}`;
  return note(
    `${scores} Intervals such as these hold the true score 19 times in 20. `,
    "Distinct games are those that did not repeat another.",
  );
}

/** @param {Run} run */
function glossary({ terms }) {
  const entries = terms.flatMap(([name, meaning]) => [h("dt", {}, name), h("dd", {}, meaning)]);
  return terms.length > 0 && h("dl", { class: "terms" }, entries);
}

/** @param {Run} run */
export function verdictCard(run) {
  const { verdict, findings, live, verdict_text: text, amendments } = run;
  const amended = amendments.map((amendment) => note(amendment));
  if (!verdict) {
    const excuse = live
      ? "The verdict comes when the run ends."
      : "It stopped before its verdict. Finish it with playbreed resume.";
    return card("Verdict", h("p", {}, excuse), amended, glossary(run));
  }
  return card(
    "Verdict",
    h("p", { class: "verdict" }, verdict.summary),
    text !== null && h("pre", { tabindex: 0 }, text.replace(verdict.summary, "").trim()),
    run.verdict_rows.length > 0 && testTable(run),
    text === null && findings.map((finding) => h("p", {}, finding)),
    verdict.cut_short && note("It was cut short. For the whole verdict, use playbreed resume."),
    amended,
    run.verdict_rows.length > 0 && howToRead(run),
    glossary(run),
  );
}
