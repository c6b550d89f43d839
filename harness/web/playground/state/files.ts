// The files that the user has opened. They stay in this browser, in sets: a map must not find another's tileset.

import { signal } from "@preact/signals";
import { createStore, del, entries, update } from "idb-keyval";
import { warnOfStorage } from "./storage.js";

/** By path, the newest last. A Blob goes to a worker without being copied. */
export type FileSet = ReadonlyMap<string, Blob>;

export const NO_FILES: FileSet = new Map();

const store = createStore("wavemill", "files");

export const fileSets = signal<ReadonlyMap<string, FileSet>>(new Map());

export async function restoreFiles(): Promise<void> {
  const kept = await entries<string, FileSet>(store).catch(() => []);
  fileSets.value = new Map([...kept, ...fileSets.value]);
}

/** A name for a set. Later sets have later names. */
export function newSetName(): string {
  return Date.now().toString(36);
}

export function addFiles(set: string, added: FileSet): void {
  const merged = (old = NO_FILES) => new Map([...[...old].filter(([path]) => !added.has(path)), ...added]);
  fileSets.value = new Map([...fileSets.value, [set, merged(fileSets.value.get(set))]]);
  // Another tab may have added to it too.
  update(set, merged, store).catch(warnOfStorage);
}

export function forgetFiles(set: string): void {
  fileSets.value = new Map([...fileSets.value].filter(([name]) => name !== set));
  del(set, store).catch(warnOfStorage);
}
