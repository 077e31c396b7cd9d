// Draws the tree, one level at a time, from the rows that the server sends.

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { TreeNode } from "../../shared/types";
import { act } from "./commands";
import type { Companion } from "./companion";

const viewId = "ticklist.tasks";
const dragType = `application/vnd.code.tree.${viewId}`;
const secondLookDelay = 1500;

// Under a row that has no icon, VS Code draws boxes without their indent.
const icons: Record<string, vscode.ThemeIcon> = {
  list: new vscode.ThemeIcon("checklist"),
  section: new vscode.ThemeIcon("list-unordered"),
  page: new vscode.ThemeIcon("ellipsis"),
  problem: new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground")),
  doing: new vscode.ThemeIcon("play-circle", new vscode.ThemeColor("charts.blue")),
  blocked: new vscode.ThemeIcon("lock", new vscode.ThemeColor("descriptionForeground")),
};

export function registerTree(context: vscode.ExtensionContext, companion: Companion): vscode.Disposable {
  const tree = new Tree(context.workspaceState, companion);
  const view = vscode.window.createTreeView(viewId, {
    treeDataProvider: tree,
    dragAndDropController: tree,
    manageCheckboxStateManually: true,
    showCollapseAll: true,
  });
  return vscode.Disposable.from(
    view,
    companion.onDidChange(({ lists }) => {
      if (lists.some((list) => list.exists)) void setContext("wanted", true);
      void tree.redrawIfChanged();
    }),
    view.onDidChangeCheckboxState(async ({ items }) => {
      for (const [{ target }, state] of items) {
        await act(companion, "toggle", { target, done: state === vscode.TreeItemCheckboxState.Checked });
      }
      tree.redraw(); // VS Code has flipped the box already, even where the change is refused.
    }),
    vscode.commands.registerCommand("ticklist.showList", async () => {
      await setContext("wanted", true);
      await vscode.commands.executeCommand(`${viewId}.focus`);
    }),
    vscode.commands.registerCommand("ticklist.hideDone", () => tree.setHideDone(true)),
    vscode.commands.registerCommand("ticklist.showDone", () => tree.setHideDone(false)),
  );
}

class Tree implements vscode.TreeDataProvider<TreeNode>, vscode.TreeDragAndDropController<TreeNode> {
  private readonly stale = new vscode.EventEmitter<undefined>();
  /** Shown while the server restarts, as an empty tree would forget what was expanded. */
  private readonly lastRows = new Map<string, TreeNode[]>();
  /** The levels that VS Code has asked for since the last redraw, by their parent's id. */
  private readonly drawn = new Map<string, Promise<TreeNode[]>>();
  private secondLook: NodeJS.Timeout | undefined;

  readonly onDidChangeTreeData = this.stale.event;
  readonly dragMimeTypes = [];
  readonly dropMimeTypes = [dragType];

  constructor(
    private readonly state: vscode.Memento,
    private readonly companion: Companion,
  ) {
    void setContext("hideDone", this.hideDone);
  }

  getChildren(parent?: TreeNode): Promise<TreeNode[]> {
    const id = parent?.id ?? "";
    const rows = this.rowsUnder(id);
    this.drawn.set(id, rows);
    return rows;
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

  private async rowsUnder(parent: string): Promise<TreeNode[]> {
    try {
      this.lastRows.set(parent, await this.companion.request("tree", { parent, hideDone: this.hideDone }));
    } catch {
      if (this.companion.status.lists.length === 0) return [];
    }
    return this.lastRows.get(parent) ?? [];
  }

  /** VS Code drops a click that comes during a redraw, so there is none without need. */
  async redrawIfChanged(): Promise<void> {
    for (const [parent, rows] of this.drawn) {
      if (!isDeepStrictEqual(await rows, await this.rowsUnder(parent))) return this.redraw();
    }
  }

  redraw(): void {
    this.drawn.clear();
    this.stale.fire(undefined);
    clearTimeout(this.secondLook);
    this.secondLook = setTimeout(() => void this.repeatLostRedraw(), secondLookDelay);
  }

  /** Where redraws overlap, VS Code can keep old rows without asking again, or miss that the tree became empty. */
  private async repeatLostRedraw(): Promise<void> {
    if (!(await this.drawn.get(""))?.length) this.stale.fire(undefined);
  }

  private get hideDone(): boolean {
    return this.state.get("hideDone", false);
  }

  async setHideDone(hide: boolean): Promise<void> {
    await this.state.update("hideDone", hide);
    await setContext("hideDone", hide);
    this.redraw();
  }
}

function setContext(key: string, value: boolean): Thenable<unknown> {
  return vscode.commands.executeCommand("setContext", `ticklist.${key}`, value);
}
