// Slips of the hand, questions, and replies that do not come.
import assert from "node:assert/strict";
import type { Cases } from "./console.ts";

export const calls: Cases = {
  async "a double click or a held Enter writes once, and a later click writes again"(ui) {
    await ui.choose("book", { entry: "twice" });
    await ui.button("Call").dblclick({ delay: 80 });
    await ui.ended();
    await ui.assertWritten("twice", 1);
    await ui.button("Call").click({ trial: true });
    await ui.field("entry").focus();
    await ui.page.keyboard.down("Enter");
    await ui.button("Call").click({ trial: true });
    await ui.page.keyboard.down("Enter");
    await ui.page.keyboard.up("Enter");
    await ui.ended();
    await ui.assertWritten("twice", 2);
  },

  async "Enter accepts a question's form, and a double click answers only one question"(ui) {
    await ui.choose("refund");
    await ui.button("Call").click();
    await ui.field("reason").fill("torn");
    await ui.page.keyboard.press("Enter");
    assert.equal(await ui.text(), "Booked torn");
    await ui.choose("survey");
    await ui.button("Call").click();
    await ui.button("Decline").dblclick({ delay: 80 });
    await ui.question.getByText("Second?").waitFor();
    await ui.field("reason").fill("late");
    await ui.page.keyboard.press("Enter");
    assert.equal(await ui.text(), "none, late");
  },

  async "Escape ends a confirmation, and a declined call is no error"(ui) {
    await ui.choose("closeOrder", { entry: "escaped" });
    await ui.button("Call").click();
    await ui.question.getByText('"escaped"').waitFor();
    await ui.picture("question");
    assert.ok(await ui.field("entry").evaluate((field) => field.closest("[inert]") !== null));
    await ui.page.keyboard.press("Escape");
    assert.match(await ui.ended(), /^Declined/);
    assert.equal(await ui.page.locator(".error, [role=dialog]").count(), 0);
    await ui.assertWritten("escaped", 0);
  },

  async "a running call is visible, and keeps its result while another tool is chosen"(ui) {
    await ui.choose("bookSlowly", { entry: "slow" });
    await ui.button("Call").click();
    await ui.panel.getByText("Running: 1 of 2 waiting").waitFor();
    await ui.choose("release");
    await ui.page.getByText("bookSlowly: running").waitFor();
    await ui.call();
    await ui.page.getByText("bookSlowly: finished").click();
    assert.equal(await ui.text(), "Booked slow");
  },

  async "a cancelled write says that it may have run"(ui) {
    await ui.choose("bookSlowly", { entry: "cancelled" });
    await ui.button("Call").click();
    await ui.panel.getByText("Running: 1 of 2").waitFor();
    await ui.button("Cancel").click();
    assert.match(await ui.ended(), /^Cancelled. It may have run/);
    await ui.callDirectly("release");
  },

  async "each question stays with its call, and ends with its key"(ui) {
    await ui.choose("closeOrder", { entry: "first" });
    await ui.button("Call").click();
    await ui.choose("refund");
    await ui.button("Call").click();
    await ui.question.getByText("What is wrong?").waitFor();
    await ui.page.getByText("closeOrder: asks you").click();
    await ui.confirm();
    assert.equal(await ui.text(), "Booked first");
    await ui.page.getByText("refund: asks you").click();
    await ui.field("reason").fill("meant for alice");
    await ui.connect(ui.setting.olga);
    await ui.choose("refund");
    assert.equal(await ui.page.locator("[role=dialog], #calls button").count(), 0);
    await ui.assertWritten("meant for alice", 0);
  },

  async "a write whose reply is lost says that it may have run, and the browser's own retry writes nothing"(ui) {
    const { proxy, proxied } = ui.setting;
    await ui.open(proxied);
    for (const loss of ["cut once", "cut", "gateway timeout"] as const) {
      await ui.choose("book", { entry: loss });
      proxy.loss = loss;
      const outcome = await ui.call().finally(() => (proxy.loss = undefined));
      assert.match(outcome, loss === "cut once" ? /Booked cut once|may have run/ : /^No reply came. It may have run/);
      await ui.assertWritten(loss, 1);
    }
  },

  async "a task that asks, and a visit to a page, can be tried"(ui) {
    await ui.choose("recount");
    await ui.button("Call").click();
    await ui.confirm();
    assert.equal(await ui.text(), "All counted");
    const page = `${ui.setting.endpoint}/health`;
    await ui.choose("linkAccount", { page });
    await ui.button("Call").click();
    assert.equal(await ui.question.getByRole("link").getAttribute("href"), page);
    await ui.button("I have been there").click();
    assert.equal(await ui.text(), "Linked");
  },
};
