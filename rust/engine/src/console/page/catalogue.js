// Tools, resources and prompts, as one kind of thing that can be tried.
import { asText, member } from "./json.js";
/** @import { CallRequest } from "./call.js" */
/** @import { Client } from "./client.js" */
/** @import { Json, JsonObject } from "./json.js" */
/** @import { Schema } from "./schema.js" */

/**
 * @typedef {object} Item
 * @property {"tool" | "resource" | "prompt"} kind
 * @property {string} [group] Its heading in the list, if that is not its kind.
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
  const [tools, resources, templates, prompts, schemas] = await Promise.all([
    list("tools/list", "tools"),
    list("resources/list", "resources"),
    list("resources/templates/list", "resourceTemplates"),
    list("prompts/list", "prompts"),
    client.get("schemas"),
  ]);
  const listed = new Set(tools.map((tool) => tool.name));
  /** @type {any[]} */
  const searchable = listed.has("search_tools") ? await client.get("tools") : [];
  return [
    ...searchable
      .filter((tool) => !listed.has(tool.name))
      .map((tool) => ({ ...toolItem(tool), group: "searchable tool" })),
    ...tools.map(toolItem),
    ...[...resources, ...templates].map((resource) => resourceItem(resource, schemas[`resource ${resource.name}`])),
    ...prompts.map((prompt) => promptItem(prompt, schemas[`prompt ${prompt.name}`])),
  ];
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
  const inner = Object.entries(schema.properties ?? {}).map(([name, part]) =>
    mirroredArguments(part, member(value, name)),
  );
  return Object.assign(header ? { [`Mcp-Param-${header}`]: asText(value) } : {}, ...inner);
}

/** @type {(definition: any, known?: Schema) => Item} */
function resourceItem(definition, known) {
  /** @type {string} */
  const template = definition.uriTemplate ?? "";
  const variables = [...template.matchAll(TEMPLATE_VARIABLES)].flatMap(([, operator, names]) =>
    names.split(",").map((name) => ({ name, required: operator !== "?" })),
  );
  /** @type {Item["request"]} */
  const request = (values) => {
    const uri =
      definition.uri ??
      template.replace(TEMPLATE_VARIABLES, (_, operator, names) => expansion(operator, names, values));
    return { method: "resources/read", params: { uri }, mirrored: { "Mcp-Name": uri } };
  };
  return {
    kind: "resource",
    definition,
    schema: schemaOf(variables, known),
    effect: definition.uri ?? template,
    mayWrite: false,
    request,
  };
}

/** @type {(operator: string, names: string, values: JsonObject) => string} */
function expansion(operator, names, values) {
  const encoded = (/** @type {string} */ name) => encodeURIComponent(asText(member(values, name)));
  if (operator !== "?") return operator === "+" ? encoded(names).replaceAll("%2F", "/") : encoded(names);
  const given = names.split(",").filter((name) => member(values, name) !== undefined);
  return given.map((name, index) => `${index ? "&" : "?"}${name}=${encoded(name)}`).join("");
}

/** @type {(definition: any, known?: Schema) => Item} */
function promptItem(definition, known) {
  const { name } = definition;
  /** @type {Item["request"]} */
  const request = (values) => {
    const texts = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, asText(value)]));
    return { method: "prompts/get", params: { name, arguments: texts }, mirrored: { "Mcp-Name": name } };
  };
  return {
    kind: "prompt",
    definition,
    schema: schemaOf(definition.arguments ?? [], known),
    effect: "prompt",
    mayWrite: false,
    request,
  };
}

/**
 * Each input is text, unless the server knows more of it.
 * @type {(inputs: {name: string, description?: string, required?: boolean}[], known?: Schema) => Schema}
 */
const schemaOf = (inputs, known) => ({
  properties: Object.fromEntries(
    inputs.map(({ name, description }) => [
      name,
      Object.assign({ type: "string", description }, member(known?.properties, name)),
    ]),
  ),
  required: inputs.filter((input) => input.required).map((input) => input.name),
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
