// Builds elements, and forms from schemas. Text only ever becomes a text node.

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Fills `container`, and returns a function that reads the form as a JSON object's text.
function buildForm(container, schema) {
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const required = schema.required?.includes(name) ?? false;
    const control = Object.assign(controlFor(property), { required });
    // A control's name would shadow the form's own property of that name.
    control.dataset.name = name;
    const hint = [property.description, property.default === undefined ? "" : `Default: ${property.default}`];
    const label = element("label", {}, name + (required ? " *" : ""), control, element("small", {}, hint.join(" ")));
    return { name, property, control, label };
  });
  container.replaceChildren(...fields.map((field) => field.label));
  return () => objectText(fields.filter((field) => field.control.value !== "").map((field) => [field.name, jsonOf(field)]));
}

function controlFor(property) {
  const choices = property.enum ?? (property.type === "boolean" ? [true, false] : null);
  if (choices) {
    const options = choices.map((choice) => element("option", { value: JSON.stringify(choice) }, String(choice)));
    return element("select", {}, element("option", { value: "" }), ...options);
  }
  if (["string", "integer", "number"].includes(property.type)) {
    return element("input", { placeholder: property.format ?? property.type, autocomplete: "off" });
  }
  return element("textarea", { rows: 3, placeholder: JSON.stringify(outlineOf(property)) });
}

function outlineOf(schema) {
  if (schema.type === "array") return [outlineOf(schema.items ?? {})];
  if (schema.type !== "object") return schema.type ?? "any JSON";
  return Object.fromEntries(Object.entries(schema.properties ?? {}).map(([name, part]) => [name, outlineOf(part)]));
}

// What is not JSON goes as a string, so that the server's own message shows what is wrong.
function jsonOf({ property, control }) {
  if (property.type === "string" && !property.enum) return JSON.stringify(control.value);
  try {
    JSON.parse(control.value);
    return control.value;
  } catch {
    return JSON.stringify(control.value);
  }
}

// Lays JSON out token by token, so that every digit stays. Other text is left as it is.
function indent(text) {
  try {
    if (typeof JSON.parse(text) !== "object") return text;
  } catch {
    return text;
  }
  let depth = 0;
  const newLine = () => "\n" + "  ".repeat(depth);
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return depth++, token + newLine();
    if (token === "}" || token === "]") return depth--, newLine() + token;
    return token === "," ? "," + newLine() : token === ":" ? ": " : token.trim();
  });
}
