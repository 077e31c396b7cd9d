// Draws the status bar item, which is hidden where there are no tasks.

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Companion } from "./companion";
import type { Tree } from "./tree";

/** It takes no argument, as VS Code goes on passing those of an earlier draw, which it has forgotten. */
const revealCommand = "ticklist.revealInProgress";

export function showStatus(companion: Companion, tree: Tree): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Ticklist";
  let drawn: unknown;
  const draw = (): void => {
    const settings = vscode.workspace.getConfiguration("ticklist");
    const { text, tooltip } = companion.status;
    const command = settings.get("tree", true) ? revealCommand : "ticklist.open";
    const wanted = { text, tooltip, command, visible: text !== "" && settings.get("statusBar", true) };
    if (isDeepStrictEqual(wanted, drawn)) return; // VS Code would paint the same again.
    drawn = wanted;
    item.text = `$(checklist) ${text}`;
    item.tooltip = tooltip;
    item.command = command;
    if (wanted.visible) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(
    item,
    vscode.commands.registerCommand(revealCommand, () => tree.reveal(companion.status.task)),
    companion.onDidChange(draw),
    vscode.workspace.onDidChangeConfiguration(draw),
  );
}
