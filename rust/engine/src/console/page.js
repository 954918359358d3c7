// Signing in, the list of tools, and trying one.

const REFRESH_MILLIS = 5000;
const main = document.querySelector("main");
let client;

function setStatus(text, className = "") {
  Object.assign(byId("status"), { textContent: text, className });
}

function sizeOf(text) {
  return `${new TextEncoder().encode(text).length.toLocaleString("en")} bytes`;
}

async function connect(event) {
  event.preventDefault();
  main.hidden = true;
  const attempt = (client = new Client(byId("key").value.trim()));
  try {
    const tools = await attempt.listTools();
    if (attempt !== client) return;
    showTools(tools);
    await refresh();
    main.hidden = attempt !== client;
  } catch (failure) {
    setStatus(failure.message, "error");
  }
}

async function refresh() {
  const asking = client;
  try {
    const activity = await asking.fetch("/console/activity");
    if (asking !== client) return;
    showActivity(activity);
    setStatus(`Connected as ${activity.caller}`);
  } catch (failure) {
    setStatus(failure.message, "error");
  }
}

function showTools(tools) {
  byId("total").textContent = `${tools.length}, in ${sizeOf(JSON.stringify(tools))} of the model's context`;
  const buttons = tools.map((tool) => {
    const size = element("small", {}, sizeOf(JSON.stringify(tool)));
    const button = element("button", { value: tool.name }, tool.name, size);
    button.onclick = () => {
      buttons.forEach((other) => other.setAttribute("aria-current", other === button));
      showTool(tool);
    };
    return button;
  });
  byId("tools").replaceChildren(...buttons);
  byId("filter").value = "";
  byId("filter").oninput = () => {
    const wanted = byId("filter").value.toLowerCase();
    buttons.forEach((button) => (button.hidden = !button.value.toLowerCase().includes(wanted)));
  };
  byId("tool").hidden = tools.length === 0;
  buttons[0]?.click();
}

function showTool(tool) {
  const hints = tool.annotations ?? {};
  byId("name").textContent = tool.name;
  byId("effect").textContent = hints.readOnlyHint ? "read-only" : hints.destructiveHint === false ? "writes" : "may destroy data";
  byId("description").textContent = tool.description ?? "No description: the model has only the name to go by.";
  byId("definition").textContent = JSON.stringify(tool, null, 2);
  // Each tool has an output of its own, so that a slow answer never shows under another.
  const output = element("div", {});
  byId("result").replaceChildren(output);
  const readArguments = buildForm(byId("fields"), tool.inputSchema);
  byId("call").disabled = false;
  byId("try").onsubmit = async (event) => {
    event.preventDefault();
    byId("call").disabled = true;
    output.replaceChildren();
    output.append(...(await tryTool(tool, readArguments())));
    byId("call").disabled &&= !output.isConnected;
    await refresh();
  };
}

async function tryTool(tool, argumentsText) {
  try {
    const result = await client.call(tool, argumentsText, ask);
    return result.content.flatMap((block) => showBlock(block, result.isError));
  } catch (failure) {
    return [element("pre", { className: "error" }, failure.message)];
  }
}

function showBlock(block, isError) {
  const text = block.text ?? JSON.stringify(block);
  const shown =
    block.type === "image"
      ? element("img", { src: `data:${block.mimeType};base64,${block.data}`, alt: "The tool's image" })
      : element("pre", { className: isError ? "error" : "" }, indent(text));
  return [element("small", {}, `${isError ? "Error" : "Result"}, ${sizeOf(text)}`), shown];
}

async function ask(question) {
  const dialog = byId("question");
  byId("asked").textContent = question.message;
  const readAnswer = buildForm(byId("answers"), question.requestedSchema ?? {});
  dialog.returnValue = "cancel";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  const content = dialog.returnValue === "accept" ? [["content", readAnswer()]] : [];
  return objectText([["action", JSON.stringify(dialog.returnValue)], ...content]);
}

byId("sign-in").onsubmit = connect;
setInterval(() => main.hidden || document.hidden || refresh(), REFRESH_MILLIS);
