import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { method, Project, ROOT } from "./project.ts";

/** The block of docs/ci.md whose first line names a file. */
function recipe(file: string): string {
  const blocks = readFileSync(join(ROOT, "docs/ci.md"), "utf8").split(/^```\w*\n/m);
  const block = blocks.find((block) => block.split("\n")[0].includes(` ${file}`));
  assert.ok(block, file);
  return block;
}

/** The command passes with the known clones, and fails for a new one. */
function assertGuards(project: Project, program: string, ...args: string[]): void {
  project.succeed("twinlens", "scan", "--write-baseline", "twinlens-baseline.json");
  project.class("B", `int field;${method("pack")}`);
  project.succeed(program, ...args);
  project.class("B", method("pack") + method("ship"));
  const { status, output } = project.run(program, ...args);
  assert.equal(status, 1, output);
  assert.match(output, /B\.java:\d+: new: Possible clone of C\.ship/);
}

test("pre-commit", () => {
  const [hooks, project] = [new Project(), new Project()];
  hooks.write(".pre-commit-hooks.yaml", readFileSync(join(ROOT, ".pre-commit-hooks.yaml"), "utf8"));
  hooks.commit();
  hooks.succeed("git", "tag", "TAG");
  project.write(
    ".pre-commit-config.yaml",
    recipe(".pre-commit-config.yaml").replace("URL-OF-TWINLENS", hooks.folder),
  );
  project.commit();
  project.succeed("pre-commit", "install");
  assertGuards(project, "git", "commit", "-a", "-m", "Work");
});

test("Maven", () => {
  const project = new Project();
  project.write(
    "pom.xml",
    `<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId>
     <version>1</version><build><plugins>${recipe("pom.xml")}</plugins></build></project>`,
  );
  assertGuards(
    project,
    "mvn",
    "--offline",
    "--batch-mode",
    "-Dmaven.repo.local=/usr/share/maven-repo",
    "validate",
  );
  assert.match(project.read("target/cpd.xml"), /<duplication /);
});

test("Gradle", () => {
  const project = new Project();
  project.write("build.gradle", recipe("build.gradle"));
  const gradle = ["gradle", "--offline", "--no-daemon", "--gradle-user-home", ".gradle", "check"];
  assertGuards(project, "micromamba", "run", "--prefix", `${process.env.GRADLE_PREFIX}`, ...gradle);
  assert.match(project.read("build/reports/twinlens.html"), /New duplication/);
});

test("GitHub Actions and GitLab", () => {
  const project = new Project();
  for (const file of [".github/workflows/twinlens.yml", ".gitlab-ci.yml"]) project.write(file, recipe(file));
  project.succeed("actionlint");
  project.succeed("check-jsonschema", "--builtin-schema", "vendor.gitlab-ci", ".gitlab-ci.yml");
});
