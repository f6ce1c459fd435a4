// Talking to the server.

/**
 * @param {string} route @param {string | object} [subject] A name to look up, or a body to post.
 * @returns {Promise<any>}
 */
export async function ask(route, subject) {
  const query = typeof subject === "string" ? `?${new URLSearchParams({ name: subject })}` : "";
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(subject) };
  const response = await fetch(`api/${route}${query}`, typeof subject === "object" ? post : {}).catch(() => {
    throw new Error("The server does not answer. Is `playbreed serve` still running?");
  });
  const body = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(body.error);
  return body;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** @param {string} page @param {Record<string, string>} query */
export const link = (page, query) => `#/${page}?${new URLSearchParams(query)}`;
