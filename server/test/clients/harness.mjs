// What the outside-client tests share: a scratch project, a running HTTP server, and the clients' programs.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

export const binary = process.env.TICKLIST_BIN ?? assert.fail("Run these tests with: npm test -- clients");
export const token = "a-token-for-tests";
/** Spelled out, so that no test depends on the server's default to stay on this machine. */
export const loopback = "127.0.0.1:0";
export const starterList = "# Plan\n\n- [ ] Write the parser\n";

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "ticklist-clients-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A folder with a list (or none, for null), and an environment whose home is not the user's. */
export function project(content = starterList) {
  const base = mkdtempSync(path.join(scratch, "case-"));
  const [dir, home] = ["my project", "home"].map((name) => path.join(base, name));
  mkdirSync(dir);
  mkdirSync(home);
  const list = path.join(dir, "TODO.md");
  if (content !== null) writeFileSync(list, content);
  return { dir, home, list, env: { PATH: process.env.PATH, HOME: home }, read: () => readFileSync(list, "utf8") };
}

/** Starts `serve --http` on a free loopback port until the test ends, and returns its URL. */
export async function serveHttp(t, { dir, env }, ...flags) {
  const server = spawn(binary, ["--root", dir, "serve", "--http", loopback, ...flags], {
    env: { ...env, TICKLIST_TOKEN: token },
    stdio: ["ignore", "inherit", "pipe"],
  });
  const exited = once(server, "exit");
  t.after(async () => {
    server.kill("SIGTERM");
    assert.deepEqual(await exited, [0, null]);
  });
  for await (const line of createInterface({ input: server.stderr })) {
    const url = /^Listening on (\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  assert.fail("The server ended before it listened.");
}

/** Runs a program of a development dependency, and returns its output. Any exit code but 0 fails. */
export function runTool(name, args, place) {
  return runProgram(path.join(import.meta.dirname, "../../../node_modules/.bin", name), args, place);
}

export function runProgram(program, args, { dir, env }) {
  return new Promise((resolve, reject) => {
    const options = { cwd: dir, env, timeout: 180_000, maxBuffer: 1 << 26 };
    execFile(program, args, options, (error, stdout, stderr) =>
      error ? reject(new Error(`${error.message}\n${stdout.slice(-6000)}`)) : resolve({ stdout, stderr }),
    ).stdin.end();
  });
}
