// An exported game: the page on which it is played, with a worker in the place of the server.

import { readSetup } from "./address.js";
import { range } from "./dom.js";
import { field, menu, playersCard } from "./settings.js";
import { showTable } from "./table-page.js";

const CHAMPION = { id: "champion", name: "The computer", generations: [], summary: "" };
const LEVELS = range(5).map((index) => ({
  id: String(index + 1),
  name: ["1: easiest", "2", "3", "4", "5: strongest"][index],
}));

/** @type {import("./worker/answers.js").Exported & { worker: string }} */
const { worker: script, ...exported } = JSON.parse(document.getElementById("data")?.textContent ?? "");
const worker = new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
worker.postMessage(exported);

/** @type {Promise<never>} */
const breakdown = new Promise((_, fail) => {
  worker.onerror = ({ message }) => fail(new Error(`This browser cannot run the game: ${message}`));
});

/** @param {"position" | "move"} route @param {TableRequest} request @param {AbortSignal} signal */
async function ask(route, request, signal) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ route, request }, [port2]);
  /** @type {MessageEvent} */
  const { data } = await Promise.race([new Promise((resolve) => (port1.onmessage = resolve)), breakdown]);
  port1.close();
  signal.throwIfAborted();
  if ("error" in data) throw new Error(`The game has an error: ${data.error}`);
  return data.answer;
}

/** @type {Offer} */
const offer = {
  game: exported.game,
  players: [CHAMPION],
  deepest: 0,
  options: [],
  version: "",
  is_solving: false,
};

/** @type {import("./table.js").Referee} */
const referee = {
  game: async () => offer,
  version: async () => offer,
  position: (request, signal) => ask("position", request, signal),
  move: (request, signal) => ask("move", request, signal),
};

/** @type {import("./settings.js").PlayerSettings} */
function levelMenu(_offer, seatName, choice, _seated, choose) {
  const level = menu(`${seatName}'s level`, LEVELS, String(choice.level ?? LEVELS.length), (id) =>
    choose({ ...choice, level: Number(id) }),
  );
  return [field("level", level)];
}

const query = new URLSearchParams(location.hash.replace(/^[^?]*\??/, ""));
showTable(document.querySelector("main") ?? document.body, {
  setup: { ...readSetup(query, ""), game: exported.game.name, showsValues: false },
  referee,
  signal: new AbortController().signal,
  cardsOf: (table, { moves, legal }) => ({ players: playersCard(table, offer, levelMenu), moves, legal }),
});
// Back leads to the game before, which only the address holds.
addEventListener("hashchange", () => location.reload());
