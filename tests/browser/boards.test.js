// Games look like themselves, with hints and without, and are played by clicking.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  MARKUP,
  atPly,
  button,
  download,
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

const count = (selector) => page.locator(selector).count();
const fillOf = (locator) => locator.evaluate((element) => getComputedStyle(element).fill);
const withoutHints = (path) => source(path).replace(/return game\s*$/, "game.drawing = nil\nreturn game");

/** Plays some moves, reloads, finds the same position, and plays on to the end. */
async function playThrough(name, clicks) {
  await play(clicks);
  const seen = async () => [await plies(), await page.locator(".history").textContent()];
  const before = await seen();
  await look(name);
  await page.reload();
  await status(/Your move|Game over/);
  assert.deepEqual(await seen(), before);
  await play();
  assert.match(await page.getByRole("status").textContent(), /^Game over: (?!it reached)/);
  await look(`${name}-over`);
}

/**
 * For each rules file: what shows that it looks like itself, how many of that there are at the start, and
 * the clicks before the reload. Any options keep its game short.
 */
const LOOKS = {
  "examples/hex.luau": [".border", 4, 6],
  "examples/checkers.luau": [".square.light", 32, 12, "quiet=10"],
  "examples/2048.luau": [".pad button", 4, 25],
  "examples/dots.luau": [".point", 16, 4],
  "examples/ultimate.luau": [".region", 1, 12],
  "examples/cantstop.luau": [".station", 83, 12, "goal=1"],
  "examples/yahtzee.luau": [".sheet button", 13, 8],
  "examples/morris.luau": [".inert circle", 6, 2],
  "templates/cards.luau": ["button[data-card]", 3, 3],
  "templates/bids.luau": ["button[data-card]", 7, 3],
};
for (const [path, [selector, number, clicks, options = ""]] of Object.entries(LOOKS)) {
  test(`${path} is played to the end by clicking, with a reload on the way`, async () => {
    const name = path.split("/")[1];
    serveFile(name, source(path));
    await open(`play?game=file:${name}&options=${options}&player=greedy`);
    await status(/Your move/);
    assert.equal(await count(selector), number);
    await playThrough(name.replace(".luau", ""), clicks);
    const record = await download();
    assert.equal(
      JSON.parse(playbreed("replay", `runs/${name}${options && `,${options}`}`, record.path, "--json")).moves
        .length,
      await plies(),
    );
  });
}

for (const game of ["nim", "tictactoe", "connect4", "kalah", "othello", "go&options=size=5", "leduc"]) {
  test(`${game} is played to the end by clicking`, async () => {
    await open(`play?game=${game}&player=greedy`);
    await playThrough(game.split("&")[0], ["nim", "tictactoe", "leduc"].includes(game) ? 1 : 3);
  });
}

test("the other examples and templates are drawn, and take clicks", async () => {
  const paths = ["breakthrough", "connect4", "whist"].map((name) => `examples/${name}.luau`);
  for (const path of [...paths, ...["dice", "grid", "puzzle"].map((name) => `templates/${name}.luau`)]) {
    serveFile("other.luau", source(path));
    await open("play?game=file:other.luau&player=random");
    await play(3);
    assert.ok((await plies()) > 1, path);
    await look(`other-${path.split("/")[1]}`);
  }
});

