import { setTimeout } from "node:timers/promises";

/** How long any one thing may take. It is reached only when a test fails, so it allows for a very busy machine. */
export const timeout = Number(process.env.TICKLIST_TIMEOUT ?? 90) * 1000;

/** Repeats a check until it stops throwing, and returns its value. Past the limit, it throws the last failure. */
export async function eventually(check, limit = timeout) {
  const deadline = Date.now() + limit;
  for (;;) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
      await setTimeout(25);
    }
  }
}
