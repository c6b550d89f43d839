// The best few of many maps.

import type { Seed } from "./types.js";

export interface Ranked {
  /** Lower is better. */
  cost: number;
  level: { seed: Seed; tiles: ArrayLike<number> };
}

export function isSameMap(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  for (let site = 0; site < a.length; site++) {
    if (a[site] !== b[site]) {
      return false;
    }
  }
  return true;
}

/** The `top` best of `best` and a later map, no two alike. Of equals the earlier stays ahead. */
export function keepBest<T extends Ranked>(best: readonly T[], later: T, top: number): readonly T[] {
  const twin = best.find((other) => isSameMap(other.level.tiles, later.level.tiles));
  if (twin !== undefined && twin.cost <= later.cost) {
    return best;
  }
  const others = best.filter((other) => other !== twin);
  const ahead = others.filter((other) => other.cost <= later.cost).length;
  return [...others.slice(0, ahead), later, ...others.slice(ahead)].slice(0, top);
}
