// Tells the chat's hooks and the terminals which lists this window has. The hooks themselves are the fixed files in assets/plugin.

import type * as vscode from "vscode";
import { foldersOnDisk, listSettings, type Launcher } from "./launch";

/** Copilot Chat runs in this window's extension host, and the hooks that it starts inherit the host's environment. */
export function describeWindow(context: vscode.ExtensionContext, launcher: Launcher): vscode.Disposable {
  const describe = () => {
    const { file, lists } = listSettings();
    const roots = foldersOnDisk().map((folder) => folder.uri.fsPath);
    process.env.TICKLIST_WINDOW = JSON.stringify({ roots, file, lists });
    const terminals = context.environmentVariableCollection;
    if (file || lists.length > 0) terminals.replace("TICKLIST_WINDOW", process.env.TICKLIST_WINDOW);
    else terminals.delete("TICKLIST_WINDOW");
  };
  describe();
  return launcher.onDidChange(describe);
}
