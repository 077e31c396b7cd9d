// A person and an agent in the same file.

import assert from "node:assert/strict";
import { insist } from "./harness/agent.mjs";
import { eventually, scenario } from "./harness/index.mjs";
import { buffer, companionId, fileBecomes, notice, openAt, placeCursor, save, statusBecomes } from "./harness/list.mjs";

const list = "# Plan 🎉\n\n- [ ] 🐛 Fix login\n- [ ] Write docs\n";
const typed = "- [ ] Typed by hand";

/** Types at the end of the file, and returns once the companion has the text, as the status bar shows. */
async function typeTask(editor) {
  await placeCursor(editor);
  await editor.page.keyboard.type(typed);
  await statusBecomes(editor, "0/3");
  assert.equal((await buffer(editor)).dirty, true);
}

/** Sending a prompt saves every editor, so the typing comes after it, while the model thinks. */
async function typeWhileCopilotWorks(editor, t, calls) {
  const { chat } = editor;
  const [asked, thought] = [Promise.withResolvers(), Promise.withResolvers()];
  const answer = chat.answer.bind(chat);
  t.mock.method(chat, "answer", (request) => {
    asked.resolve();
    return thought.promise.then(() => answer(request));
  });
  await openAt(editor);
  await chat.open();
  await chat.send("Update my list", calls);
  await asked.promise;
  await typeTask(editor).finally(thought.resolve);
  return (await chat.finish()).results;
}

const tick = ["toggle-todo", { keyword: "login" }];
const add = ["add-todo", { name: "Ship it" }];
const ticked = list.replace("[ ] 🐛", "[x] 🐛");
const both = `${ticked}${typed}\n- [ ] Ship it`;

scenario("Copilot's tick and task join unsaved typing", { "TODO.md": list }, async (editor, t) => {
  const results = await typeWhileCopilotWorks(editor, t, [tick, add]);
  for (const result of results) assert.match(result, /in an unsaved editor/);
  assert.equal(await editor.read(), list, "the person's text was saved for them");
  await save(editor);
  assert.equal(await editor.read(), both);
});

scenario("with the companion switched off, saving erases Copilot's tick", { "TODO.md": list }, async (editor, t) => {
  await openAt(editor);
  await statusBecomes(editor, "0/2");
  const before = await companionId(editor);
  t.after(() => editor.configure("ticklist.shareUnsaved", undefined));
  await editor.configure("ticklist.shareUnsaved", false);
  await eventually(async () => assert.notEqual((await companionId(editor)) ?? before, before));

  await typeWhileCopilotWorks(editor, t, [tick]);
  assert.match(await editor.read(), /\[x\]/);
  await save(editor);
  assert.equal(await editor.read(), list + typed);
});

for (const [name, end] of Object.entries({ LF: "\n", CRLF: "\r\n" })) {
  const styled = (text) => text.replaceAll("\n", end);
  scenario(`the command line edits unsaved ${name} text`, { "TODO.md": styled(list) }, async (editor) => {
    await openAt(editor);
    await typeTask(editor);
    await editor.cli("edit", "login", "--owner", "ada");
    assert.match(await editor.cli("done", "login", "--json"), /in an unsaved editor/);
    await editor.cli("add", "Ship it");
    await editor.cli("add", "A mistake");

    await editor.page.keyboard.press("Control+z");
    await editor.page.keyboard.type(", and on");
    await save(editor);
    assert.equal(await editor.read(), styled(both.replace("login", "login @ada").replace("hand", "hand, and on")));
  });
}

