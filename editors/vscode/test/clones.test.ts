// A refactoring session in VS Code. To add a scenario, call `scenario`; workbench.ts has the verbs.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { INVOICE, QUOTE, session, setSettings } from "./session.ts";
import { sees, seesNo, type Workbench } from "./workbench.ts";

const scenario = session();
const LENS = "1 twin: Quote.estimate";

async function openTotal(code: Workbench): Promise<void> {
  await code.open(INVOICE, 11, 24);
  await sees(code.lens(LENS));
  await sees(code.squiggle());
}

async function seesComparison(code: Workbench): Promise<void> {
  await sees(code.tab("Invoice.total:11 ↔ Quote.estimate:16"));
  await sees(code.diffSide("original").filter({ hasText: "HALF_EVEN" }));
  await sees(code.diffSide("modified").filter({ hasText: "HALF_UP" }));
  for (const side of ["original", "modified"] as const) {
    assert.equal(await code.diffSide(side).locator(".view-line").count(), 14);
  }
}

scenario("the diagnostic leads to the twin", async (code) => {
  await openTotal(code);
  await sees(code.status(/^\s*twinlens\s*$/));
  await code.run("Problems: Focus on Problems View");
  await sees(code.problem("Possible clone of Quote.estimate (Quote.java:16)"));
  await code.problem("Quote.estimate(BigDecimal)").click();
  await sees(code.tab("Quote.java"));
  await sees(code.lens("1 twin: Invoice.total"));
  await code.run("View: Toggle Panel Visibility");
});

scenario("a lens peeks at the twins, and hover tells what differs", async (code) => {
  await openTotal(code);
  await code.run("Show or Focus Hover");
  await sees(code.hover("amount → cost"));
  await seesNo(code.hover("Twin:"));
  await code.page.keyboard.press("Escape");
  await code.lens(LENS).click();
  await sees(code.peek(/Quote\.java.*BigDecimal.estimate/s));
});

scenario("compare opens the two methods and nothing else", async (code) => {
  await openTotal(code);
  await code.quickFix("Compare with Quote.estimate");
  await seesComparison(code);
  await code.closeEditors();
  await code.open(INVOICE, 15);
  await code.run("twinlens: Compare with Twin");
  await seesComparison(code);
});

scenario("with several twins, the commands offer each", async (code) => {
  await code.open("catalog/src/main/java/shop/catalog/PriceList.java", 20);
  await code.run("twinlens: Peek at Twins");
  await sees(code.peek("Locations (2)"));
  await code.page.keyboard.press("Escape");
  await code.run("twinlens: Compare with Twin");
  await code.choice("LeadImport.cells(String)").click();
  await sees(code.tab("PriceList.split:13 ↔ LeadImport.cells"));
});

scenario("marking as intended ends the warning", async (code) => {
  await openTotal(code);
  await code.quickFix("Mark as intended");
  await sees(code.line('@SuppressWarnings("twinlens")'));
  await seesNo(code.squiggle());
  await seesNo(code.lens(LENS));
});

scenario("the Clones view ranks, opens, compares and filters", async (code) => {
  await code.showClones();
  await sees(code.sidebar("3 groups, by removable lines"));
  await sees(code.row("Copied blocks"));
  assert.match(await code.row("lines").first().innerText(), /36 lines · 3 × /);
  await code.row("2 × total").click();
  await code.row("Quote.java:16").click();
  await sees(code.tab("Quote.java"));
  await code.row("Quote.java:16").getByLabel("Compare").click();
  await seesComparison(code);

  await code.viewAction("Show Only Clones of the Open File").click();
  await sees(code.sidebar("1 group in Quote.java"));
  await seesNo(code.row("3 × "));
  await code.open("catalog/src/main/java/shop/catalog/Item.java");
  await sees(code.sidebar("No clones in Item.java"));
  await code.viewAction("Show Clones of All Files").click();
  await sees(code.row("3 × "));
});

scenario("editing a copy ends its warning and its group", async (code) => {
  await code.showClones();
  await sees(code.row("2 × total"));
  await code.open(QUOTE, 17);
  await sees(code.squiggle());
  await code.replaceLines(12, "        return Prices.of(items, taxRate);");
  await seesNo(code.squiggle());
  await seesNo(code.lens("twin"));
  await sees(code.sidebar("2 groups"));
  await seesNo(code.row("2 × total"));
});

scenario("a copied block in closed files is compared from the view", async (code) => {
  await code.showClones();
  await code.row("Copied blocks").click();
  await code.row("12 lines · 2 × letter").click();
  await code.row("12 lines · 2 × letter").getByLabel("Compare").click();
  await sees(code.tab("Reminder.letter:25 ↔ Parcel.printLabel:18"));
  await sees(code.diffSide("modified").filter({ hasText: "postcode" }));
  assert.equal(await code.diffSide("modified").locator(".view-line").count(), 12);
});

scenario("accepting the group writes twinlens.toml", async (code) => {
  const file = join(code.folder, "twinlens.toml");
  await openTotal(code);
  await code.quickFix("Accept the whole group");
  await seesNo(code.squiggle());
  assert.match(readFileSync(file, "utf8"), /Quote\.estimate/);
  rmSync(file);
  await sees(code.squiggle());
});

scenario("only settings that the user set override twinlens.toml", async (code) => {
  const file = join(code.folder, "twinlens.toml");
  await openTotal(code);
  writeFileSync(file, 'severity = "error"\n');
  await sees(code.squiggle("error"));
  setSettings(code.folder, { "twinlens.severity": "warning" });
  await sees(code.squiggle("warning"));
  setSettings(code.folder, {});
  await sees(code.squiggle("error"));
  writeFileSync(file, "severity = 3\n");
  await sees(code.status("twinlens").locator(".codicon-warning"));
  rmSync(file);
  await sees(code.squiggle());
});
