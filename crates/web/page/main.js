// Shows the page that the address names. A page stops its work once it has left the document.

import { h, problem, put } from "./dom.js";
import { showPlay } from "./play.js";
import { showRun, showRuns } from "./runs.js";

function route() {
  const [name, search] = location.hash.slice(2).split("?");
  const [page, query] = [h("div"), new URLSearchParams(search)];
  document.querySelector("main")?.replaceChildren(page);
  document.querySelectorAll("nav a").forEach((tab, index) => tab.setAttribute("aria-current", String((name === "play") === (index === 1))));
  const shown = name === "play" ? showPlay(page, query) : name === "run" ? showRun(page, query.get("name") ?? "") : showRuns(page);
  shown.catch((error) => put(page, problem(error)));
}

const { style } = document.documentElement;
style.colorScheme = localStorage.getItem("theme") ?? "";
document.getElementById("theme")?.addEventListener("click", () => {
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme);
});
addEventListener("hashchange", route);
route();
