// Choosing a game and who sits in each seat.

import { ask, link } from "./api.js";
import { card, h, put } from "./dom.js";
import { Table } from "./table.js";

/** @param {string} label @param {[string, string][]} options @param {string} value @param {(value: string) => void} choose */
function menu(label, options, value, choose) {
  /** @type {HTMLSelectElement} */
  const select = h("select", { "aria-label": label, "data-key": label, onchange: () => choose(select.value) },
    options.map(([id, name]) => h("option", { value: id, selected: id === value }, name)));
  return select;
}

/** @param {Offer} offer @param {Table} table @param {number} seat @returns {HTMLElement} */
function seatMenus(offer, table, seat) {
  const row = h("div", { class: "seat" });
  const name = offer.game.seats[seat];
  /** @param {Choice | null} choice */
  function show(choice) {
    /** @param {Choice | null} changed */
    const choose = (changed) => {
      const key = document.activeElement?.getAttribute("data-key");
      table.sit(seat, changed);
      show(changed);
      [...row.querySelectorAll("select")].find((select) => select.dataset.key === key)?.focus();
    };
    /** @param {string} text */
    const number = (text) => (text ? Number(text) : undefined);
    const past = offer.players.find(({ id }) => id === choice?.id)?.generations.slice(0, -1).reverse() ?? [];
    const depths = Array.from({ length: offer.deepest }, (_, index) => index + 1);
    /** @param {string} usual @param {string} prefix @param {number[]} numbers @returns {[string, string][]} */
    const numbered = (usual, prefix, numbers) => [["", usual], ...numbers.map((at) => /** @type {[string, string]} */ ([String(at), `${prefix} ${at}`]))];
    put(row, h("span", { class: `piece seat-${seat}` }), h("span", {}, name),
      menu(name, [["", "You"], ...offer.players.map((player) => /** @type {[string, string]} */ ([player.id, player.name]))], choice?.id ?? "", (id) => choose(id ? { id } : null)),
      choice && h("div", { class: "row" },
        past.length > 0 && menu(`${name}'s age`, numbered("champion", "generation", past), String(choice.generation ?? ""), (text) => choose({ ...choice, generation: number(text) })),
        !["random", "mcts", "perfect"].includes(choice.id) && menu(`${name}'s depth`, numbered("usual depth", "depth", depths), String(choice.depth ?? ""), (text) => choose({ ...choice, depth: number(text) }))));
  }
  show(table.players[seat]);
  return row;
}

/** @param {HTMLElement} page @param {URLSearchParams} query */
export async function showPlay(page, query) {
  const id = query.get("game") ?? "othello";
  /** @type {[Index, Offer]} */
  const [index, offer] = await Promise.all([ask("index"), ask("game", id)]);
  const opponent = query.get("player") ?? offer.players[0].id;
  const table = new Table(id, offer.game, offer.game.seats.map((_, seat) => (seat ? { id: opponent } : null)), opponent);
  const listed = index.games.find((game) => game.id === id) ?? index.games.find((game) => game.spec === offer.game.spec);
  const games = menu("Game", index.games.map((game) => [game.id, game.name]), listed?.id ?? "", (game) => location.assign(link("play", { game })));
  put(page, h("div", { class: "table", "data-game": offer.game.name }, table.stage,
    h("div", { class: "stack" }, card("Game", games, offer.game.seats.map((_, seat) => seatMenus(offer, table, seat))), table.panel)));
  await table.advance();
}
