// Draws the overview, which the server sends whole.

import * as vscode from "vscode";
import type { OverviewGroup, TreeNode } from "../../shared/types";
import type { Companion } from "./companion";
import { setContext } from "./context";
import { itemOf, withHover } from "./item";

export function showOverview(companion: Companion): vscode.Disposable {
  const stale = new vscode.EventEmitter<undefined>();
  let groups: OverviewGroup[] = [];
  const view = vscode.window.createTreeView<TreeNode | OverviewGroup>("ticklist.overview", {
    treeDataProvider: {
      onDidChangeTreeData: stale.event,
      getChildren: (parent) => (parent ? (groups.find(({ id }) => id === parent.id)?.rows ?? []) : groups),
      getTreeItem: itemOf,
      resolveTreeItem: withHover,
    },
  });
  return vscode.Disposable.from(
    view,
    stale,
    companion.onDidSurvey((overview) => {
      if (groups.length === 0 && overview.groups.length === 0) return; // A new server says so at its start.
      groups = overview.groups;
      // It takes half the side bar, so it waits for something to show. Then it stays, or the tree would keep jumping.
      if (groups.length > 0) void setContext("overviewWanted", true);
      const value = overview.questions;
      view.badge = { value, tooltip: value === 1 ? "1 question for you" : `${value} questions for you` };
      stale.fire(undefined);
    }),
  );
}
