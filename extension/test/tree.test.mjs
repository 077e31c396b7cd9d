// The tree, the status bar and what shows in the file.

import assert from "node:assert/strict";
import { eventually, scenario } from "./harness/index.mjs";
import {
  buffer,
  fileBecomes,
  notice,
  openAt,
  placeCursor,
  reportTime,
  row,
  showList,
  statusBecomes,
  statusItem,
  treeBecomes,
} from "./harness/list.mjs";

const list = `# Shop

## Now

- [/] Fix login id:auth @ada
- [ ] Checkout
  - [x] Cart
  - [ ] Pay needs:auth
- [ ] Search

## Later

- [ ] Coupons
`;

const labels = "Now, Fix login, Checkout, Cart, Pay, Search, Later, Coupons";

async function fromMenu(editor, label, action) {
  await row(editor, label).click({ button: "right" });
  // A menu ignores the mouse for its first moment, so the keyboard chooses.
  const item = editor.page.locator(".monaco-menu .action-item", { hasText: action });
  await item.waitFor();
  await eventually(async () => {
    await editor.page.keyboard.press("ArrowDown");
    assert.match(await item.getAttribute("class"), /focused/);
  });
  await editor.page.keyboard.press("Enter");
}

async function answer(editor, text) {
  await editor.page.locator(".quick-input-title", { hasText: /(Add|Rename) Task/ }).waitFor();
  await editor.page.locator(".quick-input-box input").fill(text);
  await editor.page.keyboard.press("Enter");
}

scenario("a box in the tree changes one byte, and outside edits show", { "TODO.md": list }, async (editor, t) => {
  await showList(editor, labels);
  await statusBecomes(editor, "1/6 · Fix login");
  assert.match(await row(editor, "Fix login").innerText(), /@ada · in progress/);
  assert.match(await row(editor, "Pay").innerText(), /needs auth/);

  await row(editor, "Search").locator(".monaco-checkbox").click();
  await fileBecomes(editor, list.replace("[ ] Search", "[x] Search"));
  await row(editor, "Now").getByText("2/5").waitFor();

  await row(editor, "Checkout").locator(".monaco-tl-twistie").click();
  await row(editor, "Coupons").click();
  await eventually(async () => {
    assert.equal(await editor.vscode((vscode) => vscode.window.activeTextEditor?.selection.active.line), 12);
  });

  await statusBecomes(editor, "2/6 · Fix login");
  await reportTime(t, "an outside edit to the tree and the status bar", 5, async (n) => {
    await editor.write({ "TODO.md": list.replace("- [/]", `- [/] Outside ${n}\n- [x]`) });
    await treeBecomes(editor, `Now, Outside ${n}, Fix login, Checkout, Search, Later, Coupons`);
    await statusBecomes(editor, `2/7 · Outside ${n}`);
  });
  assert.equal(await row(editor, "Coupons").getAttribute("aria-selected"), "true");
  await row(editor, "Checkout").locator(".monaco-tl-twistie").click();
});

scenario("the tree renames, moves, removes with undo, adds and hides", { "TODO.md": list }, async (editor) => {
  await showList(editor, labels);
  await fromMenu(editor, "Search", "Rename");
  await answer(editor, "Find");
  await treeBecomes(editor, labels.replace("Search", "Find"));
  assert.equal(await editor.read(), list.replace("Search", "Find"));

  await row(editor, "Find").dragTo(row(editor, "Fix login"));
  const moved = list.replace("- [ ] Search\n", "").replace("- [/]", "- [ ] Find\n- [/]");
  await treeBecomes(editor, "Now, Find, Fix login, Checkout, Cart, Pay, Later, Coupons");
  assert.equal(await editor.read(), moved);

  // An arrow key moves the focus and leaves the selection behind. Delete must take the focused row.
  await row(editor, "Fix login").click();
  await eventually(async () => assert.equal((await buffer(editor)).text, moved));
  await editor.page.keyboard.press("ArrowDown");
  await editor.page.keyboard.press("Delete");
  await treeBecomes(editor, "Now, Find, Fix login, Later, Coupons");
  await notice(editor, "Checkout").getByRole("button", { name: "Undo" }).click();
  await treeBecomes(editor, "Now, Find, Fix login, Checkout, Cart, Pay, Later, Coupons");
  assert.equal(await editor.read(), moved);

  await fromMenu(editor, "Later", "Add Task Here");
  await answer(editor, "Gift cards");
  await fileBecomes(editor, `${moved}- [ ] Gift cards\n`);

  await editor.palette("Ticklist: Hide Done Tasks");
  await treeBecomes(editor, "Now, Find, Fix login, Checkout, Pay, Later, Coupons, Gift cards");
  await editor.palette("Ticklist: Show Done Tasks");
  await row(editor, "Cart").waitFor();
});

