// Runs the project's job whenever the project changes: at once, or slowly enough to watch.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Remote } from "comlink";
import type { Explanation, Picture } from "../../package/index.js";
import { grown } from "../state/geometry.js";
import { sourceKey } from "../state/project.js";
import { amend, project } from "../state/store.js";
import type { Api } from "../worker/main.js";
import type { Frame, Info, Running, Slice } from "../worker/stage.js";
import { openRules, rulesKey } from "./rules.js";
import { delay, messageOf, Thread } from "./thread.js";

/** A job that is being finished is still shown this often, and a watched one takes no longer than this over a frame. */
const FINISHING_SLICE_MS = 100;
const WATCHED_SLICE_MS = 20;
const REPEAT_PAUSE_MS = 1200;
/** When the area round new pins has no map, it grows on each side by this share of its length. */
const GROWTH = 0.2;

export type State = Frame | { phase: "opening" } | { phase: "stopped" };

export const state = signal<State>({ phase: "opening" });
/** Of the last rules of this source that compiled, so that the controls stay while an option is wrong. */
export const info = signal<Info | undefined>(undefined);
/** The rules that `info` is of. */
export const infoKey = signal("");
/** The last picture of the cells. It stays while the next is made. */
export const picture = signal<Picture | undefined>(undefined);
export const missingFiles = signal<string[]>([]);
export const explanation = signal<Explanation | undefined>(undefined);

export const pace = signal<"finish" | "play" | "pause">("finish");
export const ticksPerSecond = signal(120);
export const view = signal<Slice["view"]>("tiles");
export const repeats = signal(false);

export const isRunning = computed(() => ["opening", "search", "refinement"].includes(state.value.phase));

/** How many downloads and explanations are being made. */
export const tasks = signal(0);

const thread = new Thread();
let run = new AbortController();
let stepsAsked = 0;
let wake = () => {};

/** Calls the worker of the job that is shown. Throws if another job takes its place first. */
export function ask<T>(work: (api: Remote<Api>) => Promise<T>): Promise<T> {
  return thread.call(run.signal, work);
}

/** The same for work that may take long, which Stop then ends. */
export async function askForTask<T>(work: (api: Remote<Api>) => Promise<T>): Promise<T> {
  tasks.value += 1;
  try {
    return await ask(work);
  } finally {
    tasks.value -= 1;
    // The worker has trapped, and the level has gone with it.
    if (!thread.isLive && state.value.phase === "done") {
      stop();
    }
  }
}

export function nextSeed(seed: string): string {
  return String(BigInt.asUintN(64, BigInt(seed) + 1n));
}

function show(frame: Frame): void {
  batch(() => {
    state.value = frame;
    if (frame.phase !== "failed" && frame.picture !== undefined) {
      picture.value = frame.picture;
    }
  });
}

/** Waits until there is something to do, and says what. */
async function nextSlice(clock: { last: number; owed: number }): Promise<Slice> {
  const slice = (ticks: Slice["ticks"], milliseconds: number) => ({ ticks, milliseconds, view: view.value });
  if (pace.value === "pause" && stepsAsked === 0) {
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
    clock.last = performance.now();
    return slice(0, 0);
  }
  if (pace.value === "pause") {
    stepsAsked -= 1;
    return slice("step", FINISHING_SLICE_MS);
  }
  if (pace.value === "finish") {
    return slice(Infinity, FINISHING_SLICE_MS);
  }
  await new Promise(requestAnimationFrame);
  const now = performance.now();
  clock.owed += (ticksPerSecond.value * Math.min(now - clock.last, FINISHING_SLICE_MS)) / 1000;
  clock.last = now;
  const ticks = Math.floor(clock.owed);
  clock.owed -= ticks;
  return slice(ticks, WATCHED_SLICE_MS);
}

/** Runs the job to its end, hurrying over the first `skipped` ticks. */
async function runJob(cancel: AbortSignal, skipped: number): Promise<Exclude<Frame, Running>> {
  const advance = (slice: Slice) => thread.call<Frame>(cancel, (api) => api.advance(slice));
  await thread.call(cancel, (api) => api.start(BigInt(project.value.seed)));
  const clock = { last: performance.now(), owed: 0 };
  let ticks = 0;
  let isFirst = true;
  for (;;) {
    const isCatchingUp = pace.value !== "finish" && (isFirst || ticks < skipped);
    const catchUp = { ticks: skipped - ticks, milliseconds: FINISHING_SLICE_MS, view: view.value };
    const frame = await advance(isCatchingUp ? catchUp : await nextSlice(clock));
    if (frame.phase === "done" || frame.phase === "failed") {
      return frame;
    }
    show(frame);
    ticks = frame.ticks;
    isFirst = false;
  }
}

