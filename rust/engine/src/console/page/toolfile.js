// The tool file's state, for an operator.
import { counted, element, fill, localTime, part } from "./dom.js";

/** @typedef {{line: number, text: string}} Finding */
/** @typedef {{path: string, loadedMillis: number, tools: number, problems: Finding[], waitingForRestart: Finding[]}} ToolFile */

/** @type {(root: HTMLElement, file: ToolFile | null) => void} */
export function showToolFile(root, file) {
  part(root, "alarm").hidden = !file?.problems.length;
  if (!file) return;
  const { path, loadedMillis, tools, problems, waitingForRestart } = file;
  const trouble = `The file has ${counted(problems.length, "problem")}, so its last good version stays in force:`;
  fill(
    part(root, "tool-file"),
    element("h2", {}, "Tool file", element("small", {}, path)),
    element("p", {}, `In force: ${counted(tools, "tool")}, loaded at ${localTime(loadedMillis)}.`),
    problems.length > 0
      ? findingsView("error", trouble, problems)
      : element("p", { className: "ok" }, "The file has no problems."),
    waitingForRestart.length > 0 && findingsView("", "These changes wait for a restart:", waitingForRestart),
  );
}

/** @type {(tone: string, lead: string, findings: Finding[]) => HTMLElement} */
function findingsView(tone, lead, findings) {
  const items = findings.map(({ line, text }) =>
    element("li", { className: "cell" }, line ? `Line ${line}: ${text}` : text),
  );
  return element("div", {}, element("p", { className: `verdict ${tone}` }, lead), element("ul", {}, ...items));
}
