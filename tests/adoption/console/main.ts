// Runs every case twice in one browser: on a desktop with an API key, and on a phone with an OAuth token, against a WAR
// behind a proxy's prefix. ConsoleTest starts the servers. CONSOLE_CASES, a pattern, picks cases.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, describe, it } from "node:test";
import { chromium } from "playwright-core";
import { calls } from "./calls.ts";
import { type Cases, Console, type Setting } from "./console.ts";
import { figures } from "./figures.ts";
import { forms } from "./forms.ts";
import { Proxy, startIssuer } from "./network.ts";
import { results } from "./results.ts";

const [issuer, toListener, toWar] = await Promise.all([startIssuer(), new Proxy().start(), new Proxy().start()]);
const war = `${toWar.url}/store/mcp`;
console.log(`${issuer.url}\n${war}`);
const [line] = await once(createInterface(process.stdin), "line");
const [listener, oldServer, tomcat, alice, olga] = line.split(" ");
toListener.upstream = new URL(listener).origin;
toWar.upstream = tomcat;

const [executablePath, folder] = process.argv.slice(2);
const settings: Setting[] = [
  {
    name: "desktop, API key, own port",
    width: 1200,
    endpoint: listener,
    proxy: toListener,
    proxied: `${toListener.url}/mcp`,
    alice,
    olga,
    toolFile: `${folder}/listener.yaml`,
  },
  {
    name: "phone, OAuth token, WAR behind a prefix",
    width: 390,
    endpoint: war,
    proxy: toWar,
    proxied: war,
    alice: issuer.token("alice", war, "store"),
    olga: issuer.token("olga", war, "mcp:audit"),
    toolFile: `${folder}/war.yaml`,
  },
];

const revisions: Cases = {
  async "a server without the stateless revision can still ask"(ui) {
    await ui.open(oldServer, alice);
    await ui.choose("closeOrder", { entry: "old" });
    await ui.button("Call").click();
    await ui.confirm();
    assert.equal(await ui.text(), "Booked old");
  },
};
const wanted = new RegExp(process.env.CONSOLE_CASES ?? "");
// Each lane has a page of its own, and they run side by side, since calls spend most of their time waiting.
const lanes: Cases[] = [
  { ...forms, ...results, ...figures },
  { ...calls, ...revisions },
];

it("the page's JSON keeps every number as it was written", async () => {
  const { parseJson } = await import(new URL("../../../rust/engine/src/console/page/json.js", import.meta.url).href);
  let seed = 23;
  const pick = (count: number) => (seed = (seed * 48271) % 2147483647) % count;
  const digits = () => Array.from({ length: 1 + pick(25) }, () => pick(10)).join("");
  for (let round = 0; round < 2000; round++) {
    const number = ["", "-"][pick(2)] + BigInt(digits()) + ["", `.${digits()}`][pick(2)] + ["", "e5", "E-400"][pick(3)];
    const text = `{"__proto__":[${number},"${number}"],"constructor":{"toJSON":${number}}}`;
    assert.equal(JSON.stringify(parseJson(text)), text);
  }
});

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
describe("the console", { concurrency: true }, () => {
  after(() => browser.close());
  for (const { setting, cases } of settings.flatMap((setting) => lanes.map((cases) => ({ setting, cases })))) {
    describe(setting.name, { concurrency: false }, async () => {
      const isPhone = setting.width < 600;
      const viewport = { width: setting.width, height: 800 };
      const page = await browser.newPage({
        viewport,
        isMobile: isPhone,
        hasTouch: isPhone,
        reducedMotion: "reduce",
        timezoneId: "Asia/Shanghai",
      });
      page.setDefaultTimeout(Number(process.env.CONSOLE_PATIENCE ?? 60_000));
      const faults: string[] = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (entry) => /Content Security|Trusted/.test(entry.text()) && faults.push(entry.text()));
      page.on("request", (request) => {
        const url = request.url();
        const isOurs = [setting.endpoint, setting.proxied, oldServer, "data:", "blob:"].some((start) =>
          url.startsWith(start),
        );
        if (!isOurs || url.includes(setting.alice)) faults.push(`requested ${url}`);
      });
      for (const [name, run] of Object.entries(cases).filter(([name]) => wanted.test(name))) {
        it(name, async () => {
          const ui = new Console(page, setting);
          await ui.open();
          await run(ui);
          assert.ok(
            (await page.evaluate(() => document.documentElement.scrollWidth)) <= setting.width,
            "the page is too wide",
          );
          assert.deepEqual(faults.splice(0), []);
        });
      }
    });
  }
});
