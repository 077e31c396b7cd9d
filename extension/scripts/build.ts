// npm run build, npm run watch: writes a debug build where the development host loads it from.

import { watch } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { bundleOptions, compileBinary, dist } from "./compile";
import { checkout, main } from "./run";
import { writeSample } from "./sample";
import { hostTarget } from "./targets";

const sources = ["extension/src", "server", "shared"];

async function buildAll(): Promise<void> {
  // .vscode/tasks.json waits for these two lines.
  console.log("Build started");
  try {
    await build(bundleOptions(dist, { debug: true }));
    await compileBinary(hostTarget(), path.join(dist, "bin"), { debug: true });
  } finally {
    console.log("Build finished");
  }
}

/** Builds now and after every burst of changes, one build at a time. */
function keepBuilding(): void {
  let building = Promise.resolve();
  const quiet = setTimeout(() => {
    building = building.then(buildAll).catch((error: Error) => console.error(error.message));
  }, 200);
  for (const folder of sources) watch(path.join(checkout, folder), { recursive: true }, () => quiet.refresh());
}

main(async () => {
  await writeSample();
  if (process.argv.includes("--watch")) keepBuilding();
  else await buildAll();
});
