// Stopping a clone at birth, and keeping copies in step.

import { execFileSync } from "node:child_process";
import { INVOICE, QUOTE, session } from "./session.ts";
import { sees, seesNo, type Workbench } from "./workbench.ts";

const scenario = session({
  prepare(cwd) {
    const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null" };
    const git = (...words: string[]) => execFileSync("git", words, { cwd, env, stdio: "ignore" });
    git("init");
    git("add", ".");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Open the shop");
  },
});

async function openInvoice(code: Workbench, line: number, column: number): Promise<void> {
  await code.run("Problems: Focus on Problems View");
  await code.open(INVOICE, line, column);
  await sees(code.problem("Possible clone of Quote.estimate"));
}

scenario("a method is named while it is typed, with braces that close themselves", async (code) => {
  await openInvoice(code, 25, 1);
  for (const line of [
    "public BigDecimal subtotal(BigDecimal taxRate) {",
    "BigDecimal sum = BigDecimal.ZERO;",
    "for (Item item : items) {",
    "BigDecimal amount = item.price().multiply(BigDecimal.valueOf(item.quantity()));",
  ]) {
    // A suggestion would take the Enter.
    await code.page.keyboard.press("Escape");
    await code.page.keyboard.press("Enter");
    await code.page.keyboard.type(line);
  }
  await sees(code.problem("Looks like the start of Invoice.total (Invoice.java:11)"));
  await sees(code.problem("Possible clone of Quote.estimate"));
});

scenario("a change that the twin lacks is told, and made there too", async (code) => {
  await openInvoice(code, 18, 31);
  await code.page.keyboard.insertText(" && amount.signum() > 0");
  await sees(code.problem("The same code in Quote.estimate (Quote.java:23) was not changed"));
  await sees(code.squiggle("warning"));
  await code.quickFix("Make the same change in Quote.estimate");
  await seesNo(code.problem("was not changed"));
  await code.open(QUOTE, 23);
  await sees(code.line(/item\.taxable\(\).&&.cost\.signum\(\).>.0/));
});

scenario("the view lists the diverged copies, with the code that differs", async (code) => {
  // The sample's copies differ in a boundary too, which would compete for the title.
  await openInvoice(code, 15, 34);
  await code.page.keyboard.press("Delete");
  await code.open(INVOICE, 12, 9);
  await code.page.keyboard.insertText("if (items == null) return null; ");
  await code.run("twinlens: Show Diverged Copies");
  await code.row("Invoice.total has a check that Quote.estimate lacks").click();
  await sees(code.row("if (items == null) return null;"));
  await sees(code.row("the later change: not committed"));
  await sees(code.row("Open the shop"));
  await code.row("Quote.java:17").click();
  await sees(code.tab("Quote.java"));
  await code.viewAction("Show All Groups").click();
  await sees(code.sidebar("by removable lines"));
});

scenario("the methods that do the same job are listed", async (code) => {
  await openInvoice(code, 11, 24);
  await code.run("twinlens: Find Methods That Do the Same Job");
  await code.choice(/Quote\.estimate.*likely the same job/).click();
  await sees(code.tab("Quote.java"));
});
