// A game that is exported as one HTML file, opened from disk.
// Set GAMES to a folder to try its rules files in the place of the examples.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import {
  MARKUP,
  atPly,
  button,
  download,
  exportPage,
  folder,
  look,
  open,
  page,
  play,
  playbreed,
  plies,
  serveFile,
  source,
  status,
} from "./site.js";

const EXAMPLES = ["2048", "cantstop", "checkers", "dots", "hex", "ultimate", "yahtzee"];
/** These keep the longest games short. */
const OPTIONS = { cantstop: ",goal=1", checkers: ",quiet=10" };
const { GAMES } = process.env;
const games = GAMES
  ? readdirSync(GAMES).map((file) => [file, "", readFileSync(`${GAMES}/${file}`, "utf8")])
  : EXAMPLES.map((name) => [`${name}.luau`, OPTIONS[name] ?? "", source(`examples/${name}.luau`)]);

async function openFile(address, query = "") {
  await page.goto("about:blank");
  await page.goto(`${address}#/play?${query}`);
}

/** The heading and the moves of some of playbreed's own random games. */
function randomGames(spec) {
  playbreed("match", `runs/${spec}`, "random", "random", "--games", "2", "--record", "random.txt");
  const records = readFileSync(`${folder}/random.txt`, "utf8").split(/^# game \d+: /m);
  return records.slice(1, 3).map((text) => {
    const lines = text.trim().split("\n");
    return { heading: lines[0].replaceAll("(random)", "(a person)"), moves: lines.at(-1).split(" ") };
  });
}

/** The query for a game between people, paused so that no dice roll. */
function replaying(moves) {
  const seats = [1, 2, 3, 4, 5, 6].map((seat) => `seat${seat}=you`).join("&");
  return `${seats}&paused=1&moves=${encodeURIComponent(moves)}`;
}

/** All that is drawn and told of the game, once this many plies show. */
async function picture(count) {
  await page.locator(`.history[data-plies="${count}"]`).waitFor();
  return page
    .locator(".status, .tabletop, .history")
    .evaluateAll((parts) => parts.map((part) => part.outerHTML));
}

async function checkRandomGames(spec, address) {
  const records = randomGames(spec);
  assert.equal(records.length, 2);
  for (const { heading, moves } of records) {
    await openFile(address, replaying(moves));
    await status(/Game over/);
    const [first, rules, line] = (await download()).text.split("\n");
    assert.deepEqual([first, line], [`# game 1: ${heading}`, moves.join(" ")]);
    for (const part of spec.split(",")) assert.ok(rules.includes(part), rules);
  }
  const half = records[0].moves.slice(0, records[0].moves.length >> 1);
  const [file, ...options] = spec.split(",");
  // A busy server looks at fewer sample games than the export did, and may then choose other buttons.
  const { game } = JSON.parse(await page.locator("#data").textContent());
  await page.route("**/api/game?*", async (route) => {
    await route.fulfill({ json: { ...(await (await route.fetch()).json()), game, is_solving: false } });
  });
  await open(`play?game=file:${file}&options=${options}&${replaying(half)}`);
  const served = await picture(half.length);
  await openFile(address, replaying(half));
  assert.deepEqual(await picture(half.length), served);
}

async function checkWholeGame(spec) {
  await play();
  assert.match(await page.getByRole("status").textContent(), /^Game over: (?!it reached)/);
  const replayed = JSON.parse(playbreed("replay", `runs/${spec}`, (await download()).path, "--json"));
  assert.equal(replayed.moves.length, await plies());
}

for (const [file, options, text] of games) {
  test(`${file} gives playbreed's records, is drawn as it is served, and is played by clicking`, async () => {
    serveFile(file, text);
    const address = exportPage(file + options);
    await checkRandomGames(file + options, address);
    await openFile(address, "seat2=champion&seat2.level=1");
    await checkWholeGame(file + options);
  });
}

test("a level and a seat are chosen, moves are undone, and nothing is fetched", async () => {
  serveFile("morris.luau", source("examples/morris.luau"));
  const address = exportPage("morris.luau");
  const requests = [];
  const note = (request) => /^(data|blob):/.test(request.url()) || requests.push(request.url());
  page.on("request", note);
  await page.goto(address);
  await play(1);
  await atPly(2);
  await look("exported");
  await button("Undo").click();
  await atPly(0);
  await page.getByLabel(/'s level/).selectOption("2");
  await button("Swap seats").click();
  await atPly(1);
  assert.match((await download()).text, /^# game 1: \w+ \(champion,level=2\) 0, \w+ \(a person\) 0\n/);
  await play(1);
  await page.reload();
  await atPly(3);
  await button("New game").click();
  await atPly(1);
  page.off("request", note);
  assert.deepEqual([...new Set(requests)], [address]);
});

test("secrets stay hidden until the end, and text stays text", async () => {
  const hostile = `</script><!-- ${MARKUP} é`;
  const text = JSON.stringify(hostile);
  const ending = `
    game.seats = { ${text}, "__proto__" }
    game.drawing.title, game.drawing.rules, game.drawing.canvas = ${text}, ${text}, { 8, 1 }
    function game.draw()
      return { { shape = "text", x = 4, y = 0.5, size = 0.2, text = ${text}, fill = "Gold" } }
    end
    return game`;
  serveFile("duel.luau", source("templates/cards.luau").replace(/return game\s*$/, ending));
  const address = exportPage("duel.luau,hand=4");
  await checkRandomGames("duel.luau,hand=4", address);
  await openFile(address, "seat2=champion&seat2.level=1");
  await atPly(8);
  assert.equal(await page.locator("h1").textContent(), hostile);
  assert.equal(await page.locator("svg text", { hasText: hostile }).count(), 1);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator('[data-card="down"]').count(), 1);
  assert.match((await download()).text, /\n(\w+ ){4}\? \? \? \?\n$/);
  assert.doesNotMatch(page.url().split("#")[1], /spy|page|knight|queen|king/);
  await look("exported-secrets");
  await checkWholeGame("duel.luau,hand=4");
  assert.equal(await page.locator('[data-card="down"]').count(), 0);
});
