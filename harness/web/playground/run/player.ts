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

/** A hurried job is still shown this often, and a watched one takes no longer than this over a frame. */
const HURRIED_SLICE_MS = 100;
const WATCHED_SLICE_MS = 20;
const REPEAT_PAUSE_MS = 1200;
/** The cells by which the area round new pins grows on each side, when it has no map. */
const GROWTH = 6;

export type State = Frame | { phase: "opening" } | { phase: "stopped" };

export const state = signal<State>({ phase: "opening" });
/** Of the last rules of this source that compiled, so that the controls stay while an option is wrong. */
export const info = signal<Info | undefined>(undefined);
/** The rules that `info` is of. */
export const infoKey = signal("");
/** The last picture of the cells. It stays while the next is made. */
export const picture = signal<Picture | undefined>(undefined);
export const explanation = signal<Explanation | undefined>(undefined);

export const pace = signal<"hurry" | "play" | "pause">("hurry");
export const ticksPerSecond = signal(120);
export const view = signal<Slice["view"]>("tiles");
export const repeats = signal(false);

export const isRunning = computed(() => ["opening", "search", "refinement"].includes(state.value.phase));

const thread = new Thread();
let run = new AbortController();
let stepsAsked = 0;
let wake = () => {};

/** Calls the worker of the job that is shown. Throws if another job takes its place first. */
export function ask<T>(work: (api: Remote<Api>) => Promise<T>): Promise<T> {
  return thread.call(run.signal, work);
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
    return slice("step", HURRIED_SLICE_MS);
  }
  if (pace.value === "hurry") {
    return slice(Infinity, HURRIED_SLICE_MS);
  }
  await new Promise(requestAnimationFrame);
  const now = performance.now();
  clock.owed += (ticksPerSecond.value * Math.min(now - clock.last, HURRIED_SLICE_MS)) / 1000;
  clock.last = now;
  const ticks = Math.floor(clock.owed);
  clock.owed -= ticks;
  return slice(ticks, WATCHED_SLICE_MS);
}

/** Runs the job to its end, hurrying over the first `skipped` ticks. */
async function runJob(signal: AbortSignal, skipped: number): Promise<Exclude<Frame, Running>> {
  const advance = (slice: Slice) => thread.call<Frame>(signal, (api) => api.advance(slice));
  await thread.call(signal, (api) => api.start(BigInt(project.value.seed)));
  const clock = { last: performance.now(), owed: 0 };
  let ticks = 0;
  let isFirst = true;
  for (;;) {
    const isCatchingUp = pace.value !== "hurry" && (isFirst || ticks < skipped);
    const catchUp = { ticks: skipped - ticks, milliseconds: HURRIED_SLICE_MS, view: view.value };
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
function widenRedo(): boolean {
  const { start } = project.value;
  const size = info.value?.description.size;
  if (!start?.grows || size === undefined || String(grown(start.redo, 1, size)) === String(start.redo)) {
    return false;
  }
  amend({ start: { ...start, redo: grown(start.redo, GROWTH, size) } });
  return true;
}

async function perform(signal: AbortSignal, skipped: number): Promise<void> {
  await thread.interrupt();
  await openRules(thread, signal);
  if (infoKey.value !== rulesKey.value) {
    const opened = await thread.call(signal, (api) => api.info());
    batch(() => {
      const { width, height } = opened.layout;
      if (picture.value?.width !== width || picture.value.height !== height) {
        picture.value = undefined;
      }
      info.value = opened;
      infoKey.value = rulesKey.value;
    });
  }
  const last = await runJob(signal, skipped);
  if (last.phase === "failed" && widenRedo()) {
    return;
  }
  show(last);
  const goesOn = repeats.value && pace.value === "play";
  if (!goesOn) {
    pace.value = "hurry";
  }
  if (last.phase === "failed") {
    await explain();
  }
  if (goesOn) {
    await delay(REPEAT_PAUSE_MS);
    signal.throwIfAborted();
    if (repeats.value && pace.value === "play") {
      amend({ seed: nextSeed(project.value.seed) });
    } else {
      pace.value = "hurry";
    }
  }
}

function restart(skipped = 0): void {
  run.abort();
  wake();
  run = new AbortController();
  const { signal } = run;
  stepsAsked = 0;
  batch(() => {
    state.value = { phase: "opening" };
    explanation.value = undefined;
  });
  perform(signal, skipped).catch((error) => {
    if (!signal.aborted) {
      state.value = { phase: "failed", message: messageOf(error) };
    }
  });
}

/** Shows the job's first dead cell, and why it is dead. */
export async function explain(): Promise<void> {
  explanation.value = await ask((api) => api.explain(BigInt(project.value.seed)));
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
    state.value = { phase: "stopped" };
    pace.value = "hurry";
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
