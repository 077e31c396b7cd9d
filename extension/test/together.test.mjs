// A person types 20 sentences while an agent makes 200 changes, some of them to the task being typed in.

import assert from "node:assert/strict";
import { insist } from "./harness/agent.mjs";
import { eventually, scenario } from "./harness/index.mjs";
import { buffer, openAt, save, statusBecomes } from "./harness/list.mjs";

const sentences = Array.from({ length: 20 }, (_, n) => `Line${n + 10} says what comes next`);
const chores = Array.from({ length: 60 }, (_, n) => `Chore${n + 10}`);
const start = `## Now\n\n- [ ] First\n${chores.map((chore) => `- [ ] ${chore}\n`).join("")}\n## Later\n\n- [ ] Last\n`;

/** Each change is a command, and what must then match how many lines for good. */
function change(n, typedIn) {
  const round = Math.floor(n / 10);
  const [ticked, moved, removed] = chores.slice(3 * round);
  return [
    [["done", ticked], `^- \\[x\\] ${ticked}$`],
    [["add", `Extra${n}x`, "--section", "Now"], `^- \\[ \\] Extra${n}x$`],
    [["edit", typedIn, "--note", `Note${n}x`], `^- \\[.\\] ${typedIn}.*\\n  Note${n}x$`],
    [["move", moved, "--before", "First"], `^- \\[ \\] ${moved}\\n(.*\\n)*- \\[ \\] First`],
    [["edit", typedIn, "--owner", "bot"], `^- \\[.\\] ${typedIn}.* @bot$`],
    [["remove", removed], removed, 0],
    [["add", `Extra${n}x`, "--before", typedIn], `^- \\[ \\] Extra${n}x$`],
    [["move", typedIn, "--section", round % 2 ? "Now" : "Later"], `^- \\[.\\] ${typedIn}`],
    [["done", typedIn], `^- \\[x\\] ${typedIn}`],
    [["edit", moved, "--note", `Note${n}x`], `^- \\[ \\] ${moved}\\n  Note${n}x$`],
  ][n % 10];
}

const matches = (text, [pattern, times = 1]) => [...text.matchAll(new RegExp(pattern, "gm"))].length === times;

/** Waits until the editor answers with a task. On a busy machine it can be seconds behind the keys. */
function shown(editor, name) {
  return eventually(async () => {
    const reply = await editor.cli("list", "--json");
    assert.ok(reply.includes(name) && !reply.includes("did not answer"), reply);
  });
}

/** Returns the file once it has the editor's text. VS Code's API calls a text saved that changed during the save. */
async function onDisk(editor, autoSave) {
  if (autoSave === "off") await save(editor);
  return eventually(async () => {
    const text = await editor.read();
    assert.deepEqual(await buffer(editor), { text, dirty: false });
    return text;
  });
}

/** Does as each refusal says, and returns the way that the change went. */
async function make(editor, [command, ...expected], typedIn, refusals) {
  for (;;) {
    try {
      const reply = await insist(editor, ...command);
      return /did not answer/.test(reply) ? "bypassed" : /unsaved editor/.test(reply) ? "unsaved" : "saved";
    } catch (failure) {
      if (!/did not answer/.test(failure.message) || refusals.push(failure.message) > 50) throw failure;
      await shown(editor, typedIn);
      if (/may still make/.test(failure.message) && matches((await buffer(editor)).text, expected)) return "late";
    }
  }
}

for (const autoSave of ["off", "afterDelay"]) {
  scenario(`20 sentences meet 200 changes, with auto save ${autoSave}`, { "TODO.md": start }, async (editor, t) => {
    t.after(() => editor.configure("files.autoSave", "off"));
    await editor.configure("files.autoSaveDelay", 100);
    await editor.configure("files.autoSave", autoSave);
    await openAt(editor, "First");
    await statusBecomes(editor, "0/62");

    const { keyboard } = editor.page;
    const [acknowledged, refusals, routes] = [[], [], { unsaved: 0, saved: 0, bypassed: 0, late: 0 }];
    let agent = Promise.resolve();
    for (const [round, sentence] of sentences.entries()) {
      const [name, ...words] = sentence.split(" ");
      await keyboard.type(`\n- [ ] ${name} `, { delay: 20 });
      // The agent keeps at most a sentence behind, so that its changes meet the typing to the end.
      await agent;
      await shown(editor, name);
      // Every other round meets a saved list.
      if (round % 2) await onDisk(editor, autoSave);
      const started = Promise.withResolvers();
      agent = (async () => {
        for (let n = 10 * round; n < 10 * round + 10; n++) {
          routes[await make(editor, change(n, name), name, refusals)]++;
          acknowledged.push(change(n, name).slice(1));
          if (n % 10 === round % 7) started.resolve();
        }
      })();
      await Promise.race([agent, started.promise]);
      for (const [i, word] of words.entries()) {
        await keyboard.press("Shift", { delay: 200 }); // A typist's pause, in which auto save runs.
        await keyboard.type(i < words.length - 1 ? `${word} ` : word, { delay: 20 });
      }
    }
    await agent;
    await shown(editor, "First"); // What went past the editor is brought in before a read.
    const saved = await onDisk(editor, autoSave);

    t.diagnostic(
      `changes by the state of the list: ${JSON.stringify(routes)}; ${refusals.length} refused as the editor was silent`,
    );
    const whole = sentences.map((sentence) => [`^- \\[.\\] ${sentence} @bot$`]);
    const wrong = [...whole, ...acknowledged].filter((expected) => !matches(saved, expected));
    assert.deepEqual(wrong, [], saved);
    assert.equal(acknowledged.length, 200);
    assert.equal(saved.match(/^- /gm).length, 62 + 20 + 40 - 20, saved);
    assert.equal(await editor.page.locator(".notification-list-item").count(), 0);
  });
}
