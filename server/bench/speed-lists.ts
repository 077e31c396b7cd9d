// The lists that the speed benchmark works on.

import { plan } from "./tokens-lists";

/** No two are alike, and none is a part of another. */
export function taskText(i: number): string {
  return `${plan[i % plan.length]} for service ${i}.`;
}

function sectioned(i: number): string {
  const heading = i % 50 === 0 ? `\n## Milestone ${i / 50}\n\n` : "";
  const box = i % 3 === 2 ? "[x]" : "[ ]";
  if (i % 5 === 0) return `${heading}- ${box} ${taskText(i)} #api\n  Ask the platform team first.\n`;
  return `${i % 5 === 3 ? "    " : "  "}- ${box} ${taskText(i)}\n`;
}

export const shapes = { flat: (i: number) => `- [ ] ${taskText(i)}\n`, nested: sectioned };

export type Shape = keyof typeof shapes;

export function listOf(shape: Shape, tasks: number): string {
  return `# Plan\n${Array.from({ length: tasks }, (_, i) => shapes[shape](i)).join("")}`;
}
