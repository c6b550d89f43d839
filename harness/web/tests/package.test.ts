// The package as a program uses it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { type ErrorKind, type Job, open, rate, readRecipe, WavemillError, writeRecipe } from "wavemill";
import { DATASETS, folderWith, generated, PACKAGE, ROOT, refusal, run } from "./support.js";

const ROOM = "######\n#....#\n#....#\n#....#\n######\n";

async function assertFails(work: () => unknown, kind: ErrorKind, message: string | RegExp) {
  await assert.rejects(async () => work(), { constructor: WavemillError, kind, message });
}

test("a job in steps shows its cells narrowing, and ends in the level of one call", async () => {
  const generator = await open("terrain", { size: "9x7" });
  const job = generator.start(3);
  const { tiles } = generator.description;
  const total = tiles.reduce((sum, { weight }) => sum + weight, 0);
  const bits = tiles.reduce((sum, { weight }) => sum - (weight / total) * Math.log2(weight / total), 0);
  assert.ok(Math.abs(job.cell(4, 4).entropy - bits) < 1e-9);
  assert.equal(job.cell(4, 4).options.length, 4);
  assert.ok(job.tiles().every((tile) => tile === -1));
  job.advance(1);
  assert.equal(job.tiles().filter((tile) => tile >= 0).length, 1);
  assert.notDeepEqual(job.picture("entropy"), job.picture("tiles"));
  // Another job meanwhile must not disturb it.
  generator.generate(8);
  let level = job.advance(5);
  while (level === undefined) {
    level = job.advance(5);
  }
  assert.deepEqual(level, generator.generate(3));
  assert.equal(job.advance(), level);
});

test("pins hold for one call", async () => {
  const generator = await open("terrain");
  const pinned = generator.generate(2, { pin: { "3,4": "forest", "10..12,0": ["water", "sand"] } });
  assert.equal(pinned.at(3, 4), "forest");
  assert.ok([10, 11, 12].every((x) => ["water", "sand"].includes(pinned.at(x, 0))));
  assert.deepEqual(generator.generate(2).tiles, generated("terrain --seed 2").tiles);
  const painted = generator.generate(2, { paint: "corner.txt", files: { "corner.txt": "ff?\n?f?\n" } });
  assert.deepEqual([painted.at(0, 0), painted.at(1, 0), painted.at(1, 1)], ["forest", "forest", "forest"]);
});

test("files come from memory, from the disk, or from a folder of samples alike", async () => {
  const folder = folderWith({ "rooms/a.txt": ROOM, "rooms/b.txt": ROOM.replace("#....#", "#.##.#") });
  const files = Object.fromEntries(
    ["a", "b"].map((name) => [`rooms/${name}.txt`, readFileSync(join(folder, `rooms/${name}.txt`))]),
  );
  const { tiles } = generated("rooms --size 12", folder);
  assert.deepEqual((await open(join(folder, "rooms"), { size: 12 })).generate().tiles, tiles);
  assert.deepEqual((await open("rooms", { size: 12, files })).generate().tiles, tiles);
  assert.deepEqual((await open(["./rooms/a.txt", "rooms/b.txt"], { size: 12, files })).generate().tiles, tiles);
});

test("rows of tiles are a sample", async () => {
  const rows = ROOM.trim()
    .split("\n")
    .map((row) => [...row].map((cell) => (cell === "#" ? 7 : "floor")));
  const level = (await open(rows, { size: 12 })).generate(3);
  const folder = folderWith({ "room.csv": rows.join("\n") });
  const { tiles, names } = generated("room.csv --size 12 --seed 3", folder);
  assert.deepEqual([level.tiles, level.names], [tiles, names]);
  await assertFails(() => open([[1, 2], [1]]), "input", /row 1 of the sample does not have 2 cells/);
});

test("a reader may throw any number of times", async () => {
  const fail = () => {
    throw "no";
  };
  for (let round = 0; round < 600; round++) {
    await assertFails(() => open("room.txt", {}, { read: fail, list: fail }), "io", "room.txt: no");
  }
  await assertFails(() => open("room.txt", {}, { read: (async () => ROOM) as never }), "io", /no Promise/);
  assert.deepEqual((await open("room.txt", {}, { read: () => ROOM, list: fail })).generate().names, ["#", "."]);
});

