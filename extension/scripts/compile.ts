// Compiles the two halves of the extension: the Go binary and the JavaScript bundle.

import path from "node:path";
import type { BuildOptions } from "esbuild";
import { checkout, need, run } from "./run";
import type { Target } from "./targets";

export const dist = path.join(checkout, "dist");
export const mainPackage = "./server/cmd/ticklist";

export function goEnv(target: Target): NodeJS.ProcessEnv {
  return { ...process.env, CGO_ENABLED: "0", GOOS: target.goos, GOARCH: target.goarch };
}

/** Compiles the binary into a folder and returns its path. A debug build keeps the symbols and paths that Delve needs. */
export async function compileBinary(target: Target, folder: string, { debug = false } = {}): Promise<string> {
  const output = path.join(folder, target.binary);
  const flags = debug ? ["-gcflags=all=-N -l"] : ["-trimpath", "-ldflags=-s -w"];
  await run(need("go", "Install Go 1.26 or later."), ["build", ...flags, "-o", output, mainPackage], {
    env: goEnv(target),
  });
  return output;
}

/** The options that bundle the extension into a folder. */
export function bundleOptions(folder: string, { debug = false } = {}): BuildOptions {
  return {
    entryPoints: [path.join(checkout, "extension/src/extension.ts")],
    outfile: path.join(folder, "extension.js"),
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    minify: !debug,
    sourcemap: debug,
  };
}
