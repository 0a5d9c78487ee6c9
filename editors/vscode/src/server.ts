// Starts, watches and restarts the language server.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  type InitializeParams,
  LanguageClient,
} from "vscode-languageclient/node";
import { CAPABILITIES, groupsChangedNotification, type Status, statusNotification } from "./protocol.ts";
import { openServerPath, SERVER_PATH, serverProgram, serverSettings } from "./settings.ts";

export type State = Status | { state: "starting" } | { state: "stopped"; problem: string };

/** A crash is mended silently, unless it follows another within this time. */
const CRASH_INTERVAL_MS = 180_000;
const VERSION_TIMEOUT_MS = 20_000;

const ACTIONS = {
  Restart: () => vscode.commands.executeCommand("twinlens.restart"),
  "Show Log": () => vscode.commands.executeCommand("twinlens.showLog"),
  "Open Settings": openServerPath,
};

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { twinlens: CAPABILITIES };
  }

  /** The library's pop-ups would repeat ours, without saying what to do. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("twinlens", { log: true });
  private readonly stateChanged = new vscode.EventEmitter<State>();
  private readonly groupsChanged = new vscode.EventEmitter<void>();
  readonly onState = this.stateChanged.event;
  readonly onGroupsChanged = this.groupsChanged.event;

  private readonly extension: vscode.Extension<unknown>;
  private current?: Client;
  private program?: string;
  private lastCrash = Number.NEGATIVE_INFINITY;
  /** Starts and stops take turns, so that there is never a second server. */
  private queue = Promise.resolve();

  constructor(extension: vscode.Extension<unknown>) {
    this.extension = extension;
  }

  get client(): LanguageClient | undefined {
    return this.current?.isRunning() ? this.current : undefined;
  }

  restart(): Promise<void> {
    this.queue = this.stop().then(() => this.start());
    return this.queue;
  }

  stop(): Promise<void> {
    this.queue = this.queue.then(async () => {
      const client = this.current;
      this.current = undefined;
      await client?.dispose().catch((error) => this.log.warn(`The server did not stop cleanly: ${error}`));
    });
    return this.queue;
  }

  async applySettings(): Promise<void> {
    if (serverProgram(this.extension) !== this.program) return this.restart();
    await this.queue;
    const settings = { twinlens: serverSettings(this.extension) };
    await this.client?.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  private async start(): Promise<void> {
    const program = serverProgram(this.extension);
    this.program = program;
    this.stateChanged.fire({ state: "starting" });
    // Not the workspace: Windows looks for a program in the working folder before the PATH.
    const cwd = this.extension.extensionPath;
    try {
      const { stdout } = await promisify(execFile)(program, ["--version"], {
        cwd,
        timeout: VERSION_TIMEOUT_MS,
      });
      if (!stdout.startsWith("twinlens ")) throw new Error("it is another program");
      this.log.info(`Starting ${stdout.trim()} from ${program}`);
      this.current = this.createClient(program, cwd);
      await this.current.start();
    } catch (error) {
      this.log.error(`Cannot run ${program}: ${error}`);
      const fault = (error as NodeJS.ErrnoException).code === "ENOENT" ? "was not found" : "did not start";
      this.giveUp(
        `The twinlens server ${fault} at ${program}. Correct or clear the setting ${SERVER_PATH}, or install the extension for this platform.`,
        ["Open Settings", "Show Log"],
      );
    }
  }

  private createClient(command: string, cwd: string): Client {
    const client: Client = new Client(
      "twinlens",
      "twinlens",
      { command, args: ["lsp"], options: { cwd } },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "java" })),
        outputChannel: this.log,
        initializationFailedHandler: () => false,
        // The settings are not also given as initialisation options, which could never be unset.
        middleware: {
          workspace: {
            configuration: ({ items }) => items.map(() => serverSettings(this.extension)),
            // The library would send the defaults too. `applySettings` tells the server instead.
            didChangeConfiguration: () => Promise.resolve(),
          },
        },
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            if (client.isRunning()) this.crashed();
            return { action: CloseAction.DoNotRestart, message: "The server ended.", handled: true };
          },
        },
      },
    );
    client.onNotification(statusNotification, (status) => this.stateChanged.fire(status));
    client.onNotification(groupsChangedNotification, () => this.groupsChanged.fire());
    return client;
  }

  private crashed(): void {
    const isRepeated = Date.now() - this.lastCrash < CRASH_INTERVAL_MS;
    this.lastCrash = Date.now();
    // The library must finish clearing up first.
    setImmediate(() => {
      if (!isRepeated) return void this.restart();
      this.giveUp(
        "The twinlens server keeps crashing. Restart it, and if that does not help, report what its log says.",
        ["Restart", "Show Log"],
      );
    });
  }

  private giveUp(problem: string, actions: (keyof typeof ACTIONS)[]): void {
    this.stateChanged.fire({ state: "stopped", problem });
    void vscode.window.showErrorMessage(problem, ...actions).then((action) => action && ACTIONS[action]());
  }
}
