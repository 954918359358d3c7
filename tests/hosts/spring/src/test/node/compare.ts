// Compares each tool's result, through the official client, with the application's own HTTP answer.
// Usage: node compare.ts < job.json. It prints a line for each difference, and then the counts.
import { json } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const job = await json(process.stdin);
const lessSecrets = (text) => JSON.parse(text, (key, value) => (job.secrets.includes(key) ? undefined : value));
let equal = 0;
let refused = 0;
for (const user of job.users) {
  const client = new Client({ name: "suite", version: "1" });
  const requestInit = { headers: { "X-API-Key": user.key } };
  await client.connect(new StreamableHTTPClientTransport(new URL(job.url), { requestInit }));
  const listed = (await client.listTools()).tools.map((tool) => tool.name);
  for (const read of job.reads) {
    const own = await fetch(new URL(read.path, job.url), { headers: { Authorization: user.login } });
    const body = await own.text();
    const result = await client.callTool({ name: read.tool, arguments: read.arguments });
    const text = result.content[0].text;
    if (own.ok && !result.isError && listed.includes(read.tool) && isDeepStrictEqual(JSON.parse(text), lessSecrets(body))) {
      equal++;
    } else if (!own.ok && result.isError && text.includes(own.status)) {
      refused++;
    } else {
      console.log(`${user.key} ${read.path}: ${own.status} ${body}, but ${text}`);
    }
  }
  await client.close();
}
console.log(`${equal} equal, ${refused} refused by both`);
