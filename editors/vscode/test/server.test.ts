// Which program is run, and what the user sees when it fails.

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { INVOICE, session, setSettings } from "./session.ts";
import { sees, seesNo, type Workbench } from "./workbench.ts";

/** The workspace's own program notes the id of each process that it starts, and then is the server. */
const PROGRAM = `#!/bin/sh
echo "$1 $$" >> "$(dirname "$0")/runs"
exec "$HOME"/extensions/twinlens.*/server/twinlens "$@"
`;

const scenario = session({
  asksForTrust: true,
  prepare(folder) {
    writeFileSync(join(folder, "program"), PROGRAM, { mode: 0o755 });
    setSettings(folder, { "twinlens.server.path": join(folder, "program") });
  },
});

/** Waits until the workspace's program has served `count` times, and gives the last process's id. */
async function serverProcess(code: Workbench, count: number): Promise<number> {
  const runs = join(code.folder, "runs");
  for (let tries = 0; tries < 600; tries++) {
    const ids = existsSync(runs) ? readFileSync(runs, "utf8").match(/(?<=lsp )\d+/g) : null;
    if (ids?.length === count) {
      await sees(code.status("twinlens").locator(".codicon-copy"));
      await sees(code.squiggle());
      return Number(ids.at(-1));
    }
    await setTimeout(100);
  }
  assert.fail(`the server was not started ${count} times`);
}

scenario("a workspace chooses the program only once it is trusted", async (code) => {
  await code.open(INVOICE);
  await sees(code.status("Restricted Mode"));
  await sees(code.squiggle());
  assert.ok(!existsSync(join(code.folder, "runs")));
  await code.trust();
  await code.open(INVOICE);
  await serverProcess(code, 1);
});

scenario("one crash is mended, and a second offers a restart", async (code) => {
  await code.open(INVOICE);
  process.kill(await serverProcess(code, 1), "SIGKILL");
  process.kill(await serverProcess(code, 2), "SIGKILL");
  await sees(code.status("twinlens: stopped"));
  await seesNo(code.squiggle());
  await code.notification("keeps crashing").getByRole("button", { name: "Restart" }).click();
  await serverProcess(code, 3);
  await code.run("twinlens: Restart Server");
  await serverProcess(code, 4);
});

scenario("a missing server says what to do", async (code) => {
  setSettings(code.folder, { "twinlens.server.path": "tools/missing" });
  await sees(code.status("twinlens: stopped"));
  const message = code.notification(/was not found at .*my shop\/tools\/missing/);
  await message.getByRole("button", { name: "Open Settings" }).click();
  await sees(code.setting("in place of the bundled one"));
  setSettings(code.folder, {});
  await seesNo(code.status("twinlens: stopped"));
  await code.closeEditors();
  await code.open(INVOICE);
  await sees(code.squiggle());
});
