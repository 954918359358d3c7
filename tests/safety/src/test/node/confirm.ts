// Calls a destructive tool with the official client, whose user gives one answer to every question.
// Usage: node confirm.ts URL KEY legacy|auto accept|decline|cancel
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [url, key, mode, action] = process.argv.slice(2);
const questions = [];
const client = new Client(
  { name: "suite", version: "1" },
  { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode } },
);
client.setRequestHandler("elicitation/create", async ({ params }) => {
  questions.push(params.message);
  const ticked = Object.keys(params.requestedSchema.properties).map((field) => [field, true]);
  return action === "accept" ? { action, content: Object.fromEntries(ticked) } : { action };
});
await client.connect(
  new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { "X-API-Key": key } } }),
);
const result = await client.callTool({ name: "close", arguments: { orderNo: "alice-1" } });
console.log(JSON.stringify({ result, questions, revision: client.getNegotiatedProtocolVersion() }));
await client.close();
