// The status bar item.

import * as vscode from "vscode";
import { counted } from "./places.ts";
import type { Server, State } from "./server.ts";

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "twinlens";
  const listener = server.onState((state) => {
    Object.assign(item, { backgroundColor: undefined, command: "twinlens.showClones" }, appearance(state));
    item.show();
    void vscode.commands.executeCommand("setContext", "twinlens.stopped", state.state === "stopped");
  });
  return vscode.Disposable.from(item, listener);
}

function appearance(state: State): Partial<vscode.StatusBarItem> {
  if (state.state === "stopped") {
    return {
      text: "$(error) twinlens: stopped",
      tooltip: `${state.problem}\nClick to restart.`,
      command: "twinlens.restart",
      backgroundColor: new vscode.ThemeColor("statusBarItem.errorBackground"),
    };
  }
  if (state.state === "starting" || state.state === "indexing") {
    return {
      text: `$(sync~spin) twinlens: ${state.state}`,
      tooltip: "Clones are not yet known for all files.",
    };
  }
  if (state.problem) {
    return {
      text: "$(warning) twinlens",
      tooltip: state.problem,
      backgroundColor: new vscode.ThemeColor("statusBarItem.warningBackground"),
    };
  }
  return {
    text: "$(copy) twinlens",
    tooltip: `Watching ${counted(state.methods, "method")} in ${counted(state.files, "file")}. Click for the clones.`,
  };
}
