// Building elements. Strings only ever become text nodes, so names from files stay text.

/** @typedef {Node | string | null | undefined | false} Child Anything falsy is left out. */
/** @typedef {(Child | Child[])[]} Children */
/** @typedef {Record<string, string | number>} Style */
/** @typedef {(event: Event) => void} Listener */
/** @typedef {Record<string, string | number | boolean | undefined | Style | Listener>} Attributes */

const LISTENERS = /** @type {const} */ (["onclick", "onchange", "oninput", "ontoggle"]);

/**
 * Gives an element its attributes and children. A function is a listener, named as in `onclick`.
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Children} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      Object.assign(element, { [name]: value });
    } else if (typeof value === "object") {
      // The content security policy forbids a `style` attribute, but allows this.
      for (const [property, setting] of Object.entries(value)) {
        element.style.setProperty(property, String(setting));
      }
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  put(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Children} children
 */
export function put(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/** @param {Children} children @returns {Node[]} */
function nodes(children) {
  const present = children.flat().flatMap((child) => (child ? [child] : []));
  return present.map((child) => (typeof child === "string" ? new Text(child) : child));
}

/** @param {Node} node */
function identity(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
}

/**
 * Makes an element's children like these, and keeps each one that has the same tag and `data-key`.
 * So a button outlives a press on it, and the focus, a selection and a scrolled list all stay.
 * @param {Element} element
 * @param {Children} children
 */
export function patch(element, ...children) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const child of element.childNodes) {
    if (!spare.get(identity(child))?.push(child)) spare.set(identity(child), [child]);
  }
  const wanted = nodes(children).map((fresh) => {
    const kept = spare.get(identity(fresh))?.shift();
    if (kept) imitate(kept, fresh);
    return kept ?? fresh;
  });
  for (const child of [...spare.values()].flat()) child.remove();
  let next = element.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else element.insertBefore(child, next);
  }
}

/** @param {Node} kept @param {Node} fresh */
function imitate(kept, fresh) {
  if (!isStyled(kept) || !isStyled(fresh)) {
    if (kept.nodeValue !== fresh.nodeValue) kept.nodeValue = fresh.nodeValue;
    return;
  }
  const chosen = fresh instanceof HTMLSelectElement ? fresh.value : "";
  const isNewValue = kept.getAttribute("value") !== fresh.getAttribute("value");
  for (const name of new Set([...kept.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    // Whether details are open is the reader's choice.
    if (name === "open" || value === kept.getAttribute(name)) continue;
    if (name === "style") kept.style.cssText = fresh.style.cssText;
    else if (value === null) kept.removeAttribute(name);
    else kept.setAttribute(name, value);
  }
  for (const name of LISTENERS) Object.assign(kept, { [name]: fresh[name] });
  patch(kept, [...fresh.childNodes]);
  if (kept instanceof HTMLSelectElement && kept.value !== chosen) kept.value = chosen;
  if (kept instanceof HTMLInputElement && fresh instanceof HTMLInputElement) {
    kept.checked = fresh.checked;
    // What is being typed is left alone.
    if (isNewValue) kept.value = fresh.value;
  }
}

/** @param {Node} node */
function isStyled(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}

/**
 * A button that can keep the focus while it does nothing, which a disabled one cannot.
 * @param {Child | Child[]} label
 * @param {(() => void) | false | undefined} action
 * @param {Attributes} [attributes]
 */
export function button(label, action, attributes) {
  const state = { "aria-disabled": String(!action), onclick: action || undefined };
  return h("button", { type: "button", ...state, ...attributes }, label);
}

/**
 * A new HTML element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Children} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * A new SVG element.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Children} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * The names whose flags are set, as a `class` attribute.
 * @param {Record<string, unknown>} flags
 */
export function classes(flags) {
  const names = Object.keys(flags).filter((name) => flags[name]);
  return names.join(" ");
}

/** @param {string} title @param {Children} children */
export function card(title, ...children) {
  return h("section", { class: "card" }, h("h2", {}, title), ...children);
}

/** @param {Children} children */
export function note(...children) {
  return h("p", { class: "note" }, ...children);
}

/** @param {Children} children */
export function row(...children) {
  return h("div", { class: "row" }, ...children);
}

/** @param {Children} children */
export function stack(...children) {
  return h("div", { class: "stack" }, ...children);
}

/** @param {string[]} header @param {Child[][]} rows */
export function table(header, rows) {
  /** @param {"th" | "td"} tag @param {Child[]} contents */
  function line(tag, contents) {
    const cells = contents.map((content) => h(tag, {}, content));
    return h("tr", {}, cells);
  }
  const body = rows.map((contents) => line("td", contents));
  return scroller(h("table", {}, line("th", header), body));
}

/** @param {Child} content Something that may be wider than a phone. */
export function scroller(content) {
  return h("div", { class: "scroll" }, content);
}

/** @param {unknown} error @param {Children} mends */
export function problem(error, ...mends) {
  const message = error instanceof Error ? error.message : String(error);
  const line = error instanceof Error && /** @type {Refusal["line"]} */ (error.cause);
  const quote = line && h("pre", {}, `${line[0]} | ${line[1]}`);
  return h("div", { class: "problem", role: "alert" }, h("p", {}, message), quote, ...mends);
}

/**
 * A number in a few characters, such as 1.2M.
 * @param {number} number
 */
export function short(number) {
  return number.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

/** @param {string} words */
export function capitalised(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * A name from a rules file as words.
 * @param {string} name
 */
export function spaced(name) {
  return name.replaceAll("_", " ");
}

/**
 * The text that a table from a rules file has for a name. A name such as `constructor` is like any other.
 * @template T
 * @param {Record<string, T | undefined>} table
 * @param {string} name
 */
export function lookUp(table, name) {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** @param {number} length */
export function range(length) {
  return Array.from({ length }, (_, index) => index);
}

/** Orders names with the numbers in them as numbers. */
export const byName = new Intl.Collator("en", { numeric: true }).compare;
