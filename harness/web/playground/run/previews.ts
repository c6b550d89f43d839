// What a second worker draws beside the job: the sample, the tiles, and the levels of nearby seeds.

import { computed, effect, signal, untracked } from "@preact/signals";
import type { Picture } from "../../package/index.js";
import { project } from "../state/store.js";
import type { Looks } from "../worker/gallery.js";
import { info, infoKey, pace, state } from "./player.js";
import { filesVersion, openRules, rulesKey } from "./rules.js";
import { Thread } from "./thread.js";

const SEEDS_SHOWN = 6n;
/** Slower jobs are not repeated unasked. */
const MAX_JOB_MS = 2000;

/** For this long, the job has the processor to itself. */
const HEAD_START_MS = 700;

export const looks = signal<Looks | undefined>(undefined);
/** By seed: its picture, or null if it has no map. */
export const previews = signal<ReadonlyMap<string, Picture | null>>(new Map());
export const isPreviewing = signal(false);

const firstSeed = computed(() => (BigInt(project.value.seed) / SEEDS_SHOWN) * SEEDS_SHOWN);
export const nearbySeeds = computed(() => {
  const seeds = Array.from({ length: Number(SEEDS_SHOWN) }, (_, index) => firstSeed.value + BigInt(index));
  return seeds.filter((seed) => seed < 2n ** 64n).map(String);
});

/** Changes when the tiles or the sample may have. */
const looksKey = computed(() => {
  const { source, extra, controls } = project.value;
  return JSON.stringify([source, extra, controls.tileSize, filesVersion.value, info.value?.description.tiles.length]);
});

const thread = new Thread();
let run = new AbortController();
let drawn = { looks: "", previews: "" };

async function draw(signal: AbortSignal, wantsPreviews: boolean): Promise<void> {
  await thread.interrupt();
  if (drawn.looks !== looksKey.value) {
    await openRules(thread, signal);
    looks.value = await thread.call(signal, (api) => api.looks());
    drawn.looks = looksKey.value;
  }
  if (!wantsPreviews) {
    return;
  }
  await openRules(thread, signal);
  const isCurrent = drawn.previews === rulesKey.value;
  const kept = new Map([...previews.value].filter(([seed]) => isCurrent && nearbySeeds.value.includes(seed)));
  drawn = { ...drawn, previews: rulesKey.value };
  previews.value = kept;
  for (const seed of nearbySeeds.value.filter((seed) => !kept.has(seed))) {
    const picture = await thread.call(signal, (api) => api.preview(BigInt(seed)));
    previews.value = new Map([...previews.value, [seed, picture ?? null]]);
  }
}

export function stopPreviews(): void {
  run.abort();
  thread.interrupt();
  isPreviewing.value = false;
}

function whatIsWanted(): "nothing" | "looks" | "previews" {
  const current = state.value;
  if (infoKey.value !== rulesKey.value || current.phase === "opening" || current.phase === "stopped") {
    return "nothing";
  }
  if (current.phase === "search" || current.phase === "refinement") {
    if (pace.value !== "hurry") {
      return "previews";
    }
    return current.milliseconds < HEAD_START_MS ? "nothing" : "looks";
  }
  return "milliseconds" in current && current.milliseconds > MAX_JOB_MS ? "looks" : "previews";
}

export function watchPreviews(): void {
  const wanted = computed(whatIsWanted);
  effect(() => {
    const what = wanted.value;
    untracked(() => {
      stopPreviews();
      if (what === "nothing") {
        return;
      }
      run = new AbortController();
      const { signal } = run;
      isPreviewing.value = true;
      // Whatever fails here fails in the job too, which shows why.
      draw(signal, what === "previews")
        .catch(() => {})
        .finally(() => {
          isPreviewing.value &&= signal.aborted;
        });
    });
  });
  effect(() => {
    if (info.value === undefined) {
      looks.value = undefined;
      drawn = { looks: "", previews: "" };
    }
  });
  rulesKey.subscribe(() => {
    previews.value = new Map();
  });
}
