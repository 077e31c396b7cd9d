// The checklist that list-todos shows in chat, as an MCP App.

import assert from "node:assert/strict";
import { eventually, scenario } from "./harness/index.mjs";

const list = `# Weather app

## Now

- [/] Show the next seven days @ana
  - [ ] Draw the temperature curve 🌡️
  - [ ] Mark the days with rain
- [ ] Cache the forecast id:cache due:2001-01-01

## Later

- [ ] Add a dark theme needs:cache
`.replaceAll("\n", "\r\n");

async function showChecklist(editor) {
  await editor.chat.open();
  const turn = await editor.chat.ask("What's on my list?", [["list-todos"]], "Here is your list.");
  await editor.chat.app.getByRole("checkbox").first().waitFor();
  return turn;
}

scenario("the chat's checklist ticks one byte, by mouse and by keyboard", { "TODO.md": list }, async (editor) => {
  const { app } = editor.chat;
  const turn = await showChecklist(editor);
  assert.deepEqual(
    turn.requests[0].tools.filter((tool) => tool.includes("checklist")),
    [],
  );
  assert.doesNotMatch(turn.results[0], /[{<]/, "the checklist's data and page must cost the model nothing");
  assert.deepEqual(await app.locator("label small:not(:empty)").allTextContents(), [
    "doing · @ana",
    "overdue",
    "blocked",
  ]);
  assert.doesNotMatch(await app.locator("#rows").innerText(), /id:|needs:|due:/);

  await app.getByRole("checkbox", { name: "Mark the days with rain" }).click();
  await app.getByRole("status").getByText("1 done").waitFor();
  const ticked = list.replace("[ ] Mark", "[x] Mark");
  assert.equal(await editor.read(), ticked);

  for (const key of ["Tab", "ArrowDown", "Space"]) await editor.page.keyboard.press(key);
  await app.getByRole("status").getByText("2 done").waitFor();
  assert.equal(await editor.read(), ticked.replace("[ ] Add a dark", "[x] Add a dark"));
});

scenario("the chat's checklist follows the theme", { "TODO.md": list }, async (editor, t) => {
  t.after(() => editor.configure("workbench.colorTheme", undefined));
  await showChecklist(editor);
  const colour = (locator) => locator.evaluate((element) => globalThis.getComputedStyle(element).color);
  for (const [name, theme, kind] of [
    ["dark", "Dark Modern", "vs-dark"],
    ["light", "Light Modern", "vs"],
  ]) {
    await editor.configure("workbench.colorTheme", theme);
    const workbench = editor.page.locator(`.monaco-workbench.${kind}`);
    await workbench.waitFor();
    await eventually(async () => assert.equal(await colour(editor.chat.app.locator("body")), await colour(workbench)));
    await editor.screenshot(`checklist-${name}`);
  }
});

const markup = [
  `Fix <img src=x onerror="document.body.remove()"> and <b>bold</b>`,
  "Read [this](command:workbench.action.closeWindow)",
  "Draw $(bug) and </script> &amp;",
];

scenario(
  "markup in a task stays text in the chat's checklist",
  { "TODO.md": `## A <i>heading</i>\n\n${markup.map((text) => `- [ ] ${text}\n`).join("")}` },
  async (editor) => {
    await showChecklist(editor);
    const { app } = editor.chat;
    assert.deepEqual(await app.locator("label").allTextContents(), [
      `Fix <img src=x onerror="document.body.remove()"> and bold`,
      "Read this",
      "Draw $(bug) and </script> &",
    ]);
    assert.equal(await app.getByRole("heading").textContent(), "A <i>heading</i>");
    assert.equal(await app.locator("img, a, b, i, .codicon").count(), 0);
    await editor.screenshot("checklist-markup");
  },
);