scenario("an empty tree says how to begin", { "main.go": "package main\n\nfunc slow() {\n}\n" }, async (editor) => {
  await editor.palette("Ticklist: Show List");
  await editor.page.locator(".welcome-view").getByRole("button", { name: "Add Task" }).click();
  await answer(editor, "First");
  await treeBecomes(editor, "First");

  await openAt(editor, "func", "main.go");
  await editor.page.keyboard.press("Shift+ArrowDown");
  await editor.palette("Ticklist: Add Task from Selection");
  await answer(editor, "Speed up");
  await eventually(async () => {
    assert.match(await editor.read(), /- \[ \] First\n- \[ \] Speed up\n {2}\[main\.go:3\]\(main\.go#L3-L4\)\n$/);
  });
});

scenario("the file shows progress and problems, completes and ticks", { "TODO.md": list }, async (editor) => {
  await openAt(editor, "Coupons");
  await editor.page.locator(".view-line", { hasText: /Now.*1\sof\s5\sdone/ }).waitFor();
  await editor.page.keyboard.type(" needs:");
  await editor.page.locator(".suggest-widget .monaco-list-row.focused", { hasText: "auth" }).waitFor();
  await editor.page.keyboard.press("Tab");
  await editor.page.keyboard.type("or");
  await eventually(async () => {
    const messages = await editor.vscode((vscode) =>
      vscode.languages.getDiagnostics(vscode.window.activeTextEditor.document.uri).map(({ message }) => message),
    );
    assert.match(messages.join(), /needs "author"/);
  });

  await placeCursor(editor, "Search");
  await editor.palette("Ticklist: Tick or Reopen Current Line");
  const text = list.replace("[ ] Search", "[x] Search").replace("Coupons", "Coupons needs:author");
  await eventually(async () => assert.deepEqual(await buffer(editor), { text, dirty: true }));
  await editor.command("workbench.action.files.save");
});

scenario("Start with Copilot reaches the model with that task", { "TODO.md": list }, async (editor) => {
  await editor.chat.open();
  await openAt(editor);
  const lenses = editor.page.locator(".codelens-decoration a", { hasText: "Start with Copilot" });
  await eventually(async () => assert.equal(await lenses.count(), 2));
  editor.chat.script([], "On it.");
  await lenses.first().click();
  const [{ text, tools }] = (await editor.chat.finish()).requests;

  const { tasks } = JSON.parse(await editor.cli("list", "--all", "--json"));
  assert.ok(text.includes(`id: ${tasks.find((task) => task.text === "Search").id}\ntask: Search\n`), text);
  assert.ok(tools.some((tool) => tool.endsWith("update-todo")));
});

const markup = "$(bug) <b>b</b> [go](command:workbench.action.quit)";
const visible = (text) => text.replaceAll("\u200b", "");

scenario(
  "markup in a task shows as text",
  { "TODO.md": `# T\n\n## ${markup}!\n\n- [/] ${markup}\n` },
  async (editor) => {
    const { page } = editor;
    const showsText = async (place, expected = markup) => {
      await eventually(async () => assert.ok(visible(await place.innerText()).includes(expected)));
      assert.equal(await place.locator('b, .codicon-bug, a[href^="command"], a[data-href^="command"]').count(), 0);
    };
    await showList(editor, `${markup}!, ${markup}`);
    await showsText(row(editor, `${markup}!`));
    await showsText(row(editor, markup));
    await showsText(statusItem(editor));
    await row(editor, markup).locator(".label-name").hover();
    await showsText(page.locator(".monaco-hover:visible"));
    await statusItem(editor).hover();
    await showsText(page.locator(".monaco-hover:visible", { hasText: "In progress" }));

    await editor.chat.open();
    editor.chat.script([], "On it.");
    await fromMenu(editor, markup, "Start with Copilot");
    await editor.chat.finish();
    await showsText(page.locator(".interactive-request").last(), "<b>b</b>");

    await fromMenu(editor, markup, "Remove");
    await showsText(notice(editor, "bug"));
    await editor.screenshot("markup");
  },
);

scenario(
  "each piece of interface can be switched off",
  { "TODO.md": `${list}- [ ] Odd needs:x\n` },
  async (editor, t) => {
    await showList(editor, `${labels}, Odd`);
    await openAt(editor);
    const pieces = {
      tree: row(editor, "Search"),
      statusBar: statusItem(editor),
      codeLens: editor.page.locator(".codelens-decoration a").first(),
      headingProgress: editor.page.locator(".view-line", { hasText: /of\s\d\sdone/ }).first(),
      diagnostics: editor.page.locator(".squiggly-warning").first(),
    };
    for (const [name, piece] of Object.entries(pieces)) {
      await piece.waitFor();
      t.after(() => editor.configure(`ticklist.${name}`, undefined));
    }
    for (const name of ["codeLens", "headingProgress", "diagnostics"])
      await editor.configure(`ticklist.${name}`, false);
    // A new count proves that the restarted companion has drawn all that it is going to.
    await editor.cli("done", "Coupons");
    await statusBecomes(editor, "2/7 · Fix login");
    for (const name of ["tree", "statusBar"]) await editor.configure(`ticklist.${name}`, false);
    for (const piece of Object.values(pieces)) await piece.waitFor({ state: "hidden" });
  },
);

scenario(
  "a setting adds further lists",
  { "TODO.md": "- [ ] Own\n", "plans/launch.md": "- [ ] Announce\n", "notes.md": "- [ ] Not a list\n" },
  async (editor, t) => {
    await showList(editor, "Own");
    t.after(() => editor.configure("ticklist.lists", undefined));
    await editor.configure("ticklist.lists", ["plans/*.md"]);
    await treeBecomes(editor, "TODO.md, Own, plans/launch.md");
    await editor.palette("Ticklist: Add Task");
    await editor.pick("plans/launch.md");
    await answer(editor, "Celebrate");
    await fileBecomes(editor, "- [ ] Announce\n- [ ] Celebrate\n", "plans/launch.md");
  },
);
