// The playground: pins, redoing an area, drawing, and what a link or a reload restores.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { Playground, pageTest } from "./browser.js";

function radio(page: Page, name: string, group = "Tool") {
  return page.getByRole("group", { name: group, exact: true }).getByRole("radio", { name, exact: true });
}

/** The x and y of each cell in which two levels differ. */
function changes(before: string[][], after: string[][]): [number, number][] {
  return before.flatMap((row, y) =>
    row.flatMap((tile, x): [number, number][] => (tile === after[y]?.[x] ? [] : [[x, y]])),
  );
}

pageTest("painted pins hold, and only their surroundings change", async (playground, page) => {
  await playground.choose("terrain");
  const before = await playground.level();
  await radio(page, "Pin").check();
  await radio(page, "water", "Tile").check();
  await playground.drag([10.5 / 40, 5.5 / 20], [15.5 / 40, 5.5 / 20]);
  await playground.button("Clear 6 pins").waitFor();
  const after = await playground.level();
  assert.deepEqual(after[5]?.slice(10, 16), Array(6).fill("water"));
  const changed = changes(before, after);
  assert.ok(changed.length > 0 && changed.every(([x, y]) => x >= 7 && x <= 18 && y >= 2 && y <= 8));
  await playground.assertReproduced("txt");

  await radio(page, "forest", "Tile").check();
  await playground.drag([12.5 / 40, 6.5 / 20], [12.5 / 40, 6.5 / 20]);
  await playground.phase("failed");
  assert.match(await page.getByRole("alert").innerText(), /impossible/);
  await radio(page, "Unpin").check();
  await playground.drag([12.5 / 40, 6.5 / 20], [12.5 / 40, 6.5 / 20]);
  assert.ok(changes(after, await playground.level()).every(([x, y]) => x === 12 && y === 6));
});

pageTest("redoing an area changes nothing outside it, and can be undone", async (playground, page) => {
  const before = await playground.level();
  await radio(page, "Redo an area").check();
  await playground.drag([20.5 / 32, 15.5 / 22], [2.5 / 32, 1.5 / 22]);
  await playground.button("Solve the whole map").waitFor();
  const changed = changes(before, await playground.level());
  assert.ok(changed.length > 20 && changed.every(([x, y]) => x >= 2 && x <= 20 && y >= 1 && y <= 15));
  await playground.assertReproduced("tmx");
  await playground.button("Undo").click();
  assert.deepEqual(await playground.level(), before);
});

pageTest("a pin lands on the hexagon, or in the layer, that is pointed at", async (playground, page) => {
  await playground.choose("realm");
  await radio(page, "Pin").check();
  await playground.field("Keep the rest").uncheck();
  // Odd rows lie half a cell to the east.
  await playground.drag([5.2 / 26.5, 1.2 / 18], [5.2 / 26.5, 1.2 / 18]);
  await playground.button("Clear 1 pin").waitFor();
  await playground.drag([5.2 / 26.5, 1.7 / 18], [5.2 / 26.5, 1.7 / 18]);
  await page.locator(".command", { hasText: /--pin \S*4,1=/ }).waitFor();
  await playground.choose("buildings");
  await playground.drag([0.6, 0.01], [0.6, 0.01]);
  await page.locator(".command", { hasText: /--pin \S*\d+,0,1=/ }).waitFor();
});

pageTest("a drawing changes the levels, and outlives a reload, another source and a link", async (playground, page) => {
  await playground.button("Draw a sample").click();
  assert.ok(!(await playground.level()).flat().includes("wall"));
  const oldLink = await page
    .waitForFunction(() => location.hash && location.href)
    .then(() => page.waitForTimeout(400))
    .then(() => page.url());
  await radio(page, "wall", "Paint").check();
  await playground.drag([8.5 / 16, 6.5 / 16], [10.5 / 16, 6.5 / 16], "Drawing");
  const drawn = await playground.pixels("Drawing");
  await page.reload();
  const level = await playground.level();
  assert.ok(level.flat().includes("wall"));
  await playground.assertReproduced("png");

  await playground.choose("terrain");
  await page.goto(oldLink);
  await playground.phase();
  assert.equal(await playground.field("Source").inputValue(), "drawing:2");
  await playground.choose("Drawing 1");
  assert.ok((await playground.pixels("Drawing")) === drawn);
  assert.deepEqual(await playground.level(), level);
});

pageTest("a dataset's sample can be drawn on", async (playground) => {
  await playground.choose("dungeon");
  await playground.button("Draw on this sample").click();
  await playground.board("Drawing").waitFor();
  assert.deepEqual([...new Set((await playground.level()).flat())].sort(), ["door", "floor", "wall"]);
});

