// The controls for single values.
import { element, messageOf } from "./dom.js";
import { Digits, asText, indented, jsonOrNothing, parseJson } from "./json.js";
import { choicesOf, dateInputType, fileEncoding, isLongText, withoutSpelling } from "./schema.js";
/** @import { Json } from "./json.js" */
/** @import { Schema } from "./schema.js" */

/**
 * @typedef {object} Control
 * @property {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} input
 * @property {HTMLElement} [beside]
 * @property {string} [hint] Takes the place of the schema's description.
 * @property {() => Json | undefined | Promise<Json | undefined>} read Gives undefined for what is left out.
 */
/** @typedef {{name: string, schema: Schema, required: boolean, initial: Json | undefined}} Slot */
/** @typedef {(file: File) => Promise<string>} Upload */

/**
 * The control that fits. What none can show is edited as JSON, so that nothing is lost.
 * @type {(slot: Slot, upload?: Upload) => Control}
 */
export function controlFor(slot, upload) {
  const { schema, initial } = slot;
  const choices = choicesOf(schema);
  if (choices) {
    const chosen = choices.findIndex(({ value }) => JSON.stringify(value) === JSON.stringify(initial));
    if (initial !== undefined && chosen < 0) return jsonControl(slot);
    return schema.type === "boolean" && slot.required ? checkboxControl(slot) : choiceControl(slot, choices, chosen);
  }
  if (schema.type === "string" && typeof (initial ?? "") === "string" && initial !== null) {
    if (fileEncoding(schema) && initial === undefined) return fileControl(slot, upload);
    return dateControl(slot) ?? textControl(slot);
  }
  const isNumber = initial === undefined || typeof initial === "number" || initial instanceof Digits;
  return isNumber && (schema.type === "integer" || schema.type === "number") ? numberControl(slot) : jsonControl(slot);
}

/** @type {(slot: Slot) => Control} */
function checkboxControl({ initial }) {
  const input = element("input", { type: "checkbox", checked: initial === true });
  return { input, read: () => input.checked };
}

/** @type {(slot: Slot, choices: {value: Json, label: string}[], chosen: number) => Control} */
function choiceControl({ required }, choices, chosen) {
  const options = choices.map(({ label }, index) => element("option", { value: String(index) }, label));
  const input = element("select", { required }, element("option", { value: "" }), ...options);
  input.selectedIndex = chosen + 1;
  return { input, read: () => choices[input.selectedIndex - 1]?.value };
}

/**
 * An input of type "number" would round. What is no number goes as text, which the server reads or explains.
 * @type {(slot: Slot) => Control}
 */
function numberControl({ schema, required, initial }) {
  const bounds = [
    schema.minimum !== undefined && ` from ${schema.minimum}`,
    schema.maximum !== undefined && ` up to ${schema.maximum}`,
  ];
  const placeholder = (schema.type === "integer" ? "whole number" : "number") + bounds.filter(Boolean).join("");
  const input = element("input", { required, placeholder: defaultOf(schema) ?? placeholder, value: asText(initial) });
  const read = () => {
    const text = input.value.trim();
    return /^-?\d/.test(text) && jsonOrNothing(text) !== undefined ? new Digits(text) : text || undefined;
  };
  return { input, read };
}

/** @type {(schema: Schema) => string | undefined} */
const defaultOf = (schema) => (schema.default === undefined ? undefined : `default: ${JSON.stringify(schema.default)}`);

/** A box that tells an empty value from none. */
export function emptySwitch(checked = false) {
  const box = element("input", { type: "checkbox", checked });
  return { box, label: element("label", { className: "empty" }, box, "send empty") };
}

/**
 * Always a text area, since an input drops the line breaks of what is pasted.
 * @type {(slot: Slot) => Control}
 */
function textControl({ name, schema, required, initial }) {
  const className = isLongText(name, schema) ? "long" : "";
  const input = element("textarea", {
    rows: 1,
    className,
    value: asText(initial),
    placeholder: defaultOf(schema) ?? schema.format ?? "",
  });
  const shown = input.value;
  const { box, label } = emptySwitch(initial === "");
  const update = () => {
    box.checked &&= input.value === "";
    label.hidden = input.value !== "" || Boolean(schema.minLength);
    input.required = required && !box.checked;
  };
  input.oninput = box.onchange = update;
  update();
  // A text area turns each CR LF into LF.
  const read = () => (input.value === shown && initial ? initial : input.value || (box.checked ? "" : undefined));
  return { input, beside: label, read };
}

/**
 * Gives nothing if the value is no date, or if the picker cannot show it exactly.
 * @type {(slot: Slot) => Control | undefined}
 */
function dateControl({ schema, required, initial }) {
  const type = dateInputType(schema);
  if (!type) return;
  const input = element("input", { type, step: "1", required, value: asText(initial).slice(0, 19) });
  const read = () => {
    const text = input.value.replace(/(^|T)\d\d:\d\d$/, "$&:00");
    return text ? text + (schema.format === "date-time" ? offsetAt(text) : "") : undefined;
  };
  const zone = schema.format === "date-time" ? ` In ${Intl.DateTimeFormat().resolvedOptions().timeZone} time.` : "";
  return read() === initial ? { input, hint: (withoutSpelling(schema) + zone).trim(), read } : undefined;
}

/** The browser's offset from UTC at a local time. @param {string} time */
function offsetAt(time) {
  const minutes = -new Date(time).getTimezoneOffset();
  return (minutes < 0 ? "-" : "+") + new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
}

/** @type {(slot: Slot, upload?: Upload) => Control} */
function fileControl({ schema, required }, upload) {
  const input = element("input", { type: "file", required });
  const read = () => {
    const file = input.files?.[0];
    return file && (fileEncoding(schema) === "upload" && upload ? upload(file) : base64Of(file));
  };
  return { input, hint: withoutSpelling(schema), read };
}

/** @type {(file: File) => Promise<string>} */
const base64Of = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

/** @type {(slot: Slot) => Control} */
export function jsonControl({ schema, required, initial }) {
  const input = element("textarea", {
    className: "long code",
    required,
    placeholder: "JSON",
    value: indented(initial),
  });
  const beside = element("small", { className: "error", role: "alert" });
  const read = () => (input.value.trim() ? parseJson(input.value) : undefined);
  input.oninput = () => {
    try {
      read();
      beside.textContent = "";
    } catch (failure) {
      beside.textContent = `This is not JSON. ${messageOf(failure)}`;
    }
    input.setCustomValidity(beside.textContent);
  };
  // The browser's bubble would cover the same words.
  input.oninvalid = (event) => input.validity.customError && (event.preventDefault(), input.focus());
  const why = initial !== undefined && schema.type ? " Shown as JSON, since no other control can hold this value." : "";
  return { input, beside, hint: (schema.description ?? "") + why, read };
}
