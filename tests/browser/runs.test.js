// The list of runs, a run's page, and its report.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import {
  MARKUP,
  QUICK,
  button,
  exportPage,
  folder,
  look,
  onPath,
  open,
  page,
  play,
  playbreed,
  serve,
  serveFile,
  set,
  source,
  start,
  status,
  stop,
  url,
} from "./site.js";

const badge = (text) => page.locator("h1").getByText(text).waitFor();

/** Checks that the page has every word and figure of the verdict that the terminal printed. */
async function assertSaysAll(printed) {
  const verdict = printed.slice(printed.indexOf("\n\n")).split("The champion is in")[0];
  const card = page.locator(".card", { has: page.getByRole("heading", { name: "Verdict" }) });
  await card.locator(".verdict").waitFor();
  const shown = (await card.textContent()).toLowerCase();
  const phrases = verdict
    .toLowerCase()
    .split(/\n| {2,}/)
    .map((phrase) => phrase.trim());
  assert.ok(phrases.length > 12);
  assert.deepEqual(
    phrases.filter((phrase) => !shown.includes(phrase) && !phrase.includes("runs/")),
    [],
  );
}

test("with no runs it says how to breed one into the served folder", async () => {
  await serve({ directory: "my games" });
  await open("");
  await page.getByText("No runs in my games yet").waitFor();
  await page.getByText("playbreed evolve othello --out 'my games/othello-1'").waitFor();
  await look("empty");
  await page.getByRole("link", { name: "tictactoe" }).click();
  await status("Your move");
  await page.goto("about:blank");
  await serve();
});

test("a live run updates its page, and leaves alone what is being inspected", async () => {
  const run = start(
    "evolve",
    "tictactoe-funge",
    "--time",
    "5m",
    "--threads",
    "1",
    "--out",
    "runs/live",
    ...QUICK,
  );
  try {
    await open("");
    await page.getByRole("link", { name: /live/ }).click();
    await badge("breeding");
    await page.getByText("As text").click();
    const inspected = await page.locator("details[open]").elementHandle();
    const totals = await page.locator(".totals").textContent();
    await page.waitForFunction((text) => document.querySelector(".totals").textContent !== text, totals);
    await stop(run, "SIGINT");
    await page.locator(".verdict").waitFor();
    assert.ok(await inspected.evaluate((details) => details.isConnected && details.open));
  } finally {
    await stop(run, "SIGKILL");
  }
});

test("a tuning shows its paths while it goes on, and then its verdict", async () => {
  writeFileSync(`${folder}/score.sh`, "sleep 0.02; echo $((-($1 - 7) * ($1 - 7)))");
  const flags = ["--param", "x=1,0,20,int", "--time", "5m", "--out", "runs/tuned"];
  const run = start("tune", "--score", `sh score.sh {x} '${MARKUP}'`, ...flags);
  try {
    await open("");
    await page.getByRole("link", { name: /tuned/ }).click();
    await page.getByAltText("The chart of the tuning").waitFor();
    await page.getByText(`sh score.sh 7 '${MARKUP}'`).waitFor();
    await stop(run, "SIGINT");
    await page.getByText("The values beat the start").waitFor();
    assert.equal(await page.getByText("Diversity").count(), 0);
    await look("run-tuning");
  } finally {
    await stop(run, "SIGKILL");
  }
});

test("a run is live for as long as it holds its lock", async () => {
  const run = start("evolve", "nim", "--time", "5m", "--threads", "1");
  try {
    await open("");
    await page.getByRole("link", { name: /nim-1/ }).click();
    await page.locator(".consensus").first().waitFor();
    await page.locator(".inside .bits").waitFor();
    run.kill("SIGSTOP");
    for (const file of ["run.db", "run.db-wal"]) utimesSync(`${folder}/runs/nim-1/${file}`, 0, 0);
    await page.reload();
    await badge("breeding");
    utimesSync(`${folder}/runs/nim-1/run.db-wal`, new Date(), new Date());
  } finally {
    await stop(run, "SIGKILL");
  }
  await page.reload();
  assert.equal(await page.locator("h1 .badge").textContent(), "stopped");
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
        ? ["--islands", "2", ...set("learning.games=200")]
        : set("optimiser.population=12");
    const printed = playbreed("evolve", recipe, "--generations", "8", ...size, ...QUICK);
    await open(`run?name=${recipe}-1`);
    await page.locator(picture).first().waitFor();
    await page.locator(".descent li").first().waitFor();
    await assertSaysAll(printed);
    await look(`run-${recipe}`);
    await page.getByText("Play against it").click();
    await play(1);
    await page.goto(`file://${folder}/runs/${recipe}-1/report.html`);
    await page.locator(picture).first().waitFor();
    assert.equal(await page.locator("svg.chart:visible").count(), 4);
  });
}