test("jobs past the module's memory are refused, and stopping some makes room", async () => {
  const generator = await open("terrain", { size: 2500 });
  const jobs: Job[] = [];
  await assertFails(() => Array.from({ length: 100 }, () => jobs.push(generator.start())), "input", /memory is full/);
  for (const job of jobs) {
    job.stop();
  }
  generator.free();
  assert.equal((await open("terrain")).generate().tiles.length, 800);
});

test("a Tiled map finds its tileset and its picture", async () => {
  const path = join(DATASETS, "garden/garden.tmx");
  const generator = await open(path, { resemble: false });
  const { tiles, gids, layers, tilesets, tags } = generated(`'${path}' --resemble=false --seed 1`);
  assert.deepEqual(generator.generate(1).tiles, tiles);
  assert.deepEqual(generator.description.tiled, { gids, layers, tilesets });
  assert.deepEqual(
    generator.description.tiles.map((tile) => tile.tags),
    tags,
  );
  assert.deepEqual(
    [...generator.files().keys()].map((read) => read.split(".").at(-1)),
    ["png", "tmx", "tsx"],
  );
});

test("a recipe may be an object, and the recipe and the arguments of a generator make its maps", async () => {
  const tiles = { sea: { neighbours: ["sea", "land"], weight: 3 }, land: { neighbours: ["land"] } };
  const own = await open({ tiles, size: [9, 5] }, { maxRun: { land: 3 } });
  assert.equal(own.commandArguments(), undefined);
  assert.deepEqual(
    own.generate(6).tiles,
    generated("own.toml --seed 6", folderWith({ "own.toml": own.recipe() })).tiles,
  );
  const island = await open("island", { size: 15, pin: ["2,2=sand"], periodic: false });
  const folder = folderWith({ "mine.toml": island.recipe() });
  assert.deepEqual(island.generate(6).tiles, generated("mine.toml --seed 6", folder).tiles);
  assert.deepEqual(island.generate(6).tiles, generated(`${island.commandArguments()} --seed 6`).tiles);
  const recipe = { source: "island", patternSize: 2, pin: ["1,1=sand"] };
  assert.deepEqual(await readRecipe(await writeRecipe(recipe)), recipe);
});

test("a bad file or option gives the command's message", async () => {
  const files = { "bad.toml": "size = 4\nheuristic = 'entrpy'\n", "ragged.csv": "a,b\na,b,c\nb,a\n", "cut.png": "PNG" };
  for (const name of Object.keys(files)) {
    await assertFails(() => open(name, { files }), "input", refusal(`wavemill generate ${name}`, folderWith(files)));
  }
  await assertFails(() => open("iland"), "input", refusal("wavemill generate iland"));
  await assertFails(() => open("nowhere.tmx"), "input", refusal("wavemill generate nowhere.tmx"));
  await assertFails(
    () => open("terrain", { pin: "1,1=lava" }),
    "input",
    refusal("wavemill generate terrain --pin 1,1=lava"),
  );
  await assertFails(() => open("island", { paternSize: 2 } as object), "input", /did you mean `patternSize`/);
  await assertFails(() => open("island", { size: Number.NaN }), "input", /`NaN` is not a size/);
  await assertFails(() => open("island", { size: 9000 }), "input", refusal("wavemill generate island --size 9000"));
  await assertFails(() => open(""), "input", /name is empty/);
  await assertFails(() => open("island", { metrics: `regions${"+1".repeat(65)}` }), "input", /at most 64 numbers/);
  await assertFails(() => open(new Uint8Array(4) as never), "input", /not a source/);
});

test("a seed with no map says why, and the generator goes on", async () => {
  const generator = await open("terrain");
  await assertFails(() => generator.generate(0, { pin: ["0,0=water", "1,0=forest"] }), "impossible", /with these pins/);
  await assertFails(() => generator.generate(0, { pin: "99,0=water" }), "input", /outside/);
  for (const seed of [-1, 0.5, 2 ** 53, 2n ** 64n, Number.NaN, "3"]) {
    await assertFails(() => generator.generate(seed as number), "input", /is not a seed/);
  }
  assert.deepEqual(generator.generate(1).tiles, generated("terrain --seed 1").tiles);

  const beach = await open("beach", { heuristic: "random", recover: "none" });
  await assertFails(() => beach.generate(7), "no-map", /contradiction/);
  const explanation = beach.explain(7);
  const printed = JSON.parse(run("wavemill explain beach --heuristic random --recover none --seed 7 --json"));
  assert.deepEqual([explanation.text, explanation.cell], [printed.text, printed.dead_end.cell]);
});

