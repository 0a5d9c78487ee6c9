import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { method, Project } from "./project.ts";

interface Answer {
  findings: { name: string; start_line: number; copies: { name: string; source?: string }[] }[];
  warnings: string[];
}

async function start(context: TestContext) {
  const [project, client] = [new Project(), new Client({ name: "test", version: "1" })];
  await client.connect(new StdioClientTransport({ command: "twinlens", args: ["mcp", project.folder] }));
  context.after(() => client.close());
  // From this list the client learns the output schemas, and then holds every answer to them.
  const { tools } = await client.listTools();
  const call = (name: string, args: Record<string, string> = {}) =>
    client.callTool({ name, arguments: args });
  const ask = async (...question: Parameters<typeof call>) => {
    const result = await call(...question);
    assert.ok(!result.isError, JSON.stringify(result));
    return result.structuredContent as Answer;
  };
  return { project, tools, call, ask };
}

const pairs = ({ findings }: Answer) =>
  findings.map(({ name, copies }) =>
    [name, ...copies.map((copy) => copy.name)].join(" ").replaceAll("(List, int)", ""),
  );

async function eventually(holds: () => Promise<boolean>): Promise<void> {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 600, "the index never caught up");
    await setTimeout(50);
  }
}

test("a draft finds the method that exists, and leaves no trace", async (context) => {
  const { tools, ask } = await start(context);
  assert.deepEqual(tools.map((tool) => tool.name).sort(), [
    "clones_in_changes",
    "clones_in_file",
    "find_similar",
  ]);
  const draft = method("ship", "send").replaceAll("count", "total");
  const answer = await ask("find_similar", { code: draft });
  assert.deepEqual(pairs(answer), ["Snippet.send C.ship"]);
  assert.equal(answer.findings[0].start_line, 2);
  assert.equal(answer.findings[0].copies[0].source, method("ship").trim());
  const statements = draft.slice(draft.indexOf("{") + 1, draft.lastIndexOf("}"));
  assert.deepEqual(pairs(await ask("find_similar", { code: statements })), ["Snippet.statements() C.ship"]);
  assert.deepEqual(pairs(await ask("find_similar", { code: method("other") })), []);
  assert.deepEqual(pairs(await ask("clones_in_file", { path: "src/shop/C.java" })), []);
});

test("a file's clones and a change's are right at once after a write", async (context) => {
  const { project, ask } = await start(context);
  assert.deepEqual(pairs(await ask("clones_in_changes")), []);
  project.class("B", method("pack") + method("ship"));
  assert.deepEqual(pairs(await ask("clones_in_changes")), ["B.ship C.ship"]);
  assert.deepEqual(pairs(await ask("clones_in_changes", { path: "src/shop/A.java" })), []);
  assert.deepEqual(pairs(await ask("clones_in_file", { path: "src/shop/B.java" })), [
    "B.pack A.pack",
    "B.ship C.ship",
  ]);
  project.commit();
  assert.deepEqual(pairs(await ask("clones_in_changes")), []);
  assert.deepEqual(pairs(await ask("clones_in_changes", { since: "HEAD~1" })), ["B.ship C.ship"]);
});

test("the index follows the disk and the settings", async (context) => {
  const { project, ask } = await start(context);
  const similar = () => ask("find_similar", { code: method("load") });
  await similar();
  project.class("D", method("load"), "dock");
  await eventually(async () => (await similar()).findings.length === 1);
  project.write("twinlens.toml", 'exclude = ["dock"]');
  await eventually(async () => (await similar()).findings.length === 0);
  project.write("twinlens.toml", "exclud = 1");
  await eventually(async () => (await similar()).warnings.join().includes("did you mean `exclude`"));
});

test("an unreadable file is a warning until it is mended", async (context) => {
  const { project, ask } = await start(context);
  const warnings = async () => (await ask("find_similar", { code: method("load") })).warnings.join();
  project.write("Odd.java", "\0".repeat(100));
  await eventually(async () => (await warnings()).startsWith("skipped Odd.java: a binary file"));
  project.write("Odd.java", "class Odd {}");
  await eventually(async () => (await warnings()) === "");
});

test("a bad question gets a reason, and the server goes on", async (context) => {
  const { call, ask } = await start(context);
  const cases: [string, Record<string, string>, RegExp][] = [
    ["find_similar", { code: "parse a date" }, /too short/],
    ["clones_in_file", { path: "Missing.java" }, /Missing\.java: /],
    ["clones_in_file", { path: ".." }, /is outside/],
    ["clones_in_file", { path: ".git/HEAD" }, /is not read/],
    ["clones_in_changes", { since: "nowhere" }, /no revision nowhere/],
  ];
  for (const [tool, args, reason] of cases) {
    const { isError, content } = await call(tool, args);
    assert.ok(isError, tool);
    assert.match(JSON.stringify(content), reason);
  }
  assert.deepEqual(pairs(await ask("clones_in_file", { path: "src/shop/A.java" })), ["A.pack B.pack"]);
});
