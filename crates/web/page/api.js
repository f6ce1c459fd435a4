// Talking to the server. The types of its answers are in types.d.ts.

import { h, put } from "./dom.js";

const FIRST_RETRY_MS = 200;
const MAX_RETRY_MS = 2000;
/** A failure of the server's own may pass, but more likely will not. */
const MAX_TRIES_AFTER_A_FAULT = 3;

/** It shows while any request is being tried again. */
export const connection = h("div", { class: "connection", "aria-live": "polite" });
/** @type {Set<object>} */
const retrying = new Set();

/** @param {object} request @param {boolean} isRetrying */
function noteRetry(request, isRetrying) {
  const before = retrying.size;
  if (isRetrying) retrying.add(request);
  else retrying.delete(request);
  const message = "The server does not answer. Is playbreed serve still running? Trying again…";
  if (before === 0 || retrying.size === 0) put(connection, retrying.size > 0 && h("p", {}, message));
}

/**
 * Asks until the server answers, or until the signal says that nobody is waiting.
 * @param {string} path
 * @param {RequestInit & { signal: AbortSignal }} request
 */
async function ask(path, request) {
  try {
    for (let tries = 1; ; tries++) {
      const response = await fetch(`api/${path}`, request).catch(() => undefined);
      const text = await response?.text().catch(() => undefined);
      request.signal.throwIfAborted();
      if (response && text !== undefined) {
        if (response.ok) return JSON.parse(text);
        const isFinal = response.status < 500 || (response.status < 502 && tries >= MAX_TRIES_AFTER_A_FAULT);
        if (isFinal) throw refusal(response, text);
      }
      // One miss is not worth a warning.
      noteRetry(request, tries > 1);
      await pause(Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** (tries - 1)), request.signal);
    }
  } finally {
    noteRetry(request, false);
  }
}

/** @param {Response} response @param {string} text */
function refusal(response, text) {
  if (response.status === 413) return new Error("This game is too long for the server. Begin a new one.");
  if (!response.headers.get("Content-Type")?.includes("json")) return new Error(text || response.statusText);
  /** @type {Refusal} */
  const { error, line } = JSON.parse(text);
  return new Error(error, { cause: line });
}

/** @param {string} route @param {Record<string, string>} query @param {AbortSignal} signal */
function get(route, query, signal) {
  return ask(`${route}?${new URLSearchParams(query)}`, { signal });
}

/** @param {string} route @param {TableRequest} request @param {AbortSignal} signal */
function post(route, request, signal) {
  const headers = { "Content-Type": "application/json" };
  return ask(route, { method: "POST", headers, body: JSON.stringify(request), signal });
}

/** Each takes a signal, by which the server learns that its work is no longer wanted. */
export const server = {
  /** @type {(signal: AbortSignal) => Promise<Index>} */
  index: (signal) => ask("index", { signal }),
  /** @type {(name: string, options: string, signal: AbortSignal) => Promise<Offer>} */
  game: (name, options, signal) => get("game", { name, options }, signal),
  /** @type {(name: string, signal: AbortSignal) => Promise<Version>} */
  version: (name, signal) => get("version", { name }, signal),
  /** @type {(name: string, signal: AbortSignal) => Promise<Run>} */
  run: (name, signal) => get("run", { name }, signal),
  /** @type {(name: string, signal: AbortSignal) => Promise<Inside>} */
  inside: (name, signal) => get("inside", { name }, signal),
  /** @type {(name: string, signal: AbortSignal) => Promise<Grid | null>} */
  grid: (name, signal) => get("grid", { name }, signal),
  /** @type {(request: TableRequest, signal: AbortSignal) => Promise<TablePosition>} */
  position: (request, signal) => post("position", request, signal),
  /** @type {(request: TableRequest, signal: AbortSignal) => Promise<Advice>} */
  move: (request, signal) => post("move", request, signal),
};

/**
 * Waits, and then fails if the signal has been given meanwhile.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  if (milliseconds > 0) await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}
