// One item's form, its running call and its last result. It lives on while another item is chosen.
import { argumentsEditor } from "./arguments.js";
import { runCall, uploadFile } from "./call.js";
import { LostReply } from "./client.js";
import { button, byteSize, duration, element, fill, messageOf, pause, preformatted, toolbar } from "./dom.js";
import { focusFirst, submittingForm } from "./form.js";
import { indented } from "./json.js";
import { questionForm } from "./question.js";
import { resultViews } from "./result.js";
/** @import { Item } from "./catalogue.js" */
/** @import { Client } from "./client.js" */
/** @import { JsonObject } from "./json.js" */
/** @import { Question } from "./question.js" */

/**
 * What lasts as long as one key is in use.
 * @typedef {{client: Client, ended: AbortSignal, takesUploads: boolean, onChange: () => void}} Session
 */

/** So long after a press, a second one is taken for a slip. Until then nothing new takes the button's place. */
const DOUBLE_PRESS_MILLIS = 500;
const VERBS = { tool: "Call", resource: "Read", prompt: "Get" };
const MAY_HAVE_RUN = "It may have run: check its effect before you call it again.";

export class Panel {
  /** @type {"" | "running" | "asks you" | "finished"} */
  state = "";
  node = element("div");
  #heading = element("h2", { tabIndex: -1 });
  #submit = element("button", { className: "primary" });
  #progress = element("span", { className: "progress", role: "status" });
  #cancel = button("Cancel", () => this.#cancellation.abort());
  #form = element("div");
  #questions = element("div");
  #outcome = element("div", { className: "outcome" });
  #cancellation = new AbortController();
  #settled = Promise.resolve();
  #session;

  /** @param {Item} item @param {Session} session */
  constructor(item, session) {
    this.item = item;
    this.#session = session;
    this.#cancel.hidden = true;
    this.#build();
  }

  /** Takes the item as it is listed now. @param {Item} item */
  update(item) {
    if (JSON.stringify(item.definition) === JSON.stringify(this.item.definition)) return;
    this.item = item;
    this.#build();
  }

  focus() {
    const isAsking = this.state === "asks you";
    (isAsking ? this.#questions : this.#heading).scrollIntoView({ block: "nearest" });
    if (isAsking) focusFirst(this.#questions);
    else this.#heading.focus();
  }

  #build() {
    const { kind, definition, schema, effect, mayWrite } = this.item;
    const { client, takesUploads } = this.#session;
    const editor = argumentsEditor(schema, takesUploads ? (file) => uploadFile(client, file) : undefined);
    this.#submit.textContent = VERBS[kind];
    fill(this.#heading, definition.name, element("small", { className: mayWrite ? "tag warning" : "tag" }, effect));
    const summary = element("summary", {}, `As the model sees it, ${byteSize(JSON.stringify(definition))}`);
    const note = element("small", {}, "This runs the real method, as you.");
    if (editor.node.querySelector("textarea:not(.long)")) note.append(" Shift+Enter starts a new line.");
    const buttons = toolbar(this.#submit, editor.toggle, this.#cancel, this.#progress, note);
    fill(
      this.#form,
      submittingForm(() => this.#run(editor.read), editor.node, buttons),
    );
    fill(
      this.node,
      this.#heading,
      definition.title && element("h3", {}, definition.title),
      element(
        "p",
        { className: "prose" },
        definition.description ?? "No description: the model has only the name to go by.",
      ),
      this.#form,
      this.#questions,
      this.#outcome,
      element("details", {}, summary, preformatted(indented(definition))),
    );
  }

  /** @param {Panel["state"]} state */
  #enter(state) {
    this.state = state;
    // The question is about the arguments as they were sent.
    this.#form.inert = state === "asks you";
    this.#cancel.hidden = state !== "running";
    this.#progress.textContent = state === "running" ? "Running" : "";
    this.#session.onChange();
  }

  /** @param {() => Promise<JsonObject>} readArguments */
  async #run(readArguments) {
    // A button that is really disabled would lose the keyboard's focus.
    if (this.#submit.ariaDisabled) return;
    const { item } = this;
    const { client } = this.#session;
    const { signal } = (this.#cancellation = new AbortController());
    const started = performance.now();
    this.#submit.ariaDisabled = "true";
    this.#settled = pause(DOUBLE_PRESS_MILLIS);
    fill(this.#outcome);
    this.#enter("running");
    /** @type {JsonObject | undefined} */
    let lastAnswer;
    const ask = async (/** @type {Question} */ question) => (lastAnswer = await this.#ask(question));
    const report = (/** @type {string} */ text) => (this.#progress.textContent = `Running: ${text}`);
    try {
      const values = await readArguments().catch((failure) =>
        Promise.reject(new Error(`Not called. ${messageOf(failure)}`)),
      );
      const result = await runCall(client, item.request(values), { ask, report, signal });
      const views = resultViews(result, { client, ask });
      if (lastAnswer && lastAnswer.action !== "accept")
        this.#show("", result.isError ? "Declined" : "Answered, after you declined", ...views);
      else if (result.isError) this.#show("error", "Error", ...views);
      else
        this.#show(
          "ok",
          lastAnswer ? "Answered" : `Answered in ${duration((performance.now() - started) * 1000)}`,
          ...views,
        );
    } catch (failure) {
      if (signal.aborted) this.#show("warning", `Cancelled. ${item.mayWrite ? MAY_HAVE_RUN : ""}`);
      else if (!(failure instanceof LostReply)) this.#show("error", "Error", preformatted(messageOf(failure)));
      else
        this.#show(
          "warning",
          `No reply came. ${item.mayWrite ? MAY_HAVE_RUN : "It only reads, so try again."}`,
          preformatted(failure.message),
        );
    }
    if (document.activeElement === this.#cancel) this.#submit.focus();
    this.#enter("finished");
    if (item.mayWrite) await this.#settled;
    this.#submit.ariaDisabled = null;
  }

  /** @param {Question} question */
  async #ask(question) {
    await this.#settled;
    const before = this.state;
    const { node, answer } = questionForm(question, AbortSignal.any([this.#session.ended, this.#cancellation.signal]));
    this.#questions.append(node);
    this.#enter("asks you");
    this.focus();
    const given = await answer;
    this.#settled = pause(DOUBLE_PRESS_MILLIS);
    // Not the button, where a second Enter would begin another call.
    if (document.activeElement === document.body) this.#heading.focus({ preventScroll: true });
    this.#enter(before);
    return given;
  }

  /** @param {string} tone @param {string} verdict @param {Node[]} views */
  #show(tone, verdict, ...views) {
    const line = element("p", { className: `verdict ${tone}`, role: "status" }, verdict);
    fill(this.#outcome, line, ...views);
    line.scrollIntoView({ block: "nearest" });
  }
}
