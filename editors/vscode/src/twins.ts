// Peeking at a method's twins, and choosing one to compare with.

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";
import { compare } from "./compare.ts";
import { pathAndLine, toLocation, toPosition } from "./places.ts";
import { type Twins, twinsRequest } from "./protocol.ts";
import type { Server } from "./server.ts";

export async function peek(uri: string, at: lsp.Position, twins: lsp.Location[]): Promise<void> {
  const parameters = [vscode.Uri.parse(uri), toPosition(at), twins.map(toLocation)];
  await vscode.commands.executeCommand("editor.action.peekLocations", ...parameters, "peek");
}

export async function peekAtCursor(server: Server): Promise<void> {
  const found = await twinsAtCursor(server);
  if (!found) return;
  const names = found.twins.map((twin) => ({ uri: twin.uri, range: twin.selectionRange }));
  await peek(found.method.uri, found.method.range.start, names);
}

export async function compareAtCursor(server: Server): Promise<void> {
  const found = await twinsAtCursor(server);
  if (!found) return;
  const choices = found.twins.map((twin) => ({
    label: twin.name,
    description: `${Math.round(twin.similarity * 100)}% similar`,
    detail: pathAndLine(twin),
    twin,
  }));
  const placeHolder = `Compare ${found.method.name} with`;
  const choice =
    choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices, { placeHolder });
  if (choice) await compare(found.method, choice.twin);
}

/** Tells the user if there are none. */
async function twinsAtCursor({ client }: Server): Promise<Twins | null> {
  const editor = vscode.window.activeTextEditor;
  if (!client) throw new Error('The twinlens server is not running. Run "twinlens: Restart Server".');
  const at =
    editor &&
    client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
  const found = at ? await client.sendRequest(twinsRequest, at) : null;
  if (!found) void vscode.window.showInformationMessage("The cursor is not in a method that has twins.");
  return found;
}
