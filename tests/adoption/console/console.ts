// The console as a person sees it: by labels, roles and words.
import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import type { Proxy } from "./network.ts";

/** A server, and the screen that it is seen on. */
export interface Setting {
  name: string;
  width: number;
  endpoint: string;
  proxy: Proxy;
  /** The endpoint by way of the proxy. */
  proxied: string;
  alice: string;
  /** The operator. */
  olga: string;
  toolFile: string;
}

export type Cases = Record<string, (ui: Console) => Promise<void>>;

export class Console {
  readonly page: Page;
  readonly setting: Setting;
  readonly panel: Locator;
  readonly question: Locator;
  readonly outcome: Locator;

  constructor(page: Page, setting: Setting) {
    this.page = page;
    this.setting = setting;
    this.panel = page.locator("#panel");
    this.question = page.getByRole("dialog");
    this.outcome = page.locator(".outcome");
  }

  async open(endpoint = this.setting.endpoint, key = this.setting.alice) {
    if (this.page.url() !== `${endpoint}/console`) await this.page.goto(`${endpoint}/console`);
    await this.connect(key);
  }

  async connect(key: string) {
    await this.page.getByLabel("API key").fill(key);
    await this.page.keyboard.press("Enter");
    await this.page.locator("main").waitFor();
  }

  async choose(name: string, fields: Record<string, string> = {}) {
    await this.page
      .locator("#items button")
      .filter({ has: this.page.locator(`:scope:text-is("${name}")`) })
      .click();
    for (const [label, value] of Object.entries(fields)) await this.field(label).fill(value);
  }

  field(label: string, within = this.panel): Locator {
    return within.getByLabel(new RegExp(`^${label}( \\*)?$`));
  }

  button(name: string, within = this.page.locator("main")): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  /** Waits for the call's end, and gives the text of its outcome. */
  async ended(): Promise<string> {
    await this.outcome.locator(".verdict").waitFor();
    return this.outcome.innerText();
  }

  async call(verb = "Call"): Promise<string> {
    await this.button(verb).click();
    return this.ended();
  }

  /** The result's first text, exactly. */
  async text(): Promise<string | null> {
    await this.ended();
    return this.outcome.locator("pre").first().textContent();
  }

  async confirm() {
    await this.question.getByLabel("Yes, go ahead").check();
    await this.button("Accept").click();
  }

  async view(name: string) {
    await this.page.getByRole("link", { name }).click();
  }

  /** Calls a tool behind the console's back. */
  async callDirectly(name: string, args: object = {}): Promise<string> {
    const headers = { Authorization: `Bearer ${this.setting.alice}`, "Content-Type": "application/json" };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
    const reply = await fetch(this.setting.endpoint, {
      method: "POST",
      headers: { ...headers, Accept: "application/json" },
      body,
    });
    return (await reply.json()).result.content[0].text;
  }

  async assertWritten(entry: string, times: number) {
    assert.equal(await this.callDirectly("timesWritten", { entry }), String(times));
  }

  async cells(rows: Locator): Promise<string[][]> {
    return rows.evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent)));
  }

  /** Saves a picture, if CONSOLE_PICTURES names a folder. */
  async picture(name: string) {
    const folder = process.env.CONSOLE_PICTURES;
    if (folder) await this.page.screenshot({ path: `${folder}/${name}-${this.setting.width}.png` });
  }
}
