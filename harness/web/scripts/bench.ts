// Times the package beside the npm package `wavefunctioncollapse` and the native command, on one thread, in turns.
//
//     npm run bench -- [DIR]
//
// DIR holds the samples/ of Maxim Gumin's WaveFunctionCollapse. Without it only our datasets run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import peers, { type Model } from "wavefunctioncollapse";
import { type Generator, type Options, open, WavemillError } from "wavemill";

const ROUNDS = 5;
const ROUND_MS = 400;
const COMMAND = process.env.WAVEMILL ?? "../../target/release/wavemill";
const GUMIN_SYMMETRIES = { Rooms: 8, Knot: 8, Flowers: 2, Cat: 2, Village: 2, Office: 8, Lake: 8, Skyline: 2 };

interface Workload {
  name: string;
  source: string;
  options: Options;
  /** The same rules for the other package, unless it cannot do the job. */
  peer?(generator: Generator): Model;
}

/** The milliseconds, the attempts and the maps of a contender so far. */
class Score {
  milliseconds = 0;
  attempts = 0;
  maps = 0;

  time(attempt: (seed: number) => boolean): void {
    const began = performance.now();
    do {
      this.maps += Number(attempt(this.attempts++));
    } while (performance.now() - began < ROUND_MS);
    this.milliseconds += performance.now() - began;
  }

  get perMap(): number {
    return this.milliseconds / this.maps;
  }

  get perAttempt(): number {
    return this.milliseconds / this.attempts;
  }
}

function overlapping(generator: Generator): Model {
  const { size, learned } = generator.description;
  const [sample] = generator.samples();
  assert.ok(sample && learned);
  const rgba = sample.tiles.flatMap((tile) => [tile, 0, 0, 255]);
  const [[across = 0, down = 0], [width = 0, height = 0]] = [sample.size, size];
  const { patternSize, symmetry, patterns } = learned;
  const model = new peers.OverlappingModel(rgba, across, down, patternSize, width, height, true, true, symmetry);
  assert.equal(model.T, patterns, "both must learn the same patterns");
  return model;
}

/** In `terrain`, each tile may touch itself and the next. */
function terrain({ description: { tiles, size } }: Generator): Model {
  const [width = 0, height = 0] = size;
  const tileset = {
    tilesize: 1,
    tiles: tiles.map(({ name, weight }) => ({ name, weight, symmetry: "X", bitmap: [0, 0, 0, 255] })),
    neighbors: tiles.flatMap((left, at) =>
      tiles.slice(at, at + 2).map((right) => ({ left: left.name, right: right.name })),
    ),
  };
  return new peers.SimpleTiledModel(tileset, null, width, height, false);
}

function workloads(folder: string | undefined): Workload[] {
  const square = { size: 48, periodic: true };
  const all: Workload[] = [
    { name: "terrain 40×20", source: "terrain", options: {}, peer: terrain },
    { name: "island", source: "island", options: square, peer: overlapping },
    { name: "dungeon", source: "dungeon", options: square, peer: overlapping },
  ];
  for (const [name, symmetry] of folder ? Object.entries(GUMIN_SYMMETRIES) : []) {
    const source = resolve(process.env.INIT_CWD ?? "", `${folder}/samples/${name}.png`);
    all.push({
      name: `${name}.png, symmetry ${symmetry}`,
      source,
      options: { ...square, symmetry },
      peer: overlapping,
    });
  }
  all.push(
    { name: "terrain 10×10", source: "terrain", options: { size: 10 } },
    { name: "terrain 1000²", source: "terrain", options: { size: 1000 } },
    { name: "buildings, 3D", source: "buildings", options: {} },
    { name: "garden, refined", source: "garden", options: {} },
  );
  return all;
}

function attempts(generator: Generator): (seed: number) => boolean {
  return (seed) => {
    try {
      return generator.generate(seed).tiles.length > 0;
    } catch (error) {
      if (error instanceof WavemillError && error.kind === "no-map") {
        return false;
      }
      throw error;
    }
  };
}

/** Runs the seeds that `ours` has run since the last call. */
function timeNative(score: Score, generator: Generator, ours: Score): void {
  const range = `--seed ${score.attempts} --jobs ${ours.attempts - score.attempts}`;
  const line = `"$0" batch ${generator.commandArguments()} ${range} --threads 1 --metrics none --json --quiet`;
  const { seconds, jobs, solved } = JSON.parse(execFileSync("sh", ["-c", line, COMMAND], { encoding: "utf8" }));
  score.milliseconds += 1000 * seconds;
  score.attempts += jobs;
  score.maps += solved;
}

const ratios = { perMap: [] as number[], perAttempt: [] as number[], native: [] as number[] };

function note(list: number[], ratio: number): string {
  if (!Number.isFinite(ratio)) {
    return "–";
  }
  list.push(ratio);
  return `${ratio.toFixed(1)}×`;
}

console.log("| Workload | Our ms per valid map | Faster per valid map | Faster per attempt | Slower than native |");
console.log("|---|---:|---:|---:|---:|");
for (const { name, source, options, peer } of workloads(process.argv[2])) {
  const generator = await open(source, options);
  const textbook = await open(source, { ...options, recover: "none" });
  const model = peer?.(generator);
  const [ours, ourAttempts, theirs, native] = [new Score(), new Score(), new Score(), new Score()] as const;
  // An untimed round lets the JavaScript engine optimise both.
  new Score().time((seed) => attempts(generator)(seed + 1e9));
  model?.generate();
  for (let round = 0; round < ROUNDS; round++) {
    ours.time(attempts(generator));
    timeNative(native, generator, ours);
    if (model !== undefined) {
      ourAttempts.time(attempts(textbook));
      theirs.time(() => model.generate());
    }
  }
  const cells = [
    ours.perMap.toPrecision(3),
    note(ratios.perMap, theirs.perMap / ours.perMap),
    note(ratios.perAttempt, theirs.perAttempt / ourAttempts.perAttempt),
    note(ratios.native, ours.perMap / native.perMap),
  ];
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
const mean = (list: number[]) => Math.exp(list.reduce((sum, ratio) => sum + Math.log(ratio), 0) / list.length);
const means = Object.values(ratios).map((list) => `**${mean(list).toFixed(1)}×**`);
console.log(`| **Geometric mean** | | ${means.join(" | ")} |`);
