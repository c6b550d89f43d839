// What a second worker draws beside the job: the sample, the tiles, and the levels of nearby seeds.

import { computed, effect, signal, untracked } from "@preact/signals";
import type { Picture } from "../../package/index.js";
import { project } from "../state/store.js";
import type { Art } from "../worker/gallery.js";
import { info, infoKey, pace, state } from "./player.js";
import { filesVersion, openRules, rulesKey } from "./rules.js";
import { Thread } from "./thread.js";

const SEEDS_SHOWN = 6n;
/** Slower jobs are not repeated unasked. */
const MAX_JOB_MS = 2000;

/** For this long, the job has the processor to itself. */
const HEAD_START_MS = 700;

export const art = signal<Art | undefined>(undefined);
/** By seed: its picture, or null if it has no map. */
export const previews = signal<ReadonlyMap<string, Picture | null>>(new Map());
export const isPreviewing = signal(false);

export const isSlow = computed(() => "milliseconds" in state.value && state.value.milliseconds > MAX_JOB_MS);

const firstSeed = computed(() => (BigInt(project.value.seed) / SEEDS_SHOWN) * SEEDS_SHOWN);
export const nearbySeeds = computed(() => {
  const seeds = Array.from({ length: Number(SEEDS_SHOWN) }, (_, index) => firstSeed.value + BigInt(index));
  return seeds.filter((seed) => seed < 2n ** 64n).map(String);
});

/** Changes when the tiles or the sample may have. */
const artKey = computed(() => {
  const { source, extra, controls } = project.value;
  return JSON.stringify([source, extra, controls.tileSize, filesVersion.value, info.value?.description.tiles.length]);
});

const thread = new Thread();
let run = new AbortController();
let drawn = { art: "", previews: "" };

async function draw(cancel: AbortSignal, wantsPreviews: boolean): Promise<void> {
  await thread.interrupt();
  if (drawn.art !== artKey.value) {
    await openRules(thread, cancel);
    art.value = await thread.call(cancel, (api) => api.art());
    drawn.art = artKey.value;
  }
  if (!wantsPreviews) {
    return;
  }
  await openRules(thread, cancel);
  const isCurrent = drawn.previews === rulesKey.value;
  const kept = new Map([...previews.value].filter(([seed]) => isCurrent && nearbySeeds.value.includes(seed)));
  drawn = { ...drawn, previews: rulesKey.value };
  previews.value = kept;
  for (const seed of nearbySeeds.value.filter((seed) => !kept.has(seed))) {
    const picture = await thread.call(cancel, (api) => api.preview(BigInt(seed)));
    previews.value = new Map([...previews.value, [seed, picture ?? null]]);
  }
}

export function stopPreviews(): void {
  run.abort();
  thread.interrupt();
  isPreviewing.value = false;
}

function whatIsWanted(): "nothing" | "art" | "previews" {
  const current = state.value;
  if (infoKey.value !== rulesKey.value || current.phase === "opening" || current.phase === "stopped") {
    return "nothing";
  }
  if (current.phase === "search" || current.phase === "refinement") {
    if (pace.value !== "finish" && !isSlow.value) {
      return "previews";
    }
    return current.milliseconds < HEAD_START_MS ? "nothing" : "art";
  }
  return isSlow.value ? "art" : "previews";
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
      const cancel = run.signal;
      isPreviewing.value = true;
      // Whatever fails here fails in the job too, which shows why.
      draw(cancel, what === "previews")
        .catch(() => {})
        .finally(() => {
          isPreviewing.value &&= cancel.aborted;
        });
    });
  });
  effect(() => {
    if (info.value === undefined) {
      art.value = undefined;
      drawn = { art: "", previews: "" };
    }
  });
  rulesKey.subscribe(() => {
    previews.value = new Map();
  });
}
