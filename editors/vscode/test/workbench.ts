// What a user does in a VS Code window. All knowledge of its HTML is here.

import { join } from "node:path";
import type { Locator, Page } from "playwright-core";

const ATTEMPT_MS = 5000;
const ATTEMPTS = 12;

type Text = string | RegExp;

export const sees = (locator: Locator) => locator.filter({ visible: true }).first().waitFor();
export const seesNo = (locator: Locator) =>
  locator.filter({ visible: true }).first().waitFor({ state: "detached" });

export class Workbench {
  readonly page: Page;
  readonly folder: string;

  constructor(page: Page, folder: string) {
    this.page = page;
    this.folder = folder;
  }

  private find(selector: string, hasText?: Text): Locator {
    return this.page.locator(selector, { hasText }).filter({ visible: true });
  }

  lens = (text: Text) => this.find(".codelens-decoration a", text);
  squiggle = (severity = "info") => this.find(`.editor-instance .squiggly-${severity}`);
  line = (text: Text) => this.find(".editor-instance .view-line", text);
  problem = (text: Text) => this.find(".markers-panel .monaco-list-row", text);
  peek = (text: Text) => this.find(".peekview-widget", text);
  hover = (text: Text) => this.find(".monaco-hover", text);
  tab = (text: Text) => this.find(".tab.active", text);
  status = (text: Text) => this.find(".statusbar-item", text);
  notification = (text: Text) => this.find(".notification-list-item", text);
  sidebar = (text?: Text) => this.find(".part.sidebar", text);
  viewAction = (label: string) => this.find(".part.sidebar .title-actions").getByLabel(label);
  choice = (text: Text) => this.find(".quick-input-list .monaco-list-row", text).first();
  row = (text?: Text) => this.find(".part.sidebar .customview-tree .monaco-list-row", text);
  setting = (text: Text) => this.find(".setting-item-contents", text);
  diffSide = (side: "original" | "modified") =>
    this.find(`.monaco-diff-editor .editor.${side} .view-lines:not(.line-delete)`);

  /** Types into the quick input, and picks the row with `label`. */
  private async pick(typed: string, label: string): Promise<void> {
    // The list is not updated when an extension loads late.
    await this.retry(async () => {
      await this.page.keyboard.press("F1");
      await this.find(".quick-input-box input").fill(typed, { timeout: ATTEMPT_MS });
      await this.choice(label).waitFor({ timeout: ATTEMPT_MS });
    });
    await this.choice(label).click();
  }

  async showClones(): Promise<void> {
    // An editor that has just been closed may still take the focus back.
    await this.retry(async () => {
      await this.run("twinlens: Show Clones");
      await this.find(".part.sidebar:focus-within .customview-tree").first().waitFor({ timeout: ATTEMPT_MS });
    });
  }

  private async retry(steps: () => Promise<void>): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await steps();
      } catch (error) {
        if (attempt === ATTEMPTS) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }

  /** Runs a command of the palette. */
  async run(command: string): Promise<void> {
    await this.pick(`>${command}`, command);
  }

  /** Opens a file, named relative to the folder, with the cursor at a line and column. */
  async open(path: string, line = 1, column = 1): Promise<void> {
    const name = path.replace(/.*\//, "");
    await this.pick(`${join(this.folder, path)}:${line}:${column}`, name);
    await sees(this.tab(name));
    await sees(this.status(`Ln ${line}, Col ${column}`));
  }

  /** Runs a quick fix at the cursor. */
  async quickFix(title: string): Promise<void> {
    await sees(this.find(".editor-instance [class*=lightbulb], .editor-instance [class*=light-bulb]"));
    await this.page.keyboard.press("Control+.");
    const focused = this.find(".action-widget .monaco-list-row.focused");
    await sees(this.find(".action-widget .monaco-list-row", title));
    // The menu ignores a click until the pointer has moved over it.
    while (!(await focused.innerText()).includes(title)) await this.page.keyboard.press("ArrowDown");
    await this.page.keyboard.press("Enter");
  }

  /** Replaces whole lines, starting at the cursor's. */
  async replaceLines(count: number, text: string): Promise<void> {
    for (let line = 0; line < count; line++) await this.page.keyboard.press("Shift+ArrowDown");
    await this.page.keyboard.insertText(`${text}\n`);
  }

  async trust(): Promise<void> {
    await this.run("Workspaces: Manage Workspace Trust");
    await this.find(".workspace-trust-editor .monaco-button", /^Trust/)
      .first()
      .click();
    await seesNo(this.status("Restricted Mode"));
    await this.closeEditors();
  }

  /** Closes every editor without saving. */
  async closeEditors(): Promise<void> {
    await this.page.keyboard.press("Escape");
    for (let open = await this.find(".tab").count(); open > 0; open--) {
      await this.run("View: Revert and Close Editor");
      await this.find(".tab")
        .nth(open - 1)
        .waitFor({ state: "detached" });
    }
  }
}
