import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { project, starterList } from "./harness.mjs";
import { clients, connect, timeout, transports } from "./sdk.mjs";

const ticked = starterList.replace("[ ]", "[x]");

function saveByRename(file, content) {
  writeFileSync(`${file}.new`, content);
  renameSync(`${file}.new`, file);
}

function git({ dir, env }, ...args) {
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], {
    cwd: dir,
    env,
    stdio: "pipe",
  });
}

/** Each kind prepares a project and returns an edit and its reverse, both of which must be noticed. */
const kinds = {
  "a save in place": ({ list }) => [() => writeFileSync(list, ticked), () => writeFileSync(list, starterList)],
  "a save by rename": ({ list }) => [() => saveByRename(list, ticked), () => saveByRename(list, starterList)],
  "deletion and re-creation": ({ list }) => [() => rmSync(list), () => writeFileSync(list, starterList)],
  "a file that does not exist yet": ({ list }) => {
    rmSync(list);
    return [() => writeFileSync(list, ticked), () => rmSync(list)];
  },
  "a symlinked file": ({ list }) => {
    const target = project().list;
    rmSync(list);
    symlinkSync(target, list);
    return [() => writeFileSync(target, ticked), () => saveByRename(target, starterList)];
  },
  "a branch switch": (place) => {
    git(place, "init", "--initial-branch=main");
    git(place, "add", ".");
    git(place, "commit", "--message=Start");
    git(place, "switch", "--create", "other");
    writeFileSync(place.list, ticked);
    git(place, "commit", "--all", "--message=Tick");
    return [() => git(place, "switch", "main"), () => git(place, "switch", "other")];
  },
};

const rounds = 4;

/** Makes each edit in turn, and returns the milliseconds from its start until both notifications had come. */
async function delaysOf(t, prepare) {
  const place = project();
  const edits = prepare(place);
  const { client, subscribe, bothNotices } = await connect(t, clients["1.x"], transports.stdio, place);
  let listed = (await client.listResources()).resources;
  const [{ uri }] = listed;
  await subscribe(uri);
  const delays = [];
  for (const edit of Array(rounds).fill(edits).flat()) {
    const notified = bothNotices();
    const started = performance.now();
    edit();
    assert.equal(await notified, uri);
    delays.push(Math.round(performance.now() - started));

    const before = listed;
    listed = (await client.listResources()).resources;
    assert.notDeepEqual(listed, before);
  }
  return delays;
}

test("an outside edit brings both notifications", async (t) => {
  const delays = [];
  for (const [kind, prepare] of Object.entries(kinds)) {
    await t.test(kind, async (each) => void delays.push(...(await delaysOf(each, prepare))));
  }
  delays.sort((a, b) => a - b);
  t.diagnostic(`${delays.length} edits: median ${delays[delays.length >> 1]} ms, slowest ${delays.at(-1)} ms`);
});

/** Counts the notifications about the default list that an edit brings. */
async function noticesOf(t, edit) {
  const place = project();
  const marker = path.join(place.dir, "api", "TODO.md");
  mkdirSync(path.dirname(marker));
  const { client, notices, subscribe } = await connect(t, clients["1.x"], transports.stdio, place);
  assert.equal(client.getServerCapabilities().tools.listChanged, true);
  const [listUri, markerUri] = ["todo://list/TODO.md", "todo://list/api/TODO.md"];
  const count = { updated: 0, listChanged: 0, toolsChanged: 0 };
  notices.on("notifications/resources/updated", ({ uri }) => (uri === listUri ? count.updated++ : notices.emit(uri)));
  notices.on("notifications/resources/list_changed", () => count.listChanged++);
  notices.on("notifications/tools/list_changed", () => count.toolsChanged++);
  await subscribe(listUri);
  await subscribe(markerUri);

  edit(place.list);
  // Two later changes to another list show that the server has had its chance to speak.
  for (const content of [starterList, ticked]) {
    const notified = once(notices, markerUri, { signal: AbortSignal.timeout(timeout) });
    saveByRename(marker, content);
    await notified;
  }
  return { ...count, listChanged: count.listChanged - 2 };
}

test("a save that changes nothing is silent", async (t) => {
  const count = await noticesOf(t, (list) => saveByRename(list, starterList));
  assert.deepEqual(count, { updated: 0, listChanged: 0, toolsChanged: 0 });
});

test("a burst of saves gives one or two notices", async (t) => {
  const count = await noticesOf(t, (list) => {
    for (let i = 0; i < 50; i++) appendFileSync(list, `- [ ] Task ${i}\n`);
  });
  assert.ok([1, 2].includes(count.updated) && count.listChanged <= 2, JSON.stringify(count));
  assert.equal(count.toolsChanged, 0);
});
