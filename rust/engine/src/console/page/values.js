// Shows JSON for reading: rows as a table, and an object as a list of its properties.
import { button, byteSize, copyButton, counted, element, fill, preformatted, table, tableRow, toolbar } from "./dom.js";
import { asText, indented, isObject, jsonOrNothing, member } from "./json.js";
/** @import { Json } from "./json.js" */

const ROWS_AT_ONCE = 500;
const MOST_COLUMNS = 100;
const DEEPEST_VIEW = 4;

/** A text, which is often JSON. @param {string} text */
export function textView(text, label = "Text") {
  const value = jsonOrNothing(text);
  const caption = (/** @type {string} */ name) => element("small", {}, `${name}, ${byteSize(text)}`);
  if (!isObject(value) && !Array.isArray(value)) {
    return element("div", { className: "block" }, toolbar(caption(label), copyButton(text)), preformatted(text));
  }
  const body = element("div", {}, valueView(value, 0));
  const toggle = button("Show JSON", () => {
    const wasJson = toggle.textContent !== "Show JSON";
    toggle.textContent = wasJson ? "Show JSON" : "Show table";
    fill(body, wasJson ? valueView(value, 0) : preformatted(indented(value)));
  });
  const name = label === "Text" ? "JSON" : label;
  return element("div", { className: "block" }, toolbar(caption(name), toggle, copyButton(text)), body);
}

/** @type {(value: Json, depth: number) => Node} */
function valueView(value, depth) {
  if (Array.isArray(value) && (depth === 0 || value.some(isObject))) return rowsView(value);
  const members = isObject(value) && depth < DEEPEST_VIEW ? Object.entries(value) : [];
  if (members.length === 0) return cellView(value);
  const list = element("dl");
  for (const [name, inner] of members)
    list.append(element("dt", {}, name), element("dd", {}, valueView(inner, depth + 1)));
  return list;
}

/** @param {Json[]} rows */
function rowsView(rows) {
  const names = rows.every(isObject) ? [...new Set(rows.flatMap((row) => Object.keys(row)))] : [];
  const columns = names.length <= MOST_COLUMNS ? names : [];
  const cells = (/** @type {Json} */ row) => (columns.length > 0 ? columns.map((name) => member(row, name)) : [row]);
  const body = element("tbody");
  const more = button("", () => showMore());
  const showMore = () => {
    const next = rows.slice(body.rows.length, body.rows.length + ROWS_AT_ONCE);
    body.append(...next.map((row) => tableRow(cells(row).map(cellView))));
    more.textContent = `Show more (${rows.length - body.rows.length} left)`;
    more.hidden = body.rows.length === rows.length;
  };
  showMore();
  const count = element("p", { className: "count" }, counted(rows.length, "row"));
  return element(
    "div",
    { className: "rows" },
    count,
    rows.length > 0 && table(columns.length > 0 ? columns : ["value"], body),
    more,
  );
}

/** @type {(value: Json | undefined) => Node} */
const cellView = (value) => element(typeof value === "string" ? "span" : "code", { className: "cell" }, asText(value));