pageTest(
  "a link gives the same level in another browser",
  async (playground, page) => {
    await playground.choose("dungeon");
    await playground.type("Seed", "41");
    await playground.field("Connect all ground").check();
    await playground.phase();
    await radio(page, "Redo an area").check();
    await playground.drag([0.1, 0.1], [0.5, 0.5]);
    await playground.button("Solve the whole map").waitFor();
    const level = await playground.level();
    await playground.button("Copy a link").click();
    const link = await page.evaluate(() => navigator.clipboard.readText());

    const other = await page.context().browser()?.newPage();
    assert.ok(other);
    await other.goto(link);
    assert.deepEqual(await new Playground(other).level(), level);
    await other.goto(link.slice(0, -20));
    await other.getByText("This link is damaged").waitFor();
    await other.close();
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest("the keyboard alone reaches the tools, and pins a stroke", async (playground, page) => {
  await playground.choose("terrain");
  const tabTo = async (selector: string, key = "Tab") => {
    for (
      let presses = 0;
      !(await page.evaluate((wanted) => document.activeElement?.matches(wanted), selector));
      presses++
    ) {
      assert.ok(presses < 100, `Tab never reaches ${selector}`);
      await page.keyboard.press(key);
    }
  };
  await tabTo(".tools input");
  await page.keyboard.press("ArrowRight");
  await tabTo(".easel .board", "Shift+Tab");
  await page.keyboard.press("ArrowRight");
  await playground.field("Cell").getByText("20,10").waitFor();
  await page.keyboard.down("Shift");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.up("Shift");
  await playground.button("Clear 3 pins").waitFor();
  assert.deepEqual(
    (await playground.level()).slice(10, 13).map((row) => row[20]),
    ["water", "water", "water"],
  );
  await page.keyboard.press("Control+z");
  await playground.button("Clear 3 pins").waitFor({ state: "detached" });
});

pageTest(
  "on a phone nothing is wider than the screen, and a finger pins",
  async (playground, page) => {
    await playground.button("Draw a sample").tap();
    await playground.phase();
    await playground.type("Jobs", "3");
    await playground.button("Run a batch").tap();
    await page.getByText("3 of 3 jobs").waitFor();
    const sticksOut = await page.evaluate(() =>
      [...document.querySelectorAll("#app *")]
        .filter((part) => part.getBoundingClientRect().right > 360)
        .map((part) => part.className),
    );
    assert.deepEqual(sticksOut, []);
    await radio(page, "Pin").tap();
    await playground.board().tap();
    await playground.button("Clear 1 pin").waitFor();
  },
  { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
);

pageTest("two tabs lose neither each other's strokes nor each other's files", async (playground, page) => {
  await playground.button("Draw a sample").click();
  await playground.choose("terrain");
  const other = new Playground(await page.context().newPage());
  await other.page.goto(page.url().split("#")[0] ?? "");
  await other.choose("Drawing 1");
  await other.drag([0.1, 0.9], [0.4, 0.9], "Drawing");
  const drawn = await other.pixels("Drawing");
  await other.drop({ "b.txt": "ab\nba\n" });
  await other.phase();

  await playground.button("Undo").click();
  assert.ok((await playground.pixels("Drawing")) === drawn);
  await playground.drop({ "a.txt": "cd\ndc\n" });
  await playground.phase();
  await page.reload();
  await page.getByText("2 files kept").waitFor();
});

pageTest("a pin follows a drawn tile that is renamed", async (playground, page) => {
  await playground.button("Draw a sample").click();
  await playground.phase();
  await radio(page, "Pin").check();
  await radio(page, "grass", "Tile").check();
  await playground.drag([20.5 / 40, 14.5 / 28], [20.5 / 40, 14.5 / 28]);
  await playground.type("Tile name", "meadow");
  assert.equal((await playground.level())[14]?.[20], "meadow");
  assert.match(await playground.command(), /20,14=meadow/);
});

pageTest("the work on a source waits for it, and a starred level comes back", async (playground, page) => {
  await playground.choose("terrain");
  await radio(page, "Redo an area").check();
  await playground.drag([0.1, 0.1], [0.5, 0.5]);
  const starred = await playground.level();
  await playground.button("Star").click();
  await playground.button("Next seed").click();
  const last = await playground.level();
  assert.notDeepEqual(last, starred);
  await playground.choose("beach");
  await page.reload();
  await playground.choose("terrain");
  assert.deepEqual(await playground.level(), last);
  await playground.button("terrain, seed 1").click();
  assert.deepEqual(await playground.level(), starred);
});
