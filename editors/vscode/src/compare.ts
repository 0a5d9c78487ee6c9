// Two methods, and only them, side by side.

import * as vscode from "vscode";
import { shortName, toLocation } from "./places.ts";
import type { Side } from "./protocol.ts";

const SCHEME = "twinlens";

/** An excerpt's URI holds its text, so a comparison outlives edits, restarts and reloads. */
export function provideExcerpts(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => uri.query,
  });
}

export async function compare(left: Side, right: Side): Promise<void> {
  const title = [left, right].map((side) => `${shortName(side)}:${side.range.start.line + 1}`).join(" ↔ ");
  await vscode.commands.executeCommand("vscode.diff", await excerpt(left), await excerpt(right), title);
}

/** A side's lines, without the indentation of the first. */
async function excerpt(side: Side): Promise<vscode.Uri> {
  const { uri, range } = toLocation(side);
  const lines = (await textOf(uri)).split(/\r\n?|\n/);
  const text = lines.slice(range.start.line, range.end.line + 1).join("\n");
  const indent = text.match(/^[ \t]*/)?.[0];
  const query = text.replace(new RegExp(`^${indent}`, "gm"), "");
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${shortName(side)}.java`,
    query,
    fragment: `${side.uri}:${range.start.line}`,
  });
}

/** A closed file stays closed, or its clones would linger in the Problems panel. */
async function textOf(uri: vscode.Uri): Promise<string> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  return open ? open.getText() : vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { uri });
}
