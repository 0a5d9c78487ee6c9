// A window on a copy of the sample project, shared by the scenarios of one file.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { CodeServer, SAMPLE, writeJson } from "./code-server.ts";
import type { Workbench } from "./workbench.ts";

export const INVOICE = "billing/src/main/java/shop/billing/Invoice.java";
export const QUOTE = "sales/src/main/java/shop/sales/Quote.java";

interface Options {
  asksForTrust?: boolean;
  prepare?: (folder: string) => void;
}

export function setSettings(folder: string, settings: object): void {
  writeJson(join(folder, ".vscode/settings.json"), settings);
}

/** Gives the function that declares a scenario. Each starts with no editor open, and undoes what it changes on disk. */
export function session({ asksForTrust, prepare }: Options = {}) {
  let server: CodeServer;
  let code: Workbench;
  before(async () => {
    server = await CodeServer.start({ asksForTrust });
    const folder = join(server.home, "my shop");
    cpSync(SAMPLE, folder, { recursive: true });
    setSettings(folder, {});
    prepare?.(folder);
    code = await server.open(folder);
  });
  after(() => server?.stop());

  return (name: string, steps: (code: Workbench) => Promise<void>) =>
    test(name, async (context) => {
      try {
        await code.closeEditors();
        await steps(code);
      } catch (error) {
        const path = join(import.meta.dirname, "../../../target/editors", `${name.replace(/\W+/g, "-")}.png`);
        await code.page.screenshot({ path });
        context.diagnostic(`screenshot: ${path}`);
        throw error;
      }
    });
}
