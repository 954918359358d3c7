// Lists a server's tools and calls one, with the official TypeScript SDK.
// Usage: node call.ts 1|2 < job.json, where the number is the SDK's major version.
import { json } from "node:stream/consumers";

type Job = { tool: string; arguments: Record<string, unknown> } & (
  | { url: string; headers: Record<string, string> }
  | { command: [string, ...string[]] }
);
type Report = { tools: unknown; result: unknown; revision: string | undefined };
type Transports<T> = {
  stdio: new (server: { command: string; args: string[] }) => T;
  sse: new (url: URL, options: { requestInit: RequestInit }) => T;
  http: new (url: URL, options: { requestInit: RequestInit }) => T;
};

const job = (await json(process.stdin)) as Job;
const identity = { name: "suite", version: "1" };
const call = { name: job.tool, arguments: job.arguments };

function open<T>(transports: Transports<T>): T {
  if ("command" in job) {
    const [command, ...args] = job.command;
    return new transports.stdio({ command, args });
  }
  const url = new URL(job.url);
  const Transport = url.pathname.endsWith("/sse") ? transports.sse : transports.http;
  return new Transport(url, { requestInit: { headers: job.headers } });
}

async function withVersion1(): Promise<Report> {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const transport = open<Parameters<InstanceType<typeof Client>["connect"]>[0]>({
    stdio: (await import("@modelcontextprotocol/sdk/client/stdio.js")).StdioClientTransport,
    sse: (await import("@modelcontextprotocol/sdk/client/sse.js")).SSEClientTransport,
    http: (await import("@modelcontextprotocol/sdk/client/streamableHttp.js"))
      .StreamableHTTPClientTransport,
  });
  // This version tells the agreed revision only to its transport.
  let revision: string | undefined;
  const tellTransport = transport.setProtocolVersion?.bind(transport);
  transport.setProtocolVersion = (agreed: string): void => {
    revision = agreed;
    tellTransport?.(agreed);
  };
  const client = new Client(identity);
  try {
    await client.connect(transport);
    return { tools: (await client.listTools()).tools, result: await client.callTool(call), revision };
  } finally {
    await client.close();
  }
}

async function withVersion2(): Promise<Report> {
  const sdk = await import("@modelcontextprotocol/client");
  const transport = open<import("@modelcontextprotocol/client").Transport>({
    stdio: (await import("@modelcontextprotocol/client/stdio")).StdioClientTransport,
    sse: sdk.SSEClientTransport,
    http: sdk.StreamableHTTPClientTransport,
  });
  const client = new sdk.Client(identity, { versionNegotiation: { mode: "auto" } });
  try {
    await client.connect(transport);
    const revision = client.getNegotiatedProtocolVersion();
    return { tools: (await client.listTools()).tools, result: await client.callTool(call), revision };
  } finally {
    await client.close();
  }
}

console.log(JSON.stringify(await (process.argv[2] === "1" ? withVersion1() : withVersion2())));
