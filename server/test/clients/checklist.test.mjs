// The chat checklist in Chromium, under a host that keeps to the MCP Apps specification and talks to the real server.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { chromium } from "playwright-core";
import which from "which";
import { binary, project } from "./harness.mjs";

const browser = await chromium.launch({ executablePath: which.sync("chromium") });
after(() => browser.close());

const mimeType = "text/html;profile=mcp-app";
const defaultPolicy = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

/* oxlint-disable no-undef -- this function runs in the page */
function host({ html, args, result }) {
  const frame = Object.assign(document.createElement("iframe"), { sandbox: "allow-scripts", srcdoc: html });
  window.send = (message) => frame.contentWindow.postMessage({ jsonrpc: "2.0", ...message }, "*");
  window.addEventListener("message", async ({ data: { id, method, params } }) => {
    if (method === "ui/initialize") send({ id, result: { hostContext: { theme: "light" } } });
    if (method === "tools/call") send({ id, result: await callTool(params) });
    if (method === "ui/notifications/size-changed") frame.style.height = `${params.height}px`;
    if (method === "ui/notifications/initialized") {
      send({ method: "ui/notifications/tool-input", params: { arguments: args } });
      send({ method: "ui/notifications/tool-result", params: result });
    }
  });
  frame.style.cssText = "width: 420px; height: 0; border: 0";
  document.body.append(frame);
}
/* oxlint-enable no-undef */

/** Calls list-todos as a model would, and shows the result as a host would. */
async function show(t, content, { args = {}, flags = [] } = {}) {
  const workspace = project(content);
  const capabilities = { extensions: { "io.modelcontextprotocol/ui": { mimeTypes: [mimeType] } } };
  const client = new Client({ name: "host", version: "1" }, { capabilities });
  const serve = ["--root", workspace.dir, "serve", ...flags];
  await client.connect(new StdioClientTransport({ command: binary, args: serve, env: workspace.env }));
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text())); // where a blocked load would show
  t.after(async () => {
    await Promise.all([page.close(), client.close()]);
    assert.deepEqual(faults, []);
  });

  const { tools } = await client.listTools();
  const [resource] = (await client.readResource({ uri: tools[0]._meta.ui.resourceUri })).contents;
  assert.equal(resource.mimeType, mimeType);
  const html = resource.text.replace(
    "<head>",
    `<head><meta http-equiv="Content-Security-Policy" content="${defaultPolicy}">`,
  );
  const result = await client.callTool({ name: "list-todos", arguments: args });
  await page.exposeFunction("callTool", (params) => client.callTool(params));
  await page.evaluate(host, { html, args, result });
  return { ...workspace, client, page, result, app: page.frameLocator("iframe") };
}

const list = "# Shop\n\n- [ ] Fix login\n- [/] Checkout\n  - [ ] Payment\n- [x] Logo\n";

test("a box ticks and unticks one byte of the file", async (t) => {
  const { app, read, result } = await show(t, list);
  assert.equal(result.structuredContent, undefined);
  await app.getByRole("checkbox", { name: "Payment" }).click();
  await app.getByText("1 open, 1 doing, 2 done").waitFor();
  assert.equal(read(), list.replace("[ ] Payment", "[x] Payment"));
  await app.getByText("Payment").click();
  await app.getByText("2 open, 1 doing, 1 done").waitFor();
  assert.equal(read(), list);
});

test("the agent's undo leaves the person's tick alone", async (t) => {
  const { app, client, read } = await show(t, list);
  await client.callTool({ name: "add-todo", arguments: { name: "A mistake" } });
  await app.getByRole("checkbox", { name: "Fix login" }).click();
  await app.getByText("2 done").waitFor();
  await client.callTool({ name: "undo-todo", arguments: {} });
  assert.equal(read(), list.replace("[ ] Fix", "[x] Fix"));
});

test("the keyboard reaches and ticks every box", async (t) => {
  const { app, page, read } = await show(t, list);
  await app.getByRole("button", { name: "Refresh" }).focus();
  for (const key of ["Tab", "End", "ArrowUp", "Space"]) await page.keyboard.press(key);
  await app.getByText("2 open, 2 done").waitFor();
  assert.equal(read(), list.replace("[/]", "[x]"));
  assert.equal(await app.locator("label:focus-within").textContent(), "Checkout");
});

test("a tick on a task that has gone is put back and explained, and Refresh catches up", async (t) => {
  const { app, list: file, read } = await show(t, list);
  const box = app.getByRole("checkbox", { name: "Fix login" });
  await box.waitFor();
  writeFileSync(file, "- [ ] Something else\n");
  await box.click();
  await app.getByRole("alert").getByText("Failed").waitFor();
  assert.equal(await box.isChecked(), false);
  assert.equal(read(), "- [ ] Something else\n");
  await app.getByRole("button", { name: "Refresh" }).click();
  await app.getByRole("checkbox", { name: "Something else" }).waitFor();
  assert.equal(await app.getByRole("checkbox").count(), 1);
});

test("hostile text is shown as text", async (t) => {
  const text = `<img src=x onerror="console.log(1)"></script><b>[run](command:quit) $(bug)`;
  const { app } = await show(t, `# ${text}\n\n- [ ] \`${text}\`\n`);
  assert.equal(await app.locator("label").textContent(), text);
  assert.equal(await app.getByRole("heading").textContent(), text);
  assert.equal(await app.locator("body :is(img, a, b, script)").count(), 0);
});

test("it follows the host's theme and asks for the height that it needs", async (t) => {
  const { app, page } = await show(t, list);
  await app.getByText("Payment").waitFor();
  const params = { theme: "dark", styles: { variables: { "--color-text-primary": "rgb(1, 2, 3)" } } };
  await page.evaluate(`send(${JSON.stringify({ method: "ui/notifications/host-context-changed", params })})`);
  await page.frames()[1].waitForFunction(`{
    const { color, colorScheme } = getComputedStyle(document.body);
    color === "rgb(1, 2, 3)" && colorScheme === "dark" && innerHeight === Math.ceil(document.body.getBoundingClientRect().height);
  }`);
});

test("Show more reaches every task of a long list once", async (t) => {
  const names = Array.from({ length: 100 }, (_, i) => `Task number ${i}`);
  const { app } = await show(t, names.map((name) => `- [x] ${name}\n`).join(""), { args: { status: "done" } });
  await app.getByRole("button", { name: "Show more" }).click();
  await app.getByRole("button", { name: "Show more" }).waitFor({ state: "hidden" });
  assert.deepEqual(await app.locator("label").allTextContents(), names);
});

test("boxes are disabled on a read-only server", async (t) => {
  const { app } = await show(t, list, { flags: ["--read-only"] });
  assert.equal(await app.getByRole("checkbox", { name: "Payment" }).isDisabled(), true);
});

test("a missing list and a failure are shown in words", async (t) => {
  await (await show(t, null)).app.getByText("does not exist yet").waitFor();
  await (await show(t, list, { args: { section: "Nowhere" } })).app.getByText("No section matches").waitFor();
});