test("an edited level is written as it is, unless it no longer fits", async () => {
  const level = (await open("terrain", { size: "3x1", ban: "forest" })).generate();
  level.tiles.fill(level.names.indexOf("forest"));
  assert.equal(new TextDecoder().decode(level.encode("txt").main), "fff\n");
  level.markers = [{ name: "key", position: [1, 0, 0] }];
  assert.deepEqual(JSON.parse(new TextDecoder().decode(level.encode("json").main)).markers, level.markers);
  for (const tile of [4, -1, 65536, 0.5, undefined]) {
    level.tiles[0] = tile as number;
    await assertFails(() => level.encode("txt"), "input", /only its source's tiles/);
  }
  await assertFails(() => level.at(3, 0), "input", /outside the 3x1 map/);
});

test("levels outlive a generator that is freed, which then refuses work", async () => {
  const generator = await open("terrain", { size: 4 });
  const level = generator.generate();
  generator.free();
  assert.ok(level.names.includes(level.at(0, 0)));
  await assertFails(() => generator.generate(), "input", /has been freed/);
});

test("levels, jobs and batches leave nothing in the module's memory", async () => {
  const generator = await open("terrain", { size: 100 });
  const work = (seed: number) => {
    generator.generate(seed).metrics();
    generator.start(seed).stop();
    generator.batch({ seed, jobs: 1 });
  };
  const moduleBytes = () => process.memoryUsage().external - process.memoryUsage().arrayBuffers;
  work(0);
  const before = moduleBytes();
  for (let seed = 0; seed < 300; seed++) {
    work(seed);
  }
  // The 300 maps alone would take 6 MB.
  assert.ok(before > 1e6 && moduleBytes() - before < 1e6, `${before} to ${moduleBytes()}`);
});

test("a rate has Wilson's interval", async () => {
  const { value, low, high } = await rate(50, 100);
  assert.deepEqual(
    [value, low, high].map((share) => share.toFixed(4)),
    ["0.5000", "0.4038", "0.5962"],
  );
  await assertFails(() => rate(3, 2), "input", /3 hits in 2 trials/);
});

test("the type of the options has each key of a recipe, and no other", () => {
  const table =
    readFileSync(join(ROOT, "harness/core/src/recipe/table.rs"), "utf8").split("const SQUARES_ONLY")[0] ?? "";
  const keys = [...table.matchAll(/^ {4}\("([a-z-]+)", /gm)].map(([, key = ""]) =>
    key.replace(/-./g, (at) => at.charAt(1).toUpperCase()),
  );
  const typed = [...readFileSync(join(PACKAGE, "package/options.ts"), "utf8").matchAll(/^ {2}(\w+)\?:/gm)].map(
    ([, key]) => key,
  );
  assert.deepEqual(typed.sort(), [...keys, "files"].sort());
});

test("the tarball installs elsewhere, where the manual's examples pass the type checker and run", () => {
  const page = readFileSync(join(ROOT, "docs/javascript.md"), "utf8");
  const examples = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
  assert.ok(examples.length >= 3);
  const cwd = folderWith({ "package.json": '{ "type": "module" }', "main.ts": examples.join("\n") });
  const tarball = execFileSync("npm", ["pack", "--silent", "--ignore-scripts", PACKAGE], {
    cwd,
    encoding: "utf8",
  }).trim();
  execFileSync("npm", ["install", "--silent", "--offline", "--no-audit", `./${tarball}`], { cwd });
  const tsc = join(PACKAGE, "node_modules/typescript/bin/tsc");
  const flags = ["--strict", "--module", "nodenext", "--target", "es2022", "main.ts"];
  execFileSync(process.execPath, [tsc, ...flags], { cwd, stdio: "inherit" });
  const printed = execFileSync(process.execPath, ["main.js"], { cwd, encoding: "utf8" });
  const { tiles, names } = generated("island --size 24x16 --seed 7");
  assert.equal(printed.split("\n")[0], names[tiles[4 * 24 + 3]]);
});
