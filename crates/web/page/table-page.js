// A page on which a game is played: the table, with its controls above and its cards beside it.

import { button, card, h, note, patch, problem, put, row } from "./dom.js";
import { TableView } from "./table-view.js";
import { Table } from "./table.js";
import { turnLine, turnsOf } from "./turns.js";

/** @typedef {Record<string, HTMLElement | undefined>} Cards */

const MAX_TURNS_LISTED = 150;

/** @param {Game} game @param {GameRecord} record */
function download({ name }, { text, extension }) {
  const link = h("a", {
    download: `${name.replace(/\.luau$/i, "")}.${extension}`,
    href: `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`,
  });
  link.click();
}

/**
 * The same buttons in the same places, whatever happens.
 * @param {Table} table
 */
function toolbar(table) {
  const { shown, setup } = table;
  return [
    button("Undo", table.canUndo && (() => table.undo())),
    button("Redo", table.undone.length > 0 && (() => table.redo())),
    button(setup.isPaused ? "Go on" : "Pause", () => table.change({ isPaused: !setup.isPaused }), {
      class: setup.isPaused ? "pause primary" : "pause",
    }),
    button("New game", () => table.newGame()),
    button("Download", shown && (() => download(shown.game, shown.position.record))),
  ];
}

/** @param {Game} game @param {Position} position */
function movesCard(game, position) {
  const turns = turnsOf(game, position);
  const lines = turns.slice(-MAX_TURNS_LISTED).map((turn) => turnLine(game, position, turn));
  const earlier = turns.length - lines.length;
  const start =
    turns.length === 0 ? "None yet." : earlier > 0 && `${earlier} earlier turns are in the download.`;
  const attributes = {
    class: "history",
    tabindex: 0,
    role: "group",
    "aria-label": "Moves",
    "data-plies": position.history.length,
  };
  return card("Moves", h("div", attributes, start && note(start), h("ol", {}, lines)));
}

/**
 * Every legal move by name, whatever the drawing offers. There may be thousands, so it is empty while shut.
 * @param {Table} table
 * @param {boolean} isOpen
 */
function legalMovesCard(table, isOpen) {
  const legal = (isOpen && table.awaitsPerson && table.shown?.position.legal) || [];
  const buttons = legal.map(({ name }) => button(name, () => table.play(name), { "data-key": name }));
  const attributes = { class: "card legal", ontoggle: table.draw };
  return h("details", attributes, h("summary", {}, "All legal moves"), row(buttons));
}

/** @param {Table} table */
function troubles(table) {
  const { error, notice, setup, shown } = table;
  const isWatched = setup.game.startsWith("file:");
  const mends = row(
    button("Try again", () => void table.advance()),
    !table.isLoaded && setup.options && button("Use the usual options", () => table.open({ options: "" })),
    isWatched && h("small", {}, "Saving the rules file loads it again."),
  );
  const dismiss = () => {
    table.notice = "";
    table.draw();
  };
  const drawingError = shown?.position.drawing_error;
  if (error) return problem(error, mends);
  if (drawingError) return problem(drawingError);
  return (
    notice &&
    h("div", { class: "notice row spread", role: "alert" }, h("p", {}, notice), button("OK", dismiss))
  );
}

/**
 * @param {HTMLElement} page
 * @param {object} how
 * @param {import("./address.js").Setup} how.setup
 * @param {import("./table.js").Referee} how.referee
 * @param {AbortSignal} how.signal It is given when the page is left.
 * @param {(table: Table, usual: Cards) => Cards} how.cardsOf All the cards, given `moves` and `legal`.
 */
export function showTable(page, { setup, referee, signal, cardsOf }) {
  const table = new Table(setup, referee, signal, draw);
  const view = new TableView(table);
  const title = h("h1");
  const tools = h("div", { class: "toolbar" });
  const explanation = h("div");
  const sidebar = h("div", { class: "stack" });
  const messages = h("div", { class: "messages" });

  function draw() {
    const { offer, shown, setup } = table;
    const name = offer?.game.drawing.title ?? setup.game.replace(/^\w+:/, "");
    const rules = offer?.game.drawing.rules;
    const history = sidebar.querySelector(".history");
    const isAtEnd = !history || history.scrollHeight - history.scrollTop - history.clientHeight < 8;
    document.title = `${name} · playbreed`;
    patch(title, name);
    patch(tools, toolbar(table));
    view.draw();
    patch(explanation, rules && card("Rules", h("p", {}, rules)));
    const cards = cardsOf(table, {
      moves: shown && movesCard(shown.game, shown.position),
      legal: shown && legalMovesCard(table, sidebar.querySelector(".legal[open]") !== null),
    });
    for (const [key, element] of Object.entries(cards)) if (element) element.dataset.key = key;
    patch(sidebar, Object.values(cards));
    patch(messages, troubles(table));
    if (isAtEnd) sidebar.querySelector(".history")?.scrollTo(0, 1e6);
  }

  const stage = h(
    "div",
    { class: "stage" },
    h("div", { class: "heading" }, title, tools),
    view.status,
    view.tabletop,
    explanation,
  );
  put(page, h("div", { class: "table" }, stage, sidebar), messages);
  void table.advance();
  return table;
}
