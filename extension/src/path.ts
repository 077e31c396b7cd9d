// The command that puts `ticklist` on the user's PATH. It copies the binary, because the extension's own folder is
// named after its version and goes away with each update.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readFile, rename, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { binaryName, findBinary, type Binary } from "./binary";

/** The copy that the command made, remembered so that an update replaces it and never a binary of the user's own. */
interface Installed {
  sha256: string;
  build: string;
}

const installedKey = "installedCommand";

// Both are the user's to write, and are on the PATH of most Linux systems and of Windows 10 and later.
const folder =
  process.platform === "win32"
    ? path.join(os.homedir(), "AppData", "Local", "Microsoft", "WindowsApps")
    : path.join(os.homedir(), ".local", "bin");
const file = path.join(folder, binaryName);

export function registerInstallCommand(context: vscode.ExtensionContext): vscode.Disposable {
  followUpdate(context).catch((error: Error) => {
    void vscode.window.showWarningMessage(`Ticklist could not update its command in ${folder}: ${error.message}`);
  });
  return vscode.commands.registerCommand("ticklist.installCommand", () => install(context));
}

async function install(context: vscode.ExtensionContext): Promise<void> {
  const binary = await findBinary(context);
  if (existsSync(file) && !(await isOurCopy(context))) {
    if (!(await vscode.window.showWarningMessage(`${file} exists already. Replace it?`, { modal: true }, "Replace")))
      return;
  }
  await copyBinary(context, binary);

  if (process.env.PATH?.split(path.delimiter).some((entry) => path.relative(entry, folder) === "")) {
    void vscode.window.showInformationMessage(`The ticklist command is installed in ${folder}.`);
    return;
  }
  context.environmentVariableCollection.append("PATH", path.delimiter + folder);
  void vscode.window.showInformationMessage(
    `The ticklist command is installed, and works in new VS Code terminals. For other terminals, add ${folder} to your PATH.`,
  );
}

async function followUpdate(context: vscode.ExtensionContext): Promise<void> {
  const installed = context.globalState.get<Installed>(installedKey);
  if (!installed) return;
  const binary = await findBinary(context);
  if (installed.build !== binary.build && (await isOurCopy(context))) await copyBinary(context, binary);
}

async function isOurCopy(context: vscode.ExtensionContext): Promise<boolean> {
  return existsSync(file) && context.globalState.get<Installed>(installedKey)?.sha256 === (await sha256Of(file));
}

async function copyBinary(context: vscode.ExtensionContext, binary: Binary): Promise<void> {
  await mkdir(folder, { recursive: true });
  // A running binary cannot be written to, but on Unix it can be renamed over.
  const sibling = `${file}.${process.pid}.new`;
  try {
    await copyFile(binary.path, sibling);
    await rename(sibling, file);
  } finally {
    await rm(sibling, { force: true });
  }
  await context.globalState.update(installedKey, { sha256: await sha256Of(file), build: binary.build });
}

async function sha256Of(binary: string): Promise<string> {
  const bytes = await readFile(binary);
  return createHash("sha256").update(bytes).digest("hex");
}
