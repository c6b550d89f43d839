// A batch on all cores. Chunks are counted in seed order, so that quick jobs do not bias a rate that is still coming in.

import { computed, signal, untracked } from "@preact/signals";
import { keepBest } from "../../package/best.js";
import { init, type Rate, rate } from "../../package/index.js";
import { project } from "../state/store.js";
import type { Chunk, GalleryEntry } from "../worker/gallery.js";
import { wasmModule } from "./module.js";
import { info } from "./player.js";
import { openRules, rulesKey } from "./rules.js";
import { messageOf, Thread } from "./thread.js";

export const TOP = 12;
const MAX_WORKERS = 16;
const CHUNK_MS = 150;

export interface CountedRate extends Rate {
  name: string;
  hits: number;
  trials: number;
}

export interface Results extends Omit<Chunk, "winners"> {
  winners: readonly GalleryEntry[];
  rates: CountedRate[];
  seconds: number;
  rank: string;
  wanted: number;
}

export const results = signal<Results | undefined>(undefined);
export const batchError = signal("");
export const isBatchRunning = signal(false);

export const hasWalks = computed(() => info.value?.description.tiles.some(({ walkable }) => walkable) ?? false);

/** The rank that was chosen, or one that suits the source. Empty for seed order. */
export const rank = computed(() => {
  const withoutWalks = info.value?.description.learned ? "tile_distance:lowest" : "";
  return project.value.batch.rank ?? (hasWalks.value ? "path_length" : withoutWalks);
});

let run = new AbortController();

function add(sum: Results, chunk: Chunk): void {
  sum.jobs += chunk.jobs;
  sum.solved += chunk.solved;
  sum.contradicted += chunk.contradicted;
  sum.accepted += chunk.accepted;
  for (const [name, count] of Object.entries(chunk.flags)) {
    sum.flags[name] = (sum.flags[name] ?? 0) + count;
  }
  for (const winner of chunk.winners) {
    sum.winners = keepBest(sum.winners, winner, TOP);
  }
}

function ratesOf(sum: Results, hasRequirements: boolean): Promise<CountedRate[]> {
  const counts: [string, number, number][] = [
    ["contradicted", sum.contradicted, sum.jobs],
    ["solved", sum.solved, sum.jobs],
  ];
  if (sum.solved > 0) {
    counts.push(...Object.entries(sum.flags).map(([name, hits]): [string, number, number] => [name, hits, sum.solved]));
  }
  if (hasRequirements) {
    counts.push(["accepted", sum.accepted, sum.jobs]);
  }
  return Promise.all(
    counts.map(async ([name, hits, trials]) => ({ name, hits, trials, ...(await rate(hits, trials)) })),
  );
}

async function perform(cancel: AbortSignal, threads: Thread[]): Promise<void> {
  const { jobs, require: typed } = project.value.batch;
  const require = typed.split(";").filter((part) => part.trim() !== "");
  const choice = { require, rank: rank.value || undefined, top: TOP };
  const counts = { jobs: 0, solved: 0, contradicted: 0, accepted: 0 };
  const sum: Results = { ...counts, flags: {}, winners: [], rates: [], seconds: 0, rank: rank.value, wanted: jobs };
  const waiting = new Map<number, Chunk>();
  const began = performance.now();
  let nextSeed = 0;

  async function work(thread: Thread): Promise<void> {
    await openRules(thread, cancel);
    let size = 1;
    while (nextSeed < jobs) {
      const options = { ...choice, seed: nextSeed, jobs: Math.min(size, jobs - nextSeed) };
      nextSeed += options.jobs;
      const asked = performance.now();
      waiting.set(options.seed, await thread.call(cancel, (api) => api.chunk(options, sum.winners[TOP - 1]?.cost)));
      size = Math.ceil(size * Math.min(4, CHUNK_MS / (performance.now() - asked)));
      for (let chunk = waiting.get(sum.jobs); chunk !== undefined; chunk = waiting.get(sum.jobs)) {
        waiting.delete(sum.jobs);
        add(sum, chunk);
      }
      const shown = { ...sum, seconds: (performance.now() - began) / 1000 };
      shown.rates = await ratesOf(shown, require.length > 0);
      cancel.throwIfAborted();
      results.value = shown.jobs > 0 ? shown : undefined;
    }
  }

  // An interval is all that the page works out on its own thread.
  await init(await wasmModule);
  await Promise.all(threads.map(work));
}

export function stopBatch(): void {
  run.abort();
  isBatchRunning.value = false;
}

export function startBatch(): void {
  stopBatch();
  run = new AbortController();
  const cancel = run.signal;
  const count = Math.min(navigator.hardwareConcurrency || 1, MAX_WORKERS, project.value.batch.jobs);
  const threads = Array.from({ length: count }, () => new Thread());
  cancel.addEventListener("abort", () => {
    for (const thread of threads) {
      thread.end();
    }
  });
  results.value = undefined;
  batchError.value = "";
  isBatchRunning.value = true;
  perform(cancel, threads)
    .catch((error) => {
      if (!cancel.aborted) {
        batchError.value = messageOf(error);
      }
    })
    .finally(() => {
      if (!cancel.aborted) {
        stopBatch();
      }
    });
}

/** Results never outlive their rules. A batch that is running starts again under new rules or options. */
export function watchBatch(): void {
  const options = computed(() => JSON.stringify([project.value.batch, rank.value]));
  const startAgain = () => untracked(() => isBatchRunning.value && startBatch());
  options.subscribe(startAgain);
  rulesKey.subscribe(() => {
    results.value = undefined;
    batchError.value = "";
    startAgain();
  });
}
