// The main job: Copilot's agent mode keeps the workspace's TODO.md, with nothing configured.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { scenario } from "./harness/index.mjs";

const list = "# Weather app\n\n## Now\n\n- [ ] Cache the forecast\n- [ ] Add a dark theme\n";

scenario("prompts add, list, tick and remove a task", { "TODO.md": list }, async (editor) => {
  const { chat } = editor;
  await editor.palette("Ticklist: Open TODO.md");
  await chat.open();

  await chat.ask("Remind me to write the changelog", [["add-todo", { name: "Write the changelog" }]]);
  assert.equal(await editor.read(), `${list}- [ ] Write the changelog\n`);

  const listed = await chat.ask("What's on my list?", [["list-todos"]], "Three tasks are open.");
  assert.match(listed.results[0], /❎ \w+ Cache the forecast\n❎ \w+ Add a dark theme\n❎ \w+ Write the changelog/);

  await chat.ask("The cache is done", [["toggle-todo", { keyword: "cache" }]]);
  await chat.ask("Drop the dark theme", [["remove-todo", { keyword: "dark theme" }]]);
  assert.equal(await editor.read(), "# Weather app\n\n## Now\n\n- [x] Cache the forecast\n- [ ] Write the changelog\n");
  assert.deepEqual(await readdir(editor.path(".")), ["TODO.md"]);

  await editor.page
    .locator(".view-line", { hasText: /dark.theme/ })
    .first()
    .waitFor({ state: "detached" });
  await editor.screenshot("main-job");
});

scenario("the list attaches to a chat, with the edits made outside", { "TODO.md": list }, async (editor) => {
  const attachAndAsk = async () => {
    await editor.chat.open();
    await editor.page
      .locator(".interactive-input-part")
      .getByRole("button", { name: /^Add Context/ })
      .click();
    await editor.pick("MCP Resources");
    await editor.pick("TODO.md");
    await editor.page.locator(".interactive-input-part .chat-attached-context-attachment").first().waitFor();
    return (await editor.chat.ask("Sum this up", [], "Two tasks are open.")).requests[0].text;
  };
  await editor.startMcpServers();
  assert.match(await attachAndAsk(), /- \[ \] Add a dark theme/);
  await editor.screenshot("resource");

  // A tick keeps the size, so only the content tells the two versions apart.
  await editor.write({ "TODO.md": list.replace("[ ] Add", "[x] Add") });
  assert.match(await attachAndAsk(), /- \[x\] Add a dark theme/);
});

scenario(
  "the contributed instructions reach the model, unless switched off",
  { "TODO.md": list },
  async (editor, t) => {
    const sent = async () => {
      await editor.chat.open();
      return (await editor.chat.ask("Hello", [], "Hello.")).requests[0].text;
    };
    const source = await readFile(new URL("../assets/ticklist.instructions.md", import.meta.url), "utf8");
    const instructions = source.trim().split("\n").at(-1);
    assert.ok((await sent()).includes(instructions));
    assert.deepEqual(await readdir(editor.path(".")), ["TODO.md"]);

    t.after(() => editor.configure("ticklist.chatInstructions", undefined));
    await editor.configure("ticklist.chatInstructions", false);
    assert.ok(!(await sent()).includes(instructions));
  },
);
