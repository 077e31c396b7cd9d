import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { project, runTool, serveHttp } from "./harness.mjs";

/** The suite runs these without counting them, though they need no fixture. */
const unscored = { "2025-11-25": "server-session-lifecycle", "2026-07-28": "http-header-validation" };

for (const [revision, scenario] of Object.entries(unscored)) {
  test(`the conformance suite for ${revision}`, async (t) => {
    const place = project();
    const url = await serveHttp(t, place, "--no-auth"); // the suite cannot send a token
    const expected = path.join(import.meta.dirname, `expected-failures-${revision}.yml`);
    const args = ["server", "--url", url, "--requirements", revision, "--expected-failures", expected];
    const { stdout } = await runTool("conformance", args, place);
    assert.match(stdout, new RegExp(`${scenario}: [1-9]\\d* passed, 0 failed`));
    t.diagnostic(/^Total: .*/m.exec(stdout)[0]);
  });
}
