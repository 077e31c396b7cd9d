// Editors other than VS Code cannot be run here. These tests stand a fake in for their API, as it is documented.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { compileFunction } from "node:vm";
import { build } from "esbuild";
import { eventually } from "./harness/wait.mjs";

const entryPoints = [path.join(import.meta.dirname, "../src/editors.ts")];
const bundle = await build({ entryPoints, bundle: true, write: false, platform: "node", external: ["vscode"] });

/** An editor with `api` beyond the basics. `seen` lists what the extension did to it. */
function fakeEditor(uriScheme, api) {
  const [seen, state] = [[], new Map()];
  const editor = { seen, args: ["--root", "/shop"] };
  const note =
    (what, result) =>
    (...args) => {
      seen.push([what, ...args]);
      return result;
    };
  const vscode = {
    env: { uriScheme, appName: uriScheme },
    Disposable: { from: () => ({}) },
    workspace: {
      isTrusted: true,
      getConfiguration: () => ({ get: (_, fallback) => fallback }),
      onDidGrantWorkspaceTrust: () => ({}),
    },
    commands: { executeCommand: note("command") },
    window: {
      showInformationMessage: note("notice", "Set Up"),
      createTerminal: () => ({ show() {}, sendText: note("typed") }),
    },
    ...api(note),
  };
  const module = { exports: {} };
  const load = (name) => (name === "vscode" ? vscode : createRequire(import.meta.url)(name));
  compileFunction(bundle.outputFiles[0].text, ["module", "require"])(module, load);
  const launcher = {
    current: async () => ({ binary: { path: "/bin/ticklist" }, args: editor.args }),
    onDidChange: (listener) => (editor.changed = listener),
  };
  const globalState = { get: (key) => state.get(key), update: (key, value) => state.set(key, value) };
  return Object.assign(editor, { activate: () => module.exports.offerServer({ globalState }, launcher) });
}

const provider = (note) => ({ lm: { registerMcpServerDefinitionProvider: note("provider") } });

test("Cursor gets the server through its own API, and again when the folders change", async () => {
  const editor = fakeEditor("cursor", (note) => ({
    ...provider(note),
    cursor: { mcp: { registerServer: note("register"), unregisterServer: note("unregister") } },
  }));
  const serving = (root) => [
    "register",
    { name: "to-do", server: { command: "/bin/ticklist", args: ["--root", root, "serve"], env: {} } },
  ];
  editor.activate();
  editor.args = ["--root", "/bakery"];
  await editor.changed();
  assert.deepEqual(editor.seen, [serving("/shop"), ["unregister", "to-do"], serving("/bakery")]);
});

for (const { name, api, command } of [
  { name: "kiro", api: provider, command: "ticklist setup kiro" },
  { name: "another", api: () => ({}), command: "ticklist setup" },
]) {
  test(`an editor that can register nothing says so once, and offers the set-up: ${name}`, async () => {
    const editor = fakeEditor(name, api);
    editor.activate();
    await eventually(() =>
      assert.deepEqual(editor.seen.slice(1), [
        ["command", "ticklist.installCommand"],
        ["typed", command],
      ]),
    );
    editor.activate();
    await new Promise(setImmediate);
    assert.deepEqual(
      editor.seen.map(([what]) => what),
      ["notice", "command", "typed"],
    );
  });
}
