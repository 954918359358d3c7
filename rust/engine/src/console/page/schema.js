// Reads from a JSON Schema what kind of control a value needs.
import { asText, isObject, member } from "./json.js";
/** @import { Json } from "./json.js" */

/**
 * @typedef {object} Schema
 * @property {string | string[]} [type]
 * @property {string} [title]
 * @property {string} [description]
 * @property {Json} [default]
 * @property {string} [format]
 * @property {string} [contentEncoding]
 * @property {number} [minLength]
 * @property {number} [maxLength]
 * @property {Json} [minimum]
 * @property {Json} [maximum]
 * @property {Json} [const]
 * @property {Json[]} [enum]
 * @property {string[]} [enumNames]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema} [additionalProperties]
 * @property {Schema} [items]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [allOf]
 * @property {string} [$ref]
 */

const PROSE = /(body|comment|content|description|html|message|note|remark|sql|text)s?$/i;

/**
 * Follows a reference, and leaves out an alternative that is only null.
 * @type {(schema: Schema, root: Schema) => Schema}
 */
export function resolveSchema(schema, root) {
  const steps = schema.$ref?.split("/").slice(1);
  const target = steps?.reduce((node, step) => member(node, step), /** @type {unknown} */ (root));
  const others = (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.filter((other) => other.type !== "null");
  const only = others?.length === 1 && others[0] !== root ? resolveSchema(others[0], root) : {};
  /** @type {Schema} */
  const merged = { ...(isObject(target) ? target : {}), ...only, ...schema };
  const types = [merged.type ?? (merged.properties ? "object" : [])].flat().filter((type) => type !== "null");
  return { ...merged, type: types.length === 1 ? types[0] : undefined };
}

/** @type {(schema: Schema) => {value: Json, label: string}[] | undefined} */
export function choicesOf(schema) {
  const titled = schema.oneOf ?? schema.anyOf;
  if (titled?.every((choice) => choice.const !== undefined)) {
    return titled.map((choice) => ({ value: choice.const ?? null, label: choice.title ?? asText(choice.const) }));
  }
  const values = schema.enum ?? (schema.type === "boolean" ? [true, false] : undefined);
  return values?.map((value, index) => ({ value, label: schema.enumNames?.[index] ?? asText(value) }));
}

/**
 * The type of input for a date or time. Where no format fits, the server says it in these words, and takes ISO 8601.
 * @type {(schema: Schema) => string | undefined}
 */
export function dateInputType({ format, description = "" }) {
  const [, noun, pattern] = /\bA (date and time|date|time of day) (?:such as|in the form (.+))/.exec(description) ?? [];
  if (noun === "time of day") return "time";
  if (format === "date" || noun === "date" || (pattern && !/HH|hh|\b[Hh]\b/.test(pattern))) return "date";
  return format === "date-time" || noun ? "datetime-local" : undefined;
}

/**
 * Whether a text stands for an uploaded file, or holds a file's bytes. The server says that in words too.
 * @type {(schema: Schema) => "upload" | "base64" | undefined}
 */
export function fileEncoding({ format, contentEncoding, description = "" }) {
  if (format === "binary" || description.includes("A file: the id from create_upload")) return "upload";
  if (format === "byte" || contentEncoding === "base64" || /(^|[.!?。！？] )Base64 data/.test(description))
    return "base64";
}

/**
 * A description, less the way to spell a value that is picked.
 * @type {(schema: Schema) => string}
 */
export const withoutSpelling = ({ description = "" }) =>
  description.replace(
    /A (date and time|date|time of day) (such as|in the form) .*?\.( |$)|A file: the id from create_upload.*?DATA\./,
    "",
  );

/** @type {(name: string, schema: Schema) => boolean} */
export const isLongText = (name, { maxLength }) => (maxLength === undefined ? PROSE.test(name) : maxLength > 255);
