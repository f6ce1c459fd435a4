// The plain shapes that a game's own function draws.

import { css } from "./colours.js";
import { svg } from "./dom.js";
import { listed } from "./geometry.js";
import { label } from "./pieces.js";

/**
 * What can be clicked. Each such thing answers to some spots, such as "cell 3" or "row ones".
 * @typedef {object} Controls
 * @property {(spots: string[]) => import("./dom.js").Attributes} spot Gives the attributes of such a thing.
 * @property {(spots: string[]) => string | undefined} mark The score of the move that ends there.
 */

/** @param {DrawnShape} shape @param {number} scale @param {import("./dom.js").Attributes} attributes */
function figure(shape, scale, attributes) {
  if ("points" in shape) {
    const points = listed(shape.points.map(([x, y]) => [x * scale, y * scale]));
    return svg(shape.shape === "line" ? "polyline" : "polygon", { points, ...attributes });
  }
  const [x, y] = [shape.x * scale, shape.y * scale];
  if (shape.shape === "text") return label(shape.text, { x, y, size: shape.size * scale }, attributes);
  const radius = shape.radius * scale;
  if (shape.shape === "circle") return svg("circle", { cx: x, cy: y, r: radius, ...attributes });
  const size = { width: shape.width * scale, height: shape.height * scale };
  return svg("rect", { x, y, ...size, rx: radius, ...attributes });
}

/**
 * @param {DrawnShape[]} shapes
 * @param {number} scale From the shapes' coordinates to the picture's.
 * @param {Controls} [controls]
 */
export function drawShapes(shapes, scale, controls) {
  /** @type {Map<string, number>} */
  const seen = new Map();
  return shapes.map((shape, index) => {
    const isLine = shape.shape === "line";
    // A shape with no colour at all is drawn in ink.
    const fill = isLine ? "none" : (shape.fill ?? (shape.stroke ? "none" : "ink"));
    const stroke = shape.stroke ?? (isLine ? (shape.fill ?? "ink") : "none");
    const thickness = shape.thickness === null ? 4 : shape.thickness * scale;
    const body = figure(shape, scale, {
      style: { fill: css(fill), stroke: css(stroke), "stroke-width": thickness },
    });
    if (shape.move === null || !controls) {
      const name = shape.name ? { role: "img", "aria-label": shape.name } : { "aria-hidden": "true" };
      return svg("g", { class: "inert", "data-key": `scenery ${index}`, ...name }, body);
    }
    const copy = seen.get(shape.move) ?? 0;
    seen.set(shape.move, copy + 1);
    const attributes = {
      ...controls.spot([`shape ${shape.move}`]),
      "data-key": `shape ${shape.move} ${copy}`,
      role: "button",
      "aria-label": shape.name ?? shape.move,
    };
    // A line is marked from behind, so that its own colour shows.
    const halo = figure(shape, scale, {
      class: isLine ? "line-halo" : "halo",
      style: { "--thickness": `${thickness}px` },
    });
    return svg("g", attributes, isLine ? [halo, body] : [body, halo]);
  });
}
