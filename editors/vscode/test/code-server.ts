// A real VS Code, served by code-server on the loopback interface, with the packed extension installed.
//
// CODE_SERVER is the conda environment that holds it, and TWINLENS_VSIX the extension.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium } from "playwright-core";
import { Workbench } from "./workbench.ts";

export const SAMPLE = join(import.meta.dirname, "../../../samples/shop");

const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function writeJson(path: string, value: unknown): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`set ${name}, as .ci/parts/editors does`);
  return value;
}

export class CodeServer {
  readonly home: string;
  private readonly url: string;
  private readonly child: ChildProcess;
  private readonly browser: Browser;

  private constructor(home: string, url: string, child: ChildProcess, browser: Browser) {
    this.home = home;
    this.url = url;
    this.child = child;
    this.browser = browser;
  }

  /** With `asksForTrust`, folders open in Restricted Mode. */
  static async start({ asksForTrust = false, settings = {} } = {}): Promise<CodeServer> {
    const home = mkdtempSync(join(tmpdir(), "twinlens-vscode-"));
    writeJson(join(home, "data/User/settings.json"), { ...USER_SETTINGS, ...settings });
    writeJson(join(home, "config.yaml"), { "bind-addr": "127.0.0.1:0", auth: "none" });
    const node = join(required("CODE_SERVER"), "bin/node");
    const program = [
      join(required("CODE_SERVER"), "share/code-server/out/node/entry.js"),
      `--config=${home}/config.yaml`,
      `--user-data-dir=${home}/data`,
      `--extensions-dir=${home}/extensions`,
    ];
    const env = { PATH: process.env.PATH, HOME: home, EXTENSIONS_GALLERY: "{}" };
    execFileSync(node, [...program, "--install-extension", required("TWINLENS_VSIX")], { env });

    const off = ["telemetry", "update-check", "proxy", ...(asksForTrust ? [] : ["workspace-trust"])];
    const browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    });
    const child = spawn(node, [...program, ...off.map((name) => `--disable-${name}`)], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    for await (const line of createInterface(child.stdout)) {
      const url = line.match(/HTTP server listening on (\S+)/)?.[1];
      if (!url) continue;
      setImmediate(() => child.stdout.resume());
      return new CodeServer(home, url, child, browser);
    }
    await browser.close();
    throw new Error("code-server ended before it listened");
  }

  async open(folder: string, viewport = { width: 1400, height: 900 }): Promise<Workbench> {
    const page = await this.browser.newPage({ viewport });
    page.setDefaultTimeout(60_000);
    await page.goto(`${this.url}?folder=${encodeURIComponent(folder)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return new Workbench(page, folder);
  }

  async stop(): Promise<void> {
    await this.browser.close();
    const exit = once(this.child, "exit");
    // The whole process group, which holds the extension hosts and their servers.
    if (this.child.pid) process.kill(-this.child.pid, "SIGKILL");
    await exit;
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
