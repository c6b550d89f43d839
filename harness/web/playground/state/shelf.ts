// Levels that the user has starred. Each is kept as the link that makes it, with a small picture.

import { signal } from "@preact/signals";
import { createStore, del, set, values } from "idb-keyval";
import { warnOfStorage } from "./storage.js";

export interface Starred {
  link: string;
  label: string;
  /** A data URL. */
  picture: string;
  time: number;
}

const store = createStore("wavemill-shelf", "levels");

/** The newest first. */
export const shelf = signal<Starred[]>([]);

export async function restoreShelf(): Promise<void> {
  const kept = await values<Starred>(store).catch(() => []);
  shelf.value = kept.sort((a, b) => b.time - a.time);
}

export function star(level: Omit<Starred, "time">): void {
  const starred = { ...level, time: Date.now() };
  shelf.value = [starred, ...shelf.value.filter(({ link }) => link !== level.link)];
  set(level.link, starred, store).catch(warnOfStorage);
}

export function unstar(link: string): void {
  shelf.value = shelf.value.filter((starred) => starred.link !== link);
  del(link, store).catch(warnOfStorage);
}
