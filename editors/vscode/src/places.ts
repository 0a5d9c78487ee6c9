// The server's places and counts, as VS Code takes them and as people read them.

import { posix } from "node:path";
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import type { Side, Target } from "./protocol.ts";

export function toPosition({ line, character }: lsp.Position): vscode.Position {
  return new vscode.Position(line, character);
}

export function toLocation({ uri, range }: lsp.Location): vscode.Location {
  return new vscode.Location(
    vscode.Uri.parse(uri),
    new vscode.Range(toPosition(range.start), toPosition(range.end)),
  );
}

/** "Text.pad" for "Text.pad(String, int)". */
export function shortName(side: Side): string {
  return side.name.replace(/\(.*/, "");
}

/** "Text" for "Text.pad(String, int)". */
export function className(side: Side): string {
  return shortName(side).replace(/\.[^.]*$/, "");
}

/** "pad" for "Text.pad(String, int)". */
export function methodName(side: Side): string {
  return shortName(side).replace(/.*\./, "");
}

/** "Text.java:41". */
export function fileAndLine(target: Target): string {
  return `${posix.basename(vscode.Uri.parse(target.uri).path)}:${target.selectionRange.start.line + 1}`;
}

/** "core/src/Text.java:41". */
export function pathAndLine(target: Target): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(target.uri))}:${target.selectionRange.start.line + 1}`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
