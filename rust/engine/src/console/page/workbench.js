// The list of what can be tried, its filter, and the chosen item's panel.
import { UPLOAD_TOOL } from "./call.js";
import { filterFor, listItems } from "./catalogue.js";
import { button, byteSize, counted, element, fill, part } from "./dom.js";
import { Panel } from "./panel.js";
/** @import { Item } from "./catalogue.js" */
/** @import { Client } from "./client.js" */

/** @type {(item: Item) => string} */
const keyOf = ({ kind, definition }) => `${kind} ${definition.name}`;

export class Workbench {
  /** @type {Map<string, Panel>} */
  #panels = new Map();
  /** @type {{item: Item, node: HTMLElement}[]} */
  #listed = [];
  /** @type {Panel | undefined} */
  #chosen;
  #root;
  #filter;
  #session;
  #reveal;

  /** @param {HTMLElement} root @param {Client} client @param {AbortSignal} ended @param {() => void} reveal */
  constructor(root, client, ended, reveal) {
    this.#root = root;
    this.#reveal = reveal;
    this.#session = { client, ended, takesUploads: false, onChange: () => this.#showStates() };
    this.#filter = /** @type {HTMLInputElement} */ (part(root, "filter"));
    this.#filter.oninput = () => this.#applyFilter();
    part(root, "catalogue").onkeydown = (event) => {
      const stops = [this.#filter, ...this.#listed.map(({ node }) => node).filter((node) => !node.hidden)];
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const picksFirst = event.key === "Enter" && event.target === this.#filter;
      if (event.isComposing || !(step || picksFirst)) return;
      event.preventDefault();
      if (step) stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
      else stops[1]?.click();
    };
  }

  /** The names of the writes that are under way. */
  runningWrites() {
    const running = [...this.#panels.values()].filter((panel) => panel.state === "running" && panel.item.mayWrite);
    return running.map((panel) => panel.item.definition.name);
  }

  async reload() {
    const items = await listItems(this.#session.client);
    if (this.#listed.length > 0 && JSON.stringify(items) === JSON.stringify(this.#listed.map(({ item }) => item)))
      return;
    this.#session.takesUploads = items.some((item) => keyOf(item) === `tool ${UPLOAD_TOOL}`);
    this.#listed = items.map((item) => {
      this.#panels.get(keyOf(item))?.update(item);
      const { name, title, description } = item.definition;
      const node = button(name, () => this.#choose(item).focus());
      node.append(element("small", {}, title ?? description));
      return { item, node };
    });
    const groups = Map.groupBy(this.#listed, ({ item }) => item.group ?? item.kind);
    fill(
      part(this.#root, "items"),
      ...[...groups].map(([noun, listed]) => {
        const size = byteSize(JSON.stringify(listed.map(({ item }) => item.definition)));
        const heading = element("h2", {}, counted(listed.length, noun), element("small", {}, size));
        return element("div", {}, heading, ...listed.map(({ node }) => node));
      }),
    );
    this.#applyFilter();
    if (!this.#chosen && items[0]) this.#choose(items[0]);
    this.#showStates();
  }

  #applyFilter() {
    const matches = filterFor(this.#filter.value);
    for (const { item, node } of this.#listed) node.hidden = !matches(item);
    const [all, shown] = [this.#listed.length, this.#listed.filter(({ node }) => !node.hidden).length];
    const found =
      shown === all ? "" : shown > 0 ? `${shown} of ${all} match.` : `Nothing matches “${this.#filter.value}”.`;
    part(this.#root, "found").textContent = all > 0 ? found : "This caller may use nothing.";
  }

  /** @param {Item} item */
  #choose(item) {
    const panel = this.#panels.get(keyOf(item)) ?? new Panel(item, this.#session);
    this.#panels.set(keyOf(item), (this.#chosen = panel));
    fill(part(this.#root, "panel"), panel.node);
    this.#reveal();
    this.#showStates();
    return panel;
  }

  /** Marks the chosen item, and offers the way back to each call that is under way or has not been seen to end. */
  #showStates() {
    const chosen = this.#chosen;
    if (chosen?.state === "finished" && chosen.node.checkVisibility()) chosen.state = "";
    for (const { item, node } of this.#listed) node.ariaCurrent = String(this.#panels.get(keyOf(item)) === chosen);
    const active = [...this.#panels.values()].filter((panel) => panel.state);
    fill(
      part(this.#root, "calls"),
      ...active.map(({ item, state }) => {
        const chip = button(`${item.definition.name}: ${state}`, () => this.#choose(item).focus());
        return Object.assign(chip, { className: state === "asks you" ? "tag warning" : "tag" });
      }),
    );
  }
}
