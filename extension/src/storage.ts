// Where the companion keeps what must outlast a reload.

import { createHash } from "node:crypto";
import path from "node:path";
import * as vscode from "vscode";

/** The workspace's own folder. `storageUri` is another one whenever a remote window's old host outlives a reload. */
export function storageFolder(context: vscode.ExtensionContext): string | undefined {
  const workspace = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  if (!workspace) return undefined;
  const name = createHash("sha256").update(workspace.toString()).digest("hex").slice(0, 32);
  return path.join(context.globalStorageUri.fsPath, "workspaces", name);
}
