// A position on a game's board, or in the picture of shapes that takes the board's place.

import { asLine, css } from "./colours.js";
import { classes, h, svg } from "./dom.js";
import { UNIT, geometryOf, listed } from "./geometry.js";
import { axesOf, framed, ground, groundColours, isSparseGraph, regionOutlines } from "./grid.js";
import { hintsOf } from "./hints.js";
import { describeContent, drawPiece, label, ownerOf, seatPiece } from "./pieces.js";
import { drawShapes } from "./shapes.js";
import { winningLines } from "./winning-line.js";

/** @typedef {import("./geometry.js").Place} Place */

/**
 * @typedef {object} Options
 * @property {import("./shapes.js").Controls} [controls] They are present where a person may move.
 * @property {string[]} [tints] A colour for each cell.
 * @property {string[]} [labels] Text for each cell.
 * @property {number | null} [last] The cell of the last move.
 */

/** The width of a picture of shapes, whatever its canvas. */
const PICTURE_WIDTH = 800;
/** Pieces on these boards are round and nearly touch, so a cell is marked by a ring. */
const ROUND_CELLS = ["points", "holes"];

/**
 * The cells that the last move on the board changed, with those of its mover's moves just before.
 * @param {Game} game
 * @param {PlayedMove[]} history
 */
function changedCells(game, history) {
  const onBoard = (/** @type {PlayedMove} */ { changes }) =>
    changes.map(([cell]) => cell).filter((cell) => cell < game.width * game.height);
  const last = history.findLastIndex((move) => onBoard(move).length > 0);
  if (last < 0) return new Set();
  const { seat } = history[last];
  const isOneTurn = seat !== null && game.seats.length > 1;
  const before = history.findLastIndex((move, ply) => ply < last && !(isOneTurn && move.seat === seat));
  return new Set(history.slice(before + 1, last + 1).flatMap(onBoard));
}

/**
 * For each cell, the seat that last changed it. It stands for an owner where the rules keep none.
 * @param {PlayedMove[]} history
 */
function authors(history) {
  return new Map(history.flatMap(({ seat, changes }) => changes.map(([cell]) => [cell, seat])));
}

/**
 * The size of a piece on a board of points. Go's stones touch, but elsewhere that would hide the lines.
 * @param {Game} game
 */
function pointShare(game) {
  return isSparseGraph(game) ? 0.8 : 1.15;
}

/** @param {Game} game @param {Place} place @param {number} content @param {number | null} author */
function drawContent(game, place, content, author) {
  const { board, pieces, colours } = game.drawing;
  if (content === 0) return null;
  const piece = pieces[content - 1];
  const isBox = board === "edges" && place.role === "cell" && (!piece || (game.kinds === 1 && !piece.label));
  if (place.role !== "cell" || isBox) {
    const seat = ownerOf(game, content) ?? author;
    const colour = (game.pieces === 0 && piece?.colour) || (seat === null ? "ink" : colours[seat]);
    const attributes = { class: isBox ? "box" : "edge", style: { fill: asLine(colour) } };
    return svg("polygon", { points: listed(place.outline), ...attributes });
  }
  if (!piece)
    return label(
      String(content),
      { ...place, size: 0.5 * place.size, room: 0.8 * place.size },
      { class: "count" },
    );
  const size = board === "points" ? pointShare(game) * place.size : place.size;
  const shape = game.pieces === 0 ? { shape: piece.shape ?? (piece.colour ? "tile" : "text") } : {};
  const text = game.pieces === 0 && !piece.shape ? { label: piece.label ?? String(content) } : {};
  return drawPiece({ ...piece, ...shape, ...text }, { ...place, size });
}

/** @param {Game} game @param {Place} place @param {string} kind @param {import("./dom.js").Style} [style] */
function outline(game, { x, y, outline, role }, kind, style) {
  if (ROUND_CELLS.includes(game.drawing.board ?? "")) {
    const radius = game.drawing.board === "points" ? 0.43 * pointShare(game) * UNIT : 0.44 * UNIT;
    return svg("circle", { class: kind, cx: x, cy: y, r: radius, style });
  }
  const share = role === "cell" ? 0.94 : 1;
  /** @type {import("./geometry.js").Point[]} */
  const inset = outline.map(([right, below]) => [x + share * (right - x), y + share * (below - y)]);
  return svg("polygon", { class: kind, points: listed(inset), style });
}

