// What a file's name says about it.

import { normalise } from "../../package/files.js";

/** The kinds of source. Of files that are opened together, the earliest kind is the one that uses the others. */
const SOURCES = [
  ["toml"],
  ["tmx", "tmj"],
  ["xml"],
  ["txt", "csv"],
  ["json"],
  ["mid", "midi"],
  ["tsx", "tsj"],
  ["png", "vox"],
];
const OTHERS = ["bmp", "gif", "jpg", "jpeg", "tx", "tj", "tiled-project"];
/** The kinds of which several files can be one source. */
const SAMPLES = ["tmx", "tmj", "txt", "csv", "png", "vox", "mid", "midi"];

/** Notes that come with art, and the list of runs among Gumin's samples. */
const NO_SOURCE = /(^|\/)(samples\.xml|(readme|licen[cs]e|credits)[^/]*\.txt)$/i;

export function extension(path: string): string {
  return /\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? "";
}

/** Lower for a file that is more likely the source. Infinite if it cannot be one. */
export function sourceOrder(path: string): number {
  const order = SOURCES.findIndex((kind) => kind.includes(extension(path)));
  return order < 0 || NO_SOURCE.test(path) ? Infinity : order;
}

export function bySourceOrder(a: string, b: string): number {
  return sourceOrder(a) - sourceOrder(b) || a.localeCompare(b);
}

export function isReadable(path: string): boolean {
  return sourceOrder(path) < Infinity || OTHERS.includes(extension(path));
}

/** Whether it is of a kind that names other files. */
export function namesFiles(path: string): boolean {
  return sourceOrder(path) <= sourceOrder("tileset.xml");
}

/** Whether it is of a kind that such a file names. */
export function isArt(path: string): boolean {
  return sourceOrder(path) >= sourceOrder("tileset.tsx");
}

export function isSample(path: string): boolean {
  return SAMPLES.includes(extension(path));
}

/**
 * Which of `known` is meant by a path in a file. A browser is not told where a dropped file lay, so it is the one
 * whose path ends most like it, and of those the last.
 */
export function findFile(known: Iterable<string>, wanted: string): string | undefined {
  const parts = (path: string) => normalise(path).normalize().toLowerCase().split("/").reverse();
  const wantedParts = parts(wanted);
  let best: { path: string; shared: number } | undefined;
  for (const path of known) {
    if (path === normalise(wanted)) {
      return path;
    }
    const own = parts(path);
    let shared = 0;
    while (shared < own.length && own[shared] === wantedParts[shared]) {
      shared += 1;
    }
    if (shared >= (best?.shared ?? 1)) {
      best = { path, shared };
    }
  }
  return best?.path;
}
