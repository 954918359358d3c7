"use strict";
// An MCP client. Arguments stay JSON text, since JavaScript would round their numbers.

const ENDPOINT = location.pathname.replace(/\/console\/*$/, "");
const STATELESS = "2026-07-28";
const UNSUPPORTED_REVISION = -32022;
const META = "io.modelcontextprotocol/";

class Client {
  revision = STATELESS;
  lastId = 0;

  // The key lives here alone: not in the URL, a cookie or the browser's storage.
  constructor(key) {
    const isToken = /^eyJ[\w-]+\.[\w-]+\./.test(key);
    this.credentials = !key ? {} : isToken ? { Authorization: `Bearer ${key}` } : { "X-API-Key": key };
  }

  async fetch(path, options = {}) {
    const headers = { ...options.headers, ...this.credentials };
    const response = await fetch(ENDPOINT + path, { ...options, headers, redirect: "error" });
    const text = await response.text();
    const isStream = response.headers.get("Content-Type")?.startsWith("text/event-stream");
    let body;
    try {
      body = JSON.parse(isStream ? text.match(/^data:.+/gm).pop().slice(5) : text);
    } catch {
      throw new Error(`HTTP ${response.status}: ${text.slice(0, 300)}`);
    }
    if (!response.ok || body.error) {
      const message = body.error?.message ?? `HTTP ${response.status}: ${text.slice(0, 300)}`;
      throw Object.assign(new Error(message), { fault: body.error });
    }
    return body;
  }

  // `members` are the parameters, as pairs of name and JSON text.
  async request(method, members, mirrored = {}) {
    const headers = {
      "Content-Type": "application/json",
      Accept: "application/json, text/event-stream",
      "MCP-Protocol-Version": this.revision,
    };
    const meta = {};
    if (this.revision === STATELESS) {
      for (const [name, value] of Object.entries({ "Mcp-Method": method, ...mirrored })) {
        headers[name] = headerValue(String(value));
      }
      meta[META + "protocolVersion"] = STATELESS;
      meta[META + "clientInfo"] = { name: "mcp-graft-console", version: "1" };
      meta[META + "clientCapabilities"] = { elicitation: { form: {} } };
    }
    const params = objectText([...members, ["_meta", JSON.stringify(meta)]]);
    const body = `{"jsonrpc":"2.0","id":${++this.lastId},"method":"${method}","params":${params}}`;
    try {
      return (await this.fetch("", { method: "POST", headers, body })).result;
    } catch (failure) {
      if (failure.fault?.code !== UNSUPPORTED_REVISION || this.revision !== STATELESS) throw failure;
      this.revision = failure.fault.data.supported.sort().pop();
      return this.request(method, members);
    }
  }

  async listTools() {
    const tools = [];
    let cursor;
    do {
      const page = await this.request("tools/list", cursor ? [["cursor", JSON.stringify(cursor)]] : []);
      tools.push(...page.tools);
      cursor = page.nextCursor;
    } while (cursor);
    return tools;
  }

  // `ask` puts one of the server's questions to the user, and gives the answer as JSON text.
  async call(tool, argumentsText, ask) {
    const call = [["name", JSON.stringify(tool.name)], ["arguments", argumentsText]];
    const mirrored = { "Mcp-Name": tool.name, ...mirroredArguments(tool.inputSchema, JSON.parse(argumentsText)) };
    let result = await this.request("tools/call", call, mirrored);
    while (result.resultType === "input_required") {
      const answers = [];
      for (const [key, question] of Object.entries(result.inputRequests ?? {})) {
        answers.push([key, await ask(question.params)]);
      }
      const state = result.requestState ? [["requestState", JSON.stringify(result.requestState)]] : [];
      result = await this.request("tools/call", [...call, ...state, ["inputResponses", objectText(answers)]], mirrored);
    }
    return result;
  }
}

function objectText(members) {
  return `{${members.map(([name, text]) => `${JSON.stringify(name)}:${text}`).join(",")}}`;
}

function mirroredArguments(schema, value) {
  if (value == null) return {};
  const headers = schema["x-mcp-header"] ? { [`Mcp-Param-${schema["x-mcp-header"]}`]: value } : {};
  const inner = Object.entries(schema.properties ?? {}).map(([name, part]) => mirroredArguments(part, value[name]));
  return Object.assign(headers, ...inner);
}

function headerValue(text) {
  if (/^(?!=\?)[!-~]+$/.test(text)) return text;
  return `=?base64?${btoa(String.fromCharCode(...new TextEncoder().encode(text)))}?=`;
}
