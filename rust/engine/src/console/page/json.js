// JSON whose numbers keep every digit.

/** @typedef {null | boolean | number | string | Digits | Json[] | JsonObject} Json */
/** @typedef {{[key: string]: Json}} JsonObject */

/** A number that JavaScript would round or respell, such as 9007199254740993 or 2.50. */
export class Digits {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
  toString() {
    return this.text;
  }
  toJSON() {
    return JSON.rawJSON(this.text);
  }
}

/** @type {(text: string) => any} */
export const parseJson = (text) =>
  JSON.parse(text, (_key, value, /** @type {{source: string}} */ { source } = { source: "" }) =>
    typeof value === "number" && String(value) !== source ? new Digits(source) : value,
  );

/** @type {(text: string) => any} */
export function jsonOrNothing(text) {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** @param {unknown} value @returns {value is JsonObject} */
export function isObject(value) {
  return value != null && Object.getPrototypeOf(value) === Object.prototype;
}

/**
 * A key may be any text, also "constructor".
 * @type {(object: unknown, key: string) => Json | undefined}
 */
export const member = (object, key) => (isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined);

/** @type {(value: Json | undefined) => string} */
export const asText = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

/** @type {(value: unknown) => string} */
export const indented = (value) => JSON.stringify(value, null, 2) ?? "";
