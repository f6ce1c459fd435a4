// Line charts.

import { note, short, svg } from "./dom.js";

/** Round numbers that cover a range. @param {number} low @param {number} high @param {number} most */
function ticks(low, high, most) {
  const rough = Math.max((high - low) / most, Math.abs(high) / 100, 1e-3);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((lead) => lead * unit).find((size) => size >= rough) ?? rough;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(1, Math.ceil(high / step) - first) + 1 }, (_, index) => (first + index) * step);
}

/** @param {{ x: number, y: number, low?: number, high?: number }[]} points @param {number} width */
export function chart(points, width) {
  const last = points.at(-1);
  if (!last) return note("Nothing is measured yet.");
  const [left, right, top, bottom] = [44, width - 14, 10, width * 0.48];
  const levels = ticks(Math.min(...points.map((point) => point.low ?? Math.min(0, point.y))), Math.max(...points.map((point) => point.high ?? point.y)), 4);
  /** @param {number} at */
  const x = (at) => left + ((right - left) * at) / Math.max(1, last.x);
  /** @param {number} value */
  const y = (value) => bottom - ((bottom - top) * (value - levels[0])) / (levels[levels.length - 1] - levels[0]);
  /** @param {"y" | "low" | "high"} key */
  const trace = (key) => points.map((point) => `${x(point.x)},${y(point[key] ?? point.y)}`);
  const marks = ticks(0, Math.max(1, last.x), 5).filter((at) => at <= last.x && Number.isInteger(at));
  return svg("svg", { class: "chart", viewBox: `0 0 ${width} ${bottom + 24}`, role: "img", "aria-label": `Now ${short(last.y)}` },
    levels.map((level) => svg("path", { class: "rule", d: `M${left} ${y(level)}H${right}` })),
    levels.map((level) => svg("text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, short(level))),
    marks.map((at) => svg("text", { x: x(at), y: bottom + 18, "text-anchor": "middle" }, short(at))),
    svg("polygon", { class: "band", points: [...trace("low"), ...trace("high").reverse()].join(" ") }),
    svg("polyline", { class: "line", points: trace("y").join(" ") }),
    svg("circle", { class: "dot", cx: x(last.x), cy: y(last.y), r: 3.5 }),
    points.map((point) => svg("circle", { class: "probe", cx: x(point.x), cy: y(point.y), r: 5 },
      svg("title", {}, `Generation ${point.x}: ${short(point.y)}`))));
}
