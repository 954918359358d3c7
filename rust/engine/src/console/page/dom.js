// Builds elements. Text only ever becomes a text node.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  fill(made, ...children);
  return made;
}

/** @type {(parent: Element, ...children: Child[]) => void} */
export const fill = (parent, ...children) =>
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));

/** @type {(root: ParentNode, id: string) => HTMLElement} */
export const part = (root, id) => /** @type {HTMLElement} */ (root.querySelector(`#${id}`));

/** @type {(label: string, onclick: () => void) => HTMLButtonElement} */
export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** @type {(...children: Child[]) => HTMLElement} */
export const toolbar = (...children) => element("div", { className: "toolbar" }, ...children);

/** @type {(text: string) => HTMLElement} */
export const errorText = (text) => element("p", { className: "error", role: "alert" }, text);

/** @type {(text: string) => HTMLElement} */
export const preformatted = (text) => element("pre", { tabIndex: 0 }, text);

/** @type {(cells: Child[]) => HTMLElement} */
export const tableRow = (cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));

/** @type {(headings: string[], body: HTMLElement) => HTMLElement} */
export function table(headings, body) {
  const head = element(
    "thead",
    {},
    element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text))),
  );
  return element("div", { className: "scroller", tabIndex: 0 }, element("table", {}, head, body));
}

/**
 * A link that opens in a new tab, unless its scheme could run code.
 * @type {(url: string, label: string) => HTMLElement | false}
 */
export const webLink = (url, label) =>
  /^https?:\/\//i.test(url) && element("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, label);

/** @param {string} text */
export function copyButton(text) {
  const copy = button("Copy", () => {
    // navigator.clipboard is missing on plain HTTP, where most consoles are.
    const source = document.body.appendChild(element("textarea", { value: text, className: "offscreen" }));
    source.select();
    copy.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    source.remove();
    copy.focus();
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  });
  return copy;
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(text: string) => string} */
export const byteSize = (text) => counted(new TextEncoder().encode(text).length, "byte");

/** @param {number} micros */
export function duration(micros) {
  const [amount, unit] = micros >= 1e6 ? [micros / 1e6, "s"] : [micros / 1e3, "ms"];
  return `${Number(amount.toPrecision(3))} ${unit}`;
}

/**
 * Swedish writes a time as ISO 8601 does, here in the browser's zone.
 * @type {(time: string | number) => string}
 */
export const localTime = (time) => new Date(time).toLocaleString("sv");

/** @type {(millis: number) => Promise<void>} */
export const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/** @type {(failure: unknown) => string} */
export const messageOf = (failure) => (failure instanceof Error ? failure.message : String(failure));
