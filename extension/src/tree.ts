// Draws the tree, one level at a time, from the rows that the server sends.

import * as vscode from "vscode";
import type { TreeNode, TreeParams } from "../../shared/types";
import { act } from "./commands";
import type { Companion } from "./companion";

const viewId = "ticklist.tasks";
const dragType = `application/vnd.code.tree.${viewId}`;

const icons: Record<string, vscode.ThemeIcon> = {
  list: new vscode.ThemeIcon("checklist"),
  problem: new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground")),
  doing: new vscode.ThemeIcon("play-circle", new vscode.ThemeColor("charts.blue")),
  blocked: new vscode.ThemeIcon("lock", new vscode.ThemeColor("descriptionForeground")),
};

export class Tree implements vscode.TreeDataProvider<TreeNode>, vscode.TreeDragAndDropController<TreeNode> {
  private readonly stale = new vscode.EventEmitter<undefined>();
  /** Shown while the server restarts, as an empty tree would forget what was expanded. */
  private readonly lastRows = new Map<string, TreeNode[]>();

  readonly onDidChangeTreeData = this.stale.event;
  readonly dragMimeTypes = [];
  readonly dropMimeTypes = [dragType];
  readonly view: vscode.TreeView<TreeNode>;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly companion: Companion,
  ) {
    this.view = vscode.window.createTreeView(viewId, {
      treeDataProvider: this,
      dragAndDropController: this,
      manageCheckboxStateManually: true,
      showCollapseAll: true,
    });
    context.subscriptions.push(
      this.stale,
      this.view,
      companion.onDidChange(({ lists }) => {
        if (lists.some((list) => list.exists)) void setContext("wanted", true);
        this.stale.fire(undefined);
      }),
      this.view.onDidChangeCheckboxState(async ({ items }) => {
        for (const [{ target }, state] of items) {
          await act(companion, "toggle", { target, done: state === vscode.TreeItemCheckboxState.Checked });
        }
      }),
      vscode.commands.registerCommand("ticklist.showList", async () => {
        await setContext("wanted", true);
        await vscode.commands.executeCommand(`${viewId}.focus`);
      }),
      vscode.commands.registerCommand("ticklist.hideDone", () => this.setHideDone(true)),
      vscode.commands.registerCommand("ticklist.showDone", () => this.setHideDone(false)),
    );
    void setContext("hideDone", this.hideDone);
  }

  async getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    const params: TreeParams = { parent: parent?.id ?? "", hideDone: this.hideDone };
    try {
      this.lastRows.set(params.parent, await this.companion.request<TreeNode[]>("tree", params));
    } catch {
      if (this.companion.status.lists.length === 0) return [];
    }
    return this.lastRows.get(params.parent) ?? [];
  }

  getTreeItem(node: TreeNode): vscode.TreeItem {
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const { Checked, Unchecked } = vscode.TreeItemCheckboxState;
    const line = (node.target.line ?? 0) - 1;
    return {
      id: node.id,
      label: node.label,
      description: node.description,
      tooltip: node.tooltip,
      iconPath: icons[node.state ?? node.kind],
      contextValue: node.state ? `task.${node.state}` : node.kind,
      collapsibleState: node.children ? (node.expanded ? Expanded : Collapsed) : None,
      checkboxState: node.state ? (node.state === "done" ? Checked : Unchecked) : undefined,
      command:
        line < 0
          ? undefined
          : {
              title: "Go to Line",
              command: "vscode.open",
              arguments: [
                vscode.Uri.file(node.target.file),
                { selection: new vscode.Range(line, 0, line, 0), preserveFocus: true },
              ],
            },
    };
  }

  handleDrag([node]: readonly TreeNode[], transfer: vscode.DataTransfer): void {
    if (node?.kind === "task") transfer.set(dragType, new vscode.DataTransferItem(node));
  }

  async handleDrop(onto: TreeNode | undefined, transfer: vscode.DataTransfer): Promise<void> {
    const dragged = transfer.get(dragType)?.value as Partial<TreeNode> | undefined;
    if (dragged?.target && onto) await act(this.companion, "move", { target: dragged.target, onto: onto.target });
  }

  private get hideDone(): boolean {
    return this.context.workspaceState.get("hideDone", false);
  }

  private async setHideDone(hide: boolean): Promise<void> {
    await this.context.workspaceState.update("hideDone", hide);
    await setContext("hideDone", hide);
    this.stale.fire(undefined);
  }
}

function setContext(key: string, value: boolean): Thenable<unknown> {
  return vscode.commands.executeCommand("setContext", `ticklist.${key}`, value);
}
