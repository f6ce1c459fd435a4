// The page in a real Chromium, which must be on the path.
// Set SCREENSHOTS to a folder to keep pictures of it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, afterEach, before, test } from "node:test";
import { chromium } from "playwright-core";

const PLAYBREED = new URL("../../target/release/playbreed", import.meta.url).pathname;
const QUICK_SETTINGS = [
  "verdict.games=100",
  "verdict.sims=0",
  "validation.games=40",
  "validation.every=2",
  "progress.games=40",
];
const QUICK = QUICK_SETTINGS.flatMap((setting) => ["--set", setting]);
const MARKUP = "<img src=x onerror=alert(1)>";
const SCREENS = [
  { width: 390, colorScheme: "dark" },
  { width: 1200, colorScheme: "light" },
];
const folder = mkdtempSync(`${tmpdir()}/playbreed-`);
const playbreed = (...words) => execFileSync(PLAYBREED, words, { cwd: folder, stdio: "pipe" });
const errors = [];
let server, browser, page, url;

before(async () => {
  server = spawn(PLAYBREED, ["serve", "--port", "0", "--json"], { cwd: folder });
  const [announcement] = await once(server.stdout, "data");
  url = JSON.parse(announcement).url;
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  browser = await chromium.launch({ executablePath });
  page = await browser.newPage({ reducedMotion: "reduce", viewport: { width: 1200, height: 860 } });
  page.setDefaultTimeout(60_000);
  page.on("console", (message) => {
    if (message.type() === "error") errors.push(message.text());
  });
  page.on("pageerror", (error) => errors.push(error.message));
});

afterEach(async () => {
  const logged = errors.splice(0);
  const shown = await page.locator(".problem").allTextContents();
  assert.deepEqual([...logged, ...shown], []);
});

after(async () => {
  await browser?.close();
  server?.kill();
  rmSync(folder, { recursive: true });
});

async function open(route) {
  await page.goto("about:blank");
  await page.goto(`${url}#/${route}`);
}

