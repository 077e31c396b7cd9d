import assert from "node:assert/strict";
import { test } from "node:test";
import { binary, project, runTool, serveHttp, token } from "./harness.mjs";

const targets = {
  stdio: () => [binary, "serve"],
  http: async (t, place) => [await serveHttp(t, place), "--header", `Authorization: Bearer ${token}`],
};

for (const era of ["legacy", "modern"]) {
  for (const [transport, target] of Object.entries(targets)) {
    test(`the Inspector's strict check: ${era} over ${transport}`, async (t) => {
      const place = project();
      const check = ["--method", "tools/list", "--strict", "--advertise-apps", "--protocol-era", era];
      const { stdout, stderr } = await runTool(
        "mcp-inspector",
        ["--cli", ...(await target(t, place)), ...check],
        place,
      );
      assert.ok(JSON.parse(stdout).tools.some((tool) => tool.name === "add-todo"));
      assert.equal(stderr, "", "not even a warning");
    });
  }
}
