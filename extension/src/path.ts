// The command that puts `ticklist` on the user's PATH. It copies the binary, because the extension's own folder is
// named after its version and goes away with each update.

import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { binaryName, findBinary } from "./binary";

// Both are the user's to write, and are on the PATH of most Linux systems and of Windows 10 and later.
const folder =
  process.platform === "win32"
    ? path.join(os.homedir(), "AppData", "Local", "Microsoft", "WindowsApps")
    : path.join(os.homedir(), ".local", "bin");
const file = path.join(folder, binaryName);
const onPath = process.env.PATH?.split(path.delimiter).some((entry) => path.relative(entry, folder) === "");

export function registerInstallCommand(context: vscode.ExtensionContext): vscode.Disposable {
  followUpdate(context).catch((error: Error) => {
    void vscode.window.showWarningMessage(`Ticklist could not update its command in ${folder}: ${error.message}`);
  });
  return vscode.commands.registerCommand("ticklist.installCommand", () => install(context));
}

async function install(context: vscode.ExtensionContext): Promise<void> {
  const binary = await findBinary(context);
  if (existsSync(file) && !(await hashOfOurCopy(context))) {
    const question = `${file} exists already. Replace it?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true }, "Replace"))) return;
  }
  await copyBinary(context, binary.path);
  offerToTerminals(context);
  void vscode.window.showInformationMessage(
    onPath
      ? `The ticklist command is installed in ${folder}.`
      : `The ticklist command is installed, and works in new VS Code terminals. For other terminals, add ${folder} to your PATH.`,
  );
}

async function followUpdate(context: vscode.ExtensionContext): Promise<void> {
  const installed = await hashOfOurCopy(context);
  if (!installed) return;
  offerToTerminals(context);
  const binary = await findBinary(context);
  if (installed !== (await sha256Of(binary.path))) await copyBinary(context, binary.path);
}

/** VS Code remembers this for one workspace only, so each activation repeats it. */
function offerToTerminals(context: vscode.ExtensionContext): void {
  if (!onPath) context.environmentVariableCollection.append("PATH", path.delimiter + folder);
}

/**
 * The file that holds the hash of the copy, so that an update never replaces a binary of the user's own.
 * `globalState` would not do: one value there serves the local machine and every remote one.
 */
function receipt(context: vscode.ExtensionContext): string {
  return path.join(context.globalStorageUri.fsPath, "installed-command.sha256");
}

/** Undefined where the command is missing, or is not the copy that Ticklist made. */
async function hashOfOurCopy(context: vscode.ExtensionContext): Promise<string | undefined> {
  if (!existsSync(file) || !existsSync(receipt(context))) return undefined;
  const hash = await sha256Of(file);
  return hash === (await readFile(receipt(context), "utf8")) ? hash : undefined;
}

async function copyBinary(context: vscode.ExtensionContext, binary: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  await mkdir(context.globalStorageUri.fsPath, { recursive: true });
  // A running program cannot be written to, nor on Windows replaced or removed. It can be renamed everywhere.
  const next = `${file}.${process.pid}.new`;
  const old = `${file}.${randomUUID()}.old`;
  try {
    await copyFile(binary, next);
    if (existsSync(file)) await rename(file, old);
    await rename(next, file);
  } finally {
    if (!existsSync(file) && existsSync(old)) await rename(old, file);
    await rm(next, { force: true });
  }
  await writeFile(receipt(context), await sha256Of(binary));
  await removeOldCopies();
}

/** One that still runs stays until the next update. */
async function removeOldCopies(): Promise<void> {
  const isOld = (name: string) =>
    name.startsWith(binaryName) && /^\.[\da-f-]{36}\.old$/.test(name.slice(binaryName.length));
  await Promise.allSettled((await readdir(folder)).filter(isOld).map((name) => rm(path.join(folder, name))));
}

async function sha256Of(binary: string): Promise<string> {
  const bytes = await readFile(binary);
  return createHash("sha256").update(bytes).digest("hex");
}
