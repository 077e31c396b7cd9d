// Installs the slow development tools once, in a cache outside the checkout.

import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { need, run } from "./run";

const golangciLintVersion = "v2.15.0";
const codeServerVersion = "4.139.1";
const hostVersions = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  "@github/copilot": "1.0.102",
};

export const cache = path.join(process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), ".cache"), "ticklist");

/** Fills a folder of the cache. One that an interrupted run left unfinished is filled afresh. */
async function cached(name: string, install: (folder: string) => Promise<void>): Promise<string> {
  const folder = path.join(cache, name);
  const finished = path.join(folder, ".finished");
  if (!existsSync(finished)) {
    console.log(`Installing ${name} in ${cache}. This happens once and can take minutes.`);
    await rm(folder, { recursive: true, force: true });
    await mkdir(cache, { recursive: true });
    await install(folder);
    await writeFile(finished, "");
  }
  return folder;
}

export async function golangciLint(): Promise<string> {
  const folder = await cached(`golangci-lint-${golangciLintVersion}`, (GOBIN) =>
    run("go", ["install", `github.com/golangci/golangci-lint/v2/cmd/golangci-lint@${golangciLintVersion}`], {
      env: { ...process.env, GOBIN },
    }),
  );
  return path.join(folder, "golangci-lint");
}

/** Node 24, which code-server and the MCP conformance suite need. */
export async function node24(): Promise<string> {
  if (process.versions.node.startsWith("24.")) return process.execPath;
  const folder = await cached("node-24", (prefix) => {
    const micromamba = need(
      "micromamba",
      "The test editor needs Node 24: run this under Node 24, or install micromamba to fetch it.",
    );
    return run(micromamba, [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      prefix,
      "--override-channels",
      "--channel",
      "conda-forge",
      "nodejs=24",
    ]);
  });
  return path.join(folder, "bin", "node");
}

/** The entry point of code-server: VS Code, with Copilot Chat, served to a browser. */
export async function codeServer(): Promise<string> {
  const server = path.join("node_modules", "code-server");
  const folder = await cached(`code-server-${codeServerVersion}`, async (prefix) => {
    // Its install script compiles native modules that the tests never load, so do the script's installs here.
    const install = ["install", "--ignore-scripts", "--omit=dev", "--loglevel=error"];
    await mkdir(prefix);
    await run("npm", [...install, "--prefix", prefix, `code-server@${codeServerVersion}`], { cwd: prefix });
    for (const part of ["lib/vscode", "lib/vscode/extensions"]) {
      await run("npm", install, { cwd: path.join(prefix, server, part) });
    }
  });
  return path.join(folder, server, "out", "node", "entry.js");
}

/** The folder with the programs of the agent hosts. */
export async function agentHosts(): Promise<string> {
  const folder = await cached(`hosts-${Object.values(hostVersions).join("-")}`, async (prefix) => {
    const packages = Object.entries(hostVersions).map(([name, version]) => `${name}@${version}`);
    await mkdir(prefix);
    await run("npm", ["install", "--ignore-scripts", "--loglevel=error", "--prefix", prefix, ...packages], {
      cwd: prefix,
    });
    // The one install script that is needed: it puts this platform's program in place.
    await run("node", ["node_modules/@anthropic-ai/claude-code/install.cjs"], { cwd: prefix });
  });
  return path.join(folder, "node_modules", ".bin");
}
