import assert from "node:assert/strict";
import { readdir } from "node:fs/promises";
import { eventually, scenario } from "./harness/index.mjs";

function showsFile(editor, file) {
  return eventually(async () => {
    assert.equal(await editor.vscode((vscode) => vscode.window.activeTextEditor?.document.fileName), editor.path(file));
  });
}

scenario(
  "Open TODO.md opens the list, in any letter case",
  { "Todo.md": "- [ ] Water the plants\n" },
  async (editor) => {
    await editor.palette("Ticklist: Open TODO.md");
    await showsFile(editor, "Todo.md");
  },
);

scenario("Open TODO.md creates a missing list only when told to", {}, async (editor) => {
  await editor.palette("Ticklist: Open TODO.md");
  await editor.page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();
  await editor.palette("Ticklist: Open TODO.md");
  const create = editor.page.getByRole("dialog").getByRole("button", { name: "Create" });
  await create.waitFor();
  assert.deepEqual(await readdir(editor.path(".")), []);

  await create.click();
  await showsFile(editor, "TODO.md");
  assert.deepEqual(await readdir(editor.path(".")), ["TODO.md"]);
});
