// Checks what `npm run release` wrote, with other programs than those that wrote it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const checkout = path.resolve(import.meta.dirname, "../../..");
const dist = path.join(checkout, "dist");
const { version } = JSON.parse(readFileSync(path.join(checkout, "package.json"), "utf8"));
const host = `${process.platform}-${process.arch}`;

// Written out, not imported, so that a slip in the build's own table shows.
const platforms = [
  ["linux-x64", "linux/amd64", "tar.gz", "ticklist"],
  ["linux-arm64", "linux/arm64", "tar.gz", "ticklist"],
  ["alpine-x64", "linux/amd64", "tar.gz", "ticklist"],
  ["alpine-arm64", "linux/arm64", "tar.gz", "ticklist"],
  ["darwin-x64", "darwin/amd64", "tar.gz", "ticklist"],
  ["darwin-arm64", "darwin/arm64", "tar.gz", "ticklist"],
  ["win32-x64", "windows/amd64", "zip", "ticklist.exe"],
  ["win32-arm64", "windows/arm64", "zip", "ticklist.exe"],
];

const scratch = mkdtempSync(path.join(os.tmpdir(), "ticklist-packages-"));
after(() => rmSync(scratch, { recursive: true }));

const newFolder = () => mkdtempSync(path.join(scratch, "x"));
const output = (program, args, options) => execFileSync(program, args, { encoding: "utf8", ...options });

function unpack(name) {
  const folder = newFolder();
  if (name.endsWith(".tar.gz")) output("tar", ["-xzf", path.join(dist, name), "-C", folder]);
  else output("unzip", ["-q", path.join(dist, name), "-d", folder]);
  return folder;
}

for (const [target, goPlatform, format, binaryName] of platforms) {
  test(`the ${target} packages hold the ${goPlatform} binary`, () => {
    const vsix = unpack(`ticklist-${target}.vsix`);
    const archive = unpack(`ticklist-${target}.${format}`);
    assert.ok(readFileSync(path.join(vsix, "extension.vsixmanifest"), "utf8").includes(`TargetPlatform="${target}"`));
    assert.deepEqual(readdirSync(path.join(vsix, "extension/dist/bin")), [binaryName]);
    assert.deepEqual(readdirSync(archive).toSorted(), ["LICENSE", "ThirdPartyNotices.txt", binaryName]);

    for (const binary of [path.join(vsix, "extension/dist/bin", binaryName), path.join(archive, binaryName)]) {
      const build = output("go", ["version", "-m", binary]);
      assert.equal(`${/GOOS=(\w+)/.exec(build)[1]}/${/GOARCH=(\w+)/.exec(build)[1]}`, goPlatform);
      assert.match(build, /CGO_ENABLED=0/, "a binary that needs glibc would not start on Alpine");
      assert.doesNotMatch(build, /modelcontextprotocol/, "the MCP SDK is for tests only");
      assert.equal(statSync(binary).mode & 0o111, 0o111);
    }
  });
}

test("SHA256SUMS covers every package", () => {
  const checked = output("sha256sum", ["--check", "SHA256SUMS"], { cwd: dist, env: { ...process.env, LC_ALL: "C" } });
  const expected = platforms.flatMap(([target, , format]) => [`${target}.vsix`, `${target}.${format}`]);
  assert.deepEqual(checked.trim().split("\n").toSorted(), expected.map((name) => `ticklist-${name}: OK`).toSorted());
});

test("the .vsix holds every file that its manifest names", () => {
  const extension = path.join(unpack(`ticklist-${host}.vsix`), "extension");
  const named = readFileSync(path.join(extension, "package.json"), "utf8").match(
    /(?<=")(\.\/)?(dist|extension)\/[^"]+/g,
  );
  assert.ok(named.includes("./dist/extension.js"));
  for (const file of named) assert.ok(statSync(path.join(extension, file)).size > 0, file);
});

/** Adds, lists, ticks and removes through MCP, in a project and a home that have nothing of the checkout. */
async function doMainJob(command) {
  const project = newFolder();
  const client = new Client({ name: "packages-test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command, args: ["serve"], cwd: project, env: { HOME: newFolder() } }),
  );
  const call = async (name, input) => {
    const result = await client.callTool({ name, arguments: input });
    assert.ok(!result.isError, result.content[0].text);
    return result.content[0].text;
  };
  try {
    await call("add-todo", { name: "Water the plants" });
    await call("add-todo", { name: "Feed the cat" });
    assert.match(await call("list-todos", {}), /Water the plants\n.*Feed the cat/);
    await call("toggle-todo", { keyword: "plants" });
    await call("remove-todo", { keyword: "cat" });
  } finally {
    await client.close();
  }
  assert.deepEqual(readdirSync(project), ["TODO.md"]);
  assert.deepEqual(readFileSync(path.join(project, "TODO.md"), "utf8").match(/^- .*/gm), ["- [x] Water the plants"]);
}

test("the main job runs from the .vsix", async () => {
  await doMainJob(path.join(unpack(`ticklist-${host}.vsix`), "extension/dist/bin/ticklist"));
});

test("the main job runs from the archive", async () => {
  const binary = path.join(unpack(`ticklist-${host}.tar.gz`), "ticklist");
  assert.equal(output(binary, ["--version"]), `ticklist ${version}\n`);
  await doMainJob(binary);
});

test("the main job runs after go install in a clone of the last commit", async () => {
  const [clone, bin] = [newFolder(), newFolder()];
  output("git", ["clone", "--quiet", pathToFileURL(checkout).href, clone]);
  output("go", ["install", "./server/cmd/ticklist"], { cwd: clone, env: { ...process.env, GOBIN: bin } });
  rmSync(clone, { recursive: true });
  assert.equal(output(path.join(bin, "ticklist"), ["--version"]), `ticklist ${version}\n`);
  await doMainJob(path.join(bin, "ticklist"));
});
