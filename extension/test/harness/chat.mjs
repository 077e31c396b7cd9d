// Copilot Chat in agent mode, driven as a person drives it, with the test deciding what the model answers.

import assert from "node:assert/strict";
import { eventually } from "./wait.mjs";

export class Chat {
  #editor;
  #turn;
  #turns = 0;

  constructor(editor) {
    this.#editor = editor;
  }

  get input() {
    return this.#editor.page.locator(".interactive-input-part .monaco-editor").first();
  }

  /** The button that confirms a tool call. */
  get allowButton() {
    return this.#editor.page.locator(".chat-confirmation-widget-buttons .monaco-button", { hasText: /^Allow/ }).first();
  }

  /** The newest MCP App. */
  get app() {
    return this.#editor.page.locator("iframe.webview").last().contentFrame().frameLocator("#active-frame");
  }

  /** Wakes Copilot on the scripted model, which needs no account. */
  async start() {
    const editor = this.#editor;
    await editor.finishedStarting();
    await editor.vscode((vscode) => vscode.lm.selectChatModels({ vendor: "scripted" }));
    await editor.palette("Chat: Manage Language Models");
    await eventually(async () => {
      assert.ok(await editor.vscode((vscode) => vscode.extensions.getExtension("GitHub.copilot-chat")?.isActive));
    });
    await editor.page.keyboard.press("Escape");
    await editor.command("workbench.action.closeAllEditors");
  }

  /** Shows an empty chat in agent mode. */
  async open() {
    await this.#editor.command("workbench.action.chat.open", { mode: "agent" });
    await this.#editor.command("workbench.action.chat.newChat");
    await this.input.waitFor();
  }

  /**
   * Scripts the model's next turn: it makes `calls`, each `[tool, input]`, in order, and then says `reply`, which by
   * default is what the last tool returned. A tool is named by the end of its name, such as "add-todo".
   */
  script(calls = [], reply) {
    this.#turn = { id: `turn${++this.#turns}`, calls, reply, requests: [], results: [], done: false };
  }

  /** Types a prompt and sends it, without waiting for the model. */
  async send(prompt, calls, reply) {
    this.script(calls, reply);
    await this.input.click();
    await this.#editor.page.keyboard.insertText(prompt);
    await this.#editor.page.keyboard.press("Enter");
  }

  /** Allows each call and waits for the turn's end. Returns what the model was sent: `requests` and tool `results`. */
  async finish() {
    const turn = this.#turn;
    await eventually(async () => {
      if (await this.allowButton.isVisible()) await this.allowButton.click({ timeout: 2000 });
      assert.ok(turn.done, `the model has had ${turn.requests.length} requests and has not finished`);
    });
    if (turn.failure) throw turn.failure;
    await this.#editor.page.locator(".interactive-response.chat-response-loading").waitFor({ state: "detached" });
    return turn;
  }

  /** A whole turn: `send`, then `finish`. */
  async ask(prompt, calls, reply) {
    await this.send(prompt, calls, reply);
    return this.finish();
  }

  /** The model's answer to one request: `{ text, tools, results }`. */
  answer(request) {
    const turn = this.#turn;
    // Copilot also asks for titles and progress messages, and offers no tools then.
    if (!turn || request.tools.length === 0) return { text: "To-do list" };
    turn.requests.push(request);
    if (turn.done) return { text: "I have nothing to add." }; // a hook kept the agent from stopping
    turn.results = Object.entries(request.results)
      .filter(([id]) => id.startsWith(`${turn.id}call`))
      .map(([, text]) => text);

    const [tool, input = {}] = turn.calls[turn.results.length] ?? [];
    const name = tool && request.tools.find((offered) => offered.endsWith(tool));
    if (name) return { call: { id: `${turn.id}call${turn.results.length}`, name, input } };
    if (tool) turn.failure = new Error(`the model was not offered ${tool}, only ${request.tools.join(", ")}`);
    turn.done = true;
    return { text: turn.reply ?? turn.results.at(-1)?.replaceAll("\n", "  \n") ?? "Done." };
  }
}
