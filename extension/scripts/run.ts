// Runs the programs that the scripts are made of.

import type { SpawnOptions } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import spawn from "cross-spawn";
import which from "which";

export const checkout = path.resolve(__dirname, "../..");

/** Runs a program in the checkout, on this terminal, and throws unless it succeeds. */
export async function run(program: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const child = spawn(program, args, { cwd: checkout, stdio: "inherit", ...options });
  const [code, signal] = (await once(child, "close")) as [number | null, string | null];
  if (code !== 0) {
    throw new Error(`${path.basename(program)} ${args.join(" ")} ended with ${String(code ?? signal)}`);
  }
}

/** Finds a program that the scripts cannot install, or says how to get it. */
export function need(program: string, cure: string): string {
  const found = which.sync(program, { nothrow: true });
  if (!found) throw new Error(`${program} is not on PATH. ${cure}`);
  return found;
}

/** Runs a script's work, and ends with its message instead of a stack trace. */
export function main(work: () => Promise<void>): void {
  work().catch((error: unknown) => {
    console.error(`\n${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  });
}
