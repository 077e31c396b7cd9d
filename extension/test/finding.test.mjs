// A folder that has plans and no TODO.md.

import assert from "node:assert/strict";
import { eventually, scenarioInOwnEditor } from "./harness/index.mjs";
import { buffer, openAt, placeCursor, statusBecomes } from "./harness/list.mjs";

const plan = ".cursor/Plans/cache.md";

scenarioInOwnEditor(
  "a plan is found, and typing in it is as safe as in TODO.md",
  { folders: { project: { [plan]: "- [ ] Cache the pages\n" } } },
  async (editor) => {
    await statusBecomes(editor, "0/1");
    await openAt(editor, undefined, plan);
    await placeCursor(editor);
    await editor.page.keyboard.type("- [ ] Measure");
    await statusBecomes(editor, "0/2");
    await editor.cli("done", "pages");
    await eventually(async () => assert.equal((await buffer(editor)).text, "- [x] Cache the pages\n- [ ] Measure"));
    assert.equal(await editor.read(plan), "- [ ] Cache the pages\n");
  },
);