for (const [name, { killing, autoSave }] of Object.entries({
  "typing goes on through 50 outside changes": {},
  "typing goes on through 50 outside changes and two deaths of the companion": { killing: true },
  "typing goes on through 50 outside changes and auto save": { autoSave: true },
})) {
  const chores = Array.from({ length: 25 }, (_, n) => `Chore ${n + 10}`);
  const start = `# Plan\n\n${chores.map((chore) => `- [ ] ${chore}\n`).join("")}`;

  scenario(name, { "TODO.md": start }, async (editor, t) => {
    if (autoSave) {
      t.after(() => editor.configure("files.autoSave", "off"));
      await editor.configure("files.autoSaveDelay", 200);
      await editor.configure("files.autoSave", "afterDelay");
    }
    await editor.command("ticklist.showList");
    await openAt(editor);
    await statusBecomes(editor, "0/25");
    let text = "- [ ] Typing";
    await editor.page.keyboard.type(text);

    const writer = { running: true, bypassed: 0 };
    const writing = (async () => {
      for (const [n, chore] of chores.entries()) {
        if (killing && n % 10 === 5) {
          const id = await eventually(async () => (await companionId(editor)) ?? assert.fail("no companion runs"));
          process.kill(id, "SIGKILL");
        }
        for (const reply of [await insist(editor, "done", chore), await insist(editor, "add", `Extra ${n}`)]) {
          if (/did not answer/.test(reply)) writer.bypassed++;
        }
      }
    })().finally(() => (writer.running = false));
    writing.catch(() => undefined); // It is awaited below.
    while (writer.running) {
      const word = ` w${text.length}`;
      await editor.page.keyboard.type(word, { delay: 60 });
      await editor.page.keyboard.press("Shift", { delay: 250 }); // A typist's pause between words.
      text += word;
    }
    await writing;
    await statusBecomes(editor, "25/51");
    await save(editor);

    t.diagnostic(`${text.length} keystrokes; ${writer.bypassed} changes went past the editor`);
    const expected = [...start.replaceAll("[ ]", "[x]").trimEnd().split("\n"), text];
    const saved = (await editor.read()).trimEnd().split("\n");
    assert.deepEqual(saved.toSorted(), [...expected, ...chores.map((_, n) => `- [ ] Extra ${n}`)].toSorted());
  });
}

scenario("changes past a hung companion come in once it wakes", { "TODO.md": list }, async (editor) => {
  await openAt(editor);
  await typeTask(editor);
  const id = await companionId(editor);
  process.kill(id, "SIGSTOP");
  try {
    assert.match(await editor.cli("add", "Ship it", "--json"), /did not answer/);
  } finally {
    process.kill(id, "SIGCONT");
  }
  await statusBecomes(editor, "0/4");
  await save(editor);
  assert.equal(await editor.read(), `${list}${typed}\n- [ ] Ship it`);
});

scenario("a save that a change past the editor stopped is finished", { "TODO.md": list }, async (editor) => {
  await openAt(editor);
  await typeTask(editor);
  const id = await companionId(editor);
  process.kill(id, "SIGSTOP");
  try {
    assert.match(await editor.cli("add", "Ship it", "--json"), /did not answer/);
    await editor.page.keyboard.press("Control+s");
    await notice(editor, "file is newer").waitFor();
  } finally {
    process.kill(id, "SIGCONT");
  }
  await fileBecomes(editor, `${list}${typed}\n- [ ] Ship it`);
  await notice(editor, "file is newer").waitFor({ state: "hidden" });
});

scenario("a save waits for a dead companion's successor", { "TODO.md": list }, async (editor) => {
  await openAt(editor);
  await typeTask(editor);
  const id = await companionId(editor);
  process.kill(id, "SIGSTOP");
  try {
    assert.match(await editor.cli("done", "login", "--json"), /did not answer/);
    await editor.page.keyboard.press("Control+s");
  } finally {
    process.kill(id, "SIGKILL");
  }
  await fileBecomes(editor, ticked + typed);
});

scenario("another program's change joins unsaved typing", { "TODO.md": list }, async (editor) => {
  await openAt(editor);
  await typeTask(editor);
  await editor.write({ "TODO.md": ticked.replace("Plan", "Our plan") });
  await statusBecomes(editor, "1/3");
  await save(editor);
  assert.equal(await editor.read(), ticked.replace("Plan", "Our plan") + typed);
});

scenario("discarding the buffer offers the agent's changes again", { "TODO.md": list }, async (editor) => {
  await openAt(editor);
  await typeTask(editor);
  await editor.cli("done", "login");
  await editor.cli("add", "Ship it");
  await editor.page.locator(".tab.active .tab-actions a").click();
  await editor.page.getByRole("dialog").getByRole("button", { name: "Don't Save" }).click();
  await notice(editor, "Ship it").getByRole("button", { name: "Apply Again" }).click();
  await fileBecomes(editor, `${ticked}- [ ] Ship it\n`);
});
