// The Clones view. It asks the server only while it is visible.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { counted } from "./places.ts";
import { type Groups, type GroupsParams, groupsRequest } from "./protocol.ts";
import { type Row, rowsOf } from "./rows.ts";
import type { Server } from "./server.ts";

const PAGE = 200;
/** Grouping reads the whole workspace, so it waits for a pause in typing. */
const DELAY_MS = 400;

export class ClonesView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly server: Server;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<Row>;
  private readonly listeners: vscode.Disposable[];

  private groups?: Groups;
  private rows: Row[] = [];
  private limit = PAGE;
  private openFileOnly = false;
  private divergedOnly = false;
  /** The last Java file to have the focus, so that opening a comparison does not empty the view. */
  private openFile?: vscode.Uri;
  private timer?: NodeJS.Timeout;
  private request?: vscode.CancellationTokenSource;

  constructor(server: Server) {
    this.server = server;
    this.view = vscode.window.createTreeView("twinlens.clones", {
      treeDataProvider: this,
      showCollapseAll: true,
    });
    this.listeners = [
      server.onGroupsChanged(() => this.schedule(DELAY_MS)),
      server.onState(() => this.schedule(DELAY_MS)),
      this.view.onDidChangeVisibility(() => this.schedule(0)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.timer && document.languageId === "java") this.schedule(DELAY_MS);
      }),
    ];
    this.follow(vscode.window.activeTextEditor);
  }

  getTreeItem(row: Row): Row {
    return row;
  }

  getChildren(row?: Row): Row[] | undefined {
    return row ? row.children : this.rows;
  }

  filterByOpenFile(isOn: boolean): void {
    this.openFileOnly = isOn;
    void vscode.commands.executeCommand("setContext", "twinlens.openFileOnly", isOn);
    this.schedule(0);
  }

  filterByDivergence(isOn: boolean): void {
    this.divergedOnly = isOn;
    void vscode.commands.executeCommand("setContext", "twinlens.divergedOnly", isOn);
    void vscode.commands.executeCommand("twinlens.clones.focus");
    this.schedule(0);
  }

  showMore(): void {
    this.limit += PAGE;
    this.groups = undefined;
    this.schedule(0);
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.view, this.changed, ...this.listeners).dispose();
  }

  private follow(editor?: vscode.TextEditor): void {
    const document = editor?.document;
    if (document?.languageId !== "java" || !["file", "untitled"].includes(document.uri.scheme)) return;
    this.openFile = document.uri;
    if (this.openFileOnly) this.schedule(0);
  }

  private schedule(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.request?.cancel();
      if (this.view.visible) void this.refresh();
    }, delay);
  }

  private async refresh(): Promise<void> {
    const { client } = this.server;
    const file = this.openFileOnly ? this.openFile : undefined;
    if (!client) return this.show();
    if (this.openFileOnly && !file) return this.show(undefined, "Open a Java file to see its clones.");

    this.request = new vscode.CancellationTokenSource();
    const { token } = this.request;
    const params: GroupsParams = { uri: file?.toString(), limit: this.limit, diverged: this.divergedOnly };
    try {
      const answer = client.sendRequest(groupsRequest, params, token);
      // A spinner after each edit would distract.
      const groups = await (this.rows.length > 0
        ? answer
        : vscode.window.withProgress({ location: { viewId: "twinlens.clones" } }, () => answer));
      if (!token.isCancellationRequested) this.show(groups, summary(groups, file));
    } catch (error) {
      if (!token.isCancellationRequested)
        this.show(undefined, `The clones could not be listed: ${(error as Error).message}`);
    }
  }

  private show(groups?: Groups, message?: string): void {
    this.view.message = message;
    // Opening a file changes nothing, and VS Code loses a click on a row that it is replacing.
    if (isDeepStrictEqual(groups, this.groups)) return;
    this.groups = groups;
    this.rows = groups ? rowsOf(groups, this.limit) : [];
    this.changed.fire();
  }
}

function summary({ indexing, total, fragments, diverged }: Groups, file?: vscode.Uri): string | undefined {
  const where = file ? ` in ${posix.basename(file.path)}` : "";
  if (indexing) return "Indexing…";
  if (diverged && total === 0) return `No diverged copies${where}.`;
  if (diverged) return `${counted(total, "diverged pair")}${where}, the likeliest faults first.`;
  if (total > 0) return `${counted(total, "group")}${where}, by removable lines.`;
  return fragments.length > 0 ? undefined : `No clones${where}.`;
}
