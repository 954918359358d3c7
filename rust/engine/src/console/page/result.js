// Shows each part of a result as what it is.
import { fileUrl, runCall } from "./call.js";
import { button, counted, element, errorText, fill, messageOf, toolbar, webLink } from "./dom.js";
import { jsonOrNothing } from "./json.js";
import { textView } from "./values.js";
/** @import { Watcher } from "./call.js" */
/** @import { Client } from "./client.js" */

/** @typedef {{client: Client, ask: Watcher["ask"]}} Reader */

const DOWNLOAD_URL = "io.github.mcpgraft/url";
const WITHHELD = "io.github.mcpgraft/withheld";

/**
 * The result of a tool, a resource or a prompt.
 * @type {(result: any, reader: Reader) => Node[]}
 */
export function resultViews({ content = [], structuredContent, contents = [], messages = [], _meta }, reader) {
  const structured = JSON.stringify(structuredContent);
  // For old clients, a text block repeats the structured content.
  const isRepeat = (/** @type {any} */ block) => structured && JSON.stringify(jsonOrNothing(block.text)) === structured;
  return [
    structured && textView(structured, "Structured content"),
    ...content.map((/** @type {any} */ block) => !isRepeat(block) && blockView(block, reader)),
    ...contents.map(resourceView),
    ...messages.flatMap((/** @type {any} */ { role, content }) => [
      element("h3", {}, role),
      blockView(content, reader),
    ]),
    _meta?.[WITHHELD] && textView(_meta[WITHHELD], "Note"),
  ].filter(Boolean);
}

/** @type {(block: any, reader: Reader) => Node} */
function blockView(block, reader) {
  switch (block.type) {
    case "image":
    case "audio":
      return binaryView(block.data, block.mimeType, `${block.type}.${block.mimeType.split(/[/+;]/)[1]}`);
    case "resource":
      return resourceView(block.resource);
    case "resource_link":
      return linkView(block, reader);
    default:
      return textView(block.text ?? JSON.stringify(block));
  }
}

/** @param {{uri: string, mimeType?: string, text?: string, blob?: string}} resource */
function resourceView({ uri, mimeType = "", text, blob = "" }) {
  const name = uri.split(/[/:]/).pop() || "resource";
  if (text === undefined) return binaryView(blob, mimeType, name);
  const view = textView(text, `${uri}, ${mimeType}`);
  view.firstElementChild?.append(saveButton(name, () => text));
  return view;
}

/** @type {(base64: string, mimeType: string, name: string) => Node} */
function binaryView(base64, mimeType, name) {
  const binary = atob(base64);
  const bytes = () => Uint8Array.from(binary, (character) => character.charCodeAt(0));
  const src = `data:${mimeType};base64,${base64}`;
  return element(
    "div",
    { className: "block" },
    toolbar(element("small", {}, `${name}, ${mimeType}, ${counted(binary.length, "byte")}`), saveButton(name, bytes)),
    mimeType.startsWith("image/") && element("img", { src, alt: name }),
    mimeType.startsWith("audio/") && element("audio", { src, controls: true }),
  );
}

/** @type {(name: string, data: () => BlobPart) => HTMLElement} */
const saveButton = (name, data) =>
  button("Download", () => {
    // Under its own type, a page could open with the console's origin.
    const href = URL.createObjectURL(new Blob([data()], { type: "application/octet-stream" }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

/** @type {(link: any, reader: Reader) => Node} */
function linkView({ uri, name, mimeType, size, _meta }, reader) {
  const url = _meta?.[DOWNLOAD_URL];
  const opened = element("div");
  const open = button("Open", async () => {
    const request = { method: "resources/read", params: { uri }, mirrored: { "Mcp-Name": uri } };
    const watcher = { ask: reader.ask, report() {}, signal: new AbortController().signal };
    const views = runCall(reader.client, request, watcher).then((result) => resultViews(result, reader));
    fill(opened, ...(await views.catch((failure) => [errorText(messageOf(failure))])));
  });
  const facts = [name, !url && uri, mimeType, size !== undefined && counted(size, "byte")].filter(Boolean).join(", ");
  const download = url && element("a", { href: fileUrl(url), download: name }, `Download ${name}`);
  const canOpen = !url || /^(image|audio)\//.test(mimeType);
  return element(
    "div",
    { className: "block" },
    toolbar(element("small", {}, facts), download, webLink(uri, "Visit") || (canOpen && open)),
    opened,
  );
}
