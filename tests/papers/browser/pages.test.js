// The pages of `twinlens serve` and `twinlens submissions`, in Chromium.
// With SCREENSHOTS set to a folder, a picture of each is left there.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const ORIGINAL = `class Stock {
    int restock(List<Shelf> shelves, int least) {
        int ordered = 0;
        // perishables are ordered by the kitchen
        for (Shelf shelf : shelves) {
            if (shelf.isPerishable() || shelf.count() >= least) {
                continue;
            }
            int missing = least - shelf.count();
            supplier.order(shelf.item(), missing, "<img src=x onerror=alert('é')>");
            ordered += missing;
        }
        return ordered;
    }
}`;
const COPY = ORIGINAL.replaceAll("missing", "gap").replace("return", "log.info(ordered);\n        return");
const UNRELATED = "long gcd(long a, long b) { while (b != 0) { long r = a % b; a = b; b = r; } return a; }";

const folder = mkdtempSync(join(tmpdir(), "twinlens-"));
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
const server = spawn("twinlens", ["serve", "--port", "0"], { cwd: folder, stdio: ["ignore", "pipe", 2] });
after(async () => {
  server.kill();
  await browser.close();
  rmSync(folder, { recursive: true });
});
assert.ok(server.stdout);
const [url] = await once(createInterface(server.stdout), "line");

/**
 * Fails on a script's error, a breach of the page's own policy or a dialog.
 * @param {string} name
 * @param {(page: import("playwright-core").Page) => Promise<void>} use
 */
function inBrowser(name, use) {
  test(name, async () => {
    const page = await browser.newPage();
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on("console", (line) => line.text().includes("Security Policy") && faults.push(line.text()));
    await use(page);
    const pictures = process.env.SCREENSHOTS;
    if (pictures) await page.screenshot({ path: join(pictures, `${name}.png`), fullPage: true });
    assert.deepEqual(faults, []);
    assert.equal(await page.locator("img").count(), 0);
  });
}

inBrowser("an upload and a paste are compared", async (page) => {
  await page.goto(url);
  const buffer = Buffer.from(`\ufeff${ORIGINAL}`, "utf16le");
  await page.getByLabel("Upload the first").setInputFiles({ name: "Stock.java", mimeType: "", buffer });
  await page.waitForFunction(() => document.querySelector("textarea")?.value.includes("'é'"));
  await page.getByLabel("Second file", { exact: true }).fill(COPY);
  await page.getByRole("button", { name: "Compare" }).click();
  await page.locator("#forest .clone").waitFor();
  assert.match(await page.locator("#astnn").innerText(), /Clone\s+Distance \d\.\d{3}/);
  assert.match(await page.locator(".pair th").first().innerText(), /^Stock\.java · Stock\.restock/);
  assert.equal(await page.locator(".pair mark.r").last().innerText(), "gap");
  assert.equal(await page.evaluate(() => localStorage.length + document.cookie.length), 0);
});

inBrowser("the sliders change the verdicts", async (page) => {
  await page.goto(url);
  await page.locator("textarea").first().fill(ORIGINAL);
  await page.locator("textarea").last().fill(UNRELATED);
  await page.locator("[name=threshold]").fill("2");
  await page.locator("#astnn .clone").waitFor();
  await page.locator("#forest .other").waitFor();
  await page.locator("[name=margin]").fill("0.05");
  await page.getByText("threshold 0.05, margin 0.05: score 0.00").waitFor();
  await page.locator("[name=probability]").fill("0");
  await page.locator("#forest .clone").waitFor();
  await page.locator("textarea").last().fill("");
  assert.equal(await page.locator("main").innerText(), "");
});

inBrowser("bad input gets a reason", async (page) => {
  await page.goto(url);
  const buffer = Buffer.alloc(2 ** 20 + 1, " ");
  await page.getByLabel("Upload the first").setInputFiles({ name: "Big.java", mimeType: "", buffer });
  await page.getByText("Big.java is larger than the limit of 1 MB").waitFor();
  await page.locator("textarea").first().fill(ORIGINAL);
  await page.locator("textarea").last().fill("Dear diary");
  await page.getByRole("button", { name: "Compare" }).click();
  await page.getByText("Second file: no method was found").waitFor();
});

inBrowser("the report on submissions leads to the code", async (page) => {
  for (const [name, code] of Object.entries({ ann: ORIGINAL, "<img src=x>": COPY, cat: UNRELATED })) {
    writeFileSync(join(folder, `${name}.java`), code);
  }
  const report = ["submissions", folder, "--format", "html"];
  await page.setContent(execFileSync("twinlens", report, { encoding: "utf8" }));
  const target = await page.getByRole("link", { name: "side by side" }).getAttribute("href");
  assert.match(await page.locator(`${target} h2`).innerText(), /^1\. <img src=x>\.java and ann\.java/);
  assert.equal(await page.locator(`${target} .pair mark.r`).last().innerText(), "missing");
});
