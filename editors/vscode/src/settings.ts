// The user's settings: those for the server, and the choice of its program.

import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import * as vscode from "vscode";

export const SERVER_PATH = "twinlens.server.path";

/** Only what the user really set, since a default would override twinlens.toml. */
export function serverSettings(extension: vscode.Extension<unknown>): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration();
  const isSet = (key: string) => {
    const values = configuration.inspect(key);
    return (values?.workspaceValue ?? values?.globalValue) !== undefined;
  };
  const keys = Object.keys(extension.packageJSON.contributes.configuration.properties);
  const sent = keys.filter((key) => key !== SERVER_PATH && isSet(key));
  return Object.fromEntries(sent.map((key) => [key.replace("twinlens.", ""), configuration.get(key)]));
}

/** The chosen program, or else the bundled one, or else the one on the PATH. */
export function serverProgram(extension: vscode.Extension<unknown>): string {
  // The manifest restricts this setting, so VS Code hides an untrusted workspace's value.
  const chosen = vscode.workspace.getConfiguration().get(SERVER_PATH);
  if (typeof chosen !== "string" || chosen === "") {
    const name = process.platform === "win32" ? "twinlens.exe" : "twinlens";
    const bundled = join(extension.extensionPath, "server", name);
    return existsSync(bundled) ? bundled : name;
  }
  if (chosen === basename(chosen)) return chosen;
  if (/^~[\\/]/.test(chosen)) return join(homedir(), chosen.slice(1));
  // Even the user's own relative path must not lead into an untrusted folder.
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return resolve(folder ?? extension.extensionPath, chosen);
}

/** On the page whose value counts. In a remote window the user's page does not list it. */
export async function openServerPath(): Promise<void> {
  const isWorkspaces = vscode.workspace.getConfiguration().inspect(SERVER_PATH)?.workspaceValue !== undefined;
  const page = isWorkspaces ? "Workspace" : vscode.env.remoteName ? "Remote" : "Global";
  await vscode.commands.executeCommand(`workbench.action.open${page}Settings`, { query: SERVER_PATH });
}
