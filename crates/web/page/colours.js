// The colours of drawings and of heat maps. The server has checked each one that a game names.

const OF_THE_PAGE = new Map([
  ["ink", "var(--ink)"],
  ["paper", "var(--card)"],
]);

/** @param {Colour} colour */
export function css(colour) {
  return OF_THE_PAGE.get(colour) ?? colour;
}

/** @param {Colour} colour One that begins with `#`. */
function channelsOf(colour) {
  return [1, 3, 5].map((first) => parseInt(colour.slice(first, first + 2), 16));
}

/**
 * A colour for text and lines that shows on this one.
 * @param {Colour | null | undefined} colour
 */
export function inkOn(colour) {
  if (!colour?.startsWith("#")) return colour === "ink" ? "var(--card)" : "var(--ink)";
  const [red, green, blue] = channelsOf(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 150 ? "#2b2620" : "#fff";
}

/**
 * A colour for a mark that is all line, which must show on the page in light and dark.
 * @param {Colour} colour
 */
export function asLine(colour) {
  if (!colour.startsWith("#")) return css(colour);
  const channels = channelsOf(colour);
  if (Math.max(...channels) < 60) return "var(--ink)";
  return Math.min(...channels) > 225 ? "var(--faint)" : colour;
}

/** @param {Colour} colour */
export function isBlackOrWhite(colour) {
  return colour.startsWith("#") && asLine(colour) !== colour;
}

/**
 * A colour from red at -1 to blue at 1.
 * @param {number} share
 */
export function heat(share) {
  const colour = share < 0 ? "--against" : "--for";
  const strength = Math.round(85 * Math.min(1, Math.abs(share)));
  return `color-mix(in oklab, var(${colour}) ${strength}%, var(--well))`;
}
