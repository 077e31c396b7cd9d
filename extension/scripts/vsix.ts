// Packs the extension for one platform, from a scratch folder that holds exactly what ships.

import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import manifest from "../../package.json";
import { bundleOptions, compileBinary, dist } from "./compile";
import { binaryNotices, bundleNotices, noticesName } from "./notices";
import { checkout } from "./run";
import type { Target } from "./targets";

const developmentFields = new Set([
  "scripts",
  "dependencies",
  "devDependencies",
  "prettier",
  "allowScripts",
  "private",
]);

/** Where a target's binary is kept between builds, so that Go links it only when it changed. */
export function binaryFolder(target: Target): string {
  return path.join(dist, "go", `${target.goos}-${target.goarch}`);
}

/** Writes dist/ticklist-TARGET.vsix, and returns its path and that of the binary inside. */
export async function packageExtension(target: Target): Promise<{ vsix: string; binary: string }> {
  const binary = await compileBinary(target, binaryFolder(target));
  const vsix = path.join(dist, `ticklist-${target.name}.vsix`);
  const stage = await mkdtemp(path.join(os.tmpdir(), "ticklist-vsix-"));
  try {
    await mkdir(path.join(stage, "dist"));
    const { metafile } = await build({ ...bundleOptions(path.join(stage, "dist")), metafile: true });
    await writeFile(path.join(stage, noticesName), binaryNotices(target) + bundleNotices(metafile));
    await cp(binary, path.join(stage, "dist/bin", target.binary));
    await cp(path.join(checkout, "extension/assets"), path.join(stage, "extension/assets"), { recursive: true });
    await cp(path.join(checkout, "extension/README.md"), path.join(stage, "README.md"));
    await cp(path.join(checkout, "LICENSE"), path.join(stage, "LICENSE"));
    const shipped = Object.fromEntries(Object.entries(manifest).filter(([field]) => !developmentFields.has(field)));
    const files = ["dist", "extension", "README.md", "LICENSE", noticesName];
    await writeFile(path.join(stage, "package.json"), JSON.stringify({ ...shipped, files }, null, 2));
    await createVSIX({
      cwd: stage,
      packagePath: vsix,
      target: target.name,
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    await rm(stage, { recursive: true });
  }
  return { vsix, binary };
}
