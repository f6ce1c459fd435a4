// The controls that choose a game, its options, and who sits in each seat.

import { button, byName, card, h, note, range, row, spaced } from "./dom.js";
import { seatMark } from "./pieces.js";

/** @typedef {import("./table.js").Table} Table */
/** @typedef {{ id: string, name: string }} Item */
/**
 * The controls of the player in one seat.
 * @callback PlayerSettings
 * @param {Offer} offer
 * @param {string} seatName
 * @param {Choice} choice
 * @param {Seated | undefined} seated
 * @param {(choice: Choice) => void} choose
 * @returns {import("./dom.js").Child[]}
 */

const THINKING_TIMES = [100, 300, 1000, 3000];
const LEVELS = ["careless", "often wrong", "sometimes wrong", "no search", "full strength"];
/** A bound this far from 0 stands for none. */
const UNBOUNDED = 1e9;

/**
 * @param {string} label
 * @param {Item[]} items
 * @param {string} chosen The id of an item. One that is not listed is added.
 * @param {(id: string) => void} choose
 */
export function menu(label, items, chosen, choose) {
  const all = items.some(({ id }) => id === chosen) ? items : [...items, { id: chosen, name: chosen }];
  const options = all.map(({ id, name }) =>
    h("option", { value: id, "data-key": id, selected: id === chosen }, name),
  );
  /** @param {Event} event */
  const onchange = ({ target }) => target instanceof HTMLSelectElement && choose(target.value);
  return h("select", { "aria-label": label, "data-key": label, onchange }, options);
}

/** @param {string} text @param {HTMLElement} control */
export function field(text, control) {
  return h("label", { class: "field", "data-key": text }, h("span", {}, text), control);
}

/** @param {Setting} setting @param {string} value @param {(value: string) => void} choose */
function optionControl(setting, value, choose) {
  if (setting.kind === "choice") {
    return menu(
      setting.name,
      setting.choices.map((id) => ({ id, name: id })),
      value,
      choose,
    );
  }
  /** @param {Event} event */
  function onchange({ target }) {
    if (!(target instanceof HTMLInputElement) || !target.reportValidity()) return;
    choose(setting.kind === "flag" ? String(target.checked) : String(target.valueAsNumber));
  }
  if (setting.kind === "flag") return h("input", { type: "checkbox", checked: value === "true", onchange });
  const [min, max] = [setting.low, setting.high].map((bound) => Math.abs(bound) < UNBOUNDED && bound);
  return h("input", {
    type: "number",
    required: true,
    value,
    min,
    max,
    step: setting.is_whole ? 1 : "any",
    onchange,
  });
}

/** @param {Table} table @param {Setting[]} settings */
function optionFields(table, settings) {
  const pairs = table.setup.options.split(",").filter(Boolean);
  const given = new Map(pairs.map((pair) => [pair.split("=")[0].toLowerCase(), pair.split("=")[1]]));
  return settings.map((setting) => {
    const key = setting.name.toLowerCase();
    const choose = (/** @type {string} */ value) =>
      table.open({ options: [...given.set(key, value)].map((pair) => pair.join("=")).join(",") });
    const value = (!table.isLoaded && given.get(key)) || setting.value;
    return field(spaced(setting.name), optionControl(setting, value, choose));
  });
}

/** @param {string} id The server's name for a game. */
function gameName(id) {
  return id.replace(/^file:/, "").replace(/^run:(.*)/s, "the game of the run $1");
}

/** @param {Table} table @param {Index} index */
export function gameCard(table, { games }) {
  const { setup, offer } = table;
  const ids = [...new Set([...games.map(({ id }) => id), setup.game])];
  const listed = ids.map((id) => ({ id, name: gameName(id) }));
  const open = (/** @type {string} */ game) => {
    table.open({ game, options: "", seats: [], opponent: undefined });
  };
  return card("Game", menu("Game", listed, setup.game, open), optionFields(table, offer?.options ?? []));
}

