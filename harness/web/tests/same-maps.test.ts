// WebAssembly has 32-bit sizes and its own vector instructions, and must give the command's maps all the same.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { datasets, type Format, type Options, open } from "wavemill";
import { DATASETS, folderWith, generated, run } from "./support.js";

async function assertSame(source: string, options: Options, flags: string, seeds: bigint[] = [0n, 1n]) {
  const generator = await open(source, options);
  for (const seed of seeds) {
    const level = generator.generate(seed);
    const { tiles, size, names, markers, metrics, contradictions } = generated(`'${source}' ${flags} --seed ${seed}`);
    assert.deepEqual(
      { ...level, seed: 0, metrics: level.metrics() },
      { seed: 0, tiles, size, names, markers, metrics, contradictions },
    );
  }
}

for (const { name } of await datasets()) {
  test(`${name} gives the command's maps`, () => assertSame(name, {}, "", [0n, 2n ** 64n - 2n]));
}

const CASES: [string, Options, string][] = [
  [
    "terrain",
    { size: [70, 33], heuristic: "hilbert", pick: "least-used" },
    "--size 70x33 --heuristic hilbert --pick least-used",
  ],
  ["beach", { heuristic: "random", recover: "backtrack" }, "--heuristic random --recover backtrack"],
  ["beach", { heuristic: "mrv", recover: "repair", periodic: true }, "--heuristic mrv --recover repair --periodic"],
  ["island", { heuristic: "spiral", propagation: "full" }, "--heuristic spiral --propagation full"],
  ["island", { patternSize: 4, size: 24 }, "--pattern-size 4 --size 24"],
  ["island", { origin: [-5_000_000_000, 70] }, "--origin -5000000000,70"],
  ["island", { resemble: true, share: { water: "60%" } }, "--resemble --share water=60%"],
  ["island", { fix: "carve", startGoal: true, marker: { gem: 4 } }, "--fix carve --start-goal --marker gem=4"],
  ["terrain", { count: { forest: [30, 40] }, mirror: "x" }, "--count forest=30..40 --mirror x"],
  ["terrain", { spacing: "forest=4", maxRun: "water=5" }, "--spacing forest=4 --max-run water=5"],
  ["terrain", { pin: { "3,4": "forest" }, weight: { water: 3 } }, "--pin 3,4=forest --weight water=3"],
  ["terrain", { forbid: "grass:forest:north", path: "0,0:39,19" }, "--forbid grass:forest:north --path 0,0:39,19"],
  ["dungeon", { border: "wall", connect: true, locks: 2 }, "--border wall --connect --locks 2"],
  ["dungeon", { fix: "fill", metrics: "all" }, "--fix fill --metrics all"],
  [
    "dungeon",
    { size: 16, improve: "path_length", improveSteps: 300 },
    "--size 16 --improve path_length --improve-steps 300",
  ],
  ["roads", { size: 12, connect: true, noLoops: true }, "--size 12 --connect --no-loops"],
  [
    "terrain",
    { count: { water: [0, 2 ** 40] }, spacing: { forest: 2 ** 40 } },
    `--count water=0..${2 ** 40} --spacing forest=${2 ** 40}`,
  ],
  ["realm", { startGoal: true }, "--start-goal"],
  ["garden", { size: "20x14", patternSize: 2, startGoal: true }, "--size 20x14 --pattern-size 2 --start-goal"],
  [join(DATASETS, "dungeon/dungeon.txt"), { size: 20 }, "--size 20"],
];

for (const [source, options, flags] of CASES) {
  test(`so does ${source.split("/").at(-1)} ${flags}`, () => assertSame(source, options, flags));
}

const FILES: [string, Format[]][] = [
  ["dungeon --start-goal", ["png", "txt", "csv", "json", "tmx", "tmj", "gif"]],
  ["garden --start-goal", ["tmx", "png"]],
  ["town --start-goal", ["json"]],
  ["buildings", ["vox", "png"]],
  ["melody", ["mid"]],
];

for (const [words, formats] of FILES) {
  test(`${words} is encoded as the command writes it`, async () => {
    const [source = "", flag] = words.split(" ");
    const level = (await open(source, { startGoal: flag ? true : undefined })).generate(4);
    for (const format of formats) {
      const folder = folderWith();
      run(`wavemill generate ${words} --seed 4 -o level.${format}`, folder);
      const { main, assets, markers } = level.encode(format);
      const files = {
        [`level.${format}`]: main,
        ...assets,
        ...(markers && { [`level.${format}.markers.json`]: markers }),
      };
      const written = run("find . -type f ! -name .wavemill.log", folder).trim().split("\n");
      assert.deepEqual(
        Object.keys(files)
          .map((path) => `./${path}`)
          .sort(),
        written.sort(),
      );
      for (const [path, bytes] of Object.entries(files)) {
        assert.ok(readFileSync(join(folder, path)).equals(bytes), path);
      }
    }
  });
}

test("a batch has the command's counts and winners", async () => {
  const generator = await open("dungeon", { border: "wall", size: 20 });
  const batch = generator.batch({ seed: 5, jobs: 120, require: ["regions<=2"], rank: "path_length", top: 7 });
  const words = "dungeon --border wall --size 20 --seed 5 --jobs 120 --require 'regions<=2' --rank path_length --top 7";
  const summary = JSON.parse(run(`wavemill batch ${words} --out run --json --quiet`, folderWith()));
  for (const count of ["jobs", "solved", "contradicted", "accepted"] as const) {
    assert.equal(batch[count], summary[count], count);
  }
  assert.equal(batch.winners.length, 7);
  assert.deepEqual(
    batch.winners.map(({ level, metrics }) => [level.seed, metrics.path_length]),
    summary.winners.map(({ seed, metrics }: { seed: number; metrics: Record<string, number> }) => [
      seed,
      metrics.path_length,
    ]),
  );
  assert.equal((batch.flags.connected ?? 0) / batch.solved, summary.metrics.connected.mean);
});
