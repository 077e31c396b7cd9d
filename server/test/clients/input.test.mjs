// Bad input, as the official client reports it. Each time the list is unchanged and the next call is answered.

import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "./harness.mjs";
import { clients, connect, transports } from "./sdk.mjs";

const content = "- [ ] Fix login\n- [ ] Fix logout\n";

const refusals = [
  ["add-todo", { name: 5 }, /"name" must be a JSON string.*send it again/],
  ["add-todo", { title: "Ship" }, /no argument "title".*takes name/],
  ["list-todos", { status: "finished" }, /must be one of .*"done"/],
  ["toggle-todo", { keyword: "login", done: "yes" }, /must be true or false/],
  ...["toggle-todo", "remove-todo"].flatMap((tool) => [
    [tool, {}, /keyword is empty. Give/],
    [tool, { keyword: "" }, /empty/],
    [tool, { keyword: " " }, /empty/],
    [tool, { keyword: "deploy" }, /No task matches.*Use an id/],
    [tool, { keyword: "fix" }, /\bid\b[^]*Fix login[^]*Fix logout/],
  ]),
];

for (const [transportName, transport] of Object.entries(transports)) {
  test(`wrong calls over ${transportName} say what to do next`, async (t) => {
    const place = project(content);
    const { client, call } = await connect(t, clients["1.x"], transport, place);
    await assert.rejects(call("tick-todo", {}), { code: -32602, message: /tools\/list/ });
    for (const [name, args, advice] of refusals) {
      const reply = await client.callTool({ name, arguments: args });
      assert.equal(reply.isError, true, JSON.stringify([name, args]));
      assert.match(reply.content[0].text, advice);
    }
    assert.equal(place.read(), content);
  });

  test(`a message over 4 MiB over ${transportName} is refused by name`, async (t) => {
    const place = project(content);
    const { call } = await connect(t, clients["1.x"], transport, place);
    for (const size of [4 << 20, 64 << 20]) {
      await assert.rejects(call("add-todo", { name: "x".repeat(size) }), /limit of 4 MiB/);
      assert.match(await call("list-todos", {}), /Fix login/);
    }
    assert.equal(place.read(), content);
  });
}
