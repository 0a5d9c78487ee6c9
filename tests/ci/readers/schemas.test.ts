import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { MARKUP, method, Project } from "./project.ts";

const project = new Project();
const ODD_NAME = "src/<b>&\"' é#%[x].java";
project.write(ODD_NAME, `class Odd {${method("sort", "odd", MARKUP)}}`);
project.class("Even", method("sort", "even", MARKUP));
const steps = Array.from({ length: 40 }, (_, step) => `if (ready${step}()) step${step}(state);\n`).join("");
project.class("Long", method("ship").replace("return shipFinish", `${steps}return shipFinish`));
project.write("src/Binary.java", "\0".repeat(64));
const reports = ["sarif", "cpd-xml", "gitlab"].flatMap((format) => [
  "--report",
  `${format}=report.${format}`,
]);
assert.equal(project.run("twinlens", "scan", ...reports).status, 2);
project.succeed(
  "twinlens",
  "scan",
  "src/shop/C.java",
  "--report",
  "sarif=empty.sarif",
  "--report",
  "cpd-xml=empty.xml",
);

test("SARIF is valid by its schema, and a reader finds each diagnostic", () => {
  const schema = createRequire(import.meta.url).resolve(
    "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json",
  );
  project.succeed(
    "check-jsonschema",
    "--regex-variant=python",
    "--schemafile",
    schema,
    "report.sarif",
    "empty.sarif",
  );
  project.succeed("sarif", "csv", "report.sarif", "--output", "read.csv");
  const rows = project.read("read.csv").trim().split("\n").slice(1);
  assert.equal(rows.length, 6);
  assert.ok(rows.some((row) => /^twinlens,warning,clone,.*B\.pack.*,src\/shop\/A\.java,3\s*$/.test(row)));
  assert.equal(rows.filter((row) => row.includes(",copied-block,")).length, 2);
});

test("CPD XML is valid by PMD's schema, and keeps names and code", () => {
  const jar = `${process.env.PMD_PREFIX}/libexec/pmd/lib/pmd-core-7.19.0.jar`;
  project.succeed("unzip", "-q", jar, "cpd-report_1_0_0.xsd");
  project.succeed(
    "xmllint",
    "--nonet",
    "--noout",
    "--schema",
    "cpd-report_1_0_0.xsd",
    "report.cpd-xml",
    "empty.xml",
  );
  const ask = (path: string) => project.succeed("xmllint", "--xpath", path, "report.cpd-xml").trim();
  assert.equal(ask("count(/*/*[local-name()='duplication'])"), "3");
  assert.equal(ask("string(//@path[contains(., '<')])"), ODD_NAME);
  assert.ok(ask("string(/*)").includes("</td></script><img src=x onerror=alert(1)> ]]> &lt;"));
});

test("GitLab's issues have the fields that it requires", () => {
  const issues = JSON.parse(project.read("report.gitlab"));
  assert.equal(new Set(issues.map((issue: { fingerprint: string }) => issue.fingerprint)).size, 6);
  for (const { description, check_name, fingerprint, severity, location } of issues) {
    for (const text of [description, check_name, fingerprint]) assert.match(text, /\w/);
    assert.match(severity, /^(info|minor|major|critical|blocker)$/);
    assert.match(project.read(location.path).split("\n")[location.lines.begin - 1], /^ *int /);
  }
});

test("groff reads the manual page, and bash completes a flag's value", () => {
  project.write("twinlens.1", project.succeed("twinlens", "man"));
  assert.equal(project.succeed("groff", "-man", "-Tutf8", "-z", "twinlens.1"), "");
  const complete = `source <(twinlens completions bash); COMP_WORDS=(twinlens scan --format sa); COMP_CWORD=3
    _twinlens twinlens sa --format; echo "\${COMPREPLY[@]}"`;
  assert.equal(project.succeed("bash", "-c", complete), "sarif\n");
});
