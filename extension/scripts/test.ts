// npm test: runs every check and prints a table of results. `npm test -- STEP [FILTER...]` runs one.

import { readdirSync } from "node:fs";
import path from "node:path";
import { checkout, main, need, run } from "./run";
import { hostTarget } from "./targets";
import { codeServer, golangciLint, node24 } from "./tools";
import { packageExtension } from "./vsix";

type Step = (args: string[]) => Promise<void>;

const steps: Record<string, Step> = {
  async "lint-go"() {
    await run(await golangciLint(), ["run", "--build-tags=wine"]);
  },
  async "lint-ts"() {
    await run("oxlint", ["--type-aware", "--deny-warnings"]);
    await run("prettier", ["--check", "."]);
  },
  async types() {
    await run("tsc", []);
  },
  async go(args) {
    need("gcc", "Go's race detector needs a C compiler.");
    await run("go", ["test", "-race", "-count=1", ...(args.length > 0 ? args : ["./..."])], { env: await builtEnv() });
  },
  async windows() {
    need("wine", "Install Debian's wine and wine64.");
    need("x86_64-w64-mingw32-gcc", "Install Debian's gcc-mingw-w64-x86-64-win32.");
    await run("go", ["test", "-count=1", "-tags=wine", "./server/test/windows/..."]);
  },
  async tokens() {
    await run("tsx", ["server/bench/tokens.ts"], { env: await builtEnv() });
  },
  async packages() {
    need("unzip", "Install unzip.");
    await run("tsx", ["extension/scripts/release.ts"]);
    await run("node", ["--test", "--test-reporter=spec", "extension/test/packages/packages.test.mjs"]);
  },
  async clients(args) {
    await runOffline("server/test/clients", args);
  },
  async load() {
    await run("go", ["test", "-run=^$", "-bench=.", "-benchtime=1x", "./server/bench/http"]);
  },
  async editor(args) {
    need("chromium", "Install Debian's chromium.");
    await codeServer();
    // One process, so that the files share one editor.
    await runOffline("extension/test", ["--test-isolation=none", ...args]);
  },
};

let packaged: ReturnType<typeof packageExtension> | undefined;

/** The environment that names the packaged extension and its binary, built once for all steps. */
async function builtEnv(): Promise<NodeJS.ProcessEnv> {
  const { vsix, binary } = await (packaged ??= packageExtension(hostTarget()));
  return { ...process.env, TICKLIST_BIN: binary, TICKLIST_VSIX: vsix };
}

/**
 * Runs a folder's tests in a network namespace that has only loopback, because Copilot tries the internet whatever its
 * settings say. Arguments are Node's flags, or parts of the names of the files to run.
 */
async function runOffline(folder: string, args: string[]): Promise<void> {
  const flags = args.filter((arg) => arg.startsWith("--"));
  const names = args.filter((arg) => !arg.startsWith("--"));
  const files = readdirSync(path.join(checkout, folder))
    .filter((file) => file.endsWith(".test.mjs") && (names.length === 0 || names.some((name) => file.includes(name))))
    .map((file) => path.join(folder, file));
  if (files.length === 0) throw new Error(`No test file in ${folder} matches.`);

  const unshare = need("unshare", "These tests need Linux, with util-linux.");
  need("ip", "Install iproute2.");
  const node = await node24();
  const env = await builtEnv();
  const namespace = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const tests = [node, "--import=tsx", "--test", "--test-reporter=spec", "--test-concurrency=1", ...flags, ...files];
  await run(unshare, [...namespace, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...tests], {
    env: { ...env, PATH: `${path.dirname(node)}${path.delimiter}${env.PATH}` },
  });
}

main(async () => {
  const [only, ...args] = process.argv.slice(2);
  const chosen = Object.entries(steps).filter(([name]) => only === undefined || name === only);
  if (chosen.length === 0)
    throw new Error(`There is no step "${only}". Choose from: ${Object.keys(steps).join(", ")}.`);
  need("go", "Install Go 1.26 or later.");

  const results: string[] = [];
  for (const [name, step] of chosen) {
    console.log(`\n== ${name}`);
    const started = Date.now();
    const failure = await step(args).catch((error: Error) => error);
    const seconds = String(Math.round((Date.now() - started) / 1000)).padStart(4);
    results.push(`${failure ? "FAIL" : "ok  "}  ${name.padEnd(9)}${seconds} s  ${failure?.message ?? ""}`.trimEnd());
    if (failure) process.exitCode = 1;
  }
  console.log(`\n== results\n${results.join("\n")}`);
});
