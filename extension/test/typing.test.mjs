// The cursor keeps its text while others change the list.

import assert from "node:assert/strict";
import { eventually, scenario, scenarioInOwnEditor } from "./harness/index.mjs";
import { buffer, fileBecomes, notice, openAt, save, statusBecomes } from "./harness/list.mjs";

const list = "- [ ] Fix login\n- [ ] Write docs\n- [ ] Update logo\n- [ ] Old idea\n";
const ticked = list.replace("[ ] Fix", "[x] Fix").replace("[ ] Up", "[x] Up");

async function typeAfter(editor, anchor, text) {
  await openAt(editor, anchor);
  await statusBecomes(editor, "0/4");
  await editor.page.keyboard.type(text);
  await eventually(async () => assert.match(await editor.cli("list"), new RegExp(`${anchor}${text.trimEnd()}`)));
}

function cursorFollows(editor, text) {
  return eventually(async () => {
    const before = await editor.vscode((vscode) => {
      const { document, selection } = vscode.window.activeTextEditor;
      return document.lineAt(selection.active).text.slice(0, selection.active.character);
    });
    assert.equal(before, text);
  });
}

scenario("a saved list changes on disk, unformatted, and keeps its cursor", { "TODO.md": list }, async (editor, t) => {
  await typeAfter(editor, "Write docs", " for the ");
  await save(editor);
  t.after(() => editor.configure("files.trimTrailingWhitespace", undefined));
  await editor.configure("files.trimTrailingWhitespace", true);

  await editor.cli("done", "login");
  await editor.cli("done", "logo");
  assert.equal(await editor.read(), ticked.replace("docs", "docs for the "));
  assert.equal((await buffer(editor)).dirty, false);
  await editor.cli("move", "docs", "--before", "login");
  await editor.cli("next", "--owner", "bot");
  await assert.rejects(editor.cli("remove", "docs"), /is typing/);
  await editor.page.keyboard.type("API\n- [ ] Mine");
  const rest = ticked.replace("- [ ] Write docs\n", "");
  await eventually(async () =>
    assert.equal((await buffer(editor)).text, `- [/] Write docs for the API @bot\n- [ ] Mine\n${rest}`),
  );
});

scenario("a task that is added stays below an indent being typed", { "TODO.md": list.trimEnd() }, async (editor) => {
  await typeAfter(editor, "Old idea", "s");
  await editor.page.keyboard.type("\n  ");
  await editor.cli("add", "Ship");
  await editor.page.keyboard.type("A note");
  await save(editor);
  assert.equal(await editor.read(), `${list.trimEnd()}s\n  A note\n- [ ] Ship`);
});

scenario("a selection keeps its text", { "TODO.md": list }, async (editor) => {
  await typeAfter(editor, "Write docs", "x");
  await editor.page.keyboard.press("Control+Shift+ArrowLeft");
  await cursorFollows(editor, "- [ ] Write ");
  await editor.cli("edit", "docsx", "--owner", "ada");
  await editor.cli("move", "docsx", "--before", "login");
  await editor.page.keyboard.type("tests");
  await save(editor);
  assert.equal(await editor.read(), `- [ ] Write tests @ada\n${list.replace("- [ ] Write docs\n", "")}`);
});

scenario(
  "the cursor is back after a reload, and in a tab out of sight",
  { "TODO.md": list, "other.txt": "" },
  async (editor) => {
    await typeAfter(editor, "Write docs", "!");
    await save(editor);
    await editor.write({ "TODO.md": ticked.replace("docs", "docs!") });
    await eventually(async () => assert.match((await buffer(editor)).text, /\[x\]/));
    await cursorFollows(editor, "- [ ] Write docs!");

    await editor.command("workbench.action.keepEditor");
    await openAt(editor, "", "other.txt");
    await editor.cli("move", "idea", "--before", "login");
    await eventually(async () => {
      const texts = await editor.vscode((vscode) => vscode.workspace.textDocuments.map((open) => open.getText()));
      assert.ok(texts.some((text) => text.startsWith("- [ ] Old idea")));
    });
    await editor.page.locator(".tab", { hasText: "TODO.md" }).click();
    await cursorFollows(editor, "- [ ] Write docs!");
  },
);

scenario("Ctrl+Z over an agent's change says so, and keeps its text", { "TODO.md": list }, async (editor) => {
  await typeAfter(editor, "Write docs", "!");
  await save(editor);
  await editor.cli("add", "Ship it");
  await editor.page.keyboard.press("Control+z");
  await notice(editor, "Ship it").getByRole("button", { name: "Apply Again" }).click();
  await fileBecomes(
    editor,
    await eventually(async () => {
      const { text } = await buffer(editor);
      assert.equal(text, `${list.replace("docs", "docs!")}- [ ] Ship it\n`);
      return text;
    }),
  );
  await editor.palette("Ticklist: Show Dropped Changes");
  await eventually(async () => assert.match((await buffer(editor)).text, /^\+- \[ \] Ship it$/m));
});

scenarioInOwnEditor(
  "a change to discarded words is still within reach after a reload",
  { folders: { project: { "TODO.md": list } } },
  async (editor) => {
    await typeAfter(editor, "Old idea", "s");
    await editor.page.keyboard.type("\n- [ ] Draw maps");
    await statusBecomes(editor, "0/5");
    await editor.cli("done", "maps", "--note", "See the atlas");
    await editor.cli("add", "Ship it");
    await eventually(async () => assert.match(await editor.backups(), /Ship it/));
    await editor.command("workbench.action.files.revert");
    await notice(editor, "Ship it").waitFor();
    await eventually(async () => assert.doesNotMatch(await editor.backups(), /Draw maps/));

    // A remote window's old extension host can outlive the reload, and VS Code then gives the new one another folder.
    const oldHost = await editor.vscode(() => process.pid);
    process.kill(oldHost, "SIGSTOP");
    await editor.restarting(() => editor.page.reload()).finally(() => process.kill(oldHost, "SIGCONT"));
    await notice(editor, "Ship it").getByRole("button", { name: "Apply Again" }).click();
    await fileBecomes(editor, `${list}- [ ] Ship it\n`);
    await notice(editor, "Not applied again").getByRole("button", { name: "Show" }).click();
    await eventually(async () =>
      assert.match((await buffer(editor)).text, /^\+- \[x\] Draw maps\n\+ +See the atlas$/m),
    );
  },
);

scenario(
  "Enter after a label typed in full starts a line",
  { "TODO.md": "- [ ] API id:api\n- [ ] Docs\n" },
  async (editor) => {
    await openAt(editor, "Docs");
    await statusBecomes(editor, "0/2");
    await editor.page.keyboard.type(" needs:");
    await editor.page.locator(".suggest-widget.visible", { hasText: "api" }).waitFor();
    await editor.page.keyboard.type("api\n- [ ] Next");
    await save(editor);
    assert.equal(await editor.read(), "- [ ] API id:api\n- [ ] Docs needs:api\n- [ ] Next\n");
  },
);
