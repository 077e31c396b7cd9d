// Sets Ticklist and its two references to work on the same bytes, and times them in turns.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { Server } from "./speed-server";

const fileServerMain = require.resolve("@modelcontextprotocol/server-filesystem/dist/index.js");

/** One list in a folder of its own. */
export class Rig {
  readonly file: string;
  private readonly root: string;
  private readonly copy: string;
  private readonly env: NodeJS.ProcessEnv;

  constructor(
    private readonly binary: string,
    scratch: string,
    list: string,
  ) {
    const [root = "", aside = "", home] = [1, 2, 3].map(() => fs.mkdtempSync(path.join(scratch, "folder-")));
    this.root = root;
    this.file = path.join(root, "TODO.md");
    this.copy = path.join(aside, "TODO.md");
    this.env = { HOME: home };
    for (const file of [this.file, this.copy]) fs.writeFileSync(file, list, { flush: true });
  }

  ticklist(): Promise<Server> {
    return Server.start(this.binary, ["--root", this.root, "serve"], this.env);
  }

  fileServer(): Promise<Server> {
    return Server.start(process.execPath, [fileServerMain, this.root], this.env);
  }

  /** Runs the command line to its end, and returns what it printed. */
  command(args: string[], input = ""): string {
    return execFileSync(this.binary, args, { cwd: this.root, env: this.env, input, encoding: "utf8" });
  }

  /** Read, write a sibling, sync, rename, sync the folder. */
  bareWrite(): void {
    fs.writeFileSync(`${this.copy}.new`, fs.readFileSync(this.copy), { flush: true });
    fs.renameSync(`${this.copy}.new`, this.copy);
    const folder = fs.openSync(path.dirname(this.copy), "r");
    fs.fsyncSync(folder);
    fs.closeSync(folder);
  }
}

/** Milliseconds. The pause first keeps what the last turn left running, such as a watcher, out of this one. */
export async function timed(work: () => unknown): Promise<number> {
  await setTimeout(20);
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs rounds that each give the same measurements, and gives the median of each. */
export async function medians<Name extends string>(
  rounds: number,
  round: (i: number) => Promise<Record<Name, number>>,
): Promise<Record<Name, number>> {
  const results: Record<Name, number>[] = [];
  for (let i = 0; i < rounds; i++) results.push(await round(i));
  const median = (name: Name) => results.map((result) => result[name]).toSorted((a, b) => a - b)[rounds >> 1];
  const names = Object.keys(results[0] ?? {}) as Name[];
  return Object.fromEntries(names.map((name) => [name, median(name)])) as Record<Name, number>;
}
