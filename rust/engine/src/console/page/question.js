// One of the server's questions. It stands in its own call's panel, so no other can take its place.
import { button, element, toolbar, webLink } from "./dom.js";
import { FormBuilder, submittingForm } from "./form.js";
/** @import { JsonObject } from "./json.js" */
/** @import { Schema } from "./schema.js" */

/** @typedef {{message: string, url?: string, requestedSchema?: Schema}} Question */

/**
 * @param {Question} question
 * @param {AbortSignal} withdrawn
 * @returns {{node: HTMLElement, answer: Promise<JsonObject>}}
 */
export function questionForm({ message, url, requestedSchema = {} }, withdrawn) {
  /** @type {PromiseWithResolvers<JsonObject>} */
  const { promise, resolve } = Promise.withResolvers();
  const cancel = () => resolve({ action: "cancel" });
  const fields = new FormBuilder(requestedSchema).properties(requestedSchema, undefined);
  // Accepting a confirmation with its box empty would decline it.
  if (Object.keys(requestedSchema.properties ?? {}).join() === "confirm") {
    fields.node.querySelector("[type=checkbox]")?.setAttribute("required", "");
  }
  const node = submittingForm(
    async () => resolve(url ? { action: "accept" } : { action: "accept", content: await fields.read() }),
    element("p", { className: "prose" }, message),
    url && element("p", {}, webLink(url, url) || `${url} is no web address, so it cannot be opened from here.`),
    fields.node,
    toolbar(
      element("button", { className: "primary" }, url ? "I have been there" : "Accept"),
      button("Decline", () => resolve({ action: "decline" })),
    ),
  );
  Object.assign(node, { className: "question", role: "dialog", ariaLabel: "A question from the server" });

  const answered = new AbortController();
  const until = { signal: answered.signal };
  addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Escape" && !event.repeat && !event.isComposing && node.checkVisibility()) cancel();
    },
    until,
  );
  withdrawn.addEventListener("abort", cancel, until);
  if (withdrawn.aborted) cancel();
  return { node, answer: promise.finally(() => (answered.abort(), node.remove())) };
}