test("charts read on a phone and in the dark", async () => {
  await open("run?name=othello-squares-1");
  await page.locator(".chart:visible").first().waitFor();
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  const labels = await page
    .locator(".chart:visible text")
    .evaluateAll((texts) =>
      texts.map((text) => [
        parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
        getComputedStyle(text).fill,
      ]),
    );
  assert.ok(labels.length > 8);
  assert.deepEqual(
    labels.filter(([size, fill]) => size < 10 || fill !== "rgb(155, 166, 174)"),
    [],
  );
  await look("run-charts");
});

test("the stepper keeps a critter's pointer in view, and shows its move", async () => {
  await page.setViewportSize({ width: 390, height: 200 });
  await open("run?name=tictactoe-funge-1");
  await page.getByText(/It chooses [a-c][1-3]\./).waitFor();
  await button("Step").click();
  await page.getByText(/Step 2 of/).waitFor();
  const hidden = await page.getByLabel("Step").evaluate((slider) => {
    const steps = Array.from({ length: Number(slider.max) + 1 }, (_, step) => step);
    return steps.filter((step) => {
      slider.value = step;
      slider.dispatchEvent(new Event("input"));
      const [code, pointer] = [".planes", "[data-pointer]"].map((part) =>
        document.querySelector(part)?.getBoundingClientRect(),
      );
      return pointer && (pointer.top < code.top - 1 || pointer.bottom > code.bottom + 1);
    });
  });
  assert.deepEqual(hidden, []);
  await page.getByText(/The move that it makes is [a-c][1-3]\./).waitFor();
  await look("stepper");
});

test("the page is right for one seat, for four, and with stakes", async () => {
  serveFile("puzzle.luau", source("templates/puzzle.luau"));
  let printed = playbreed("evolve", "runs/puzzle.luau", "--generations", "3", ...QUICK);
  await open("run?name=puzzle-1");
  await assertSaysAll(printed);
  await page.getByRole("heading", { name: "Points a game" }).waitFor();
  await page.getByText("Inside the champion").waitFor();
  await look("run-puzzle");
  await page.getByText("Watch it play").click();
  await status("Game over: a score of");

  serveFile("pig.luau", source("templates/dice.luau"));
  const weights = [...set("genome.kind=weights", "optimiser.population=8"), ...QUICK];
  printed = playbreed("evolve", "runs/pig.luau,seats=4,target=20", "--generations", "6", ...weights);
  await open("run?name=pig-1");
  await assertSaysAll(printed);
  await page.getByText("Equals score 0.25.").waitFor();
  const swatches = await page
    .locator(".swatch")
    .evaluateAll((all) => all.map((one) => [Number(one.textContent), one.style.background]));
  assert.deepEqual(
    swatches.filter(([score, colour]) => score !== 0.25 && colour.includes("--for") !== score > 0.25),
    [],
  );
  await look("run-pig");

  printed = playbreed("evolve", "kuhn", "--generations", "3", ...QUICK);
  await open("run?name=kuhn-1");
  await assertSaysAll(printed);
  assert.match(printed, /wins .* a game/);
});

test("the grid follows a run that is resumed, and an inspected champion waits", async () => {
  await open("run?name=othello-squares-1");
  const newest = page.locator(".ages tr:last-child td:first-child");
  const before = Number(await newest.textContent());
  await page.getByText("As text").click();
  playbreed("resume", "runs/othello-squares-1", "--generations", "60");
  const latest = JSON.parse(playbreed("show", "runs/othello-squares-1", "--json")).champions.at(-1);
  assert.ok(latest > before);
  await newest.getByText(String(latest), { exact: true }).waitFor();
  await button("Show the newer champion").waitFor();
  const inspected = await page.locator("details[open] pre").textContent();
  await button("Show the newer champion").click();
  assert.notEqual(await page.locator("details pre").textContent(), inspected);
});

test("tuples are drawn on the game's own board, and so is a network", async () => {
  serveFile("hex.luau", source("examples/hex.luau"));
  playbreed("evolve", "runs/hex.luau,size=5", "--generations", "8", ...QUICK);
  await open("run?name=hex-1");
  const outline = await page.locator(".findings .heat .read").first().getAttribute("points");
  assert.equal(outline.split(" ").length, 6);
  await look("run-hex");

  serveFile("quarry.luau", source("tests/games/quarry.luau"));
  playbreed("evolve", "runs/quarry.luau", ...set("genome.kind=network"), "--generations", "3", ...QUICK);
  await page.goto(`file://${folder}/runs/quarry-1/report.html`);
  await page.getByText("What the hidden units that matter most look at").waitFor();
  await look("run-network");
});

test("heat maps have one scale, coordinates and a count, and terms explain themselves", async () => {
  await open("run?name=hex-1");
  const maps = page.locator(".card", { hasText: "tuple by tuple" });
  await maps.getByText(/All the maps share this scale\. These are 36 of \d+\./).waitFor();
  assert.equal(await maps.locator(".axes").first().textContent(), "abcde12345");
  const fills = await maps
    .locator("polygon[style]")
    .evaluateAll((cells) => cells.map((cell) => cell.style.fill));
  const strongest = fills.filter((fill) => fill.includes(" 85%"));
  assert.ok(
    strongest.length > 0 && strongest.length < 36,
    `${strongest.length} cells are at the end of the scale`,
  );
  await page.locator(".descent .heat .read").first().waitFor();

  await open("run?name=othello-1");
  assert.match(await page.locator("abbr", { hasText: "swh" }).getAttribute("title"), /weighted squares/);
  await page.locator("dl").getByText("The standard weighted squares").waitFor();
});

