// A Java project in a temporary git repository, and programs run in it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");

/** Markup for every format, and characters that XML cannot hold. */
export const MARKUP = "</td></script><img src=x onerror=alert(1)> ]]> &lt; \u001b[2J \uffff";

const STATEMENTS = [
  "count += $Weight(items.size()) * $Scale(limit);",
  "if (!$Ready() || $Room(count) > limit) return $Fallback();",
  "while ($Busy(items)) $Wait(count--);",
  "for (Item item : $Order(items)) item.$Mark();",
  "try { $Open().$Send(items); } finally { $Close(); }",
  "if ($Find(limit) == null) throw new $Failure(count);",
  "items.forEach(item -> $Log(item.$Key()));",
  "count = $Full() ? $Low(limit) : -$High();",
  "synchronized (this) { $Cells()[count] ^= $Mask(); }",
  "do $Step(); while (++count < $Last());",
  "assert $Top() instanceof Item && $Valid(this);",
  "switch ($Mode()) { case 1: $Once(); break; default: $Twice(); }",
];

/** Methods with one topic are clones. Others differ in their statements, their order and every call. */
export function method(topic: string, name = topic, note = topic): string {
  const rank = (statement: string) =>
    createHash("sha256")
      .update(topic + statement)
      .digest("hex");
  const chosen = STATEMENTS.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1)).slice(0, 6);
  const lines = [`int count = $Start("${note}"); // ${note}`, ...chosen, "return $Finish(count);"];
  const body = lines.map((line) => `        ${line.replaceAll("$", topic)}\n`).join("");
  return `\n    int ${name}(List<Item> items, int limit) {\n${body}    }\n`;
}

export class Project {
  readonly folder = mkdtempSync(join(tmpdir(), "twinlens-"));

  /** With the clones `A.pack` and `B.pack`, and with `C.ship`, all committed. */
  constructor() {
    process.on("exit", () => rmSync(this.folder, { recursive: true, force: true }));
    this.succeed("git", "init", "-q", "-b", "main");
    this.succeed("git", "config", "user.name", "Test");
    this.succeed("git", "config", "user.email", "test@example.invalid");
    this.class("A", method("pack"));
    this.class("B", method("pack"));
    this.class("C", method("ship"));
    this.commit();
  }

  write(path: string, content: string): void {
    mkdirSync(dirname(join(this.folder, path)), { recursive: true });
    writeFileSync(join(this.folder, path), content);
  }

  read(path: string): string {
    return readFileSync(join(this.folder, path), "utf8");
  }

  class(name: string, members: string, inPackage = "shop"): void {
    this.write(`src/${inPackage}/${name}.java`, `package ${inPackage};\nclass ${name} {${members}}\n`);
  }

  commit(): void {
    this.succeed("git", "add", "-A");
    this.succeed("git", "commit", "-q", "-m", "Work");
  }

  run(program: string, ...args: string[]): { status: number | null; output: string } {
    const env = { ...process.env, PRE_COMMIT_HOME: join(this.folder, ".git/pre-commit") };
    const { status, stdout, stderr, error } = spawnSync(program, args, {
      cwd: this.folder,
      encoding: "utf8",
      env,
    });
    assert.ifError(error);
    return { status, output: stdout + stderr };
  }

  succeed(program: string, ...args: string[]): string {
    const { status, output } = this.run(program, ...args);
    assert.equal(status, 0, output);
    return output;
  }
}
