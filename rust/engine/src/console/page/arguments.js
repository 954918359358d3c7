// A call's arguments, as a form or as JSON.
import { jsonControl } from "./controls.js";
import { button, element, errorText, fill, messageOf } from "./dom.js";
import { FormBuilder, hasFieldsFor } from "./form.js";
import { isObject } from "./json.js";
import { resolveSchema } from "./schema.js";
/** @import { Upload } from "./controls.js" */
/** @import { Field } from "./form.js" */
/** @import { Json } from "./json.js" */
/** @import { Schema } from "./schema.js" */

/** @param {Schema} root @param {Upload} [upload] */
export function argumentsEditor(root, upload) {
  const schema = resolveSchema(root, root);
  const [node, problem] = [element("div"), element("div")];
  /** @type {Field} */
  let editor;
  let isRaw = false;

  const read = async () => {
    const value = (await editor.read()) ?? {};
    if (!isObject(value)) throw new Error("The arguments must be a JSON object.");
    return value;
  };
  /** @param {Json} [initial] */
  const show = (initial) => {
    editor = isRaw ? rawEditor(initial) : new FormBuilder(root, upload).properties(schema, initial);
    toggle.textContent = isRaw ? "Edit as form" : "Edit as JSON";
    fill(problem);
    fill(node, editor.node, problem);
  };
  const toggle = button("", async () => {
    try {
      const value = await read();
      if (isRaw && !hasFieldsFor(schema, value)) throw new Error("The form has no field for one of these arguments.");
      isRaw = !isRaw;
      show(value);
    } catch (failure) {
      fill(problem, errorText(messageOf(failure)));
    }
  });
  show();
  return { node, toggle, read };
}

/** @type {(initial: Json | undefined) => Field} */
function rawEditor(initial) {
  const { input, beside, read } = jsonControl({ name: "", schema: {}, required: false, initial });
  input.ariaLabel = "Arguments as JSON";
  return { node: element("div", { className: "field" }, input, beside), read };
}
