// The commands of the palette, the tree's menus and the lens. Each asks the user, and leaves the work to the server.

import * as vscode from "vscode";
import type { CodeSelection, Target } from "../../shared/types";
import type { Companion, Method, Params, Result } from "./companion";

/** What a menu, a key or a lens passes to a command. VS Code passes nothing for a row that it is redrawing. */
type Subject = { target?: Target } | undefined;
type Action = (companion: Companion, target: Target) => Promise<void>;

/** Returns undefined after a failure, which it has shown. */
export async function act<M extends Method>(
  companion: Companion,
  method: M,
  params: Params<M>,
): Promise<Result<M> | undefined> {
  try {
    const result = await companion.request(method, params);
    if (result && "remarks" in result && result.remarks) void vscode.window.showInformationMessage(result.remarks);
    return result;
  } catch (error) {
    void vscode.window.showErrorMessage((error as Error).message);
    return undefined;
  }
}

export function registerCommands(companion: Companion): vscode.Disposable {
  const onRow = (action: Action) => async (subject: Subject) => {
    if (subject?.target) await action(companion, subject.target);
    else vscode.window.setStatusBarMessage("The list changed just then. Choose the task again.", 5000);
  };
  const onTask = (action: Action) => onRow(async (_, target) => (target.task ? action(companion, target) : undefined));
  const commands = {
    // The tree's title bar passes the selected row too, but its button adds to the list.
    addTask: () => add(companion),
    addTaskHere: onRow(add),
    addTaskFromSelection: () => addFromSelection(companion),
    toggleLine: () => toggleLine(companion),
    renameTask: onTask(rename),
    removeTask: onTask(remove),
    startWithCopilot: onTask(startWithCopilot),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`ticklist.${name}`, run)),
  );
}

async function add(companion: Companion, place?: Target, code?: CodeSelection, value?: string): Promise<void> {
  const target = place ?? (await chooseList(companion));
  if (!target) return;
  const text = await vscode.window.showInputBox({ title: "Add Task", placeHolder: "What is to be done?", value });
  if (!text?.trim()) return;
  const added = await act(companion, "add", { target, text, code });
  if (added?.message) vscode.window.setStatusBarMessage(added.message, 5000);
}

async function chooseList(companion: Companion): Promise<Target | undefined> {
  const lists = await act(companion, "lists", {});
  if (!lists) return undefined;
  if (lists.length <= 1) return { file: "" };
  const choices = lists.map(({ name, file, exists }) => ({ label: name, description: exists ? "" : "new", file }));
  const chosen = await vscode.window.showQuickPick(choices, { placeHolder: "Add the task to which list?" });
  return chosen && { file: chosen.file };
}

async function addFromSelection(companion: Companion): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") return add(companion);
  const { start, end } = editor.selection;
  // A selection of whole lines ends at the start of the next.
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const code = { file: editor.document.uri.fsPath, first: start.line + 1, last };
  const firstLine = editor.document.getText(editor.selection).trim().split(/\r?\n/, 1)[0];
  return add(companion, undefined, code, firstLine?.slice(0, 100));
}

async function toggleLine(companion: Companion): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const target = { file: editor.document.uri.fsPath, line: editor.selection.active.line + 1 };
  await act(companion, "toggle", { target });
}

async function rename(companion: Companion, target: Target): Promise<void> {
  const current = await act(companion, "text", { target });
  if (!current) return;
  const text = await vscode.window.showInputBox({ title: "Rename Task", value: current.text });
  if (text?.trim() && text !== current.text) await act(companion, "rename", { target, text });
}

async function remove(companion: Companion, target: Target): Promise<void> {
  const removed = await act(companion, "remove", { target });
  if (!removed?.message) return;
  if (await vscode.window.showInformationMessage(removed.message, "Undo")) {
    const undone = await act(companion, "undo", { target, id: removed.id });
    if (undone?.message && !undone.id) void vscode.window.showInformationMessage(undone.message);
  }
}

async function startWithCopilot(companion: Companion, target: Target): Promise<void> {
  // VS Code ignores a request to open the chat then.
  if (vscode.workspace.getConfiguration("chat").get("disableAIFeatures")) {
    void vscode.window.showInformationMessage("Copilot is off. Clear the setting chat.disableAIFeatures to use it.");
    return;
  }
  const prompt = await act(companion, "prompt", { target });
  if (prompt) await vscode.commands.executeCommand("workbench.action.chat.open", { mode: "agent", query: prompt.text });
}
