// What a person does with the list in the editor, and what they see of it.

import assert from "node:assert/strict";
import { eventually } from "./wait.mjs";

/** Opens a file with the cursor at the end of the first place that reads `anchor`, or of the file. */
export async function openAt(editor, anchor, file = "TODO.md") {
  const onDisk = await editor.read(file);
  await editor.vscode(
    (vscode, path) => vscode.commands.executeCommand("vscode.open", vscode.Uri.file(path)),
    editor.path(file),
  );
  await eventually(async () => assert.equal((await buffer(editor)).text, onDisk));
  await placeCursor(editor, anchor);
}

export async function placeCursor(editor, anchor) {
  await editor.vscode(async (vscode, text) => {
    const shown = vscode.window.activeTextEditor;
    const whole = shown.document.getText();
    const at = shown.document.positionAt(text ? whole.indexOf(text) + text.length : whole.length);
    shown.selection = new vscode.Selection(at, at);
    shown.revealRange(shown.selection);
    await vscode.commands.executeCommand("workbench.action.focusActiveEditorGroup");
  }, anchor ?? "");
}

/** The active editor's `{ text, dirty }`. */
export function buffer(editor) {
  return editor.vscode((vscode) => {
    const document = vscode.window.activeTextEditor?.document;
    return { text: document?.getText(), dirty: document?.isDirty };
  });
}

/** Presses Ctrl+S. A conflict would leave the tab modified. */
export async function save(editor) {
  await editor.command("workbench.action.focusActiveEditorGroup");
  await editor.page.keyboard.press("Control+s");
  await eventually(async () => assert.equal((await buffer(editor)).dirty, false));
}

export function fileBecomes(editor, text, file) {
  return eventually(async () => assert.equal(await editor.read(file), text));
}

export function row(editor, label) {
  const named = editor.page.locator(".label-name").getByText(label, { exact: true });
  return editor.page.locator(".sidebar .customview-tree").getByRole("treeitem").filter({ has: named });
}

/** Waits for the tree's labels, joined by ", ". VS Code drops a click on a tree that is still being redrawn. */
export function treeBecomes(editor, labels) {
  const shown = editor.page.locator(".sidebar .customview-tree .monaco-list-rows .monaco-list-row");
  return eventually(async () => {
    const rows = await shown.evaluateAll((all) =>
      all.map((each) => [Number(each.dataset.index), each.querySelector(".label-name").textContent]),
    );
    rows.sort(([a], [b]) => a - b);
    assert.equal(rows.map(([, label]) => label).join(", "), labels);
  });
}

export async function showList(editor, labels) {
  await editor.palette("Ticklist: Show List");
  await treeBecomes(editor, labels);
}

export function statusItem(editor) {
  return editor.page.locator('[id="ticklist.ticklist.status"]');
}

export function statusBecomes(editor, text) {
  return eventually(async () => assert.equal((await statusItem(editor).innerText()).trim(), text));
}

export function notice(editor, text) {
  return editor.page.locator(".notification-list-item", { hasText: text });
}

/** The id of the `ticklist lsp` that this editor's extension host started, if one runs. */
export function companionId(editor) {
  return editor.vscode(
    () =>
      // oxlint-disable-next-line no-underscore-dangle -- Node has no other list of a process's own children
      process._getActiveHandles().find((child) => child.spawnargs?.at(-1) === "lsp" && child.exitCode === null)?.pid,
  );
}

/** Runs `action(1)` to `action(count)`, and prints the median time. No time is asserted: it depends on the machine. */
export async function reportTime(t, what, count, action) {
  const times = [];
  for (let n = 1; n <= count; n++) {
    const started = performance.now();
    await action(n);
    times.push(Math.round(performance.now() - started));
  }
  t.diagnostic(`${what}: ${times.toSorted((a, b) => a - b)[count >> 1]} ms (median of ${times.join(", ")})`);
}
