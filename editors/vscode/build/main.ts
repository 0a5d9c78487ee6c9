// Assembles the extension in dist/ and packs it. Run by scripts/package-vscode.

import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";
import { build, type Metafile } from "esbuild";
import { parse } from "smol-toml";
import { settingsOf } from "./settings.ts";

const SOURCE = join(import.meta.dirname, "..");
const REPOSITORY = join(SOURCE, "../..");
const DIST = join(SOURCE, "dist");

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

function manifest(version: string): object {
  const {
    type: _t,
    scripts: _s,
    devEngines: _e,
    dependencies: _d,
    devDependencies: _v,
    ...own
  } = JSON.parse(read(SOURCE, "package.json"));
  const schema = JSON.parse(read(REPOSITORY, "twinlens.schema.json"));
  Object.assign(own.contributes.configuration.properties, settingsOf(schema));
  return { ...own, version, files: ["**"] };
}

/** The project's own licences, then those of the packages in the bundle. */
function licences(bundle: Metafile): string {
  const packages = Object.keys(bundle.inputs).flatMap(
    (path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? [],
  );
  const textsIn = (title: string, folder: string) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `==== ${title}\n\n${read(folder, name)}`);
  const bundled = [...new Set(packages)].flatMap((path) =>
    textsIn(path.replace(/.*node_modules\//, ""), join(SOURCE, path)),
  );
  return [...textsIn("twinlens", REPOSITORY), ...bundled].join("\n");
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      target: { type: "string" },
      binary: { type: "string" },
      notices: { type: "string" },
      out: { type: "string" },
    },
  });
  const target = values.target ?? `${process.platform}-${process.arch}`;
  if (!values.binary) throw new Error("--binary is missing");
  const { version } = parse(read(REPOSITORY, "Cargo.toml")).package as { version: string };

  rmSync(DIST, { recursive: true, force: true });
  const { metafile } = await build({
    absWorkingDir: SOURCE,
    entryPoints: ["src/extension.ts"],
    outdir: DIST,
    bundle: true,
    external: ["vscode"],
    platform: "node",
    // The extension runs on the Node.js inside VS Code, which is 20 in the oldest one that it supports.
    target: "node20",
    minify: true,
    metafile: true,
  });
  writeFileSync(join(DIST, "package.json"), JSON.stringify(manifest(version), null, 2));
  writeFileSync(join(DIST, "LICENSE.txt"), licences(metafile));
  for (const name of ["README.md", "media"])
    cpSync(join(SOURCE, name), join(DIST, name), { recursive: true });
  const server = join(DIST, "server", target.startsWith("win32") ? "twinlens.exe" : "twinlens");
  cpSync(values.binary, server, { dereference: true });
  chmodSync(server, 0o755);
  if (values.notices) cpSync(values.notices, join(DIST, "server", "THIRD-PARTY.txt"));

  const packagePath = values.out ?? join(REPOSITORY, "target", `twinlens-${version}-${target}.vsix`);
  mkdirSync(dirname(packagePath), { recursive: true });
  await createVSIX({ cwd: DIST, packagePath, target, dependencies: false, allowMissingRepository: true });
}

main().catch((error: Error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 2;
});
