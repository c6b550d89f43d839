// The playground: watching a job, changing it as it runs, failing and stopping.

import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { datasets } from "wavemill";
import { PAGE, pageTest } from "./browser.js";
import { PACKAGE, ROOT, run } from "./support.js";

test("the page is under 6 MB, and its module does not tell where it was built", () => {
  assert.ok(statSync(PAGE).size < 6e6);
  const module = readFileSync(join(PACKAGE, "dist/wavemill.wasm"));
  assert.ok(!module.includes(ROOT) && !module.includes(join(homedir(), ".cargo")));
});

pageTest("the first map is the command's picture of seed 0", async (playground, page) => {
  await playground.field("Format").selectOption("png");
  const saved = Buffer.from((await playground.download("Save level"))["level-0.png"] ?? []).toString("base64");
  const redrawn = await page.evaluate(async (saved) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${saved}` });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d")?.drawImage(image, 0, 0);
    return canvas.toDataURL();
  }, saved);
  assert.ok((await playground.pixels()) === redrawn);
  assert.equal(await playground.command(), "wavemill generate garden --seed 0 -o level-0.png");
  await playground.assertReproduced("png");
});

pageTest("each dataset gives a level, which its command makes again", async (playground) => {
  for (const { name } of await datasets()) {
    await playground.choose(name);
    await playground.assertReproduced("json");
  }
});

pageTest("a step decides one cell, and a cell shows the tiles that it has left", async (playground, page) => {
  await playground.choose("terrain");
  const finished = await playground.level();
  const decided = () => page.locator(".stage progress").evaluate((bar: HTMLProgressElement) => bar.value * 800);
  await playground.button("Step").click();
  await playground.phase("search");
  assert.equal(await decided(), 0);
  await playground.board().hover({ position: { x: 2, y: 2 } });
  await playground.field("Cell").getByText("4 tiles left, 1.88 bits").waitFor();
  assert.match(await playground.field("Cell").innerText(), /^0,0.*grass\s+\(38\.5%.*forest\s+\(30\.8%/s);

  const before = await playground.pixels();
  await playground.button("Step").click();
  await page.waitForFunction(() => document.querySelector<HTMLProgressElement>(".stage progress")?.value === 1 / 800);
  const blended = await playground.pixels();
  assert.notEqual(blended, before);
  await playground.field("Entropy").check();
  await page.waitForFunction(
    (old) => document.querySelector<HTMLCanvasElement>(".easel canvas")?.toDataURL() !== old,
    blended,
  );
  assert.equal(await decided(), 1);
  await playground.button("Finish").click();
  assert.deepEqual(await playground.level(), finished);
});

pageTest("playing goes through the collapse and the refinement to the same level", async (playground, page) => {
  const finished = await playground.pixels();
  await playground.button("Play").click();
  await playground.phase("search");
  await playground.phase("refinement");
  await playground.button("Pause").click();
  await page.getByText("Paused in the refinement").waitFor();
  await page.waitForTimeout(300);
  const paused = await playground.pixels();
  await page.waitForTimeout(300);
  assert.ok((await playground.pixels()) === paused && paused !== finished);
  await playground.field("Speed").fill("16");
  await playground.button("Play").click();
  await playground.phase();
  assert.ok((await playground.pixels()) === finished);
});

pageTest("settings change while it plays, and the command follows them", async (playground, page) => {
  await playground.choose("island");
  await playground.field("Speed").fill("1");
  await playground.button("Play").click();
  await playground.phase("search");
  await playground.type("Width", "21");
  await playground.type("Seed", "18446744073709551615");
  await playground.field("Heuristic").selectOption("scanline");
  await playground.field("Pattern size").selectOption("2");
  await playground.field("Weight of forest").fill("7");
  await page.locator(".command:not(.stale)", { hasText: "forest=4" }).waitFor();
  await playground.phase("search");
  await playground.button("Finish").click();
  await playground.assertReproduced("txt");
  const words = "--size 21x20 --model overlapping --pattern-size 2 --heuristic scanline --weight forest=4";
  assert.ok((await playground.command()).includes(`island ${words} --seed 18446744073709551615`));
});

pageTest("a failure shows the dead cell and the words of explain", async (playground, page) => {
  await playground.choose("beach");
  await playground.field("Heuristic").selectOption("random");
  await playground.field("At a contradiction").selectOption("none");
  await playground.phase("failed");
  const { text, dead_end } = JSON.parse(run("wavemill explain beach --heuristic random --recover none --json"));
  const mark = await page.locator(".dead:not(.ring)").boundingBox();
  const board = await playground.board().boundingBox();
  assert.ok(mark && board);
  const x = ((mark.x + mark.width / 2 - board.x) / board.width) * 40;
  const y = ((mark.y + mark.height / 2 - board.y) / board.height) * 20;
  assert.deepEqual([Math.floor(x), Math.floor(y), 0], dead_end.cell);
  assert.equal(await page.getByRole("alert").textContent(), text);
});

pageTest("a job of minutes is stopped or replaced, and the page goes on", async (playground, page) => {
  await playground.type("Width", "1500");
  await playground.type("Height", "1500");
  await playground.button("Stop").click();
  await playground.phase("stopped");
  await playground.button("Finish").click();
  await page.waitForTimeout(500);
  await playground.choose("terrain");
  assert.equal((await playground.level()).length, 20);
});

pageTest("a wrong option shows its message, and undo takes it back", async (playground, page) => {
  await playground.choose("terrain");
  await playground.setOptions('size = 5\nbordre = "water"');
  await playground.phase("failed");
  assert.match(await page.getByRole("alert").innerText(), /2 \| bordre = "water".*did you mean `border`/s);
  await playground.button("Undo").click();
  await playground.phase();
  await playground.setOptions("size = 5\n[tiles.water]\nweight = 40");
  await playground.assertReproduced("txt");
});
