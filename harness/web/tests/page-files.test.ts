// The playground with the user's own files, and the package in a page of the user's own.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "wavemill";
import { browser, Playground, pageTest } from "./browser.js";
import { DATASETS, folderWith, generated, PACKAGE, refusal } from "./support.js";

const garden = (extension: string) => readFileSync(join(DATASETS, `garden/garden.${extension}`));

pageTest(
  "a Tiled map asks for its files one by one, wherever they lay, and a reload keeps them",
  async (playground, page) => {
    await playground.drop({ "town.tmx": garden("tmx").toString().replace('"garden.tsx"', '"../art/Garden.tsx"') });
    await playground.phase("failed");
    assert.match(await page.getByRole("alert").innerText(), /Garden\.tsx/);
    await playground.drop({ "another.tsx": "<tileset/>", "garden.tsx": garden("tsx") });
    await playground.phase();
    await page.locator(".warning", { hasText: "garden.png" }).waitFor();
    await playground.drop({ "garden.png": garden("png") });
    await page.locator(".warning").waitFor({ state: "detached" });
    await playground.assertReproduced("tmx");
    const level = await playground.level();
    await page.reload();
    assert.deepEqual(await playground.level(), level);
    assert.match(await playground.command(), /^wavemill generate town\.tmx /);
  },
);

pageTest("a folder is dropped whole", async (playground, page) => {
  const folder = folderWith({
    "game/maps/town.tmx": garden("tmx").toString().replace('"garden.tsx"', '"../art/garden.tsx"'),
    "game/art/garden.tsx": garden("tsx"),
    "game/art/garden.png": garden("png"),
    "game/old/garden.png": "not this one",
    "game/README.txt": "nor this",
  });
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, "game")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  }
  await page.locator(".command", { hasText: "generate game/maps/town.tmx" }).waitFor();
  await playground.assertReproduced("png");
});

pageTest("a PNG, a text level and a recipe are each a source", async (playground, page) => {
  const picture = (await open("garden", { size: 12 })).generate().encode("png").main;
  await page.locator("[type=file]").setInputFiles(join(folderWith({ "shot.png": picture }), "shot.png"));
  await page.locator(".files").waitFor({ state: "attached" });
  await playground.type("Tile size, to cut the picture into tiles", "16");
  await playground.assertReproduced("png");
  assert.match(await playground.command(), /shot\.png --tile-size 16 /);

  await playground.drop({ "cave.txt": "#####\r\n#...#\r\n#.#.#\r\n#...#\r\n#####\r\n" });
  assert.deepEqual([...new Set((await playground.level()).flat())].sort(), ["#", "."]);
  // The files of an earlier source are not this one's, whatever their names.
  await playground.drop({ "big.toml": 'source = "cave.txt"\nsize = "17x9"' });
  await playground.phase("failed");
  await playground.drop({ "cave.txt": "xxxx\nxoox\nxoox\nxxxx\n" });
  await page.getByRole("alert").waitFor({ state: "detached" });
  assert.deepEqual([...new Set((await playground.level()).flat())].sort(), ["o", "x"]);
  assert.equal((await playground.level()).length, 9);
  await playground.assertReproduced("txt");
});

pageTest("a bad file shows the command's message", async (playground, page) => {
  const files = { "a.toml": "size = 4\nheuristic = 'entrpy'\n", "b.png": "PNG", "c.tmx": "<map", "d.pdf": "%PDF" };
  for (const [name, content] of Object.entries(files)) {
    await playground.drop({ [name]: content });
    await playground.phase("failed");
    assert.equal(await page.getByRole("alert").textContent(), refusal(`wavemill generate ${name}`, folderWith(files)));
  }
});

pageTest("names stay text, in the page and in the command", async (playground, page) => {
  const tile = "<img src=x onerror=alert(1)>'$(touch x)";
  const name = "<b>a'b $HOME.toml";
  await playground.drop({
    [name]: `size = 6\n[tiles."${tile}"]\nneighbours = ["${tile}", "b"]\n[tiles.b]\nneighbours = ["b"]`,
  });
  await playground.phase();
  await playground.field(`Weight of ${tile}`).fill("7");
  await playground.assertReproduced("csv");
  await page.locator(".tiles b").getByText(tile, { exact: true }).waitFor();
  assert.equal(await page.locator("img, .source b").count(), 0);
});

test("from a static host the page works, and so does the package's script", async () => {
  const types: Record<string, string> = { html: "text/html", js: "text/javascript", wasm: "application/wasm" };
  const asked: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    asked.push(url);
    const type = types[url.split(".")[1] ?? ""];
    response.setHeader("Content-Type", type ?? "text/html");
    response.end(type ? readFileSync(join(PACKAGE, "dist", url)) : '<link rel="icon" href="data:,">');
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const host = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const page = await browser.newPage();
  try {
    await page.goto(`${host}/playground.html`);
    await new Playground(page).phase();
    assert.deepEqual(asked, ["/playground.html"]);
    await page.goto(host);
    const tiles = await page.evaluate(
      'import("/browser.js").then(async ({ open }) => (await open("roads")).generate(9).tiles)',
    );
    assert.deepEqual(tiles, generated("roads --seed 9").tiles);
  } finally {
    await page.close();
    server.close();
  }
});
