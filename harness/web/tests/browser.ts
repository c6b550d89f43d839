// The playground in Chromium. Every test fails on a console error or a request.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import { folderWith, PACKAGE, run } from "./support.js";

export const PAGE = join(PACKAGE, "dist/playground.html");

export const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
after(() => browser.close());

/** A place on a board, as shares of its width and height. */
type Spot = [number, number];

export class Playground {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string): Locator {
    return this.page.getByLabel(name, { exact: true });
  }

  board(name = "Map"): Locator {
    return this.page.getByRole("application", { name });
  }

  /** Waits for the job to be in a phase. A change puts it back to `opening` before the next frame. */
  async phase(name = "done"): Promise<void> {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.locator(`.stage [data-phase=${name}]`).waitFor();
  }

  async choose(source: string): Promise<void> {
    await this.field("Source").selectOption({ label: source });
    await this.phase();
  }

  async type(name: string, text: string): Promise<void> {
    await this.field(name).fill(text);
    await this.field(name).blur();
  }

  async setOptions(toml: string): Promise<void> {
    if (!(await this.page.locator("textarea").isVisible())) {
      await this.page.getByText("More options").click();
    }
    await this.page.locator("textarea").fill(toml);
    await this.button("Apply").click();
  }

  async drag(from: Spot, to: Spot, name = "Map"): Promise<void> {
    await this.board(name).scrollIntoViewIfNeeded();
    const box = await this.board(name).boundingBox();
    assert.ok(box);
    await this.page.mouse.move(box.x + from[0] * box.width, box.y + from[1] * box.height);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + to[0] * box.width, box.y + to[1] * box.height);
    await this.page.mouse.up();
  }

  async drop(files: Record<string, string | Uint8Array>): Promise<void> {
    const listed = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]] as const);
    await this.page.evaluate((listed) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of listed) {
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, listed);
    await this.page
      .locator(`.files [title*=${JSON.stringify(listed[0]?.[0])}]`)
      .last()
      .waitFor({ state: "attached" });
  }

  pixels(name = "Map"): Promise<string> {
    return this.board(name)
      .locator("canvas")
      .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }

  command(): Promise<string> {
    return this.page.locator(".command").innerText();
  }

  /** The files that a button saves, out of their archive if they have one. */
  async download(button: string): Promise<Record<string, Uint8Array>> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    const bytes = new Uint8Array(readFileSync(await download.path()));
    return download.suggestedFilename().endsWith(".zip") ? unzipSync(bytes) : { [download.suggestedFilename()]: bytes };
  }

  /** The level that is shown, once it is finished, as rows of its tiles' names. */
  async level(): Promise<string[][]> {
    await this.phase();
    await this.field("Format").selectOption("json");
    const [json] = Object.values(await this.download("Save level"));
    const { tiles, names } = JSON.parse(new TextDecoder().decode(json));
    return tiles.map((row: number[]) => row.map((tile) => names[tile]));
  }

  /** Checks that the command, and the recipe too, write the very files that the page saves. */
  async assertReproduced(format: string): Promise<void> {
    await this.phase();
    await this.field("Format").selectOption(format);
    const level = await this.download("Save level");
    const files = await this.download("Save recipe");
    const recipe = Object.keys(files).find((path) => path.endsWith("wavemill-level.toml")) ?? "";
    const firstLine = new TextDecoder().decode(files[recipe]).split("\n")[0] ?? "";
    for (const line of [await this.command(), firstLine.replace(/^# /, "")]) {
      const folder = join(folderWith(files), recipe, "..");
      run(line, folder);
      for (const [path, bytes] of Object.entries(level)) {
        assert.ok(readFileSync(join(folder, path)).equals(bytes), `${path} from ${line}`);
      }
    }
  }
}

export function pageTest(
  name: string,
  work: (playground: Playground, page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const faults: string[] = [];
    context.setDefaultTimeout(60_000);
    context.on("console", (message) => faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("dialog", (dialog) => {
      faults.push(`dialog: ${dialog.message()}`);
      dialog.dismiss();
    });
    context.on("request", (request) => {
      if (!request.isNavigationRequest() && !request.url().startsWith("blob:")) {
        faults.push(`request: ${request.url()}`);
      }
    });
    try {
      const page = await context.newPage();
      await page.goto(pathToFileURL(PAGE).href);
      const playground = new Playground(page);
      await playground.phase();
      await work(playground, page);
    } finally {
      await context.close();
    }
    assert.deepEqual(faults, []);
  });
}
