// Finds the bundled binary and checks that it runs. No setting names another, so a workspace cannot choose one.

import { execFile } from "node:child_process";
import { stat } from "node:fs/promises";
import { promisify } from "node:util";
import type * as vscode from "vscode";

export interface Binary {
  path: string;
  /** Differs between any two builds, also of one version. */
  build: string;
}

export const binaryName = process.platform === "win32" ? "ticklist.exe" : "ticklist";
export const cannotRun = `Ticklist cannot run its program. Install the Ticklist package for ${process.platform}-${process.arch} again.`;

export function binaryPath(context: vscode.ExtensionContext): string {
  return context.asAbsolutePath(`dist/bin/${binaryName}`);
}

/** Throws an error written for the user where the binary is missing, does not run or is of another version. */
export async function findBinary(context: vscode.ExtensionContext): Promise<Binary> {
  const path = binaryPath(context);
  const { version } = context.extension.packageJSON as { version: string };
  try {
    const { mtimeMs } = await stat(path);
    const reported = (await promisify(execFile)(path, ["--version"], { timeout: 30_000 })).stdout.trim();
    if (reported !== `ticklist ${version}`) throw new Error(`it is not version ${version}`);
    return { path, build: `${version}+${Math.round(mtimeMs)}` };
  } catch (cause) {
    throw new Error(`${cannotRun} (${(cause as Error).message.trim()})`, { cause });
  }
}
