import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { project, starterList } from "./harness.mjs";
import { clients, connect, transports } from "./sdk.mjs";

for (const [clientName, sdk] of Object.entries(clients)) {
  for (const [transportName, transport] of Object.entries(transports)) {
    test(`${clientName} over ${transportName} lists, calls, reads and is notified`, async (t) => {
      const place = project();
      const { client, call, subscribe, bothNotices } = await connect(t, sdk, transport, place);
      if (sdk.modern) assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
      assert.equal(client.getServerVersion().name, "to-do");

      assert.ok((await client.listPrompts()).prompts.some((prompt) => prompt.name === "next"));
      assert.ok((await client.listResourceTemplates()).resourceTemplates.length > 0);
      const [{ uri }] = (await client.listResources()).resources;
      assert.equal((await client.readResource({ uri })).contents[0].text, place.read());

      await subscribe(uri);
      const notified = bothNotices();
      appendFileSync(place.list, "- [ ] Typed by hand\n");
      assert.equal(await notified, uri);
      assert.match((await client.readResource({ uri })).contents[0].text, /Typed by hand/);

      assert.ok((await client.listTools()).tools.some((tool) => tool.name === "add-todo"));
      assert.match(await call("add-todo", { name: "Ship it ✨" }), /Ship it ✨/);
      assert.equal(place.read(), `${starterList}- [ ] Typed by hand\n- [ ] Ship it ✨\n`);
      assert.equal((await client.callTool({ name: "add-todo", arguments: { name: 5 } })).isError, true);
      await assert.rejects(call("no-such-tool", {}), { code: -32602 });
    });
  }

  test(`${clientName} moves the workspace with its roots`, async (t) => {
    const [started, first, second] = [project(), project(), project()];
    let root = first;
    const roots = () => [pathToFileURL(root.dir).href];
    const { client, call } = await connect(t, sdk, transports.stdio, started, { roots });
    await call("add-todo", { name: "First" });
    root = second;
    if (!sdk.modern) await client.sendRootsListChanged();
    await call("add-todo", { name: "Second" });
    assert.deepEqual(
      [started.read(), first.read(), second.read()],
      [starterList, `${starterList}- [ ] First\n`, `${starterList}- [ ] Second\n`],
    );
  });
}

for (const [transportName, transport] of Object.entries(transports)) {
  test(`roots move neither --root nor a shared server: ${transportName}`, async (t) => {
    const [own, offered] = [project(), project()];
    const options = { roots: () => [pathToFileURL(offered.dir).href], flags: ["--root", own.dir] };
    const { call } = await connect(t, clients["1.x"], transport, own, options);
    await call("add-todo", { name: "Here" });
    assert.deepEqual([own.read(), offered.read()], [`${starterList}- [ ] Here\n`, starterList]);
  });

  test(`--read-only over ${transportName} offers only what reads`, async (t) => {
    const place = project();
    const { client, call } = await connect(t, clients["1.x"], transport, place, { flags: ["--read-only"] });
    assert.deepEqual(
      (await client.listTools()).tools.map((tool) => tool.name),
      ["list-todos"],
    );
    assert.match(await call("list-todos", {}), /Write the parser/);
    await assert.rejects(call("toggle-todo", { keyword: "parser" }), { code: -32602 });
    assert.equal(place.read(), starterList);
  });
}
