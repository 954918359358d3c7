// One mount of the overload benchmark. Usage: node overload.ts listener|servlet SECONDS
// Calls leave on a schedule whatever the replies do, as those of many separate clients would.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

type Kind = "slow" | "quick" | "page";
type Times = Record<Kind | "refused" | "failed", number[]>;

/** Eight calls at once, of 50 ms each. */
const CAPACITY = 160;
const PROBES = 100;

const [mount = "listener", duration = "30"] = process.argv.slice(2);
const seconds = Math.min(Number(duration), 600);
const folder = mkdtempSync(join(tmpdir(), "overload-"));
const target = join(import.meta.dirname, "target");
const classPath = [join(target, "test-classes"), readFileSync(join(target, "classpath"), "utf8")].join(delimiter);
const home = process.env["JAVA8_HOME"];
// The heap is touched in advance, so that any growth of the process is native memory.
const options = ["-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-cp", classPath];
const server = spawn(
  home ? join(home, "bin", "java") : "java",
  [...options, "io.github.mcpgraft.safety.OverloadedShop", mount, folder],
  { stdio: ["pipe", "pipe", "inherit"] },
);
const [mcpUrl = "", pageUrl = "", key = ""] = await addresses();
const agent = new Agent({ keepAlive: true, maxSockets: 500 });
let calls = 0;

async function addresses(): Promise<string[]> {
  for await (const line of createInterface(server.stdout)) {
    if (line.startsWith("serving ")) {
      return line.split(" ").slice(1);
    }
  }
  throw new Error("The server did not start.");
}

function send(kind: Kind, times: Times): Promise<void> {
  const headers = { "content-type": "application/json", accept: "application/json", "x-api-key": key };
  const call = { jsonrpc: "2.0", id: kind === "page" ? 0 : ++calls, method: "tools/call", params: { name: kind } };
  const start = performance.now();
  return new Promise((resolve) => {
    const end = (list: number[]): void => resolve(void list.push(performance.now() - start));
    const sent = kind === "page" ? request(pageUrl, { agent }) : request(mcpUrl, { agent, method: "POST", headers });
    sent.setTimeout(20_000, () => sent.destroy());
    sent.on("error", () => end(times.failed));
    sent.on("response", (reply) => {
      let body = "";
      reply.on("data", (part: Buffer) => (body += part.toString()));
      reply.on("end", () => {
        const refused = kind === "slow" && body.includes("is busy");
        end(refused ? times.refused : /"done"|host's page/.test(body) ? times[kind] : times.failed);
      });
    });
    sent.end(kind === "page" ? undefined : JSON.stringify(call));
  });
}

async function offer(slowRate: number, length: number): Promise<Times> {
  const times: Times = { slow: [], quick: [], page: [], refused: [], failed: [] };
  const rates: [Kind, number][] = [["slow", slowRate], ["quick", PROBES], ["page", PROBES]];
  const sent = { slow: 0, quick: 0, page: 0 };
  const replies: Promise<void>[] = [];
  const start = performance.now();
  for (let elapsed = 0; elapsed < length; elapsed = (performance.now() - start) / 1000) {
    for (const [kind, rate] of rates) {
      for (; sent[kind] < elapsed * rate; sent[kind]++) {
        replies.push(send(kind, times));
      }
    }
    await sleep(1);
  }
  await Promise.all(replies);
  return times;
}

function percentile(times: number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1] ?? NaN;
}

function spread(times: number[]): string {
  return `p50 ${percentile(times, 0.5).toFixed(2)} ms, p99 ${percentile(times, 0.99).toFixed(2)} ms`;
}

function residentMegabytes(): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)]).toString()) / 1024;
}

function check(met: boolean, figures: string): void {
  console.log(`${mount}: ${met ? "met   " : "MISSED"} ${figures}`);
  process.exitCode ||= met ? 0 : 1;
}

await offer(10 * CAPACITY, seconds);
const calm = await offer(0, seconds / 2);
const before = residentMegabytes();
const loaded = await offer(10 * CAPACITY, seconds);
const after = residentMegabytes();
agent.destroy();
server.stdin.end();
await once(server, "exit");
let records = 0;
for await (const line of createInterface(createReadStream(join(folder, "audit.jsonl")))) {
  // A flood of refusals is counted, not written one by one.
  // A call that finds no request thread is turned away unread, so not every line is of the kind "tool".
  const { omitted = 1 } = JSON.parse(line);
  records += omitted;
}
rmSync(folder, { recursive: true });

const slowdown = percentile(loaded.quick, 0.5) / percentile(calm.quick, 0.5);
console.log(`${mount}: ${loaded.slow.length} slow calls served and ${loaded.refused.length} refused in ${seconds} s`);
check(percentile(loaded.refused, 0.99) <= 10, `refusals: ${spread(loaded.refused)}`);
check(slowdown <= 2, `second tool: ${spread(loaded.quick)}; unloaded ${spread(calm.quick)}`);
check(loaded.failed.length === 0, `host's page: ${spread(loaded.page)}; ${loaded.failed.length} requests failed`);
check(after <= before * 1.05, `resident memory: ${before.toFixed(0)} MB, then ${after.toFixed(0)} MB`);
check(records === calls, `audit: ${records} of ${calls} calls recorded or counted`);
