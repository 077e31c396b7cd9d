import * as vscode from "vscode";

/** Sets a key that the `when` clauses in package.json ask for. */
export function setContext(key: string, value: boolean): Thenable<unknown> {
  return vscode.commands.executeCommand("setContext", `ticklist.${key}`, value);
}
