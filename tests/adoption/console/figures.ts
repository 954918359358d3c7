// The traffic, and what an operator sees.
import assert from "node:assert/strict";
import { appendFile } from "node:fs/promises";
import type { Cases } from "./console.ts";

export const figures: Cases = {
  async "a call counts once, with failures and refusals as numbers, and the chart says whose they are"(ui) {
    for (const [draft, accepts] of [
      ["1", false],
      ["1", true],
      ["0", true],
    ] as const) {
      await ui.choose("deleteDraft", { draft });
      await ui.button("Call").click();
      await (accepts ? ui.confirm() : ui.button("Decline").click());
      await ui.ended();
    }
    await ui.callDirectly("deleteDraft", { draft: "none" });
    await ui.view("Traffic");
    const [chart, recent] = ["Calls by all callers", "Recent calls by alice"].map((hasText) =>
      ui.page.locator("section", { hasText }).locator("tr", { hasText: "deleteDraft" }),
    );
    await recent.getByText("invalid").waitFor();
    assert.deepEqual((await ui.cells(chart))[0].slice(1, 6), ["4", "1", "1", "1", "1"]);
    assert.deepEqual(
      (await ui.cells(recent)).map((row) => row[2]),
      ["invalid", "failed", "ok", "declined"],
    );
    await ui.picture("traffic");
  },

  async "only an operator searches the audit records, by caller, tool, outcome and time"(ui) {
    for (let count = 0; count < 105; count++) await ui.callDirectly("findOrders", { count: `<b>${count}` });
    await ui.view("Audit");
    await ui.page.getByText("for holders of the scope mcp:audit").waitFor();
    await ui.connect(ui.setting.olga);
    await ui.view("Audit");
    const records = ui.page.locator("#records");
    const search = async (fields: Record<string, string>) => {
      for (const [name, value] of Object.entries(fields)) await ui.page.locator(`#search [name=${name}]`).fill(value);
      await ui.button("Search").click();
      return records.getByRole("status").filter({ hasText: "record" }).innerText();
    };
    await ui.page.getByLabel("Outcome").selectOption("invalid");
    assert.match(
      await search({ caller: "ALICE", name: "findorders", from: "2021-01-01T00:00" }),
      /^The newest 100 records/,
    );
    await ui.callDirectly("findOrders", { count: "later" });
    await ui.picture("audit");
    await ui.button("Show older").click();
    await records.getByText("105 records.").waitFor();
    assert.equal(await records.locator("summary").last().textContent(), '{"count":"<b>0"}');
    assert.match(await search({ caller: "olga" }), /^No record matches/);
    await ui.page.getByLabel("Outcome").selectOption("");
    // Only a file outlasts a restart.
    const earlier = ui.setting.endpoint === ui.setting.proxied ? /^No record/ : /^1 record/;
    assert.match(await search({ caller: "", name: "", from: "", to: "2020-01-15T16:00" }), earlier);
  },

  async "an operator sees the tool file's state and errors, and the list follows the file"(ui) {
    await ui.connect(ui.setting.olga);
    const state = ui.page.locator("#tool-file");
    const refreshUntil = async (text: RegExp) => {
      for (const end = Date.now() + 60_000; !text.test((await state.textContent())!) && Date.now() < end;)
        await ui.view("Traffic");
      await ui.view("Audit");
      assert.match(await state.innerText(), text);
    };
    await refreshUntil(/\.yaml\s*In force: 1 tool,[^]*no problems/);
    await appendFile(ui.setting.toolFile, "  again: {bean: hours, method: today, read-only: true}\n");
    await refreshUntil(/In force: 2 tools/);
    await appendFile(ui.setting.toolFile, "  broken: {bean: hours, method: <b>, read-only: true}\n");
    await refreshUntil(/In force: 2 tools[^]*1 problem[^]*Line 5: .*<b>/);
    await ui.picture("tool-file");
    await ui.view("Try");
    await ui.choose("again");
    assert.match(await ui.call(), /Nine to five/);
  },
};
