// Everybody's figures, and the caller's own recent calls.
import { duration, element, fill, localTime, part, tableRow } from "./dom.js";

/**
 * @typedef {object} Usage
 * @property {string} kind
 * @property {string} name
 * @property {number} calls
 * @property {number} answered
 * @property {number} errors
 * @property {number} refusals
 * @property {number} declined
 * @property {number} totalSeconds
 * @property {number[]} boundsMicros
 * @property {number[]} cumulative
 */
/** @typedef {{endedMillis: number, name: string, outcome: string, durationMicros: number}} RecentCall */

/** @type {(root: HTMLElement, activity: {caller: string, tools: Usage[], recent: RecentCall[]}) => void} */
export function showTraffic(root, { caller, tools, recent }) {
  const called = tools.filter((usage) => usage.calls > 0).sort((a, b) => b.calls - a.calls);
  fill(part(root, "figures"), ...called.map((usage) => figuresRow(usage, called[0].calls)));
  const uncalled = tools.length - called.length;
  part(root, "uncalled").textContent = uncalled > 0 ? `Never called: ${uncalled} of ${tools.length}.` : "";
  part(root, "own").textContent = caller;
  const rows = recent.map((call) =>
    tableRow([localTime(call.endedMillis), call.name, call.outcome, duration(call.durationMicros)]),
  );
  fill(part(root, "recent"), ...rows);
}

/** @type {(usage: Usage, mostCalls: number) => HTMLElement} */
function figuresRow(usage, mostCalls) {
  const { kind, name, calls, answered, errors: failed } = usage;
  const refused = usage.refusals - usage.declined;
  const counts = { answered, failed, refused, declined: calls - answered - failed - refused };
  const pieces = Object.entries(counts).map(([className, count]) => {
    const piece = element("i", { className });
    piece.style.width = `${(100 * count) / mostCalls}%`;
    return piece;
  });
  const label = element(
    "div",
    {},
    kind === "tool" ? name : `${name} (${kind})`,
    element("div", { className: "bar" }, ...pieces),
  );
  return tableRow([
    label,
    ...[calls, ...Object.values(counts)].map((count) => count.toLocaleString("en")),
    ...latencies(usage),
  ]);
}

/** The mean, and the bound of the bucket that holds the 95th percentile. @param {Usage} usage */
function latencies({ cumulative, boundsMicros, totalSeconds }) {
  const ran = cumulative[cumulative.length - 1];
  if (ran === 0) return ["", ""];
  const bound = boundsMicros[cumulative.findIndex((count) => count >= 0.95 * ran)];
  return [
    duration((Number(totalSeconds) * 1e6) / ran),
    bound ? duration(bound) : `over ${duration(Math.max(...boundsMicros))}`,
  ];
}
