// Draws the status bar item, which is hidden where there are no tasks.

import * as vscode from "vscode";
import type { Companion } from "./companion";

export function showStatus(companion: Companion): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "Ticklist";
  const draw = (): void => {
    const settings = vscode.workspace.getConfiguration("ticklist");
    const { text, tooltip } = companion.status;
    item.text = `$(checklist) ${text}`;
    item.tooltip = tooltip;
    item.command = settings.get("tree", true) ? "ticklist.showList" : "ticklist.open";
    if (text && settings.get("statusBar", true)) item.show();
    else item.hide();
  };
  return vscode.Disposable.from(item, companion.onDidChange(draw), vscode.workspace.onDidChangeConfiguration(draw));
}
