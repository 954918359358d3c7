// Uses the console as a person would. ConsoleTest starts the server.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const [executablePath, endpoint, key, hostile] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(100_000);
  const faults = [];
  const requested = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => requested.push(request.url()));

  const connect = async (typed) => {
    await page.fill("#key", typed);
    await page.click("#sign-in button");
  };
  const field = (name) => page.locator(`#fields [data-name="${name}"]`);
  const choose = (tool) => page.click(`#tools button[value="${tool}"]`);
  const result = () => page.textContent("#result pre");

  await page.goto(`${endpoint}/console/`);
  await connect("wrong-key-0123456789");
  await page.waitForSelector("#status.error");
  assert.equal(await page.isVisible("main"), false);

  await connect(key);
  await page.waitForSelector("main");
  assert.equal(await page.textContent("#status"), "Connected as alice");
  const listed = await page.locator("#tools button").allTextContents();
  assert.deepEqual(listed.map((text) => text.replace(/\d+ bytes$/, "")).sort(), ["add", "close", "hostile"]);

  await choose("add");
  await field("amount").fill("12345678901234567.10");
  await field("more").fill("[0.01]");
  await field("negate").selectOption("true");
  await page.click("#call");
  assert.equal(await result(), "[\n  -12345678901234567.11\n]");

  await field("amount").fill("five");
  await page.click("#call");
  assert.match(await page.textContent("#result pre.error"), /amount/);

  await choose("hostile");
  await page.click("#call");
  assert.equal(await result(), hostile);
  assert.equal(await page.textContent("#description"), hostile);

  for (const [orderNo, button] of [[hostile, "decline"], ["accepted", "accept"]]) {
    await choose("close");
    await field("orderNo").fill(orderNo);
    await page.click("#call");
    await page.waitForSelector("#question[open]");
    assert.ok((await page.textContent("#asked")).includes(orderNo.slice(0, 8)));
    for (const choice of await page.locator("#answers select").all()) await choice.selectOption("true");
    await page.click(`#question button[value="${button}"]`);
    assert.equal((await result()) === "Closed.", button === "accept");
  }

  await page.locator("#recent tr").first().filter({ hasText: /close\s*ok/ }).waitFor();
  const bars = page.locator("#chart tr", { hasText: "hostile" });
  assert.ok((await bars.locator("i.ok").boundingBox()).width > 0);
  assert.equal((await bars.locator("i.failed").boundingBox()).width, 0);
  assert.match(await bars.textContent(), /s \/ .*s$/);
  assert.doesNotMatch(await page.textContent("main"), /ledger|bob/);

  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length + document.cookie.length), 0);
  assert.deepEqual(requested.filter((url) => !url.startsWith(endpoint) || url.includes(key)), []);
  assert.deepEqual(faults, []);
} finally {
  await browser.close();
}
