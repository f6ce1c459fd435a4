// Building elements. Strings only ever become text nodes, so names from files stay text.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | undefined | Record<string, string | number> | (() => void)>} Attributes */

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element @param {Attributes} attributes @param {(Child | Child[])[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (typeof value === "object") for (const [key, part] of Object.entries(value)) element.style.setProperty(key, String(part));
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  put(element, ...children);
  return element;
}

/** Replaces an element's children. @param {Element} element @param {(Child | Child[])[]} children */
export function put(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} [attributes] @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** @param {keyof SVGElementTagNameMap} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} title @param {(Child | Child[])[]} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/** @param {(Child | Child[])[]} children */
export const note = (...children) => h("p", { class: "note" }, ...children);

/** @param {string[]} header @param {Child[][]} rows */
export function table(header, rows) {
  const body = rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell))));
  return h("div", { class: "scroll" }, h("table", {}, h("tr", {}, header.map((name) => h("th", {}, name))), body));
}

/** A number in a few characters, such as 1.2M. @param {number} number */
export function short(number) {
  return number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

/** A colour from red at -1 to blue at 1. @param {number} share */
export function heat(share) {
  const strength = Math.round(75 * Math.min(1, Math.abs(share)));
  return `color-mix(in oklab, var(${share < 0 ? "--against" : "--for"}) ${strength}%, var(--well))`;
}

/** @param {unknown} error */
export const problem = (error) => h("p", { class: "problem", role: "alert" }, error instanceof Error ? error.message : String(error));
