// Builds a form from a schema: a field for each property, and rows for lists and maps.
import { controlFor, emptySwitch } from "./controls.js";
import { button, element, fill, toolbar } from "./dom.js";
import { isObject, member } from "./json.js";
import { resolveSchema } from "./schema.js";
/** @import { Control, Slot, Upload } from "./controls.js" */
/** @import { Child } from "./dom.js" */
/** @import { Json, JsonObject } from "./json.js" */
/** @import { Schema } from "./schema.js" */

/** @typedef {{node: HTMLElement, read: Control["read"]}} Field */

/** A schema may hold itself. */
const DEEPEST_FIELD = 16;
let lastFieldId = 0;

/**
 * Whether the schema's properties can show all of a value.
 * @type {(schema: Schema, value: Json | undefined) => boolean}
 */
export const hasFieldsFor = (schema, value = {}) =>
  isObject(value) && Object.keys(value).every((key) => member(schema.properties, key) !== undefined);

export class FormBuilder {
  #root;
  #upload;

  /** @param {Schema} root @param {Upload} [upload] */
  constructor(root, upload) {
    this.#root = root;
    this.#upload = upload;
  }

  /** The fields of an object. @param {Schema} schema @param {Json | undefined} initial */
  properties(schema, initial, depth = 0) {
    const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => {
      const slot = {
        name,
        schema: property,
        required: schema.required?.includes(name) ?? false,
        initial: member(initial, name),
      };
      return { name, ...this.#field(slot, element("span", {}, property.title ?? name), depth) };
    });
    const node = element("div", { className: "fields" }, ...fields.map((field) => field.node));
    /** @returns {Promise<JsonObject>} */
    const read = async () => {
      const members = await Promise.all(fields.map(async ({ name, read }) => [name, await read()]));
      return Object.fromEntries(members.filter(([, value]) => value !== undefined));
    };
    return { node, read };
  }

  /** @type {(given: Slot, caption: HTMLElement, depth: number) => Field} */
  #field = (given, caption, depth) => {
    const schema = resolveSchema(given.schema, this.#root);
    const initial = given.initial === undefined ? (schema.default ?? undefined) : given.initial;
    const slot = { ...given, schema, initial };
    const heading = [caption, slot.required && element("b", { className: "required", ariaHidden: "true" }, " *")];
    const id = `field-${++lastFieldId}`;
    const hint = element("small", { id: `${id}-hint` }, schema.description);
    const group = depth < DEEPEST_FIELD ? this.#group(slot, depth + 1) : undefined;
    if (group) return { ...group, node: element("fieldset", {}, element("legend", {}, ...heading), hint, group.node) };
    const { input, beside, hint: ownHint = schema.description ?? "", read } = controlFor(slot, this.#upload);
    hint.textContent = ownHint;
    Object.assign(input, { id, spellcheck: false, autocapitalize: "off" }).setAttribute("aria-describedby", hint.id);
    return {
      node: element("div", { className: "field" }, element("label", { htmlFor: id }, ...heading), input, beside, hint),
      read,
    };
  };

  /** @param {Slot} slot @param {number} depth @returns {Field | undefined} */
  #group(slot, depth) {
    const { schema, initial } = slot;
    if (schema.type === "array" && (initial === undefined || Array.isArray(initial))) {
      /** @type {(caption: HTMLElement, item?: Json) => Field} */
      const row = (caption, item) =>
        this.#field({ ...slot, schema: schema.items ?? {}, required: true, initial: item }, caption, depth);
      return rowsField(slot, initial, row, (items) => items);
    }
    if (schema.type !== "object") return;
    if (Object.keys(schema.properties ?? {}).length > 0) {
      return hasFieldsFor(schema, initial) ? this.#bean(slot, depth) : undefined;
    }
    if (!isObject(schema.additionalProperties) || !(initial === undefined || isObject(initial))) return;
    const properties = { key: { type: "string" }, value: schema.additionalProperties };
    const entry = { ...slot, schema: { properties, required: ["key", "value"] }, required: true };
    const entries = initial && Object.entries(initial).map(([key, value]) => ({ key, value }));
    return rowsField(
      slot,
      entries,
      (caption, initial) => this.#field({ ...entry, initial }, caption, depth),
      (rows) => {
        const map = Object.fromEntries(rows.map((row) => [member(row, "key"), member(row, "value")]));
        if (Object.keys(map).length < rows.length) throw new Error(`${slot.name} has a key twice.`);
        return map;
      },
    );
  }

