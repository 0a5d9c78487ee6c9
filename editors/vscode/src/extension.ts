// The entry point: wires the server, the views and the commands together.

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient/node";
import { ClonesView } from "./clones.ts";
import { compare, provideExcerpts } from "./compare.ts";
import { COMPARE, SHOW_SAME_JOB, SHOW_TWINS } from "./protocol.ts";
import type { Row } from "./rows.ts";
import { showSameJob } from "./same-job.ts";
import { Server } from "./server.ts";
import { showStatus } from "./status.ts";
import { compareAtCursor, peek, peekAtCursor } from "./twins.ts";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(context.extension);
  running = server;
  const clones = new ClonesView(server);
  const commands = {
    [SHOW_TWINS]: peek,
    [COMPARE]: compare,
    [SHOW_SAME_JOB]: (uri?: string, position?: Position) => showSameJob(server, uri, position),
    "twinlens.peekTwins": () => peekAtCursor(server),
    "twinlens.compareAtCursor": () => compareAtCursor(server),
    "twinlens.compareCopy": (row?: Row) => row?.pair && compare(...row.pair),
    "twinlens.showClones": () => vscode.commands.executeCommand("twinlens.clones.focus"),
    "twinlens.showOpenFile": () => clones.filterByOpenFile(true),
    "twinlens.showAllFiles": () => clones.filterByOpenFile(false),
    "twinlens.showDiverged": () => clones.filterByDivergence(true),
    "twinlens.showAllGroups": () => clones.filterByDivergence(false),
    "twinlens.showMore": () => clones.showMore(),
    "twinlens.restart": () => server.restart(),
    "twinlens.showLog": () => server.log.show(),
  };
  context.subscriptions.push(
    clones,
    showStatus(server),
    provideExcerpts(),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(name, run)),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("twinlens") && server.applySettings(),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.applySettings()),
  );
  await vscode.commands.executeCommand("setContext", "twinlens.active", true);
  await server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
