// Tools, resources and prompts, as one kind of thing that can be tried.
import { asText, member } from "./json.js";
/** @import { CallRequest } from "./call.js" */
/** @import { Client } from "./client.js" */
/** @import { Json, JsonObject } from "./json.js" */
/** @import { Schema } from "./schema.js" */

/**
 * @typedef {object} Item
 * @property {"tool" | "resource" | "prompt"} kind
 * @property {{name: string, title?: string, description?: string, uri?: string, uriTemplate?: string}} definition
 * @property {Schema} schema
 * @property {string} effect
 * @property {boolean} mayWrite
 * @property {(values: JsonObject) => CallRequest} request
 */

const TEMPLATE_VARIABLES = /\{([+?]?)([^}]*)\}/g;

/** @type {(client: Client) => Promise<Item[]>} */
export async function listItems(client) {
  /** @type {(method: string, key: string, cursor?: string) => Promise<any[]>} */
  const list = async (method, key, cursor) => {
    const page = await client.request(method, cursor ? { cursor } : {});
    return page[key].concat(page.nextCursor ? await list(method, key, page.nextCursor) : []);
  };
  const [tools, resources, templates, prompts] = await Promise.all([
    list("tools/list", "tools"),
    list("resources/list", "resources"),
    list("resources/templates/list", "resourceTemplates"),
    list("prompts/list", "prompts"),
  ]);
  return [...tools.map(toolItem), ...[...resources, ...templates].map(resourceItem), ...prompts.map(promptItem)];
}

/** @type {(definition: any) => Item} */
function toolItem(definition) {
  const { name, inputSchema: schema, annotations: hints = {} } = definition;
  const effect = hints.readOnlyHint ? "read-only" : hints.destructiveHint === false ? "writes" : "may destroy data";
  /** @type {Item["request"]} */
  const request = (values) => {
    const mirrored = { "Mcp-Name": name, ...mirroredArguments(schema, values) };
    return { method: "tools/call", params: { name, arguments: values }, mirrored };
  };
  return { kind: "tool", definition, schema, effect, mayWrite: !hints.readOnlyHint, request };
}

/** @type {(schema: Schema & {"x-mcp-header"?: string}, value: Json | undefined) => Record<string, string>} */
function mirroredArguments(schema, value) {
  if (value === undefined || value === null) return {};
  const header = schema["x-mcp-header"];
  const inner = Object.entries(schema.properties ?? {}).map(([name, part]) => mirroredArguments(part, member(value, name)));
  return Object.assign(header ? { [`Mcp-Param-${header}`]: asText(value) } : {}, ...inner);
}

/** @type {(definition: any) => Item} */
function resourceItem(definition) {
  /** @type {string} */
  const template = definition.uriTemplate ?? "";
  const variables = [...template.matchAll(TEMPLATE_VARIABLES)].flatMap(([, operator, names]) =>
    names.split(",").map((name) => ({ name, required: operator !== "?" })),
  );
  /** @type {Item["request"]} */
  const request = (values) => {
    const uri = definition.uri ?? template.replace(TEMPLATE_VARIABLES, (_, operator, names) => expansion(operator, names, values));
    return { method: "resources/read", params: { uri }, mirrored: { "Mcp-Name": uri } };
  };
  return { kind: "resource", definition, schema: textsSchema(variables), effect: definition.uri ?? template, mayWrite: false, request };
}

/** @type {(operator: string, names: string, values: JsonObject) => string} */
function expansion(operator, names, values) {
  const encoded = (/** @type {string} */ name) => encodeURIComponent(asText(member(values, name)));
  if (operator !== "?") return operator === "+" ? encoded(names).replaceAll("%2F", "/") : encoded(names);
  const given = names.split(",").filter((name) => member(values, name) !== undefined);
  return given.map((name, index) => `${index ? "&" : "?"}${name}=${encoded(name)}`).join("");
}

/** @type {(definition: any) => Item} */
function promptItem(definition) {
  const { name } = definition;
  /** @type {Item["request"]} */
  const request = (values) => ({ method: "prompts/get", params: { name, arguments: values }, mirrored: { "Mcp-Name": name } });
  return { kind: "prompt", definition, schema: textsSchema(definition.arguments ?? []), effect: "prompt", mayWrite: false, request };
}

/** @type {(texts: {name: string, description?: string, required?: boolean}[]) => Schema} */
const textsSchema = (texts) => ({
  properties: Object.fromEntries(texts.map(({ name, description }) => [name, { type: "string", description }])),
  required: texts.filter((text) => text.required).map((text) => text.name),
});

/**
 * Whether an item holds every word that was typed. Chinese has no spaces, so the browser's dictionary splits it.
 * @type {(typed: string) => (item: Item) => boolean}
 */
export function filterFor(typed) {
  const folded = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase().replace(/[_-]/g, " ");
  const segments = new Intl.Segmenter("zh", { granularity: "word" }).segment(folded(typed));
  const words = [...segments].map(({ segment }) => segment).filter((word) => /[^\s,，、。]/.test(word));
  return ({ definition: { name, title, description, uri, uriTemplate } }) => {
    const text = folded([name, name.replace(/[_-]/g, ""), title, description, uri, uriTemplate].join(" "));
    return words.every((word) => text.includes(word));
  };
}
