import { inputError } from "./errors.js";
import type * as wasm from "./generated/wavemill.js";
import { type Handle, toPicture } from "./handle.js";
import { Level } from "./level.js";
import { checkCount, siteOf } from "./numbers.js";
import type { Pins } from "./options.js";
import type { Cell, Picture } from "./types.js";

const MAX_DECISIONS = 2 ** 32 - 1;

/** One seed's search, a few decisions at a time. How it is cut into calls never changes its level. */
export class Job {
  readonly #handle: Handle;
  readonly #seed: bigint;
  #job: wasm.Job | undefined;
  #level: Level | undefined;

  /** @internal */
  constructor(handle: Handle, seed: bigint, pins?: Pins) {
    this.#handle = handle;
    this.#seed = seed;
    this.#job = handle.start(seed, pins);
  }

  get #running(): wasm.Job {
    if (this.#job === undefined) {
      throw inputError("the job has ended", "read the level that `advance` gave, or start another job");
    }
    return this.#job;
  }

  /** Makes up to that many decisions. Gives the level once there is one, and throws if there will be none. */
  advance(decisions = 1): Level | undefined {
    const count = Math.min(decisions, MAX_DECISIONS);
    checkCount("the number of decisions", count, 1);
    if (this.#level === undefined && this.#running.advance(count)) {
      try {
        this.#level = Level.of(this.#handle, this.#seed, this.#running);
      } finally {
        this.stop();
      }
    }
    return this.#level;
  }

  /** The share of the refinement that is done. Undefined during the search that comes before it. */
  get refined(): number | undefined {
    return this.#job?.refined();
  }

  /** Each cell's tile so far, or -1. Recovery and refinement may still change it. */
  tiles(): Int32Array {
    return this.#level ? Int32Array.from(this.#level.tiles) : this.#running.tilesSoFar();
  }

  /** What a cell may still be. */
  cell(x: number, y = 0, z = 0): Cell {
    const site = siteOf(this.#handle.description.size, x, y, z);
    const tile = this.#level?.tiles[site];
    return tile === undefined ? this.#running.cell(site) : { entropy: 0, options: [{ tile, chance: 1 }] };
  }

  /**
   * The cells as they stand. An undecided one is a blend of its tiles, or has the colour of its entropy.
   * A world or a map in stages has no picture until it is finished.
   */
  picture(view: "tiles" | "entropy" = "tiles"): Picture | undefined {
    if (this.#level) {
      return this.#level.cellPicture();
    }
    const picture = this.#handle.generator.drawJob(this.#running, view === "entropy");
    return picture && toPicture(picture);
  }

  /** Drops a job that has not ended, and hands its memory to the next. */
  stop(): void {
    if (this.#job !== undefined) {
      this.#handle.release(this.#job);
      this.#job = undefined;
    }
  }
}