/** @param {Offer} offer @param {Choice} choice @param {Seated} seated */
function searches({ deepest, game }, choice, seated) {
  const times = THINKING_TIMES.map((time) => ({
    id: `milliseconds ${time}`,
    name: `${time / 1000} s a move`,
  }));
  const depths = range(deepest).map((index) => ({ id: `depth ${index + 1}`, name: `depth ${index + 1}` }));
  const usual = choice.id.startsWith("run:") && !game.has_secrets ? "a moment" : "as usual";
  return [{ id: "", name: usual }, ...times, ...(seated.has_levels && !game.has_secrets ? depths : [])];
}

/** The menus for a player's age, difficulty and thinking, where it has them. @type {PlayerSettings} */
function playerSettings(offer, seatName, choice, seated, choose) {
  const player = offer.players.find(({ id }) => id === choice.id);
  const past = (player?.generations ?? []).slice(0, -1).reverse();
  const number = (/** @type {string} */ id) => (id ? Number(id) : undefined);
  const ages = [
    { id: "", name: "the champion" },
    ...past.map((age) => ({ id: String(age), name: `generation ${age}` })),
  ];
  const age = menu(`${seatName}'s age`, ages, String(choice.generation ?? ""), (id) =>
    choose({ ...choice, generation: number(id) }),
  );

  const levels = LEVELS.map((name, index) => ({
    id: index + 1 < LEVELS.length ? String(index + 1) : "",
    name: `${index + 1}: ${name}`,
  }));
  const isWeakened = (choice.level ?? LEVELS.length) < LEVELS.length;
  const level = menu(`${seatName}'s difficulty`, levels, isWeakened ? String(choice.level) : "", (id) =>
    choose({ ...choice, level: number(id) }),
  );

  const [search = ""] = /** @type {const} */ (["depth", "milliseconds"]).flatMap((key) =>
    choice[key] ? `${key} ${choice[key]}` : [],
  );
  const thinking =
    seated?.can_think &&
    menu(`${seatName}'s thinking`, searches(offer, choice, seated), search, (id) => {
      const [key, amount] = id.split(" ");
      choose({ ...choice, depth: undefined, milliseconds: undefined, ...(key && { [key]: Number(amount) }) });
    });
  if (thinking) thinking.disabled = isWeakened;
  return [
    player?.summary && note(player.summary),
    seated?.warning && h("p", { class: "note warning" }, seated.warning),
    seated?.has_levels && field("difficulty", level),
    thinking && field("thinking", thinking),
    past.length > 0 && field("age", age),
  ];
}

/** @param {Table} table @param {Offer} offer */
export function playersCard(table, offer, settingsOf = playerSettings) {
  const { game } = offer;
  const isRun = (/** @type {Item} */ { id }) => id.startsWith("run:");
  const runs = offer.players.filter(isRun).sort((one, other) => byName(one.name, other.name));
  const items = [{ id: "", name: "You" }, ...runs, ...offer.players.filter((player) => !isRun(player))];
  const { players } = table;
  const seats = game.seats.map((name, seat) => {
    const choice = players[seat];
    const choose = (/** @type {Choice | null} */ chosen) => table.sit(seat, chosen);
    const who = menu(name, items, choice?.id ?? "", (id) => choose(id ? { id } : null));
    const settings = choice && settingsOf(offer, name, choice, table.shown?.position.seated[seat], choose);
    const heading = h("label", { class: "field" }, h("b", {}, seatMark(game, seat), name), who);
    return h("div", { class: "seat", "data-key": seat }, heading, settings);
  });
  const rotated = () => table.reseat([...players.slice(-1), ...players.slice(0, -1)]);
  const rotation = button(seats.length === 2 ? "Swap seats" : "Rotate seats", rotated);
  // The button comes first, since the seats below it grow and shrink.
  return card("Players", seats.length > 1 && row(rotation), seats);
}
