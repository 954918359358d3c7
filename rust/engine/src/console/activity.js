// The chart and the recent calls.

// How much of its cell the longest bar takes, in percent. Its figures take the rest.
const BAR_WIDTH = 55;

function showActivity(activity) {
  const rows = activity.tools.map(latencyOf).sort((a, b) => b.calls - a.calls);
  const most = Math.max(1, ...rows.map((row) => row.calls));
  const slowest = Math.max(1, ...rows.map((row) => Math.max(row.mean, row.tail)));
  byId("chart").replaceChildren(
    ...rows.map((row) => {
      const calls = { ok: row.calls - row.errors - row.refusals, failed: row.errors, refused: row.refusals };
      const latency = { mean: row.mean, tail: Math.max(0, row.tail - row.mean) };
      const figures = row.ran ? `${duration(row.mean)} / ${row.offScale ? "over " : ""}${duration(row.tail)}` : "";
      return tableRow(row.name, bar(calls, most, String(row.calls)), bar(latency, slowest, figures));
    }),
  );
  byId("recent").replaceChildren(
    ...activity.recent.map((call) => {
      const time = new Date(call.endedMillis).toLocaleTimeString([], { hour12: false });
      return tableRow(time, call.name, call.outcome, duration(call.durationMicros));
    }),
  );
}

// The histogram gives only the bound of the bucket that holds the 95th percentile.
function latencyOf(usage) {
  const ran = usage.cumulative.at(-1);
  const bound = usage.boundsMicros[usage.cumulative.findIndex((count) => count >= 0.95 * ran)];
  const tail = ran ? (bound ?? usage.boundsMicros.at(-1)) : 0;
  return { ...usage, ran, tail, offScale: bound === undefined, mean: ran ? (usage.totalSeconds * 1e6) / ran : 0 };
}

function bar(parts, full, figures) {
  const pieces = Object.entries(parts).map(([className, amount]) => {
    const piece = element("i", { className });
    piece.style.width = `${(BAR_WIDTH * amount) / full}%`;
    return piece;
  });
  return element("div", { className: "bar" }, ...pieces, element("small", {}, figures));
}

function tableRow(...cells) {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

function duration(micros) {
  const [amount, unit] = micros >= 1e6 ? [micros / 1e6, "s"] : [micros / 1e3, "ms"];
  return `${Number(amount.toPrecision(3))} ${unit}`;
}