  /** An optional one is left out until it is added. @param {Slot} slot @param {number} depth @returns {Field} */
  #bean({ name, schema, required, initial }, depth) {
    if (required) return this.properties(schema, initial, depth);
    /** @type {Field | undefined} */
    let fields;
    const node = element("div");
    /** @param {boolean} isPresent */
    const show = (isPresent) => {
      fields = isPresent ? this.properties(schema, initial, depth) : undefined;
      const change = button(`${isPresent ? "Remove" : "Add"} ${name}`, () => (show(!isPresent), focusFirst(node)));
      fill(node, fields?.node, toolbar(change));
    };
    show(initial !== undefined);
    return { node, read: () => fields?.read() };
  }
}

/**
 * @param {Slot} slot
 * @param {Json[] | undefined} items
 * @param {(caption: HTMLElement, item?: Json) => Field} fieldFor
 * @param {(items: Json[]) => Json} assemble
 * @returns {Field}
 */
function rowsField({ name, required }, items, fieldFor, assemble) {
  /** @type {Set<Field & {caption: HTMLElement, remove: HTMLElement}>} */
  const rows = new Set();
  const list = element("div");
  const { box, label } = emptySwitch(required || items?.length === 0);
  const renumber = () => {
    [...rows].forEach(({ caption, remove }, index) => {
      caption.textContent = `${name}[${index}]`;
      remove.ariaLabel = `Remove ${caption.textContent}`;
    });
    label.hidden = required || rows.size > 0;
  };
  /** @param {Json} [item] */
  const addRow = (item) => {
    const caption = element("span");
    const remove = button("Remove", () => (rows.delete(row), node.remove(), renumber(), add.focus()));
    const row = { ...fieldFor(caption, item), caption, remove };
    const node = list.appendChild(element("div", { className: "row" }, row.node, remove));
    rows.add(row);
    return node;
  };
  const add = button(`Add to ${name}`, () => (focusFirst(addRow()), renumber()));
  items?.forEach((item) => addRow(item));
  renumber();
  const read = async () => {
    const values = await Promise.all([...rows].map((row) => row.read()));
    return rows.size > 0 || box.checked ? assemble(values.filter((value) => value !== undefined)) : undefined;
  };
  return { node: element("div", {}, list, toolbar(add, label)), read };
}

/** @param {Element} parent */
export function focusFirst(parent) {
  /** @type {HTMLElement | null} */ (parent.querySelector("a, button, input, select, textarea"))?.focus();
}

/**
 * A form that Enter submits, as if its one-line text areas were inputs. A held key or a double click submits once.
 * @type {(submit: () => void, ...children: Child[]) => HTMLFormElement}
 */
export function submittingForm(submit, ...children) {
  const form = element("form", { autocomplete: "off" }, ...children);
  form.onsubmit = (event) => (event.preventDefault(), submit());
  form.onclick = (event) => {
    if (event.detail > 1 && event.target instanceof HTMLButtonElement) event.preventDefault();
  };
  form.onkeydown = (event) => {
    // An input method's Enter only picks a word.
    if (event.key !== "Enter" || event.isComposing) return;
    const { target } = event;
    const startsLine =
      target instanceof HTMLTextAreaElement &&
      (event.shiftKey || target.matches(".long") || target.value.includes("\n"));
    if (startsLine && !event.ctrlKey && !event.metaKey) return;
    if (!event.repeat && /** @type {Element} */ (target).matches("a, button, [type=file]")) return;
    event.preventDefault();
    if (!event.repeat) form.requestSubmit();
  };
  return form;
}
