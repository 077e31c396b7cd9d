// Agents at work in other worktrees of the editor's folder.

import { execFileSync } from "node:child_process";
import { rm } from "node:fs/promises";

/** Commits the folder, and gives for each name a function that runs the command line in a worktree of its own. */
export function team(editor, t, ...branches) {
  const run = (program, folder, args) =>
    execFileSync(program, args, { cwd: editor.path(folder), env: editor.env, encoding: "utf8", stdio: "pipe" });
  const git = (...args) => run("git", ".", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args]);
  git("init", "--initial-branch=main");
  git("add", ".");
  git("commit", "--message=Plan");
  return branches.map((branch) => {
    git("worktree", "add", `../${branch}`);
    t.after(() => rm(editor.path(`../${branch}`), { recursive: true }));
    return (...args) => run(process.env.TICKLIST_BIN, `../${branch}`, args);
  });
}
