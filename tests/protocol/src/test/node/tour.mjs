// Tours the test shop with the official TypeScript SDK, and prints what it saw.
// Arguments: the SDK's major version, then a URL or a command.
const [version, target, ...args] = process.argv.slice(2);
const isOld = version === "1";
const old = (path) => import(`@modelcontextprotocol/sdk/${path}.js`);
const modules = isOld
  ? ["types", "client/index", "client/stdio", "client/sse", "client/streamableHttp"].map(old)
  : [import("@modelcontextprotocol/client"), import("@modelcontextprotocol/client/stdio")];
const sdk = Object.assign({}, ...(await Promise.all(modules)));

const Http = target.endsWith("/sse") ? sdk.SSEClientTransport : sdk.StreamableHTTPClientTransport;
const transport = target.startsWith("http://")
  ? new Http(new URL(target))
  : new sdk.StdioClientTransport({ command: target, args });
const seen = { progress: [] };
// Version 1 tells the agreed revision only to its transport.
const tellTransport = transport.setProtocolVersion?.bind(transport);
transport.setProtocolVersion = (agreed) => {
  seen.revision = agreed;
  tellTransport?.(agreed);
};

const client = new sdk.Client(
  { name: "tour", version: "1" },
  { capabilities: { elicitation: {}, sampling: {}, roots: {} }, versionNegotiation: { mode: "auto" } },
);
const answer = (schema, method, result) => client.setRequestHandler(isOld ? schema : method, () => result);
answer(sdk.ElicitRequestSchema, "elicitation/create", { action: "accept", content: { reason: "DAMAGED", quantity: 2 } });
answer(sdk.ListRootsRequestSchema, "roots/list", { roots: [{ uri: "file:///shop" }] });
answer(sdk.CreateMessageRequestSchema, "sampling/createMessage", {
  role: "assistant",
  model: "none",
  content: { type: "text", text: "All is well" },
});
const updated = new Promise((resolve) =>
  client.setNotificationHandler(isOld ? sdk.ResourceUpdatedNotificationSchema : "notifications/resources/updated", resolve),
);
const call = (name, given, options) =>
  isOld ? client.callTool({ name, arguments: given }, undefined, options) : client.callTool({ name, arguments: given }, options);

await client.connect(transport);
seen.revision = client.getNegotiatedProtocolVersion?.() ?? seen.revision;
seen.tools = 0;
let cursor;
do {
  const page = await client.listTools(cursor ? { cursor } : undefined);
  seen.tools += page.tools.length;
  cursor = page.nextCursor;
} while (cursor);
seen.refund = await call("refund", { orderNo: "A1" });
seen.summary = await call("summarise", {});
seen.chart = await call("chart", {});
seen.recount = await call("recount", {});
seen.resource = await client.readResource({ uri: "orders://A1" });
seen.prompt = await client.getPrompt({ name: "reply", arguments: { orderNo: "A1", tone: "FORMAL" } });
const tones = { ref: { type: "ref/prompt", name: "reply" }, argument: { name: "tone", value: "f" } };
seen.completion = (await client.complete(tones)).completion.values;

const abort = new AbortController();
const onprogress = ({ progress }) => {
  seen.progress.push(progress);
  abort.abort();
};
await call("export", {}, { signal: abort.signal, onprogress }).catch(() => {});
seen.cancellation = await call("awaitCancellation", {});

if (seen.revision === "2026-07-28") {
  await client.listen({ resourceSubscriptions: ["orders://A1"] });
} else {
  await client.subscribeResource({ uri: "orders://A1" });
}
// The client opens its stream for notices in the background, and does not say when.
while (!seen.updated) {
  await call("ship", { orderNo: "A1" });
  seen.updated = (await Promise.race([updated, new Promise((resolve) => setTimeout(resolve, 200))]))?.params.uri;
}

await client.close();
console.log(JSON.stringify(seen));
