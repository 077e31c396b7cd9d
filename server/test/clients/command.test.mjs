// `ticklist serve` as a shell user meets it.

import assert from "node:assert/strict";
import { execSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { binary, loopback, project, serveHttp, starterList, token } from "./harness.mjs";

const adding = (name) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "add-todo", arguments: { name } } });

const post = (url, body, bearer) =>
  fetch(url, { method: "POST", body, headers: bearer ? { Authorization: `Bearer ${bearer}` } : {} });

function start(t, { dir, env }, ...flags) {
  const server = spawn(binary, ["serve", ...flags], { cwd: dir, env });
  t.after(() => server.kill());
  return server;
}

test("without TICKLIST_TOKEN the server is behind a token that it prints", async (t) => {
  const place = project();
  const lines = createInterface({ input: start(t, place, "--http", loopback).stderr })[Symbol.asyncIterator]();
  const [, printed] = /^Token: (\w{26})$/.exec((await lines.next()).value);
  const [, url] = /^Listening on (http:\/\/127\.0\.0\.1:\d+\/mcp)$/.exec((await lines.next()).value);

  assert.equal((await post(url, adding("Stranger"))).status, 401);
  assert.equal((await post(url, adding("Stranger"), token)).status, 401);
  const { result } = await (await post(url, adding("Owner"), printed)).json();
  assert.match(result.content[0].text, /Owner/);
  assert.equal(place.read(), `${starterList}- [ ] Owner\n`);
});

test("the manual's curl and jq command prints the list", async (t) => {
  const place = project();
  const url = await serveHttp(t, place);
  const manual = readFileSync(new URL("../../../docs/hosts.md", import.meta.url), "utf8");
  const [, rest] = /^curl -s \S+ ([^`]+)/m.exec(manual);
  const env = { ...place.env, TICKLIST_TOKEN: token };
  assert.match(execSync(`curl -s ${url} ${rest}`, { env, encoding: "utf8" }), /^❎ \w+ Write the parser$/m);
});

test("--rate-limit refuses with 429 and changes nothing", async (t) => {
  const place = project();
  const url = await serveHttp(t, place, "--rate-limit", "1");
  const response = await post(url, `[${adding("One")},${adding("Two")}]`, token);
  assert.deepEqual([response.status, response.headers.get("Retry-After")], [429, "1"]);
  assert.equal(place.read(), starterList);
});

test("a wrong flag is wrong usage", () => {
  const { dir, env } = project();
  const flags = ["--http", loopback, "--rate-limit", "0"];
  const { status, stderr } = spawnSync(binary, ["serve", ...flags], { cwd: dir, env, timeout: 20_000 });
  assert.equal(status, 2);
  assert.match(String(stderr), /at least 1/);
});

test("stdio refuses a malformed and an over-long line, then answers and exits at the end of its input", () => {
  const place = project();
  const input = `{"jsonrpc":\n${adding("x".repeat(5 << 20))}\n${adding("Short")}`;
  const { status, stdout } = spawnSync(binary, ["serve"], { cwd: place.dir, env: place.env, input, encoding: "utf8" });
  const [malformed, refused, answered] = stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  assert.equal(malformed.error.code, -32700);
  assert.match(refused.error.message, /4 MiB/);
  assert.match(answered.result.content[0].text, /Short/);
  assert.deepEqual([status, place.read()], [0, `${starterList}- [ ] Short\n`]);
});

test("a client that stops reading does not hold the list", async (t) => {
  const place = project();
  const server = start(t, place);
  // Far more replies than a pipe holds, each from a call that takes the lock.
  server.stdin.on("error", () => {}).write(`${adding("x".repeat(2000))}\n`.repeat(2000));
  await once(server.stdout, "readable");
  for (let i = 0; i < 20; i++) {
    assert.equal(spawnSync(binary, ["add", `Other ${i}`], { cwd: place.dir, env: place.env }).status, 0);
  }
  assert.match(place.read(), /Other 19\n/);
  server.stdout.destroy();
  assert.deepEqual(await once(server, "exit"), [1, null]);
});

test("SIGTERM ends a stdio server cleanly", async (t) => {
  const server = start(t, project());
  server.stdin.write(`${adding("Ready")}\n`);
  await once(server.stdout, "data");
  server.kill("SIGTERM");
  assert.deepEqual(await once(server, "exit"), [0, null]);
});
