// Follows one call to its end: through its questions, and as a task.
import { ENDPOINT, LostReply, Refusal } from "./client.js";
import { messageOf, pause } from "./dom.js";
import { parseJson } from "./json.js";
/** @import { Client } from "./client.js" */
/** @import { JsonObject } from "./json.js" */
/** @import { Question } from "./question.js" */

/** @typedef {{method: string, params: JsonObject, mirrored: Record<string, string>}} CallRequest */
/**
 * @typedef {object} Watcher
 * @property {(question: Question) => Promise<JsonObject>} ask
 * @property {(text: string) => void} report
 * @property {AbortSignal} signal Cancels the call.
 */

export const UPLOAD_TOOL = "create_upload";
const MOST_LOST_POLLS = 5;

/** @type {(client: Client, request: CallRequest, watcher: Watcher) => Promise<any>} */
export async function runCall(client, { method, params, mirrored }, watcher) {
  /** @param {any} message */
  const receive = async ({ method, params }) => {
    if (method === "elicitation/create") return watcher.ask(params);
    if (method !== "notifications/progress") return;
    watcher.report(
      `${Number(params.progress)}${Number(params.total) ? ` of ${Number(params.total)}` : ""} ${params.message ?? ""}`,
    );
  };
  const options = { mirrored, signal: watcher.signal, receive };
  let result = await client.request(method, params, options);
  while (result.resultType === "input_required") {
    const inputResponses = await answersTo(result, watcher);
    result = await client.request(method, { ...params, requestState: result.requestState, inputResponses }, options);
  }
  return result.resultType === "task" ? followTask(client, result, watcher) : result;
}

/** @type {(asking: any, watcher: Watcher) => Promise<JsonObject>} */
async function answersTo({ inputRequests = {} }, watcher) {
  const answers = [];
  for (const [key, { params }] of Object.entries(inputRequests)) answers.push([key, await watcher.ask(params)]);
  return Object.fromEntries(answers);
}

/** @type {(client: Client, task: any, watcher: Watcher) => Promise<any>} */
async function followTask(client, task, watcher) {
  const { taskId, pollIntervalMs } = task;
  /** @type {(method: string, params?: JsonObject) => Promise<any>} */
  const send = async (method, params) => {
    for (let lost = 0; ; await pause(pollIntervalMs)) {
      try {
        return await client.request(method, { taskId, ...params }, { mirrored: { "Mcp-Name": taskId } });
      } catch (failure) {
        // The task goes on whether or not it can be followed.
        if (!(failure instanceof LostReply) || ++lost > MOST_LOST_POLLS) throw new LostReply(messageOf(failure));
      }
    }
  };
  watcher.report("as a task");
  for (let wait = 100; ["working", "input_required"].includes(task.status); wait = Math.min(2 * wait, pollIntervalMs)) {
    if (task.status === "input_required")
      await send("tasks/update", { inputResponses: await answersTo(task, watcher) });
    await pause(wait);
    if (watcher.signal.aborted) await send("tasks/cancel");
    task = await send("tasks/get");
  }
  if (task.status === "completed") return task.result;
  throw new Refusal(200, task.error ?? { message: "The task was cancelled." });
}

/**
 * The server's public URL may be out of this browser's reach, unlike the console's own.
 * @type {(url: string) => string}
 */
export const fileUrl = (url) => ENDPOINT + url.replace(/^.*(?=\/files\/[^/]+\/?$)/, "");

/**
 * Sends a file ahead of a call, and gives its id.
 * @type {(client: Client, file: File) => Promise<string>}
 */
export async function uploadFile(client, file) {
  const name = UPLOAD_TOOL;
  const { content, isError } = await client.request(
    "tools/call",
    { name, arguments: {} },
    { mirrored: { "Mcp-Name": name } },
  );
  if (isError) throw new Error(content[0].text);
  const { id, url, maxBytes } = parseJson(content[0].text);
  if (file.size > maxBytes) throw new Error(`${file.name} is over the server's limit of ${maxBytes} bytes.`);
  const response = await fetch(fileUrl(url) + encodeURIComponent(file.name), { method: "PUT", body: file });
  if (!response.ok) throw new Error(`${file.name} was not uploaded: ${(await response.text()).slice(0, 300)}`);
  return id;
}
