// The files that the user has opened. They stay in this browser.

import { signal } from "@preact/signals";
import { get, set } from "idb-keyval";
import { warnOfStorage } from "./storage.js";

/** By path, the newest last. A Blob goes to a worker without being copied. */
export type UserFiles = ReadonlyMap<string, Blob>;

const KEY = "wavemill.files";

export const files = signal<UserFiles>(new Map());

export async function restoreFiles(): Promise<void> {
  const kept = await get<UserFiles>(KEY).catch(() => undefined);
  if (kept !== undefined) {
    files.value = new Map([...kept, ...files.value]);
  }
}

function put(next: UserFiles): void {
  files.value = next;
  set(KEY, next).catch(warnOfStorage);
}

export function addFiles(added: UserFiles): void {
  put(new Map([...[...files.value].filter(([path]) => !added.has(path)), ...added]));
}

export function forgetFiles(paths: readonly string[]): void {
  put(new Map([...files.value].filter(([path]) => !paths.includes(path))));
}
