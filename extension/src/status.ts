// Draws the status bar item, which is hidden where there are no tasks.

import * as vscode from "vscode";
import type { Companion } from "./companion";

export function showStatus(companion: Companion): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Ticklist";
  const draw = (): void => {
    const settings = vscode.workspace.getConfiguration("ticklist");
    const { text, tooltip, task } = companion.status;
    item.text = `$(checklist) ${text}`;
    item.tooltip = tooltip;
    item.command = settings.get("tree", true)
      ? { title: "Show List", command: "ticklist.showList", arguments: [{ target: task }] }
      : "ticklist.open";
    if (text && settings.get("statusBar", true)) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, companion.onDidChange(draw), vscode.workspace.onDidChangeConfiguration(draw));
}