test("shapes and a policy are drawn", async () => {
  const small = set("imitation.games=6", "imitation.sims=200", "training.sims=10", "optimiser.pairs=2");
  const untested = set("verdict.games=2", "verdict.sims=0", "progress.yardstick=random");
  playbreed("evolve", "go", "--generations", "4", "--out", "patterns/go", ...small, ...untested);
  await page.goto(`file://${folder}/patterns/go/report.html`);
  await page.locator(".shape .piece").first().waitFor();
  await page.locator(".sample .mark").first().waitFor();
  await look("run-go");
});

test("the list shows damage, sorts numbers as numbers, and keeps names as text", async () => {
  for (const name of ["copy-10", "copy-9", "copy-cut"]) {
    cpSync(`${folder}/runs/kalah-weights-1`, `${folder}/runs/${name}`, { recursive: true });
  }
  truncateSync(`${folder}/runs/copy-cut/champion.json`, 100);
  mkdirSync(`${folder}/runs/copy-spoilt`);
  writeFileSync(`${folder}/runs/copy-spoilt/run.db`, "rubbish");
  const target = `</script>${MARKUP}`;
  writeFileSync(`${folder}/weather.csv`, source("examples/seattle-weather.csv").replace("temp_max", target));
  const printed = playbreed(
    "forecast",
    "weather.csv",
    "--target",
    target,
    "--generations",
    "8",
    "--out",
    `runs/${MARKUP}`,
  );
  await open("");
  await page.getByText("damaged", { exact: true }).first().waitFor();
  const titles = await page.locator("h2", { hasText: "copy-" }).allTextContents();
  assert.deepEqual(
    titles.map((title) => title.replace(/(?<=\d)\D+$/, "")),
    ["copy-9", "copy-10", "copy-cutdamaged", "copy-spoiltdamaged"],
  );
  await look("runs");

  await page.getByText(MARKUP).click();
  await page.locator(".artifact").waitFor();
  await page.getByText("Rows a second").waitFor();
  await assertSaysAll(printed.slice(0, printed.indexOf("\nscript_img")));
  assert.equal(await page.getByText("Play against it").count(), 0);
  await look("run-forecast");
  await page.goto(`file://${folder}/runs/${MARKUP}/report.html`);
  await page.locator(".artifact").waitFor();
  assert.equal(await page.locator("img").count(), 1);
});

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

test("the migrants of a real cluster are listed", async () => {
  const port = await freePort();
  const words = ["-js", "-a", "127.0.0.1", "-p", String(port), "-sd", "store"];
  const children = [spawn(onPath("nats-server"), words, { cwd: folder })];
  try {
    await new Promise((ready) =>
      children[0].stderr.on("data", (log) => log.includes("Server is ready") && ready()),
    );
    for (const [name, seed] of [
      ["ann", "1"],
      ["bob", "2"],
    ]) {
      const node = [
        "--cluster",
        `nats://127.0.0.1:${port}`,
        "--node",
        name,
        "--seed",
        seed,
        "--out",
        `runs/${name}`,
      ];
      children.push(start("evolve", "othello-squares", "--threads", "1", "--time", "5m", ...node, ...QUICK));
    }
    await open("");
    await page.getByRole("link", { name: /^ann/ }).click();
    await page
      .locator(".card", { hasText: "Migrants" })
      .getByRole("cell", { name: "bob.1", exact: true })
      .first()
      .waitFor();
    await look("run-cluster");
  } finally {
    for (const child of children.reverse()) await stop(child, "SIGKILL");
  }
});

// Playwright drives only its own build of Firefox.
test("Firefox plays a game, served and exported, and opens a report", async () => {
  const firefox = await puppeteer.launch({ browser: "firefox", executablePath: onPath("firefox-esr") });
  try {
    const tab = await firefox.newPage();
    const errors = [];
    tab.on("pageerror", (error) => errors.push(error.message));
    const served = `${url}#/play?game=file:hex.luau&options=size=3&player=random`;
    for (const address of [served, exportPage("hex.luau,size=3")]) {
      await tab.goto(address);
      await play(2000, tab);
      assert.match(await tab.$eval(".status", (status) => status.textContent), /^Game over: (Red|Blue) wins/);
    }
    if (process.env.SCREENSHOTS) await tab.screenshot({ path: `${process.env.SCREENSHOTS}/firefox.png` });
    await tab.goto(`file://${folder}/runs/hex-1/report.html`);
    await tab.waitForSelector(".findings .heat", { visible: true });
    await tab.waitForSelector(".wide-only svg.chart", { visible: true });
    assert.deepEqual(errors, []);
  } finally {
    await firefox.close();
  }
});
