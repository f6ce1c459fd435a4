// Choosing a game and who sits in each seat.

import { link, server } from "./api.js";
import { seatPiece } from "./board.js";
import { card, h, put, row, stack } from "./dom.js";
import { Table } from "./table.js";

const PLAYERS_WITHOUT_DEPTH = ["random", "mcts", "perfect"];

/**
 * @param {string} label
 * @param {{ id: string, name: string }[]} options
 * @param {string} chosen The id of an option.
 * @param {(id: string) => void} choose
 */
function menu(label, options, chosen, choose) {
  const items = options.map(({ id, name }) => h("option", { value: id, selected: id === chosen }, name));
  const select = h("select", { "aria-label": label, "data-key": label }, items);
  select.addEventListener("change", () => choose(select.value));
  return select;
}

/**
 * A menu of numbers, after a first option that leaves the number unset.
 * @param {{ label: string, unset: string, noun: string }} words
 * @param {number[]} numbers
 * @param {number | undefined} chosen
 * @param {(number: number | undefined) => void} choose
 */
function numberMenu({ label, unset, noun }, numbers, chosen, choose) {
  const numbered = numbers.map((number) => ({ id: String(number), name: `${noun} ${number}` }));
  const options = [{ id: "", name: unset }, ...numbered];
  return menu(label, options, String(chosen ?? ""), (id) => choose(id ? Number(id) : undefined));
}

/**
 * The menus for a player's generation and depth, where it has them.
 * @param {Offer} offer
 * @param {string} seatName
 * @param {Choice} choice
 * @param {(choice: Choice) => void} choose
 */
function playerSettings(offer, seatName, choice, choose) {
  const menus = [];
  const generations = offer.players.find(({ id }) => id === choice.id)?.generations ?? [];
  const past = generations.slice(0, -1).reverse();
  if (past.length > 0) {
    const words = { label: `${seatName}'s age`, unset: "champion", noun: "generation" };
    menus.push(numberMenu(words, past, choice.generation, (generation) => choose({ ...choice, generation })));
  }
  if (!PLAYERS_WITHOUT_DEPTH.includes(choice.id) && !offer.game.has_secrets) {
    const unset = choice.id.startsWith("run:") ? "thinks a moment" : "usual search";
    const words = { label: `${seatName}'s depth`, unset, noun: "depth" };
    const depths = Array.from({ length: offer.deepest }, (_, index) => index + 1);
    menus.push(numberMenu(words, depths, choice.depth, (depth) => choose({ ...choice, depth })));
  }
  return row(menus);
}

/**
 * A seat's menus, and the function that draws them again.
 * @param {Offer} offer
 * @param {Table} table
 * @param {number} seat
 * @param {() => void} drawAll Draws every seat, since a person who sits down may have left another.
 */
function seatMenus(offer, table, seat, drawAll) {
  const element = h("div", { class: "seat" });
  const name = offer.game.seats[seat];
  const players = [{ id: "", name: "You" }, ...offer.players];

  function draw() {
    const choice = table.players[seat];
    const who = menu(name, players, choice?.id ?? "", (id) => choose(id ? { id } : null));
    const settings = choice && playerSettings(offer, name, choice, choose);
    put(element, seatPiece(seat), h("span", {}, name), who, settings);
  }

  /** @param {Choice | null} choice */
  function choose(choice) {
    const focused = document.activeElement?.getAttribute("data-key");
    table.sit(seat, choice);
    drawAll();
    const menus = [...element.querySelectorAll("select")];
    menus.find((select) => select.dataset.key === focused)?.focus();
  }

  draw();
  return { element, draw };
}

/** @param {Index} index @param {string} id @param {Game} game */
function gameMenu({ games }, id, game) {
  // A run's game is not listed under the run's name when another entry has the same rules.
  const listed = games.find((entry) => entry.id === id) ?? games.find((entry) => entry.spec === game.spec);
  return menu("Game", games, listed?.id ?? "", (chosen) => location.assign(link("play", { game: chosen })));
}

/** @param {HTMLElement} page @param {URLSearchParams} query */
export async function showPlay(page, query) {
  const index = await server.index();
  const id = query.get("game") ?? index.default_game;
  const offer = await server.game(id);
  const { game } = offer;
  const opponent = query.get("player") ?? offer.players[0].id;
  const players = game.seats.map((_, seat) => (seat === 0 ? null : { id: opponent }));
  const table = new Table(id, game, players, opponent);

  const menus = game.seats.map((_, seat) => seatMenus(offer, table, seat, drawAll));
  function drawAll() {
    for (const { draw } of menus) draw();
  }
  const seats = menus.map(({ element }) => element);
  const sidebar = stack(card("Game", gameMenu(index, id, game), seats), table.view.panel);
  put(page, h("div", { class: "table", "data-pieces": game.appearance.pieces }, table.view.stage, sidebar));
  await table.advance();
}
