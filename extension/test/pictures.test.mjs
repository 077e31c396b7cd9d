// Takes dist/screenshots/light.png and dark.png, which the README's pictures in docs/images are copies of.

import assert from "node:assert/strict";
import { eventually, scenario } from "./harness/index.mjs";
import { openAt, row, statusBecomes } from "./harness/list.mjs";

const list = `# Recipe box

## Now

- [x] Import recipes from a URL
- [/] Passkeys id:auth @ada
  Keep the email link as a fallback.
- [ ] Shopping list
  - [x] Merge the same ingredient
  - [ ] Sort by aisle
  - [ ] Share it needs:auth

## Next

- [ ] Scale a recipe to any servings
- [ ] Timers on the lock screen #mobile

## Done

- [x] Search by ingredient
`;

scenario("the list looks right in a light and a dark theme", { "TODO.md": list }, async (editor, t) => {
  for (const key of ["workbench.colorTheme", "breadcrumbs.enabled"]) t.after(() => editor.configure(key, undefined));
  await editor.configure("breadcrumbs.enabled", false);
  await editor.palette("Ticklist: Show List");
  await openAt(editor);
  await editor.command("workbench.action.keepEditor");
  await editor.chat.open();
  await editor.chat.ask(
    "Remind me to add a print view, and show what is left",
    [["add-todo", { name: "Add a print view", section: "Next" }], ["list-todos"]],
    "I added it under Next.",
  );
  await row(editor, "Add a print view").waitFor();
  await statusBecomes(editor, "3/10 · Passkeys");
  await eventually(async () => assert.equal(await editor.page.locator(".codelens-decoration a").count(), 4));
  await editor.chat.app.getByText("Add a print view").waitFor();
  for (const advert of await editor.page.locator(".chat-input-notification-dismiss:visible").all())
    await advert.click();
  await editor.command("notifications.clearAll");
  await editor.command("workbench.action.focusActiveEditorGroup");
  await editor.page.mouse.move(640, 720);

  for (const [name, theme, kind] of [
    ["dark", "Dark Modern", "vs-dark"],
    ["light", "Light Modern", "vs"],
  ]) {
    await editor.configure("workbench.colorTheme", theme);
    await editor.page.locator(`.monaco-workbench.${kind}`).waitFor();
    await editor.chat.app.locator(`html[style*="color-scheme: ${name}"]`).waitFor();
    await editor.screenshot(name);
  }
});
