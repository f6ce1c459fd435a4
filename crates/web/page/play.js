// The served page on which games are played, with the settings that only a server can offer.

import { readSetup } from "./address.js";
import { server } from "./api.js";
import { card, h, note, table as htmlTable } from "./dom.js";
import { gameCard, playersCard } from "./settings.js";
import { showTable } from "./table-page.js";
import { scoreText } from "./table-view.js";
import { moveLabel } from "./turns.js";

/** @typedef {import("./table.js").Table} Table */

const MAX_SCORES_LISTED = 6;

/** @param {Table} table @param {Game} game */
function scoresCard(table, game) {
  const { showsValues } = table.setup;
  const toggle = h("input", {
    type: "checkbox",
    checked: showsValues,
    onchange: () => table.change({ showsValues: !showsValues }),
  });
  const best = table.values.slice(0, MAX_SCORES_LISTED);
  const rows = best.map(({ name, value }) => [moveLabel(game, name ?? ""), scoreText(value)]);
  return card(
    "The player's scores",
    h("label", { class: "row" }, toggle, "Show its score for each move"),
    rows.length > 0 && htmlTable(["Move", "Score"], rows),
    showsValues && rows.length === 0 && note("Only a player that scores moves has any to show."),
    showsValues &&
      game.has_secrets &&
      note("Only your own moves are scored. A bred player gives each a chance."),
  );
}

/** @param {HTMLElement} page @param {URLSearchParams} query @param {AbortSignal} signal */
export async function showPlay(page, query, signal) {
  const index = await server.index(signal);
  const table = showTable(page, {
    setup: readSetup(query, index.default_game),
    referee: server,
    signal,
    // What changes size in play comes last, so that it moves no menu.
    cardsOf: (table, { moves, legal }) => ({
      game: gameCard(table, index),
      moves,
      players: table.offer && playersCard(table, table.offer),
      legal,
      scores: table.shown && scoresCard(table, table.shown.game),
    }),
  });
  await table.watch();
}
