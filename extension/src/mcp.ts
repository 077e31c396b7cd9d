// Describes the MCP server to VS Code, which starts and stops it. Nothing is written to mcp.json.

import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { listSettings, type Launch, type Launcher } from "./launch";

export const serverName = "to-do";

export function serveArguments({ args }: Launch): string[] {
  return [...args, "serve", ...(listSettings().readOnly ? ["--read-only"] : [])];
}

export function registerMcpServer(launcher: Launcher): vscode.Disposable {
  return vscode.lm.registerMcpServerDefinitionProvider("ticklist", {
    onDidChangeMcpServerDefinitions: launcher.onDidChange,
    // One server for all folders, as one for each would give the model twin tools. The definition is complete here
    // because some agent harnesses never call resolveMcpServerDefinition.
    async provideMcpServerDefinitions() {
      const launch = await launcher.current();
      return launch ? [define(launch)] : [];
    },
  });
}

function define(launch: Launch): vscode.McpStdioServerDefinition {
  const { binary, cwd } = launch;
  const serve = serveArguments(launch);
  // VS Code keeps the tools it has seen until the version changes, and the flags decide which tools there are.
  const version = `${binary.build}.${createHash("sha256").update(JSON.stringify(serve)).digest("hex").slice(0, 8)}`;
  const definition = new vscode.McpStdioServerDefinition(serverName, binary.path, serve, {}, version);
  definition.cwd = vscode.Uri.file(cwd);
  return definition;
}