test("a hand is face down until the end, and a deal names its pile", async () => {
  serveFile("duel.luau", source("templates/cards.luau"));
  await open("play?game=file:duel.luau&player=random");
  await status(/Your move/);
  assert.equal(await count('[data-card="down"]'), 1);
  assert.match(await page.locator(".history").textContent(), /to First's hand; 3 face down$/);
  await play();
  assert.equal(await count('[data-card="down"]'), 0);
  assert.doesNotMatch(await page.locator(".history").textContent(), /face down/);
});

test("dice are kept by clicking them, and a sheet shows what each row scored", async () => {
  serveFile("yahtzee.luau", source("examples/yahtzee.luau"));
  await open("play?game=file:yahtzee.luau&moves=22356");
  await atPly(1);
  for (const face of ["5", "6"]) await button(face).click();
  await button("Throw the rest").click();
  await atPly(3);
  assert.match(page.url(), /moves=22356,keep-56,\d{3}$/);
  await open("play?game=file:yahtzee.luau&moves=22356");
  await button("twos +4").click();
  await button("twos 4").waitFor();
});

test("a jump is clicked, and the line says what it took", async () => {
  serveFile("checkers.luau", source("examples/checkers.luau"));
  await open("play?game=file:checkers.luau&seat2=you&moves=c6-d5,f3-e4,d5-f3");
  await atPly(3);
  for (const cell of ["g2, White man", "e4, empty"]) await button(cell).click();
  await page.locator(".history li").last().getByText("takes man").waitFor();
});

test("without hints, seats have their own colours, and the last move is outlined", async () => {
  serveFile("plain.luau", withoutHints("examples/checkers.luau"));
  await open("play?game=file:plain.luau&seat2=you");
  assert.equal(await fillOf(button("a6, Black").locator(".solid")), "rgb(28, 29, 32)");
  assert.equal(await count(".piece text"), 0);
  await button("a6, Black").click();
  await button("b5, empty").click();
  await atPly(1);
  const marks = await page.locator(".changed").all();
  assert.deepEqual(await Promise.all(marks.map(fillOf)), ["none", "none"]);
  assert.equal(await button("b5, Black").locator(".changed").count(), 1);
  await look("plain-checkers");
});

test("without hints, a move that names a column or cells by number is clicked", async () => {
  serveFile("plain.luau", withoutHints("examples/connect4.luau"));
  await open("play?game=file:plain.luau&seat2=you&moves=1");
  await button("c2, empty").click();
  assert.equal(await fillOf(button("c6, Yellow").locator(".solid")), "rgb(242, 194, 48)");
  assert.equal(await count(".move"), 0);

  serveFile(
    "plain.luau",
    withoutHints("examples/hex.luau").replace("function game.move_name", "local function _name"),
  );
  await open("play?game=file:plain.luau&seat2=you");
  await button("c2, empty").click();
  await atPly(1);
  assert.match(page.url(), /moves=10$/);
  await status("Red: c2.");
});

test("without hints, rows that count from the bottom are noticed", async () => {
  const upwards = withoutHints("examples/checkers.luau").replace(
    "((cell - 1) // 8 + 1)",
    "(8 - (cell - 1) // 8)",
  );
  serveFile("plain.luau", upwards);
  await open("play?game=file:plain.luau&seat2=you");
  for (const cell of ["a3, Black", "b4, empty"]) await button(cell).click();
  await button("b4, Black").waitFor();
  assert.match(page.url(), /moves=a3-b4$/);
});

test("a card that several moves name offers a button for each", async () => {
  const moves = `
    function game.moves(state, seat)
      local moves = {}
      for _, card in cards_in(state.hand[seat]) do
        table.insert(moves, card)
        table.insert(moves, -card)
      end
      return moves
    end
    function game.move_name(_, card)
      return (if card > 0 then "play-" else "throw-") .. CARDS[math.abs(card)]
    end
    local play = game.play
    function game.play(state, card, seat) play(state, math.abs(card), seat) end
    game.players = nil
    return game`;
  serveFile("verbs.luau", source("templates/cards.luau").replace(/return game\s*$/, moves));
  await open("play?game=file:verbs.luau&player=random&moves=spy,page,king,spy,page,king");
  await atPly(6);
  assert.equal(await count(".move"), 0);
  await button("5 king").click();
  assert.deepEqual(await page.locator(".move").allTextContents(), ["play-5 king", "throw-5 king"]);
  await button("throw-5 king").click();
  await page.waitForURL(/king,throw-king/);
});

test("without hints, zeros are blank, a roll says whose it was, and a turn what it did", async () => {
  serveFile("plain.luau", withoutHints("examples/dots.luau"));
  await open("play?game=file:plain.luau");
  await status(/Your move/);
  assert.equal(await count(".board .count"), 0);
  await look("plain-dots");

  serveFile("plain.luau", withoutHints("examples/cantstop.luau"));
  await open("play?game=file:plain.luau&seat2=you&moves=1-2-3-4,5-5,stop,6-6-6-6");
  await atPly(4);
  assert.equal(await page.locator(".last-roll").textContent(), "Second rolled");
  assert.equal(await page.locator(".last-roll").getByRole("img", { name: "6" }).count(), 4);
  assert.deepEqual(await page.locator(".numbers td:not(:empty)").allTextContents(), ["2"]);
  assert.match(await page.locator(".history li").first().textContent(), /^First5-5stopcamp 4: 0 → 2$/);
  await look("plain-cantstop");

  serveFile("plain.luau", withoutHints("templates/dice.luau"));
  await open("play?game=file:plain.luau&seat2=you&moves=roll,4,roll,1");
  await status("First: roll, rolled 4, roll, rolled 1 (gains nothing).");
});

test("declared neighbours, unused cells and neutral pieces are drawn", async () => {
  serveFile("quarry.luau", source("tests/games/quarry.luau"));
  await open("play?game=file:quarry.luau&player=random");
  await play(4);
  assert.equal(await count("[data-cell]"), 7);
  await look("quarry");
  const hexagons = 'game.board.neighbours = "hexagons"\nreturn game';
  serveFile("plain.luau", withoutHints("examples/hex.luau").replace(/return game$/, hexagons));
  await open("play?game=file:plain.luau");
  await page.locator('[data-board="hexagons"]').waitFor();
});

test("a shape stands for its move, and only while that is legal", async () => {
  const drawing = `
    game.drawing = { canvas = { width = 4, height = 2 } }
    function game.draw(state)
      return {
        { shape = "circle", x = 1, y = 1, radius = 0.8, fill = 1, move = "roll", name = "the cup" },
        { shape = "polygon", points = { { 2, 0 }, { 4, 0 }, { 3, 2 } }, move = "hold" },
        { shape = "line", points = { { 0.1, 0 }, { 0.1, 2 } }, move = "roll", name = "the rail" },
        { shape = "text", x = 1, y = 1, text = state.total, fill = "white" },
      }
    end
    return game`;
  serveFile("cup.luau", source("templates/dice.luau").replace(/return game\s*$/, drawing));
  await open("play?game=file:cup.luau&seat2=you");
  await atPly(0);
  assert.ok(await button("hold").isDisabled());
  assert.equal(await count(".move"), 0);
  await button("the cup").click();
  await atPly(2);
  const { x, y, width, height } = await button("the rail").boundingBox();
  await page.mouse.click(x + width / 2 + 4, y + height / 2);
  await atPly(4);
  await page.getByText("All legal moves").click();
  await page.locator("details").getByRole("button", { name: "roll" }).click();
  await atPly(6);
});

test("text from a drawing stays text", async () => {
  const text = JSON.stringify(MARKUP);
  const drawing = `
    game.seats = { ${text}, "__proto__" }
    game.drawing = {
      title = ${text}, rules = ${text}, cell_names = table.create(9, ${text}),
      pieces = { { label = ${text}, name = ${text} } }, moves = { ["1"] = ${text} },
      counts = { spare = { label = ${text}, names = { ${text}, ${text}, ${text} } } },
    }
    function game.draw()
      return { { shape = "text", x = 2, y = 2, size = 0.1, text = ${text}, name = ${text}, move = ${text} } }
    end
    return game`;
  serveFile("markup.luau", source("examples/morris.luau").replace(/return game\s*$/, drawing));
  await open("play?game=file:markup.luau&seat2=you&moves=1,2");
  await atPly(2);
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  assert.ok((await page.locator(".board text", { hasText: MARKUP }).count()) >= 3);
  assert.equal(await count("img"), 0);
});

test("the built-in games explain themselves", async () => {
  await open("play?game=nim");
  await page.getByText("Whoever takes the last match loses.").waitFor();
  await page.getByLabel("last").selectOption("wins");
  await page.getByText("Whoever takes the last match wins.").waitFor();
  await button("Take 2").waitFor();

  await open("play?game=kalah");
  await page.getByText("gives you an extra turn").waitFor();
  assert.equal(await page.locator(".board text").getByText("6", { exact: true }).count(), 2);
  await button("South's pit 3, 4 seeds").click();
  await status("Your move again, South.");

  await open("play?game=go&options=komi=5.5");
  await page.getByText(/Scoring is by area.* a komi of 5\.5/).waitFor();
  assert.equal((await download()).name, "go.sgf");
});

test("the winning line or chain is marked", async () => {
  const marked = async () => (await page.locator(".winning").getAttribute("points")).split(" ").length;
  await open("play?game=connect4&seat2=you&moves=1,2,1,2,1,2,1");
  assert.equal(await marked(), 4);
  serveFile("hex.luau", source("examples/hex.luau"));
  await open("play?game=file:hex.luau&options=size=3&seat2=you&moves=a1,a2,b1,b2,c3,c2");
  await status("Game over: Blue wins.");
  assert.equal(await marked(), 3);
});

test("a Go player of patterns passes when all is settled, and its dead stones are shown", async () => {
  serveFile("patterns.json", source("tests/cases/go/champion.json"));
  await open("play?game=go&seat2=file:patterns.json&seat2.milliseconds=100");
  await atPly(0);
  await button("A1, empty").click();
  for (let moves = 2; ; moves += 2) {
    await page.locator(`.history[data-plies="${moves}"], .territory`).first().waitFor();
    await status(/Your move|Game over/);
    if ((await page.getByRole("status").textContent()).includes("Game over")) break;
    await button("pass").click();
  }
  await status("White wins");
  assert.ok((await plies()) < 70);
  await button("A1, Black, dead").waitFor();
  await look("go-dead-stones");
  assert.match((await download()).text, /PB\[a person\].*RE\[W\+88\.5\].*TW\[/s);
});
