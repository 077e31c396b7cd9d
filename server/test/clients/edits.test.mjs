import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { project, starterList } from "./harness.mjs";
import { clients, connect, transports } from "./sdk.mjs";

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

/** Each kind prepares a project and returns its edits, every one of which must be noticed. */
const kinds = {
  "a save in place": ({ list }) => [() => writeFileSync(list, ticked), () => writeFileSync(list, starterList)],
  "a save by rename": ({ list }) => [() => saveByRename(list, ticked), () => saveByRename(list, starterList)],
  "deletion and re-creation": ({ list }) => [() => rmSync(list), () => writeFileSync(list, ticked)],
  "a file that does not exist yet": ({ list }) => {
    rmSync(list);
    return [() => writeFileSync(list, ticked)];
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

for (const [kind, prepare] of Object.entries(kinds)) {
  test(`${kind} brings both notifications`, async (t) => {
    const place = project();
    const edits = prepare(place);
    const { client, subscribe, bothNotices } = await connect(t, clients["1.x"], transports.stdio, place);
    let listed = (await client.listResources()).resources;
    const [{ uri }] = listed;
    await subscribe(uri);
    for (const edit of edits) {
      const notified = bothNotices();
      edit();
      const edited = performance.now();
      assert.equal(await notified, uri);
      t.diagnostic(`notified after ${Math.round(performance.now() - edited)} ms`);

      const before = listed;
      listed = (await client.listResources()).resources;
      assert.notDeepEqual(listed, before);
    }
  });
}

test("a save that changes nothing is silent, and a list that was never read is watched", async (t) => {
  const place = project();
  const nested = path.join(place.dir, "api", "TODO.md");
  mkdirSync(path.dirname(nested));
  const { notices, subscribe, bothNotices } = await connect(t, clients["1.x"], transports.stdio, place);
  const updated = [];
  notices.on("notifications/resources/updated", ({ uri }) => updated.push(uri));
  await subscribe("todo://list/TODO.md");
  await subscribe("todo://list/api/TODO.md");

  saveByRename(place.list, starterList);
  // Two later changes to another list show that the server has had its chance to speak.
  for (const content of [starterList, ticked]) {
    const notified = bothNotices();
    saveByRename(nested, content);
    await notified;
  }
  assert.deepEqual(updated, ["todo://list/api/TODO.md", "todo://list/api/TODO.md"]);
});
