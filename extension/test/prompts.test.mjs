// The server's prompts, as slash commands in Copilot Chat.

import assert from "node:assert/strict";
import { eventually, scenario } from "./harness/index.mjs";

const list =
  "## Now\n\n- [ ] Cache the forecast\n  The plan allows 1,000 calls.\n\n## Later\n\n- [ ] Add a dark theme\n";

/** Chooses a slash command from the suggestions, in a new chat. */
async function chooseCommand(editor, name) {
  await editor.startMcpServers();
  await editor.chat.open();
  const suggestion = editor.page.locator(".suggest-widget .monaco-list-row", { hasText: `to-do.${name}` });
  // A window's first chat takes keys before it has its suggestions.
  await eventually(async () => {
    await editor.chat.input.click();
    await editor.page.keyboard.press("Control+a");
    await editor.page.keyboard.type(`/mcp.to-do.${name}`);
    await suggestion.waitFor({ timeout: 3000 });
  });
  await suggestion.click();
}

/** Waits for the question about an argument, and types into it. */
async function typeArgument(editor, question, text) {
  await editor.page.locator(".quick-input-box").getByPlaceholder(question).fill(text);
}

/** Sends the prompt once VS Code has put it in the chat's input, and returns the turn. */
async function sendPrompt(editor, calls) {
  await editor.chat.input.locator(".view-line").nth(2).waitFor();
  editor.chat.script(calls, "Done.");
  await editor.chat.input.click();
  await editor.page.keyboard.press("Enter");
  return editor.chat.finish();
}

scenario("the slash command list completes a section and sends its tasks", { "TODO.md": list }, async (editor) => {
  await chooseCommand(editor, "list");
  await typeArgument(editor, "Only this heading", "La");
  await editor.pick("Later");
  const [{ text }] = (await sendPrompt(editor)).requests;
  // The brief before it names the next task of the whole list.
  const [, sent] = /.*<userRequest>(.*)<\/userRequest>/s.exec(text);
  assert.match(sent, /❎ \w+ Add a dark theme/);
  assert.doesNotMatch(sent, /Cache the forecast/);
});

scenario("the slash command plan sends the goal, and the outline lands", { "TODO.md": list }, async (editor) => {
  await chooseCommand(editor, "plan");
  await typeArgument(editor, "What you want to achieve", "Work without a network");
  await editor.pick("Insert as text");
  await typeArgument(editor, "The heading to plan under", "Offline");
  await editor.pick("Insert as text");
  const outline = "- Store the last forecast\n- Show its age";
  const turn = await sendPrompt(editor, [["add-todo", { section: "Offline", outline }]]);
  assert.match(turn.requests[0].text, /Work without a network[^]*section set to "Offline"/);
  assert.equal(await editor.read(), `${list}\n## Offline\n\n- [ ] Store the last forecast\n- [ ] Show its age\n`);
});

scenario("the slash command next completes a task and sends it with its notes", { "TODO.md": list }, async (editor) => {
  await chooseCommand(editor, "next");
  await typeArgument(editor, "The task to work on", "cach");
  await editor.page.locator(".quick-input-list").getByText("Cache the forecast").waitFor();
  await editor.screenshot("slash-command");
  await editor.pick("Cache the forecast");
  const [{ text }] = (await sendPrompt(editor)).requests;
  assert.match(text, /Cache the forecast[^]*The plan allows 1,000 calls/);
});
