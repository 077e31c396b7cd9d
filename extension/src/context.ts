import * as vscode from "vscode";

const sent = new Map<string, boolean>();

/** Sets a key that the `when` clauses in package.json ask for. */
export async function setContext(key: string, value: boolean): Promise<void> {
  if (sent.get(key) === value) return;
  sent.set(key, value);
  await vscode.commands.executeCommand("setContext", `ticklist.${key}`, value);
}
