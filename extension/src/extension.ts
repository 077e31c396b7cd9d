// Activation only wires things up. The Go binary owns every decision about tasks.

import * as vscode from "vscode";
import { Launcher } from "./launch";
import { registerMcpServer } from "./mcp";
import { openList } from "./open";
import { registerInstallCommand } from "./path";

export function activate(context: vscode.ExtensionContext): void {
  const launcher = new Launcher(context);
  context.subscriptions.push(
    registerMcpServer(launcher),
    registerInstallCommand(context),
    vscode.commands.registerCommand("ticklist.open", openList),
  );
}
