// Checks of numbers that WebAssembly would silently round or wrap.

import { inputError } from "./errors.js";
import type { Seed } from "./types.js";

export function toSeed(seed: Seed): bigint {
  const isWhole = typeof seed === "bigint" || Number.isSafeInteger(seed);
  if (!isWhole || seed < 0 || BigInt.asUintN(64, BigInt(seed)) !== BigInt(seed)) {
    throw inputError(
      `the ${typeof seed} \`${String(seed)}\` is not a seed`,
      "give a whole number from 0, or a bigint below 2n ** 64n",
    );
  }
  return BigInt(seed);
}

export function fromSeed(seed: bigint): Seed {
  return seed <= Number.MAX_SAFE_INTEGER ? Number(seed) : seed;
}

export function checkCount(name: string, count: number, min: number): void {
  if (!Number.isSafeInteger(count) || count < min) {
    throw inputError(`${name} cannot be ${String(count)}`, `give a whole number from ${min}`);
  }
}

/** The place of a cell in a flat array. */
export function siteOf(size: readonly number[], x: number, y: number, z: number): number {
  const [width = 1, height = 1, depth = 1] = size;
  const isWithin = (at: number, side: number) => Number.isInteger(at) && at >= 0 && at < side;
  if (!isWithin(x, width) || !isWithin(y, height) || !isWithin(z, depth)) {
    throw inputError(`${x},${y},${z} lies outside the ${size.join("x")} map`, "count each axis from 0");
  }
  return x + width * (y + height * z);
}
