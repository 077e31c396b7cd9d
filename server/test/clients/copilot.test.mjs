import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { binary, project, runTool, starterList } from "./harness.mjs";

/** A Chat Completions endpoint that calls add-todo, then repeats the tool's reply. */
async function scriptedModel(t) {
  const server = createServer(async (request, response) => {
    const { messages, tools = [], stream } = await json(request);
    const result = messages.findLast((message) => message.role === "tool");
    const name = tools.find((tool) => tool.function?.name.endsWith("add-todo"))?.function.name;
    const call = { index: 0, id: "1", type: "function", function: { name, arguments: '{"name":"Renew the domain"}' } };
    const calling = name && !result;
    const message = calling
      ? { role: "assistant", content: null, tool_calls: [call] }
      : { role: "assistant", content: `The tool said: ${result?.content}` };
    const choice = {
      index: 0,
      [stream ? "delta" : "message"]: message,
      finish_reason: calling ? "tool_calls" : "stop",
    };
    const body = JSON.stringify({ id: "1", created: 0, model: "scripted", choices: [choice] });
    response.setHeader("Content-Type", stream ? "text/event-stream" : "application/json");
    response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

test("Copilot CLI adds a task to the TODO.md of its working directory", async (t) => {
  assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "Copilot may run only in a loopback-only namespace");
  const place = project();
  Object.assign(place.env, {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_MODEL: "scripted",
    COPILOT_PROVIDER_BASE_URL: await scriptedModel(t),
  });
  const config = { mcpServers: { "to-do": { type: "stdio", command: binary, args: ["serve"], tools: ["*"] } } };
  const { stdout } = await runTool(
    "copilot",
    ["-p", "Remind me to renew the domain", "--allow-tool", "to-do", "--additional-mcp-config", JSON.stringify(config)],
    place,
  );
  assert.equal(place.read(), `${starterList}- [ ] Renew the domain\n`);
  assert.match(stdout, /The tool said: [^]*Renew the domain/);
});
