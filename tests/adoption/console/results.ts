// What comes back, and how it is shown.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import type { Cases } from "./console.ts";

export const results: Cases = {
  async "rows are a table with a count, whose JSON can be shown and copied"(ui) {
    await ui.page.getByLabel("Filter").fill("order");
    await ui.choose("findOrders", { until: "2027-01-15" });
    assert.match(await ui.call(), /200 rows/);
    const [headings, first, ...rest] = await ui.cells(ui.outcome.locator("tr"));
    assert.deepEqual(headings, ["orderNo", "customer", "status", "amount", "placedOn"]);
    assert.deepEqual([first, rest.length], [["A9000", "Sample customer 1", "NEW", "19.90", "2027-01-15"], 199]);
    await ui.picture("rows");
    await ui.button("Show JSON").click();
    assert.match((await ui.text())!, /^\[\n {2}\{\n {4}"orderNo": "A9000"/);
    await ui.button("Copy").click();
    await ui.button("Copied").waitFor();
    await ui.button("Edit as JSON").click();
    await ui.field("Arguments as JSON").clear();
    await ui.page.keyboard.press("ControlOrMeta+V");
    assert.equal(await ui.field("Arguments as JSON").inputValue(), await ui.callDirectly("findOrders"));
  },

  async "rows inside an object are a table too, as in the answer of the query tool"(ui) {
    await ui.choose("query", { tool: "findOrders" });
    await ui.button("Add to aggregate").click();
    await ui.field("function").selectOption("count");
    assert.match(await ui.call(), /rowsRead\s+200/);
    assert.deepEqual(await ui.cells(ui.outcome.locator("tr")), [["count"], ["200"]]);
    await ui.picture("query");
  },

  async "structured content, images, sound, documents and links show as what they are"(ui) {
    await ui.choose("newestOrder");
    assert.match(await ui.call(), /Structured content[^]*orderNo\s+A9000/);
    assert.equal(await ui.outcome.locator(".block").count(), 1);
    await ui.choose("media");
    await ui.call();
    await ui.page.waitForFunction(
      () => document.querySelector("img")!.naturalWidth === 1 && document.querySelector("audio")!.duration === 1,
    );
    const [download] = await Promise.all([ui.page.waitForEvent("download"), ui.button("Download").last().click()]);
    assert.deepEqual(
      [download.suggestedFilename(), ...(await readFile(await download.path()))],
      ["label.bin", 0, 255, 7],
    );
    await ui.button("Open").click();
    await ui.outcome.getByText("Thirty days").waitFor();
    await ui.picture("media");
  },

  async "a file that is too large for a request goes in, and comes back as a download"(ui) {
    const buffer = Buffer.alloc(5 << 20, "\x00\xff\x07", "latin1");
    await ui.choose("copyFile");
    await ui.field("file").setInputFiles({ name: "库存 #1.bin", mimeType: "application/x-stock", buffer });
    assert.match(await ui.call(), /5,242,880 bytes/);
    await ui.picture("download");
    const [download] = await Promise.all([
      ui.page.waitForEvent("download"),
      ui.outcome.getByRole("link", { name: "Download" }).click(),
    ]);
    assert.ok(buffer.equals(await readFile(await download.path())));
  },

  async "resources and prompts can be tried"(ui) {
    await ui.choose("terms");
    assert.match(await ui.call("Read"), /Thirty days/);
    await ui.choose("shelf", { shelf: "甲 1/2" });
    assert.match(await ui.call("Read"), /Shelf 甲 1\/2/);
    await ui.choose("reply", { orderNo: "A1" });
    await ui.field("priority").selectOption("HIGH");
    assert.match(await ui.call("Get"), /user[^]*Write about A1, HIGH/);
  },

  async "markup and script addresses stay text"(ui) {
    await ui.choose("markup");
    await ui.call();
    const markup = await ui.panel.locator(".prose").textContent();
    assert.match(markup!, /^<\/script><img/);
    assert.deepEqual(await ui.cells(ui.outcome.locator("tr")), [[markup], [markup]]);
    await ui.choose("linkAccount", { page: "javascript:window.ran=1" });
    await ui.button("Call").click();
    await ui.question.getByText("javascript:window.ran=1").waitFor();
    assert.equal(await ui.panel.locator("a, img").count(), 0);
    assert.equal(await ui.page.evaluate(() => "ran" in window), false);
  },
};
