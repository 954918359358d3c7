// Signing in, and moving between the views.
import { auditSearch } from "./audit.js";
import { Client, Refusal } from "./client.js";
import { element, fill, messageOf, part } from "./dom.js";
import { showToolFile } from "./toolfile.js";
import { showTraffic } from "./traffic.js";
import { Workbench } from "./workbench.js";

const REFRESH_MILLIS = 5000;

/** Ends the use of the present key, and names the writes that it leaves running. @type {() => string[]} */
let disconnect = () => [];

/** @type {(text: string, className?: string) => void} */
const setStatus = (text, className = "") =>
  void Object.assign(part(document, "status"), { textContent: text, className });

/** Each key gets a page of its own, so nothing that is meant for one can show under the next. @param {string} key */
async function connect(key) {
  const abandoned = disconnect();
  part(document, "notice").textContent =
    abandoned.length > 0
      ? `Still running under the last key: ${abandoned.join(", ")}. It may have run: check its effect.`
      : "";
  const root = element("div", {}, /** @type {HTMLTemplateElement} */ (part(document, "views")).content.cloneNode(true));
  const ending = new AbortController();
  const ended = ending.signal;
  /** @type {Workbench | undefined} */
  let workbench;
  disconnect = () => (ending.abort(), root.remove(), workbench?.runningWrites() ?? []);
  setStatus("Connecting");
  try {
    const client = new Client(key);
    await client.connect();
    workbench = new Workbench(root, client, ended, () => showView(root, "try"));
    await workbench.reload();
    const refresh = refresher(root, client, workbench, ended);
    await refresh();
    if (ended.aborted) return;
    const search = auditSearch(root, client);
    for (const tab of root.querySelectorAll("nav a")) {
      tab.addEventListener("click", (event) => {
        event.preventDefault();
        const view = /** @type {HTMLAnchorElement} */ (tab).hash.slice(1);
        showView(root, view);
        refresh();
        if (view === "audit" && !part(root, "operator").hidden) search();
      });
    }
    fill(part(document, "session"), root);
    part(root, "filter").focus();
  } catch (failure) {
    if (!ended.aborted) setStatus(messageOf(failure), "error");
  }
}

/** @param {HTMLElement} root @param {string} id */
function showView(root, id) {
  for (const tab of /** @type {NodeListOf<HTMLAnchorElement>} */ (root.querySelectorAll("nav a"))) {
    tab.ariaCurrent = String(tab.hash === `#${id}`);
    part(root, tab.hash.slice(1)).hidden = tab.hash !== `#${id}`;
  }
}

/**
 * Keeps the figures and the lists fresh, and gives a function that does so at once.
 * @type {(root: HTMLElement, client: Client, workbench: Workbench, ended: AbortSignal) => () => Promise<void>}
 */
function refresher(root, client, workbench, ended) {
  /** @type {string | undefined} */
  let lastOffer;
  let isShutOut = false;
  const refresh = async () => {
    try {
      const activity = await client.get("activity");
      const offer = JSON.stringify([
        activity.loadedMillis,
        activity.tools.map((/** @type {{name: string}} */ usage) => usage.name),
      ]);
      if (offer !== (lastOffer ?? offer)) await workbench.reload();
      [lastOffer, isShutOut] = [offer, false];
      showTraffic(root, activity);
      showToolFile(root, activity.toolFile);
      part(root, "operator").hidden = !activity.isOperator;
      part(root, "no-operator").hidden = activity.isOperator;
      if (!ended.aborted) setStatus(`Connected as ${activity.caller}`);
    } catch (failure) {
      // Each further try with an expired key would leave an audit record.
      isShutOut = failure instanceof Refusal && failure.status === 401;
      if (!ended.aborted) setStatus(messageOf(failure), "error");
    }
  };
  const timer = setInterval(() => document.hidden || isShutOut || refresh(), REFRESH_MILLIS);
  ended.addEventListener("abort", () => clearInterval(timer));
  return refresh;
}

part(document, "sign-in").onsubmit = (event) => {
  event.preventDefault();
  connect(/** @type {HTMLInputElement} */ (part(document, "key")).value.trim());
};
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
  const filter = /** @type {HTMLInputElement | null} */ (document.getElementById("filter"));
  if (event.key !== "/" || (isTyping && (event.target !== filter || filter?.value))) return;
  event.preventDefault();
  filter?.focus();
});
if (!("rawJSON" in JSON)) setStatus("This browser would round long numbers. The console needs a newer one.", "error");
