import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { eventually, scenario } from "./harness/index.mjs";

scenario("VS Code uses the HTTP server from an mcp.json, with the token", {}, async (editor, t) => {
  // The served folder is not in the workspace, so the extension's own server could not make this change.
  await editor.write({ "../served/TODO.md": "- [ ] Renew the certificate\n" });
  const token = "a-token-for-this-test";
  const server = spawn(process.env.TICKLIST_BIN, ["serve", "--http", "127.0.0.1:0"], {
    cwd: editor.path("../served"),
    env: { ...editor.env, TICKLIST_TOKEN: token },
  });
  t.after(() => server.kill());
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  const url = await eventually(() => /http:\/\/127\.0\.0\.1:\d+\/mcp/.exec(log)[0]);
  assert.equal((await fetch(url, { method: "POST" })).status, 401);

  // The shape that docs/hosts.md gives.
  const inputs = [{ id: "ticklist-token", type: "promptString", description: "Ticklist's token", password: true }];
  const servers = { "to-do": { type: "http", url, headers: { Authorization: "Bearer ${input:ticklist-token}" } } };
  await editor.write({ ".vscode/mcp.json": JSON.stringify({ inputs, servers }) });
  await editor.palette("MCP: List Servers");
  await editor.pick("mcp.json");
  await editor.pick("Start Server");
  const password = editor.page.locator(".quick-input-box input[type=password]");
  await password.fill(token);
  await password.press("Enter");
  await editor.startMcpServers();

  await editor.chat.open();
  await editor.chat.ask("The certificate is renewed", [["toggle-todo", { keyword: "certificate" }]]);
  assert.equal(await editor.read("../served/TODO.md"), "- [x] Renew the certificate\n");

  // An entry named to-do stands in for the extension's server, until the entry goes.
  await editor.reset({ "TODO.md": "- [ ] Local\n" });
  await eventually(async () => assert.match(await editor.callTool("list-todos"), /Local/));
});
