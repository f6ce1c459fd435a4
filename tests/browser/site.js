// A served folder and a real Chromium, which must be on the path, for one file of tests.
// Set SCREENSHOTS to a folder to keep pictures of the page, and PATIENCE_MS to see a failure sooner.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { after, afterEach, before } from "node:test";
import { chromium } from "playwright-core";

const PLAYBREED = new URL("../../target/release/playbreed", import.meta.url).pathname;
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
const DESKTOP = { width: 1200, height: 860 };
const SCREENS = [
  { width: 390, colorScheme: "dark" },
  ...(process.env.SCREENSHOTS
    ? [
        { width: 390, colorScheme: "light" },
        { width: 1200, colorScheme: "dark" },
      ]
    : []),
  { width: 1200, colorScheme: "light" },
];

export const MARKUP = "<img src=x onerror=alert(1)>";
export const QUICK = set(
  "verdict.games=100",
  "verdict.sims=0",
  "validation.games=40",
  "validation.every=2",
  "progress.games=40",
);
export const folder = mkdtempSync(`${tmpdir()}/playbreed-`);
export let browser, page, url;
let server;
const errors = [];

export function set(...settings) {
  return settings.flatMap((setting) => ["--set", setting]);
}

export function playbreed(...words) {
  return execFileSync(PLAYBREED, words, { cwd: folder, stdio: "pipe" }).toString();
}

export function start(...words) {
  return spawn(PLAYBREED, words, { cwd: folder, stdio: "ignore" });
}

export async function stop(child, signal) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

export function onPath(program) {
  return execFileSync("sh", ["-c", `command -v ${program}`])
    .toString()
    .trim();
}

/** The text of a file of the project. */
export function source(path) {
  return readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
}

/** Puts a file in the served folder. */
export function serveFile(name, text) {
  writeFileSync(`${folder}/runs/${name}`, text);
}

/** Breeds a player for a served rules file in a moment, and returns the address of its game as one file. */
export function exportPage(spec) {
  const run = `exported/${spec.split(".")[0]}`;
  playbreed("evolve", `runs/${spec}`, "--generations", "1", "--out", run, ...QUICK);
  playbreed("export", run, "--lang", "html", "--games", "2", "--out", `${run}.html`);
  return `file://${folder}/${run}.html`;
}

/** Starts the server, in the place of any that is running. */
export async function serve({ directory = "runs", env } = {}) {
  await stopServer();
  const words = ["serve", directory, "--port", url ? new URL(url).port : "0", "--json"];
  server = spawn(PLAYBREED, words, { cwd: folder, env: { ...process.env, ...env } });
  const [announcement] = await once(server.stdout, "data");
  url = JSON.parse(announcement).url;
}

export async function stopServer() {
  if (server) await stop(server);
}

/** Forgets the failed requests that a test has caused on purpose. */
export function forgiveFailedRequests() {
  errors.push(...errors.splice(0).filter((error) => !error.startsWith("Failed to load resource")));
}

before(async () => {
  mkdirSync(`${folder}/runs`);
  await serve();
  browser = await chromium.launch({ executablePath: onPath("chromium") });
  page = await browser.newPage({ reducedMotion: "reduce", viewport: DESKTOP });
  // The page seeds its dice and its players from this.
  await page.addInitScript(() => {
    let state = 1;
    Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  });
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("dialog", (dialog) => errors.push(`a script ran: ${dialog.message()}`));
});

afterEach(async () => {
  const shown = await page.locator(".problem").allTextContents();
  await page.goto("about:blank");
  await page.unrouteAll();
  assert.deepEqual([...errors.splice(0), ...shown], []);
});

after(async () => {
  await browser?.close();
  await stopServer();
  rmSync(folder, { recursive: true });
});

export async function open(route) {
  await page.goto("about:blank");
  await page.goto(`${url}#/${route}`);
}

/** Checks that the page fits a phone and a desktop. */
export async function look(name) {
  for (const { width, colorScheme } of SCREENS) {
    await page.setViewportSize({ ...DESKTOP, width });
    await page.emulateMedia({ colorScheme });
    if (process.env.SCREENSHOTS) {
      const path = `${process.env.SCREENSHOTS}/${name}-${width}-${colorScheme}.png`;
      await page.screenshot({ path, fullPage: true });
    }
    const fits = await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
    assert.ok(fits, `${name} is too wide for ${width}`);
  }
}

export function button(name) {
  return page.getByRole("button", { name, exact: typeof name === "string" });
}

/** Waits until the status says this. */
export function status(text) {
  return page.getByRole("status").filter({ hasText: text }).waitFor();
}

export async function plies() {
  return Number(await page.locator(".history").getAttribute("data-plies"));
}

/** Waits until a person may move after this many plies. */
export async function atPly(count) {
  await page.locator(`.history[data-plies="${count}"]`).waitFor();
  await status(/Your move/);
}

/**
 * Runs in the page. It waits for something to click that differs from `before`, and says where that is.
 */
async function nextClick({ click, before, patience }) {
  for (const began = Date.now(); Date.now() - began < patience;) {
    const status = document.querySelector(".status")?.textContent ?? "";
    const choices = [...document.querySelectorAll(".tabletop .open")];
    const picked = document.querySelectorAll(".picked").length;
    const now = `${document.querySelector(".history")?.dataset.plies} ${picked} ${choices.length}`;
    if (status.startsWith("Game over") || document.querySelector(".problem")) return { isOver: true };
    if (choices.length > 0 && now !== before) {
      const choice = choices[(7 * click + (click >> 2)) % choices.length];
      choice.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = (choice.querySelector(".reach") ?? choice).getBoundingClientRect();
      // Cards overlap, so only their left edges are sure to show.
      return { now, x: x + (choice.matches("[data-card]") ? 6 : width / 2), y: y + height / 2 };
    }
    await new Promise((resolve) => setTimeout(resolve, 4));
  }
  throw new Error(`nothing followed click ${click} at ${location.hash}`);
}

/** Clicks what can be played, this many times or to the end, and then waits for the next choice. */
export async function play(clicks = 2000, tab = page) {
  let before = "";
  for (let click = 0; ; click++) {
    const { isOver, now, x, y } = await tab.evaluate(nextClick, { click, before, patience: PATIENCE_MS });
    if (isOver || click === clicks) return;
    before = now;
    await tab.mouse.click(x, y);
  }
}

export async function download() {
  const [file] = await Promise.all([page.waitForEvent("download"), button("Download").click()]);
  const path = await file.path();
  return { name: file.suggestedFilename(), path, text: readFileSync(path, "utf8") };
}
