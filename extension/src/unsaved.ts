// Tells the server what LSP leaves out about unsaved text: whether there is any, and that a save is coming even while
// the server restarts.

import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { State, WillSaveTextDocumentWaitUntilRequest, type LanguageClient } from "vscode-languageclient/node";
import type { UnsavedParams } from "../../shared/types";

/** VS Code waits 1.5 seconds for a save's participant, and stops asking one that is often late or fails. */
const longestHold = 1400;

export class UnsavedText implements vscode.Disposable {
  /** The documents that the running server has been given. */
  private opened = new WeakSet<vscode.TextDocument>();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly client: LanguageClient,
    isList: (document: vscode.TextDocument) => boolean,
  ) {
    this.subscriptions = vscode.Disposable.from(
      client.onDidChangeState(() => (this.opened = new WeakSet())),
      vscode.workspace.onDidChangeTextDocument(({ document }) => isList(document) && this.report(document)),
      vscode.workspace.onWillSaveTextDocument((event) => {
        if (isList(event.document)) event.waitUntil(Promise.race([this.announceSave(event), setTimeout(longestHold)]));
      }),
    );
  }

  async didOpen(document: vscode.TextDocument): Promise<void> {
    await this.report(document);
    this.opened.add(document);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async report(document: vscode.TextDocument): Promise<void> {
    const uri = this.client.code2ProtocolConverter.asUri(document.uri);
    const params: UnsavedParams = { uri, unsaved: document.isDirty };
    // A server that misses this is told again when its successor opens the document.
    await this.client.sendNotification("ticklist/unsaved", params).catch(() => undefined);
  }

  /** A save that did not wait for a dead server's successor would erase what was written to the file meanwhile. */
  private async announceSave(event: vscode.TextDocumentWillSaveEvent): Promise<void> {
    const params = this.client.code2ProtocolConverter.asWillSaveTextDocumentParams(event);
    const deadline = Date.now() + longestHold;
    const answered = () => this.client.sendRequest(WillSaveTextDocumentWaitUntilRequest.type, params).catch(() => null);
    while (Date.now() < deadline && this.client.state !== State.Stopped) {
      if (this.opened.has(event.document) && (await answered())) return;
      await setTimeout(20);
    }
  }
}
