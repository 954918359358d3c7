// The operator's search of recent audit records.
import {
  button,
  copyButton,
  counted,
  duration,
  element,
  errorText,
  fill,
  localTime,
  messageOf,
  part,
  preformatted,
  table,
  tableRow,
} from "./dom.js";
import { asText, indented } from "./json.js";
/** @import { Client } from "./client.js" */

/**
 * Makes the form work, and gives a function that searches.
 * @type {(root: HTMLElement, client: Client) => () => void}
 */
export function auditSearch(root, client) {
  const form = /** @type {HTMLFormElement} */ (part(root, "search"));
  form.onsubmit = (event) => {
    event.preventDefault();
    // Each search has a place of its own, so that a slow one cannot overwrite the next.
    fill(part(root, "records"), recordsView(client, queryOf(form)));
  };
  return () => form.requestSubmit();
}

/** @param {HTMLFormElement} form */
function queryOf(form) {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) {
    // Records have milliseconds, and the picker has not.
    const slack = { from: 0, to: 999 }[name];
    if (value)
      query.set(name, slack === undefined ? String(value) : new Date(Date.parse(String(value)) + slack).toISOString());
  }
  return query;
}

/** @param {Client} client @param {URLSearchParams} query */
function recordsView(client, query) {
  const body = element("tbody");
  const records = table(["Time", "Caller", "Name", "Outcome", "Took", "Record"], body);
  const summary = element("div", { className: "count", role: "status" }, "Searching");
  const older = button("Show older", () => load());
  const load = async () => {
    older.hidden = true;
    try {
      const found = await client.get(`audit?${query}`);
      // Records that are written from now on must not shift the next page.
      if (body.rows.length === 0 && found.more) query.set("to", found.records[0].time);
      body.append(...found.records.map(recordRow));
      query.set("skip", String(body.rows.length));
      const count = body.rows.length > 0 ? counted(body.rows.length, "record") : "No record matches";
      const depth = found.searchedBackTo ? ` Searched back to ${localTime(found.searchedBackTo)}.` : "";
      fill(summary, found.more ? `The newest ${count}. There are more.` : `${count}.${depth}`);
      older.hidden = !found.more;
    } catch (failure) {
      fill(summary, errorText(messageOf(failure)));
    }
    records.hidden = body.rows.length === 0;
  };
  records.hidden = true;
  load();
  return element("div", {}, summary, records, older);
}

/** @param {any} record */
function recordRow(record) {
  const { time, caller, kind, name = kind, outcome, durationMicros, omitted } = record;
  const gist = omitted
    ? `stands for ${counted(omitted, "record")}`
    : asText(record.arguments ?? record.argumentsExcerpt ?? record.excerpt);
  const details = element("details", {}, element("summary", {}, gist.slice(0, 60) || "whole record"));
  details.append(preformatted(indented(record)), copyButton(JSON.stringify(record)));
  return tableRow([
    localTime(time),
    caller,
    name,
    outcome,
    durationMicros !== undefined && duration(durationMicros),
    details,
  ]);
}
