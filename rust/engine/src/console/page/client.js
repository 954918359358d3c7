// An MCP client over Streamable HTTP.
import { jsonOrNothing } from "./json.js";
/** @import { JsonObject } from "./json.js" */

/**
 * @typedef {object} RequestOptions
 * @property {Record<string, string>} [mirrored] The headers that repeat parameters.
 * @property {AbortSignal} [signal]
 * @property {(message: any) => Promise<JsonObject | void>} [receive] Takes what comes ahead of the reply, and may answer.
 */

export const ENDPOINT = location.pathname.replace(/\/console\/*$/, "");
const STATELESS = "2026-07-28";
const NEWEST_WITH_HANDSHAKE = "2025-11-25";
const UNKNOWN_METHOD = -32601;
const META = "io.modelcontextprotocol/";
const CLIENT_INFO = { name: "mcp-graft-console", version: "2" };
const CAPABILITIES = { elicitation: { form: {}, url: {} }, extensions: { [`${META}tasks`]: {} } };

/** The server, or a proxy, has said no. */
export class Refusal extends Error {
  /** @param {number} status @param {{message: string, code?: number}} error */
  constructor(status, error) {
    super(error.message);
    this.status = status;
    this.error = error;
  }
}

/** The request may have arrived, but no answer to it has. */
export class LostReply extends Error {}

export class Client {
  #revision = STATELESS;
  #lastId = 0;
  /** The key lives here alone: not in the URL, a cookie or the browser's storage. */
  #headers = new Headers();

  /** @param {string} key An API key, a token, or a whole Authorization header. */
  constructor(key) {
    if (/[^ -~]/.test(key)) throw new Error("A key or token holds only printable ASCII characters.");
    if (/^(Bearer|Basic) /i.test(key)) this.#headers.set("Authorization", key);
    else if (/^eyJ[\w-]+\.[\w-]+\./.test(key)) this.#headers.set("Authorization", `Bearer ${key}`);
    else if (key) this.#headers.set("X-API-Key", key);
  }

  /** Settles on a revision that the server has. */
  async connect() {
    try {
      await this.request("server/discover", {});
    } catch (failure) {
      if (!(failure instanceof Refusal) || failure.error.code !== UNKNOWN_METHOD) throw failure;
      this.#revision = NEWEST_WITH_HANDSHAKE;
      const introduction = { protocolVersion: this.#revision, capabilities: CAPABILITIES, clientInfo: CLIENT_INFO };
      this.#revision = (await this.request("initialize", introduction)).protocolVersion;
      await this.#post({ method: "notifications/initialized" });
    }
  }

  /** Reads one of the console's own routes. @param {string} route */
  async get(route) {
    return bodyOf(await this.#fetch(`/console/${route}`, {}, {}));
  }

  /** @param {string} method @param {JsonObject} params @param {RequestOptions} options @returns {Promise<any>} */
  async request(method, params, { mirrored, signal, receive } = {}) {
    const id = ++this.#lastId;
    /** @type {JsonObject} */
    const _meta = { progressToken: id };
    // The browser sends a request again if its connection breaks. With this id, a write still runs once.
    /** @type {Record<string, string>} */
    const headers = { "X-Console-Request": crypto.getRandomValues(new Uint32Array(4)).join("-") };
    if (this.#revision === STATELESS) {
      for (const [name, text] of Object.entries({ "Mcp-Method": method, ...mirrored }))
        headers[name] = headerValue(text);
      _meta[`${META}protocolVersion`] = STATELESS;
      _meta[`${META}clientInfo`] = CLIENT_INFO;
      _meta[`${META}clientCapabilities`] = CAPABILITIES;
    } else {
      const cancellation = { method: "notifications/cancelled", params: { requestId: id } };
      signal?.addEventListener("abort", () => this.#post(cancellation).catch(() => {}));
    }
    const response = await this.#post({ id, method, params: { ...params, _meta } }, headers, signal);
    const session = response.headers.get("Mcp-Session-Id");
    if (session) this.#headers.set("Mcp-Session-Id", session);
    for await (const message of messagesOf(response)) {
      if (message.error) throw new Refusal(response.status, message.error);
      if (message.result) return message.result;
      const result = await receive?.(message);
      if (result) await this.#post({ id: message.id, result });
    }
    throw new LostReply("The reply ended without a result.");
  }

  /** @param {JsonObject} message @param {Record<string, string>} [headers] @param {AbortSignal} [signal] */
  #post(message, headers, signal) {
    const usual = {
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      "MCP-Protocol-Version": this.#revision,
    };
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    return this.#fetch("", { ...usual, ...headers }, { method: "POST", body, signal });
  }

  /** @param {string} path @param {Record<string, string>} own @param {RequestInit} options */
  async #fetch(path, own, options) {
    const headers = { ...own, ...Object.fromEntries(this.#headers) };
    const response = await fetch(ENDPOINT + path, { ...options, headers, redirect: "manual" }).catch(broken);
    if (response.type === "opaqueredirect")
      throw new Refusal(401, { message: "A filter redirected the request, perhaps to a login page." });
    return response;
  }
}

/** @returns {never} */
function broken() {
  throw new LostReply("The connection to the server failed.");
}

/** @param {Response} response */
async function bodyOf(response) {
  const text = await response.text().catch(broken);
  const body = jsonOrNothing(text);
  if (body?.jsonrpc && body.error) throw new Refusal(response.status, body.error);
  if (response.ok && body) return body;
  const message = `HTTP ${response.status}: ${text
    .replace(/(<[^>]*>|\s)+/g, " ")
    .trim()
    .slice(0, 200)}`;
  // A proxy that answers 502 or 504 may have passed the request on.
  throw response.status >= 400 && response.status < 500
    ? new Refusal(response.status, { message })
    : new LostReply(message);
}

/** @param {Response} response @returns {AsyncGenerator<any>} */
async function* messagesOf(response) {
  if (!response.body || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
    return yield await bodyOf(response);
  }
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read; !(read = await reader.read().catch(broken)).done;) {
    const lines = read.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines.map((line) => line.startsWith("data:") && jsonOrNothing(line.slice(5))).filter(Boolean);
  }
}

/** @param {string} text */
function headerValue(text) {
  if (/^(?!=\?)[!-~]+$/.test(text)) return text;
  return `=?base64?${btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""))}?=`;
}
