// Activation only wires things up. The Go binary owns every decision about tasks.

import * as vscode from "vscode";
import { registerCommands } from "./commands";
import { Companion } from "./companion";
import { offerServer } from "./editors";
import { describeWindow } from "./hooks";
import { Launcher } from "./launch";
import { openList, showDropped } from "./open";
import { registerInstallCommand } from "./path";
import { showStatus } from "./status";
import { registerTree } from "./tree";

export function activate(context: vscode.ExtensionContext): void {
  const launcher = new Launcher(context);
  const companion = new Companion(launcher, context.storageUri);
  context.subscriptions.push(
    companion,
    offerServer(context, launcher),
    describeWindow(context, launcher),
    vscode.commands.registerCommand("ticklist.open", openList),
    vscode.commands.registerCommand("ticklist.showDropped", () => showDropped(context.storageUri)),
    registerInstallCommand(context),
    registerCommands(companion),
    registerTree(context, companion),
    showStatus(companion),
  );
}
