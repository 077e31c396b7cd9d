// Applies the server's versioned edits. The language client's own way would edit a closed file at stale positions,
// and would drag the cursor along when a line is added right where someone is typing.

import * as vscode from "vscode";
import { TextDocumentEdit, TextEdit, type LanguageClient, type WorkspaceEdit } from "vscode-languageclient/node";

export async function applyEdit(client: LanguageClient, edit: WorkspaceEdit): Promise<{ applied: boolean }> {
  const [change] = edit.documentChanges ?? [];
  if (!TextDocumentEdit.is(change)) return { applied: false };
  const { uri, version } = change.textDocument;
  const document = vscode.workspace.textDocuments.find((open) => client.code2ProtocolConverter.asUri(open.uri) === uri);
  if (document?.version !== version) return { applied: false };

  // Nothing is awaited from here on, so VS Code checks this same version again as it applies the edit.
  const editor = vscode.window.activeTextEditor;
  const cursor = editor?.document === document && editor.selections.length === 1 ? editor.selection : undefined;
  const edits = change.edits.filter(TextEdit.is).map(({ range, newText }) => {
    const place = client.protocol2CodeConverter.asRange(range);
    if (!cursor?.isEmpty || !cursor.isEqual(place) || !/^\r?\n/.test(newText)) {
      return vscode.TextEdit.replace(place, newText);
    }
    // Only a snippet can insert text and leave the cursor before it, in one step that no keystroke can split.
    const snippet = vscode.SnippetTextEdit.replace(place, new vscode.SnippetString("$0").appendText(newText));
    snippet.keepWhitespace = true;
    return snippet;
  });
  const workspaceEdit = new vscode.WorkspaceEdit();
  workspaceEdit.set(document.uri, edits);
  return { applied: await vscode.workspace.applyEdit(workspaceEdit) };
}
