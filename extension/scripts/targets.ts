// The platforms that Ticklist is built for, under VS Code's names for them.

import { existsSync } from "node:fs";

export interface Target {
  name: string;
  goos: string;
  goarch: string;
  binary: string;
}

// The binary is static, so Alpine's is the same as Linux's.
const systems = { linux: "linux", alpine: "linux", darwin: "darwin", win32: "windows" };
const processors = { x64: "amd64", arm64: "arm64" };

export const targets: Target[] = Object.entries(systems).flatMap(([system, goos]) =>
  Object.entries(processors).map(([processor, goarch]) => ({
    name: `${system}-${processor}`,
    goos,
    goarch,
    binary: goos === "windows" ? "ticklist.exe" : "ticklist",
  })),
);

export function hostTarget(): Target {
  const name = `${existsSync("/etc/alpine-release") ? "alpine" : process.platform}-${process.arch}`;
  const target = targets.find((candidate) => candidate.name === name);
  if (!target) throw new Error(`Ticklist has no package for ${name}.`);
  return target;
}
