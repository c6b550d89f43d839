// What the user has picked up to work with. None of it changes a level.

import { computed, signal } from "@preact/signals";
import { info } from "../run/player.js";

export const tool = signal<"look" | "pin" | "erase" | "redo">("look");
export const keepsRest = signal(true);
export const cursor = signal<number | undefined>(undefined);
export const chosenName = signal("");

/** The number of the tile that is chosen: the first, if the source has none of that name. */
export const chosenTile = computed(() => {
  return Math.max(0, info.value?.description.tiles.findIndex(({ name }) => name === chosenName.value) ?? 0);
});