/** Widens the area that is solved again round new pins. False if there is none, or it is the whole map. */
function widenArea(): boolean {
  const { base } = project.value;
  const size = info.value?.description.size;
  if (!base?.grows || size === undefined || String(grown(base.area, 1, size)) === String(base.area)) {
    return false;
  }
  const [low, high] = base.area;
  const length = Math.max(...high.map((at, axis) => at - (low[axis] ?? 0) + 1));
  amend({ base: { ...base, area: grown(base.area, Math.ceil(GROWTH * length), size) } });
  return true;
}

async function perform(cancel: AbortSignal, skipped: number): Promise<void> {
  await thread.interrupt();
  try {
    await openRules(thread, cancel);
  } finally {
    missingFiles.value = await thread.call(cancel, (api) => api.missingFiles());
  }
  if (infoKey.value !== rulesKey.value) {
    const opened = await thread.call(cancel, (api) => api.info(project.value.extra));
    batch(() => {
      const { width, height } = opened.layout;
      if (picture.value?.width !== width || picture.value.height !== height) {
        picture.value = undefined;
      }
      info.value = opened;
      infoKey.value = rulesKey.value;
    });
  }
  const last = await runJob(cancel, skipped);
  if (last.phase === "failed" && widenArea()) {
    return;
  }
  show(last);
  const goesOn = repeats.value && pace.value === "play";
  if (!goesOn) {
    pace.value = "finish";
  }
  if (last.phase === "failed") {
    await explain();
    cancel.throwIfAborted();
  }
  if (goesOn) {
    await delay(REPEAT_PAUSE_MS);
    cancel.throwIfAborted();
    if (repeats.value && pace.value === "play") {
      amend({ seed: nextSeed(project.value.seed) });
    } else {
      pace.value = "finish";
    }
  }
}

function restart(skipped = 0): void {
  run.abort();
  wake();
  run = new AbortController();
  const cancel = run.signal;
  stepsAsked = 0;
  batch(() => {
    state.value = { phase: "opening" };
    explanation.value = undefined;
  });
  perform(cancel, skipped).catch((error) => {
    if (!cancel.aborted) {
      state.value = { phase: "failed", message: messageOf(error) };
    }
  });
}

/** Shows the job's first dead cell, and why it is dead. */
export async function explain(): Promise<void> {
  try {
    explanation.value = await askForTask((api) => api.explain(BigInt(project.value.seed)));
  } catch {
    // It was stopped or replaced, or has nothing to add to the job's own message.
  }
}

export function setPace(next: typeof pace.value): void {
  pace.value = next;
  if (isRunning.value) {
    wake();
  } else if (next !== "pause") {
    restart();
  }
}

export function step(): void {
  pace.value = "pause";
  if (isRunning.value) {
    stepsAsked += 1;
    wake();
  } else {
    restart();
  }
}

export function stop(): void {
  run.abort();
  wake();
  run = new AbortController();
  thread.end();
  batch(() => {
    state.value = state.value.phase === "failed" ? state.value : { phase: "stopped" };
    pace.value = "finish";
  });
}

export function watchProject(): void {
  const source = computed(() => sourceKey(project.value.source));
  const seed = computed(() => project.value.seed);
  let last = { source: source.value, seed: seed.value, ticks: 0 };
  effect(() => {
    const current = state.value;
    if (current.phase !== "opening") {
      last.ticks = "ticks" in current ? current.ticks : 0;
    }
  });
  effect(() => {
    const next = { source: source.value, seed: seed.value, rules: rulesKey.value };
    untracked(() => {
      if (next.source !== last.source) {
        info.value = undefined;
        infoKey.value = "";
        picture.value = undefined;
      }
      // A job that is being watched goes on from the same step under its new rules.
      const isSameJob = next.source === last.source && next.seed === last.seed;
      last = { ...next, ticks: isSameJob ? last.ticks : 0 };
      restart(last.ticks);
    });
  });
  view.subscribe(() => wake());
}