/** @param {Game} game @param {Position} position @param {Options} options */
function drawCells(game, position, { controls, tints, labels, last }) {
  const changed = changedCells(game, position.history);
  // Only edges and boxes take their authors' colours, and a history may be thousands of moves.
  const hasEdges = game.drawing.board === "edges" || game.drawing.board === "walls";
  const authorOf = authors(hasEdges ? position.history : []);
  const hasAxes = axesOf(game) !== undefined;
  return geometryOf(game).places.map((place) => {
    const { cell, x, y, size } = place;
    const isDot = game.drawing.board === "edges" && place.role === "dot";
    if (isDot && controls?.spot([`cell ${cell}`])["aria-disabled"] !== "false") return null;
    const name = game.drawing.cell_names[cell];
    const content = position.contents[cell] ?? 0;
    const isDead = position.dead.includes(cell);
    const owner = position.territory[cell] ?? null;
    const spots = [`cell ${cell}`, `column ${place.column}`];
    const text = labels?.[cell] ?? controls?.mark(spots.slice(0, place.row === 0 ? 2 : 1));
    const isMain = cell === last || !changed.has(last);
    const description = `${name}, ${describeContent(game, content)}${isDead ? ", dead" : ""}`;
    return svg(
      "g",
      {
        ...(controls && { ...controls.spot(spots), role: "button", "aria-label": description }),
        "data-key": `cell ${cell}`,
        "data-cell": classes({ [place.role]: true, full: content > 0, dead: isDead }),
      },
      svg("polygon", { class: "reach", points: listed(place.reach) }),
      tints && outline(game, place, "tint", { fill: tints[cell] }),
      !hasAxes &&
        content === 0 &&
        label(name, { x, y: y + 0.3 * size, size: 0.2 * size, room: size }, { class: "name" }),
      place.role === "edge" && changed.has(cell) && outline(game, place, "changed glow"),
      drawContent(game, place, content, authorOf.get(cell) ?? null),
      owner !== null &&
        (content === 0 || isDead) &&
        svg(
          "g",
          { class: "territory" },
          drawPiece({ shape: "square", colour: game.drawing.colours[owner] }, { x, y, size: 0.45 * size }),
        ),
      place.role !== "edge" &&
        changed.has(cell) &&
        outline(game, place, isMain ? "changed" : "changed lesser"),
      controls && outline(game, place, "halo"),
      controls && !text && svg("circle", { class: "pip", cx: x, cy: y, r: 0.1 * size }),
      text && label(text, { x, y, size: 0.3 * UNIT, room: 0.9 * UNIT }, { class: "mark" }),
    );
  });
}

/**
 * A large piece over each region that a count says is taken.
 * @param {Game} game
 * @param {Position} position
 */
function takenRegions(game, { contents }) {
  const counts = game.counts.filter((count) => hintsOf(game, count)?.style === "regions");
  return counts.flatMap(({ name, owner, first, holds }) =>
    game.drawing.regions.map((region, index) => {
      const value = contents[first + index];
      const places = region.flatMap((cell) => geometryOf(game).byCell[cell] ?? []);
      if (!value || places.length === 0) return null;
      // A count that is not per seat holds the number of the seat, unless it is an index.
      const seat = owner ?? (holds === "numbers" && value <= game.seats.length ? value - 1 : null);
      const colour = hintsOf(game, { name })?.colour;
      const fill = css(colour ?? (seat === null ? "#f2c230" : game.drawing.colours[seat]));
      const veils = places.map(({ outline }) =>
        svg("polygon", { class: "veil", points: listed(outline), style: { "--seat": fill } }),
      );
      const mean = (/** @type {"x" | "y"} */ axis) =>
        places.reduce((sum, place) => sum + place[axis], 0) / places.length;
      const middle = { x: mean("x"), y: mean("y"), size: Math.sqrt(places.length) * UNIT };
      const description = `${name} ${index + 1}${seat === null ? "" : `: ${game.seats[seat]}`}`;
      const attributes = {
        class: classes({ inert: true, taken: seat !== null }),
        role: "img",
        "aria-label": description,
      };
      return svg("g", attributes, veils, seat !== null && drawPiece(seatPiece(game, seat), middle));
    }),
  );
}

/** @param {Game} game @param {Position} position @param {Options} options */
function drawGrid(game, position, options) {
  const { board, borders } = game.drawing;
  const { places, scale } = geometryOf(game);
  const hasWideMargin = board === "edges" || Object.values(borders).some(Boolean);
  const margin = hasWideMargin ? 0.22 * UNIT : 0.06 * UNIT;
  const dots = places.filter(({ role }) => board === "edges" && role === "dot");
  const lines = winningLines(game, position).map((line) =>
    svg("polyline", { class: "winning", points: listed(line.map(({ x, y }) => [x, y])) }),
  );
  return framed(
    game,
    { margin, textShare: 0.032 },
    { role: "group", "aria-label": "Board" },
    ground(game, margin),
    svg("g", {}, drawCells(game, position, options)),
    svg("g", { class: "inert" }, takenRegions(game, position), regionOutlines(game), lines),
    svg(
      "g",
      { class: "inert" },
      dots.map(({ x, y }) => svg("circle", { class: "point", cx: x, cy: y, r: 0.095 * UNIT })),
    ),
    svg("g", {}, drawShapes(position.shapes, scale, options.controls)),
  );
}

/** @param {Game} game @param {number[]} canvas @param {Position} position @param {Options} options */
function drawPicture(game, [width, height], position, { controls }) {
  const scale = PICTURE_WIDTH / width;
  const attributes = {
    viewBox: `0 0 ${PICTURE_WIDTH} ${height * scale}`,
    style: { "--ratio": width / height, "--units": 8 },
    role: "group",
    "aria-label": "Board",
  };
  const slab =
    game.drawing.background && svg("rect", { class: "slab", width: "100%", height: "100%", rx: 14 });
  return svg("svg", attributes, slab, drawShapes(position.shapes, scale, controls));
}

/** @param {Game} game @param {Position} position @param {Options} options */
export function drawBoard(game, position, options) {
  const { canvas, board } = game.drawing;
  if (!canvas && game.width === 0) return null;
  const picture = canvas ? drawPicture(game, canvas, position, options) : drawGrid(game, position, options);
  const attributes = {
    class: "board roving",
    "data-key": "board",
    "data-board": canvas ? "shapes" : (board ?? ""),
  };
  return h("div", { ...attributes, style: groundColours(game) }, picture);
}
