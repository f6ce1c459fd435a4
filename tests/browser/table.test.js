// A game in play keeps its state and its controls, whatever the person, the server or the rules file does.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  atPly,
  browser,
  button,
  download,
  forgiveFailedRequests,
  look,
  open,
  page,
  play,
  playbreed,
  plies,
  serve,
  serveFile,
  source,
  status,
  stopServer,
} from "./site.js";

const focused = () =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);

test("the game and its settings live in the address, and the record names them", async () => {
  await open("play?game=kalah");
  await atPly(0);
  await page.getByLabel("pits").fill("4");
  await page.keyboard.press("Enter");
  await button("South's pit 5, 4 seeds").waitFor({ state: "detached" });
  await page.getByLabel("North", { exact: true }).selectOption("greedy");
  await page.getByLabel("North's difficulty").selectOption("2");
  await play(1);
  const [address, before] = [page.url(), await plies()];

  const friend = await browser.newPage();
  await friend.goto(address);
  await friend.locator(`.history[data-plies="${before}"]`).waitFor();
  assert.equal(await friend.getByLabel("North's difficulty").inputValue(), "2");
  assert.equal(await friend.getByLabel("pits").inputValue(), "4");
  await friend.close();

  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByText("No runs in runs yet").waitFor();
  await page.goBack();
  await atPly(before);
  const { text } = await download();
  assert.match(text, /^# game 1: South \(a person\) \d+, North \(greedy,depth=1,mistakes=50\) \d+\n/);
  assert.match(text, /\n# rules kalah,pits=4,seeds=4,capture=always\n/);

  await page.getByLabel("Game").selectOption("tictactoe");
  await button("b2, empty").waitFor();
  assert.match((await download()).text, /\n# rules tictactoe\n/);
  await page.goBack();
  await atPly(before);
  assert.equal(page.url(), address);
});

test("a link with a move that is not legal opens before that move, and says so", async () => {
  await open("play?game=tictactoe&seat2=you&moves=a1,b2,a1,c3");
  await page.getByText("The rules do not allow move 3, a1").waitFor();
  await atPly(2);
});

test("thinking time and depth are controls", async () => {
  await open("play?game=othello");
  await page.getByText("The standard weighted squares").waitFor();
  for (const [label, wanted] of [
    ["0.1 s a move", { milliseconds: 100 }],
    ["depth 2", { depth: 2 }],
  ]) {
    await page.getByLabel("White's thinking").selectOption({ label });
    const [request] = await Promise.all([page.waitForRequest("**/api/move"), play(1)]);
    assert.deepEqual(request.postDataJSON().player, { id: "swh", think: true, ...wanted });
  }
});

test("no button moves or is rebuilt in play", async () => {
  serveFile("pig.luau", source("templates/dice.luau"));
  await open("play?game=file:pig.luau&player=hold-at-20");
  await atPly(0);
  await page.evaluate(() => {
    const buttons = [...document.querySelectorAll(".stage button")];
    const places = () =>
      buttons
        .map((button) => `${button.textContent} ${JSON.stringify(button.getBoundingClientRect())}`)
        .join();
    window.layouts = new Set([places()]);
    const watch = { subtree: true, childList: true, attributes: true };
    new MutationObserver(() => window.layouts.add(places())).observe(document.body, watch);
  });
  await play(12);
  assert.equal(await page.locator(".move").count(), 2);
  assert.equal(await page.evaluate(() => window.layouts.size), 1);
});

test("a second click on pass or on a card does nothing else", async () => {
  await open("play?game=go&seat2=you&moves=C3,pass");
  await atPly(2);
  const { x, y } = await button("pass").boundingBox();
  await page.mouse.click(x + 9, y + 9);
  await status("Game over");
  await page.mouse.click(x + 9, y + 9);
  assert.match(page.url(), /moves=C3,pass,pass$/);

  serveFile("bids.luau", source("templates/bids.luau"));
  await open("play?game=file:bids.luau&player=random");
  await atPly(1);
  const before = await button("5").boundingBox();
  await button("4").click();
  await atPly(4);
  assert.deepEqual(await button("5").boundingBox(), before);
});

test("Pause takes a click that lasts for several moves", async () => {
  await open("play?game=go&options=size=19&seat1=random&seat2=random");
  await button("Pause").hover();
  await page.mouse.down();
  const pressedAt = await plies();
  await page.waitForFunction(
    (count) => document.querySelector(".history").dataset.plies > count + 3,
    pressedAt,
  );
  await page.mouse.up();
  await status("Paused");
  assert.match(page.url(), /paused=1/);
});

test("undo, redo and scores work, and a new game can be undone", async () => {
  await open("play?game=othello");
  await play(1);
  await button("Undo").click();
  await atPly(0);
  await button("Redo").click();
  await atPly(2);
  const address = page.url();
  await button("New game").dblclick();
  await atPly(0);
  await button("Undo").click();
  await atPly(2);
  assert.equal(page.url(), address);
  await page.getByLabel("Game").selectOption("nim");
  await button("Take 1").waitFor();
  await button("Undo").click();
  await atPly(2);
  assert.equal(page.url(), address);
  await page.getByLabel("Show its score").check();
  await page.locator(".mark").first().waitFor();
  await look("scores");
  assert.equal(JSON.parse(playbreed("replay", "othello", (await download()).path, "--json")).moves.length, 2);
});

test("changing seats plays no move for the person, and two players can be watched", async () => {
  await open("play?game=tictactoe&player=perfect&moves=a1,b2");
  await atPly(2);
  await page.getByLabel("Crosses", { exact: true }).selectOption("perfect");
  await status("Paused, with Crosses to move.");
  await page.getByLabel("Crosses", { exact: true }).selectOption("");
  await atPly(2);
  await button("Swap seats").click();
  await atPly(3);
  await page.getByLabel("Noughts", { exact: true }).selectOption("perfect");
  await button("Go on").click();
  await status("Game over: a draw.");
});

test("the board is one Tab stop with a focus that stays, and the status is announced", async () => {
  await open("play?game=othello");
  await atPly(0);
  const region = await page.getByRole("status").elementHandle();
  await button("Download").focus();
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "d3, empty");
  for (const key of ["ArrowLeft", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await atPly(2);
  assert.match(await focused(), /^c4, /);
  assert.equal(
    await page.locator(":focus .halo").evaluate((halo) => getComputedStyle(halo).strokeWidth),
    "4px",
  );
  assert.match(await region.textContent(), /^Your move, Black\. White: [a-h]\d \(turns 1\)\.$/);
  await page.keyboard.press("Tab");
  assert.equal(await focused(), "Game");
  assert.equal(await page.locator(":focus").evaluate((menu) => getComputedStyle(menu).outlineStyle), "solid");
});

test("the focus goes to the next move when its card has been played, and the arrow keys slide", async () => {
  serveFile("bids.luau", source("templates/bids.luau"));
  await open("play?game=file:bids.luau&player=random");
  await atPly(1);
  await button("1").press("Enter");
  await atPly(4);
  assert.equal(await focused(), "2");

  serveFile("2048.luau", source("examples/2048.luau"));
  await open("play?game=file:2048.luau&moves=1-1,2-1");
  await atPly(2);
  await page.keyboard.press("ArrowRight");
  await button("d1, 4").waitFor();
});

test("saving the rules reloads them, and an error shows its line over the game", async () => {
  const rules = source("examples/hex.luau");
  serveFile("hex.luau", rules);
  await open("play?game=file:hex.luau&seat2=you&moves=a1,b2");
  await atPly(2);
  serveFile("hex.luau", rules.replace("local game = {}", "local game = {} oops("));
  await page
    .getByRole("alert")
    .getByText(/hex\.luau, line \d+/)
    .waitFor();
  serveFile("hex.luau", rules.replace("local STEPS =", "local STEPS = nil + "));
  await page
    .getByRole("alert")
    .getByText(/^12 \| local STEPS = nil/)
    .waitFor();
  await button("b2, Blue").waitFor();
  await look("error");
  serveFile("hex.luau", rules.replace('title = "Hex"', 'title = "Nash"'));
  await page.getByRole("heading", { name: "Nash" }).waitFor();
  await atPly(2);

  serveFile(
    "hex.luau",
    rules.replace(/return game\s*$/, 'function game.draw() return { { shape = "blob" } } end return game'),
  );
  await page.getByRole("alert").getByText("shape 1 of `draw`").waitFor();
  await button("c3, empty").click();
  await atPly(3);
  serveFile("hex.luau", rules);
  await page.getByRole("alert").waitFor({ state: "detached" });

  await page.getByLabel("swap").check();
  await atPly(0);
  await button("c3, empty").click();
  await button("swap").click();
  await button("c3, Blue").waitFor();
  forgiveFailedRequests();
});

test("failed requests are tried again, and the page outlives its server", async () => {
  const failures = [
    (route) => route.abort(),
    (route) => route.fulfill({ status: 503 }),
    (route) => route.abort(),
  ];
  await page.route("**/api/move", (route) => (failures.shift() ?? ((route) => route.continue()))(route));
  await open("play?game=tictactoe&player=random");
  await play(1);
  assert.equal(failures.length, 0);

  await stopServer();
  await page.locator(".open").first().click();
  await page.getByText("The server does not answer").waitFor();
  await serve();
  await atPly(4);
  await page.getByText("The server does not answer").waitFor({ state: "detached" });

  await open("");
  await page.getByText("No runs in").waitFor();
  await stopServer();
  await page.getByText("The server does not answer").waitFor();
  serveFile("late.luau", source("templates/grid.luau"));
  await serve();
  await page.getByRole("link", { name: "late.luau" }).waitFor();
  forgiveFailedRequests();
});

/** A game whose every move takes a while, once it has begun with six ones. Trial games never find that. */
const SLOW = `
  local game = { counts = { { name = "plies", max = 200 } } }
  function game.start() return { plies = 0, ones = 0, work = 0 } end
  function game.turn(state)
    return if state.plies == (if state.ones == 6 then 200 else 8) then "over" else state.plies % 2 + 1
  end
  function game.moves() return { 1, 2, 3, 4, 5, 6, 7, 8, 9 } end
  function game.play(state, move)
    if state.ones == 6 then
      for step = 1, 3e5 do state.work = (state.work + step) % 7 end
    elseif move == 1 and state.ones == state.plies then
      state.ones += 1
    end
    state.plies += 1
  end
  function game.scores() return { 0, 0 } end
  return game`;

test("a search ends when its page is left", async () => {
  serveFile("slow.luau", SLOW);
  // One more than can work at once. If they went on, they would hold up all play for minutes.
  for (let visit = 0; visit < 7; visit++) {
    const searching = page.waitForRequest("**/api/move");
    await open("play?game=file:slow.luau&seat1=mcts&moves=1,1,1,1,1,1");
    await searching;
    // Leaving before the search had begun would prove nothing.
    await page.waitForTimeout(60);
  }
  await open("play?game=tictactoe&player=random");
  await play(1);
  assert.equal(await plies(), 2);
});

test("a large game opens without the solver, and a small one gains its perfect player", async () => {
  // The interpreter is where the solver's positions use up the memory.
  await serve({ env: { PLAYBREED_COMPILE: "off" } });
  serveFile("large.luau", source("examples/hex.luau").replace("7, 2, 13", "15, 2, 15"));
  const solved = page.waitForResponse(
    async (reply) => reply.url().includes("/api/game") && !(await reply.json()).is_solving,
  );
  await open("play?game=file:large.luau&player=random");
  await play(1);
  await solved;
  assert.equal(await page.getByRole("option", { name: "perfect" }).count(), 0);
  await page.getByLabel("size").fill("3");
  await page.keyboard.press("Enter");
  await page.getByRole("option", { name: "perfect" }).first().waitFor({ state: "attached" });
});
