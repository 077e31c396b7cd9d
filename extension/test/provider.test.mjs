// The MCP server that the extension defines: which folders, files and tools it gets.

import assert from "node:assert/strict";
import { eventually, scenario, scenarioInOwnEditor } from "./harness/index.mjs";
import { showList, treeBecomes } from "./harness/list.mjs";

/** Waits until list-todos answers with the pattern. A changed definition takes a moment to replace the server. */
function lists(editor, input, pattern) {
  return eventually(async () => assert.match(await editor.callTool("list-todos", input), pattern));
}

const plans = {
  "TODO.md": "- [ ] In the usual place\n",
  "docs/plan.md": "- [ ] In the plan\n",
  "sprints/one.md": "- [ ] In the sprint\n",
};

scenario("the settings reach the server", plans, async (editor) => {
  const offers = (count) => eventually(async () => assert.equal((await editor.startMcpServers()).length, count));
  await lists(editor, {}, /In the usual place/);
  await lists(editor, { file: "sprints/one.md" }, /failed/i);
  await offers(7);
  await showList(editor, "TODO.md, In the usual place, docs/plan.md");
  try {
    await editor.configure("ticklist.file", "docs/plan.md");
    await treeBecomes(editor, "docs/plan.md, In the plan, TODO.md");
    await editor.configure("ticklist.lists", ["sprints/*.md"]);
    await editor.configure("ticklist.readOnly", true);
    await offers(1);
    await lists(editor, {}, /In the plan/);
    await lists(editor, { file: "sprints/one.md" }, /In the sprint/);
    await editor.palette("Ticklist: Open TODO.md");
    await editor.page.getByRole("tab", { name: "plan.md" }).waitFor();
  } finally {
    for (const key of ["file", "lists", "readOnly"]) await editor.configure(`ticklist.${key}`, undefined);
    await offers(7);
  }
});

scenarioInOwnEditor(
  "one server has every folder, also one added later, and an empty window has none",
  {
    folders: { api: { "TODO.md": "- [ ] Page the results\n" }, "web app": { "TODO.md": "- [ ] Centre the logo\n" } },
    settings: { "chat.disableAIFeatures": false },
  },
  async (editor) => {
    await lists(editor, {}, /Page the results/);
    await lists(editor, { file: "web app" }, /Centre the logo/);

    await editor.write({ "../docs/TODO.md": "- [ ] Write the guide\n" });
    await editor.vscode(
      (vscode, folder) => vscode.workspace.updateWorkspaceFolders(2, 0, { uri: vscode.Uri.file(folder) }),
      editor.path("../docs"),
    );
    await lists(editor, { file: "docs" }, /Write the guide/);
    assert.equal((await editor.startMcpServers()).length, 7);

    await editor.palette("Ticklist: Open TODO.md");
    await editor.page.getByPlaceholder("Open the list of which folder?").waitFor();
    await editor.pick("web app");
    await editor.page.locator(".view-line", { hasText: /Centre.the.logo/ }).waitFor();

    await editor.restarting(() => editor.page.goto(editor.address()));
    await editor.palette("Ticklist: Open TODO.md");
    await editor.page.locator(".notification-toast", { hasText: "Open a folder first" }).waitFor();
    assert.deepEqual(await editor.startMcpServers(), []);
  },
);
