// Finding a tool, and filling in its form.
import assert from "node:assert/strict";
import type { Cases } from "./console.ts";

export const forms: Cases = {
  async "beans, lists, maps, dates, enums, long text and bytes have controls, which survive a trip through JSON"(ui) {
    await ui.choose("quote", {
      name: "张三",
      due: "2027-03-01",
      pickUp: "2027-03-02T09:30",
      askedAt: "2027-02-01T08:00:05",
    });
    const customer = ui.panel.getByRole("group", { name: "customer" });
    assert.match(await customer.innerText(), /^customer \*\s+Who asks\s+name \*[^]*As on the invoice/);
    const types = ["due", "pickUp", "askedAt", "logo"].map((name) => ui.field(name).getAttribute("type"));
    assert.deepEqual(await Promise.all(types), ["date", "datetime-local", "datetime-local", "file"]);
    await ui.button("Add address").click();
    await ui.field("city").fill("Bonn");
    for (const [sku, price] of [
      ["gone", "1"],
      ["A", "12345678901234567.10"],
    ]) {
      await ui.button("Add to lines").click();
      await ui.field("sku").last().fill(sku);
      await ui.field("price").last().fill(price);
    }
    await ui.button("Remove lines[0]").click();
    await ui.button("Add to discounts").click();
    await ui.field("key").fill("club");
    await ui.field("value").fill("5");
    await ui.field("priority").selectOption("HIGH");
    await ui.field("gift").selectOption("false");
    await ui.field("remark").pressSequentially("a\nb");
    await ui.field("logo").setInputFiles({ name: "logo.bin", mimeType: "image/png", buffer: Buffer.from([1, 2]) });
    for (const input of await ui.panel.locator(".field > :is(textarea, select, input)").all()) {
      assert.ok((await input.boundingBox())!.width > 200);
    }
    await ui.picture("form");

    const arrived = async () => {
      await ui.call();
      await ui.button("Show JSON").click();
      return (await ui.text())!;
    };
    const first = await arrived();
    assert.match(first, /"price": 12345678901234567\.10\n/);
    assert.deepEqual(JSON.parse(first), {
      customer: { name: "张三", address: { city: "Bonn" } },
      lines: [{ sku: "A", price: 12345678901234568 }],
      discounts: { club: 5 },
      priority: "HIGH",
      gift: false,
      due: "2027-03-01",
      pickUp: "2027-03-02T09:30:00",
      askedAt: "2027-02-01T00:00:05Z",
      remark: "a\nb",
      logo: "AQI=",
    });
    await ui.button("Edit as JSON").click();
    await ui.button("Edit as form").click();
    assert.equal(await arrived(), first);
  },

  async "line breaks, empty text and long numbers arrive unchanged, also in defaults and headers"(ui) {
    await ui.choose("echo");
    await ui.call();
    assert.equal(await ui.text(), "9007199254740993 null");
    await ui.panel.getByLabel("send empty").check();
    await ui.call();
    assert.equal(await ui.text(), "9007199254740993 <>");
    await ui.choose("echo", { label: " one\n二 ", number: "-9223372036854775807" });
    await ui.call();
    assert.equal(await ui.text(), "-9223372036854775807 < one\n二 >");
  },

  async "a hand-written schema gets fields too, and raw JSON shows its syntax errors"(ui) {
    await ui.choose("tree");
    await ui.button("Add top").click();
    await ui.button("Add next").click();
    await ui.field("label").last().fill("leaf");
    await ui.call();
    assert.equal(await ui.text(), "{limit=9007199254740993, top={next={label=leaf}}}");
    await ui.button("Edit as JSON").click();
    await ui.field("Arguments as JSON").fill('{"limit": 1,}');
    await ui.panel.getByText(/This is not JSON.*position 12/).waitFor();
    await ui.field("Arguments as JSON").fill('{"other": 18446744073709551617}');
    await ui.button("Edit as form").click();
    await ui.panel.getByText("The form has no field").waitFor();
    await ui.call();
    assert.equal(await ui.text(), "{other=18446744073709551617}");
  },

  async "the filter finds words in names, titles and descriptions, and says when nothing matches"(ui) {
    const shown = ui.page.locator("#items button:visible");
    for (const typed of ["FIND_orders", "search newest", "first, newest", "ｆｉｎｄ", "库存", "盘点库存"]) {
      await ui.page.getByLabel("Filter").fill(typed);
      // The description of search_tools names the other tools' subjects.
      const found = await shown.filter({ hasNotText: "search_tools" }).innerText();
      assert.match(found, typed.includes("库存") ? /^recount/ : /^findOrders/);
    }
    await ui.page.getByLabel("Filter").fill("ledger");
    await ui.page.getByText("Nothing matches “ledger”.").waitFor();
    assert.equal(await shown.count(), 0);
  },

  async "a destructive tool is found, filled in and confirmed by keyboard alone"(ui) {
    const { keyboard } = ui.page;
    await keyboard.type("/close");
    for (const key of ["ArrowDown", "Enter", "Tab"]) await keyboard.press(key);
    await keyboard.type("keys\n");
    await ui.question.waitFor();
    // The box is still empty, so this one does nothing.
    await keyboard.press("Enter");
    for (const key of ["Space", "Enter"]) await keyboard.press(key);
    assert.equal(await ui.text(), "Booked keys");
    await keyboard.press("/");
    assert.equal(await ui.page.locator(":focus").getAttribute("id"), "filter");
  },

  async "a wrong key shows nothing, and no key is stored"(ui) {
    await ui.page.getByLabel("API key").fill("wrong-key-0123456789");
    await ui.page.keyboard.press("Enter");
    await ui.page.locator("#status.error").waitFor();
    assert.equal(await ui.page.locator("main").count(), 0);
    assert.equal(await ui.page.evaluate(() => localStorage.length + sessionStorage.length + document.cookie.length), 0);
  },
};
