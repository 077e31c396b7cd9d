// What every editor of a test run shares: a scratch folder, the installed extensions and the browser.

import { cp, mkdtemp, realpath, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { installExtensions } from "../../scripts/editor.ts";
import { need } from "../../scripts/run.ts";

export async function buildStage() {
  const vsix = process.env.TICKLIST_VSIX;
  if (!vsix || Object.keys(os.networkInterfaces()).join() !== "lo") {
    throw new Error(
      "Run these tests with `npm test -- editor`, which packages the extension and cuts off the network.",
    );
  }
  const scratch = await realpath(await mkdtemp(path.join(os.tmpdir(), "ticklist-")));
  const extensions = path.join(scratch, "extensions");
  const profile = { data: path.join(scratch, "installer"), extensions, env: scratchEnv(scratch) };
  await installExtensions(profile, [vsix, await packageProbe(path.join(scratch, "probe"))]);
  const browser = await chromium.launch({
    executablePath: need("chromium", "Install Debian's chromium."),
    env: profile.env,
  });
  return {
    scratch,
    extensions,
    browser,
    async close() {
      await browser.close();
      await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** An environment with nothing of the developer's own editor, state or accounts. */
export function scratchEnv(home) {
  return { HOME: home, PATH: process.env.PATH, LANG: "C.UTF-8", SHELL: "/bin/sh" };
}

async function packageProbe(folder) {
  const source = path.join(import.meta.dirname, "probe");
  await cp(path.join(source, "package.json"), path.join(folder, "package.json"));
  await build({
    entryPoints: [path.join(source, "probe.mjs")],
    outdir: folder,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  const packagePath = `${folder}.vsix`;
  await createVSIX({ cwd: folder, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
  return packagePath;
}