/** Checks that the page fits a phone and a desktop. */
async function look(name) {
  for (const { width, colorScheme } of SCREENS) {
    await page.setViewportSize({ width, height: 860 });
    await page.emulateMedia({ colorScheme });
    const fits = await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
    assert.ok(fits, `${name} is too wide for ${width}`);
    if (process.env.SCREENSHOTS) {
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${width}.png`, fullPage: true });
    }
  }
}

/** Clicks until the game is over, or this many times. */
async function play(clicks = 1000) {
  for (let click = 0; click < clicks; click++) {
    const status = page.getByRole("status").filter({ hasText: /Your move|Game over/ });
    if ((await status.textContent()).includes("Game over")) return;
    const choices = page.locator(".stage .open");
    const movesBefore = await page.locator(".history li").count();
    await choices.nth((7 * click) % (await choices.count())).click();
    await page.waitForFunction(
      (count) => document.querySelectorAll(".history li").length > count || document.querySelector(".lifted"),
      movesBefore,
    );
  }
}

test("with no runs it says how to breed one, and offers the built-in players", async () => {
  await open("");
  await page.getByText("playbreed evolve othello").waitFor();
  await look("empty");
  await page.getByRole("link", { name: "tictactoe" }).click();
  await page.getByText("Your move").waitFor();
});

for (const game of ["nim", "tictactoe", "connect4", "kalah", "othello", "go", "file:pig.luau"]) {
  test(`${game} can be played to the end by clicking`, async () => {
    if (game.startsWith("file:")) {
      mkdirSync(`${folder}/runs`, { recursive: true });
      playbreed("new", "runs/pig.luau", "--template", "dice");
    }
    await open(`play?game=${game}&player=greedy`);
    await play(game === "nim" || game === "tictactoe" ? 1 : 3);
    await page.getByText("Your move").waitFor();
    await look(game.replace(/\W/g, "-"));
    await play();
    assert.match(await page.getByRole("status").textContent(), /Game over/);
    if (game === "go") await look("go-over");
  });
}

for (const template of ["cards", "bids"]) {
  test(`the template ${template} is played to the end, with its secrets face down until then`, async () => {
    playbreed("new", `runs/${template}.luau`, "--template", template);
    await open(`play?game=file:${template}.luau&player=greedy`);
    await play(2);
    await page.getByText("Your move").waitFor();
    if (template === "cards") assert.ok((await page.locator(".history .face-down").count()) >= 3);
    await look(template);
    await play();
    assert.match(await page.getByRole("status").textContent(), /Game over/);
    assert.equal(await page.locator(".history .face-down").count(), 0);
    await look(`${template}-over`);
  });
}

test("a Go player of patterns passes when all is settled, and its dead stones are shown", async () => {
  cpSync(new URL("../cases/go/champion.json", import.meta.url), `${folder}/runs/patterns.json`);
  await open("play?game=go&player=file:patterns.json");
  await page.getByText("Your move").waitFor();
  await page.getByRole("button", { name: "A1, empty" }).click();
  const status = page.getByRole("status").filter({ hasText: /Your move|Game over/ });
  for (let moves = 2; ; moves += 2) {
    await page.waitForFunction(
      (count) =>
        document.querySelectorAll(".history li").length >= count || document.querySelector(".territory"),
      moves,
    );
    if ((await status.textContent()).includes("Game over")) break;
    await page.getByRole("button", { name: "pass" }).click();
  }
  assert.match(await status.textContent(), /White wins/);
  assert.ok((await page.locator(".history li").count()) < 70);
  await page.getByRole("button", { name: "A1, Black, dead" }).waitFor();
  await look("go-dead-stones");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download").click()]);
  assert.match(readFileSync(await download.path(), "utf8"), /RE\[W\+88\.5\].*TW\[/s);
});

test("shapes and a policy are drawn", async () => {
  const small = ["imitation.games=6", "imitation.sims=200", "training.sims=10", "optimiser.pairs=2"];
  const untested = ["verdict.games=2", "verdict.sims=0", "progress.yardstick=random"];
  const settings = [...small, ...untested].flatMap((setting) => ["--set", setting]);
  playbreed("evolve", "go", "--generations", "4", "--out", "patterns/go", ...settings);
  await page.goto(`file://${folder}/patterns/go/report.html`);
  await page.locator(".shape .piece").first().waitFor();
  await page.locator(".sample .mark").first().waitFor();
  await look("run-go");
});

test("a game looks as it declares", async () => {
  await open("play?game=nim");
  await page.getByRole("button", { name: "Take 2" }).waitFor();
  assert.equal(await page.locator(".matches i").count(), 21);
  await open("play?game=go");
  await page.locator('.board[data-board="crossings"][data-pieces="black-and-white"]').waitFor();
  assert.equal(await page.getByText("Download").getAttribute("download"), "game.sgf");
});

test("a move from one cell to another takes two clicks", async () => {
  cpSync(new URL("../../examples/breakthrough.luau", import.meta.url), `${folder}/runs/breakthrough.luau`);
  await open("play?game=file:breakthrough.luau&player=random");
  await page.locator(".grid .open").first().click();
  await page.locator(".grid .hint").first().click();
  await page.locator(".history li").nth(1).waitFor();
  await look("breakthrough");
});

test("a network is drawn, and so are unused cells and neutral pieces", async () => {
  cpSync(new URL("../games/quarry.luau", import.meta.url), `${folder}/runs/quarry.luau`);
  await open("play?game=file:quarry.luau&player=random");
  await page.getByRole("button", { name: "boulder-5" }).click();
  await page.locator(".grid .piece.neutral").first().waitFor();
  assert.equal(await page.locator(".grid .unused").count(), 2);
  await look("quarry");
  const network = ["--set", "genome.kind=network", "--generations", "3", "--out", "networks/quarry"];
  playbreed("evolve", "runs/quarry.luau", ...network, ...QUICK);
  await page.goto(`file://${folder}/networks/quarry/report.html`);
  await page.getByText("What the hidden units that matter most look at").waitFor();
  await look("network");
});

test("the keyboard, undo, redo, scores and the record work", async () => {
  await open("play?game=othello");
  await page.getByRole("button", { name: "c3, empty" }).focus();
  await page.getByText("Your move").waitFor();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await page.locator(".history li").nth(1).waitFor();
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByText("None yet.").waitFor();
  await page.getByRole("button", { name: "Redo" }).click();
  await page.locator(".history li").nth(1).waitFor();
  await page.getByLabel("Show its score").check();
  await page.locator(".mark").first().waitFor();
  await look("scores");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download").click()]);
  const replayed = JSON.parse(playbreed("replay", "othello", await download.path(), "--json"));
  assert.equal(replayed.moves[0], "d3");
});

test("two players can be watched", async () => {
  await open("play?game=tictactoe&player=perfect");
  await page.locator(".seat select").first().selectOption("perfect");
  await page.getByText("Game over: a draw.").waitFor();
});

test("a running evolution updates its page", async () => {
  const run = spawn(PLAYBREED, ["evolve", "nim", "--time", "5m", "--threads", "1"], {
    cwd: folder,
    stdio: "ignore",
  });
  try {
    await open("");
    await page.getByRole("link", { name: /nim-1/ }).click();
    await page.locator(".consensus").first().waitFor();
    const totals = await page.locator(".totals").textContent();
    await page.waitForFunction((text) => document.querySelector(".totals").textContent !== text, totals);
    await page.locator("h1").getByText("breeding").waitFor();
  } finally {
    run.kill("SIGINT");
  }
  await once(run, "exit");
  await page.getByText("Improved:").waitFor();
  await page.locator(".inside .bits").waitFor();
  await look("run-nim");
});

const GENOMES = {
  "othello-squares": ".heat",
  "kalah-weights": ".bar",
  othello: ".findings .heat",
  "othello-trees": ".tree",
  "tictactoe-funge": ".code",
  "go-registers": ".listing",
};
for (const [recipe, picture] of Object.entries(GENOMES)) {
  test(`${recipe} can be looked inside, in the page and in its report`, async () => {
    const size =
      recipe === "othello"
        ? ["--islands", "2", "--set", "learning.games=200"]
        : ["--set", "optimiser.population=12"];
    playbreed("evolve", recipe, "--generations", "8", ...size, ...QUICK);
    await open(`run?name=${recipe}-1`);
    await page.locator(picture).first().waitFor();
    if (picture === ".code") {
      await page.getByRole("button", { name: "Step" }).click();
      await page.getByText(/Step 2 of/).waitFor();
    }
    await look(`run-${recipe}`);
    await page.getByText("Play against it").click();
    await play(1);
    await page.goto(`file://${folder}/runs/${recipe}-1/report.html`);
    await page.locator(picture).first().waitFor();
    assert.equal(await page.locator("svg.chart").count(), 4);
  });
}

test("a forecast has a page, a broken run shows as broken, and names stay text", async () => {
  const weather = readFileSync(new URL("../../examples/seattle-weather.csv", import.meta.url), "utf8");
  writeFileSync(`${folder}/weather.csv`, weather.replace("temp_max", `</script>${MARKUP}`));
  playbreed(
    "forecast",
    "weather.csv",
    "--target",
    `</script>${MARKUP}`,
    "--generations",
    "8",
    "--out",
    `runs/${MARKUP}`,
  );
  mkdirSync(`${folder}/runs/spoilt`);
  writeFileSync(`${folder}/runs/spoilt/run.db`, "rubbish");
  await open("");
  await page.getByText("broken", { exact: true }).waitFor();
  await look("runs");
  await page.getByText(MARKUP).click();
  await page.locator(".artifact").waitFor();
  await page.getByText("Rows a second").waitFor();
  await page.getByRole("columnheader", { name: "Skill" }).waitFor();
  assert.ok(await page.getByText("Play against it").isHidden());
  await look("run-forecast");
  await page.goto(`file://${folder}/runs/${MARKUP}/report.html`);
  await page.locator(".artifact").waitFor();
  assert.equal(await page.locator("img").count(), 1);
});
