import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { MARKUP, method, Project } from "./project.ts";

// With 62 groups, the last ones are packed.
const project = new Project();
for (let number = 0; number < 60; number++) {
  project.class(`First${number}`, method(`t${number.toString(36)}x`), "store");
  project.class(`Second${number}`, method(`t${number.toString(36)}x`).replaceAll("count", "total"), "store");
}
const ODD_NAME = "<img src=x onerror=alert(2)>\"'";
project.write(`src/zoo/${ODD_NAME}.java`, `package zoo; class Odd {${method("sort", "odd", MARKUP)}}`);
project.class("Even", method("sort", "even", MARKUP), "zoo");
project.succeed("twinlens", "scan", "--report", "html=report.html");

const browser = await chromium.launch({ executablePath: project.succeed("which", "chromium").trim() });
const troubles: string[] = [];
after(async () => {
  await browser.close();
  assert.deepEqual(troubles, []);
});

async function open(options: BrowserContextOptions = {}): Promise<Page> {
  const [page, url] = [
    await browser.newPage(options),
    pathToFileURL(join(project.folder, "report.html")).href,
  ];
  page.on("pageerror", (error) => troubles.push(error.message));
  page.on("console", (message) => troubles.push(message.text()));
  page.on("dialog", (dialog) => troubles.push(dialog.message()));
  page.on("request", (request) => request.url() === url || troubles.push(request.url()));
  await page.goto(url);
  return page;
}

const shown = (page: Page) => page.locator(".card:visible").count();

test("the map, the filters and the button for more choose the groups", async () => {
  const page = await open();
  assert.equal(await shown(page), 50);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await shown(page), 62);
  await page.locator("#map").getByText("shop").click();
  assert.equal(await page.locator("#count").textContent(), "1 of 62");
  await page.locator("#map").getByText("shop").click();
  await page.getByLabel("Kind").selectOption("Identical");
  assert.equal(await shown(page), 2);
});

test("a packed group is found and opened by keyboard, and its code and names stay text", async () => {
  const page = await open();
  await page.keyboard.press("/");
  await page.keyboard.type("ZOO even");
  assert.equal(await page.locator(".card[data-packed]:visible").count(), 1);
  for (const key of ["Tab", "Tab", "Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  const table = await page.locator(".pair:visible").innerText();
  assert.ok(table.includes("</td></script><img src=x onerror=alert(1)> ]]> &lt;"), table);
  assert.ok(table.includes(`${ODD_NAME}.java`), table);
  assert.equal(await page.locator("img").count(), 0);
});

test("the first groups can be read without scripts", async () => {
  const page = await open({ javaScriptEnabled: false });
  await page.locator("#g2 > summary").click();
  assert.match(await page.locator("#g2 .pair").innerText(), /int count = /);
});

test("light and dark both pass axe", async () => {
  const backgrounds = new Set();
  for (const colorScheme of ["light", "dark"] as const) {
    const page = await open({ colorScheme });
    await page.locator("#g2 > summary").click();
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
      [],
    );
    backgrounds.add(await page.evaluate("getComputedStyle(document.body).backgroundColor"));
  }
  assert.equal(backgrounds.size, 2);
});
