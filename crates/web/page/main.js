// Shows the page that the address names. Leaving a page stops its work, on the server too.

import { connection } from "./api.js";
import { h, problem, put } from "./dom.js";
import { showPlay } from "./play.js";
import { showRun, showRuns } from "./runs.js";

let visit = new AbortController();

async function route() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const [name, ...search] = location.hash.slice("#/".length).split("?");
  const query = new URLSearchParams(search.join("?"));
  const page = h("div");
  document.querySelector("main")?.replaceChildren(page);

  const currentTab = name === "play" ? "#/play" : "#/";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.setAttribute("aria-current", String(tab.getAttribute("href") === currentTab));
  }

  try {
    if (name === "play") await showPlay(page, query, signal);
    else if (name === "run") await showRun(page, query.get("name") ?? "", signal);
    else await showRuns(page, signal);
  } catch (error) {
    if (!signal.aborted) put(page, problem(error));
  }
}

/** @param {string} theme Light, dark, or nothing for the system's choice. */
function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
}

function switchTheme() {
  const { theme } = document.documentElement.dataset;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  setTheme(isDark ? "light" : "dark");
}

setTheme(localStorage.getItem("theme") ?? "");
document.getElementById("theme")?.addEventListener("click", switchTheme);
document.body.append(connection);
addEventListener("hashchange", route);
void route();
