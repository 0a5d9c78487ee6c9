// Takes docs/images/vscode.png, of the sample project.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { CodeServer, SAMPLE } from "./code-server.ts";
import { INVOICE } from "./session.ts";
import { sees } from "./workbench.ts";

async function main(): Promise<void> {
  const settings = { "breadcrumbs.enabled": false, "editor.hover.above": false, "editor.fontSize": 13 };
  const server = await CodeServer.start({ settings });
  try {
    const folder = join(server.home, "shop");
    cpSync(SAMPLE, folder, { recursive: true });
    const code = await server.open(folder, { width: 1180, height: 620 });
    await code.open(INVOICE, 11, 24);
    await sees(code.lens("twin"));
    await code.showClones();
    await code.row("3 × ").click();
    await code.row("2 × total").click();
    await code.open(INVOICE, 11, 24);
    await code.run("Show or Focus Hover");
    await sees(code.hover("amount → cost"));
    await code.page.waitForTimeout(1000);
    await code.page.screenshot({ path: join(import.meta.dirname, "../../../docs/images/vscode.png") });
  } finally {
    await server.stop();
  }
}

void main();
