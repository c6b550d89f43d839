// Many seeds on one thread: what they came to, and the best of them.

import { keepBest } from "./best.js";
import type * as wasm from "./generated/wavemill.js";
import type { Handle } from "./handle.js";
import { checkObject, toJson } from "./json.js";
import { Level } from "./level.js";
import { checkCount, toSeed } from "./numbers.js";
import type { Several } from "./options.js";
import type { Metric, Seed } from "./types.js";

const DEFAULT_TOP = 20;

export interface BatchOptions {
  jobs: number;
  /** The first seed; 0 by default. */
  seed?: Seed;
  /** As `--require`: `"connected"`, or a test such as `"share.door>=0.015"`. */
  require?: Several;
  /** As `--rank`: `METRIC`, `METRIC:lowest` or `METRIC=V`. Without it the first maps win. */
  rank?: string;
  /** How many winners to keep; 20 by default. */
  top?: number;
}

export interface Winner {
  level: Level;
  /** What the rank makes of it. Lower is better. */
  cost: number;
  metrics: Record<string, number>;
}

export interface Batch {
  jobs: number;
  solved: number;
  /** The jobs that met a contradiction, whether or not they recovered. */
  contradicted: number;
  /** The solved jobs that met every requirement. */
  accepted: number;
  /** For each metric that is true or false, such as `connected`, the solved jobs where it is true. */
  flags: Record<string, number>;
  /** The best first. */
  winners: readonly Winner[];
}

/** @internal */
export function runBatch(handle: Handle, options: BatchOptions): Batch {
  checkObject("a batch's options", options, '{ jobs: 100, rank: "path_length" }');
  const { jobs, seed = 0, top = DEFAULT_TOP, ...choice } = options;
  checkCount("jobs", jobs, 1);
  checkCount("top", top, 1);
  const first = toSeed(seed);
  const last = toSeed(first + BigInt(jobs - 1));
  const scorer = handle.generator.scorer(toJson(choice));
  try {
    return tally(handle, scorer, first, last, top);
  } finally {
    scorer.free();
  }
}

function tally(handle: Handle, scorer: wasm.Scorer, first: bigint, last: bigint, top: number): Batch {
  const columns: Metric[] = scorer.columns();
  const flags = [...columns.entries()].filter(([, { kind }]) => kind === "flag");
  const noFlags = Object.fromEntries(flags.map(([, { name }]) => [name, 0]));
  const batch: Batch = { jobs: 0, solved: 0, contradicted: 0, accepted: 0, flags: noFlags, winners: [] };

  function add(seed: bigint, job: wasm.Job): void {
    batch.jobs += 1;
    batch.contradicted += Number(job.isContradicted());
    const values = scorer.measure(job);
    if (values === undefined) {
      return;
    }
    batch.solved += 1;
    for (const [column, { name }] of flags) {
      batch.flags[name] = (batch.flags[name] ?? 0) + (values[column] ?? 0);
    }
    const cost = scorer.cost(values);
    if (cost === undefined) {
      return;
    }
    batch.accepted += 1;
    const worst = batch.winners[top - 1];
    if (worst === undefined || cost < worst.cost) {
      const metrics = Object.fromEntries(columns.map(({ name }, column) => [name, values[column] ?? 0]));
      batch.winners = keepBest(batch.winners, { level: Level.of(handle, seed, job), cost, metrics }, top);
    }
  }

  for (let seed = first; seed <= last; seed++) {
    handle.run(seed, undefined, (job) => add(seed, job));
  }
  return batch;
}
