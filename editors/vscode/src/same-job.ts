// Finding the methods that do the same job, and choosing one to open.

import * as vscode from "vscode";
import { ExecuteCommandRequest, type Position } from "vscode-languageclient/node";
import { pathAndLine, toLocation } from "./places.ts";
import { FIND_SAME_JOB, type SameJob } from "./protocol.ts";
import type { Server } from "./server.ts";

/** For the method at a position, or else at the cursor. */
export async function showSameJob({ client }: Server, uri?: string, position?: Position): Promise<void> {
  if (!client) throw new Error('The twinlens server is not running. Run "twinlens: Restart Server".');
  const editor = vscode.window.activeTextEditor;
  const convert = client.code2ProtocolConverter;
  const atCursor = editor && [
    convert.asUri(editor.document.uri),
    convert.asPosition(editor.selection.active),
  ];
  const params = { command: FIND_SAME_JOB, arguments: position ? [uri, position] : atCursor };
  const location = vscode.ProgressLocation.Notification;
  const found: SameJob | undefined = await vscode.window.withProgress(
    { location, title: "Finding methods that do the same job", cancellable: true },
    (_, token) =>
      client.sendRequest(ExecuteCommandRequest.type, params, token).catch((error) => {
        if (!token.isCancellationRequested) throw error;
      }),
  );
  if (!found) return;
  const choices = found.methods.map((method) => ({
    label: method.name,
    description: `distance ${method.distance.toFixed(2)}${method.likely ? ", likely the same job" : ""}`,
    detail: pathAndLine(method),
    place: toLocation({ uri: method.uri, range: method.selectionRange }),
  }));
  const placeHolder = `Nearest to ${found.name}`;
  const choice = await vscode.window.showQuickPick(choices, { placeHolder, matchOnDetail: true });
  if (choice) await vscode.window.showTextDocument(choice.place.uri, { selection: choice.place.range });
}
