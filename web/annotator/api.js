// Requests to the server.
import { state } from "./state.js";

/**
 * Throws an Error that the user can read, unless the answer is a success or a conflict.
 * @param {string} path
 * @param {Record<string, string | number>} query
 * @param {object} [body] Makes it a POST.
 */
export async function request(path, query, body) {
  // The album's id keeps a forgotten tab from writing to another folder that is later served on its port.
  const address = `api/${path}?${new URLSearchParams({ ...query, album: state.album.id })}`;
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address, { ...post, signal: AbortSignal.timeout(30000) }).catch(() => {
    throw new Error("The server does not answer. Run haarrier annotate again, and keep this tab open.");
  });
  if (!response.ok && response.status !== 409) throw new Error(await response.text());
  return response;
}
