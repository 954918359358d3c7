const form = document.querySelector("form");
const say = (text) => (document.querySelector("[role=status]").textContent = text);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const file = form.querySelector("input").files[0];
  if (file.size > Number(form.dataset.limit)) {
    return say(`The file is too large: the limit is ${form.dataset.limit} bytes.`);
  }
  form.hidden = true;
  say("Uploading…");
  try {
    const response = await fetch(location.href, {
      method: "PUT",
      headers: {
        "Content-Type": file.type || "application/octet-stream",
        "Content-Disposition": `attachment; filename*=UTF-8''${encodeURIComponent(file.name)}`,
      },
      body: file,
    });
    form.hidden = response.ok;
    say(response.ok ? `${file.name} has been uploaded. Tell the assistant to go on.` : await response.text());
  } catch {
    form.hidden = false;
    say("The upload was cut short. Try again.");
  }
});
