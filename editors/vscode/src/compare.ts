// Two methods, and only them, side by side.

import * as vscode from "vscode";
import { fileAndLine, shortName, toLocation } from "./places";
import type { Side } from "./protocol";

const SCHEME = "twinlens";

/** An excerpt's URI holds its text, so a comparison outlives edits, restarts and reloads. */
export function provideExcerpts(): vscode.Disposable {
  return vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (uri) => uri.query,
  });
}

export async function compare(left: Side, right: Side): Promise<void> {
  const title = [left, right].map((side) => `${shortName(side)} (${fileAndLine(side)})`).join(" ↔ ");
  await vscode.commands.executeCommand("vscode.diff", await excerpt(left), await excerpt(right), title);
}

/** A side's lines, without the indentation of the first. */
async function excerpt(side: Side): Promise<vscode.Uri> {
  const { uri, range } = toLocation(side);
  const document = await vscode.workspace.openTextDocument(uri);
  const text = document.getText(range.with(range.start.with({ character: 0 })));
  const indent = text.match(/^[ \t]*/)?.[0];
  const query = text.replace(new RegExp(`^${indent}`, "gm"), "");
  return vscode.Uri.from({
    scheme: SCHEME,
    path: `/${shortName(side)}.java`,
    query,
    fragment: `${side.uri}:${range.start.line}`,
  });
}
