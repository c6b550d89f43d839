// A compiled generator inside the WebAssembly module, which its levels and jobs share.

import { inputError } from "./errors.js";
import { inMemory, type SafeReader } from "./files.js";
import type * as wasm from "./generated/wavemill.js";
import { checkObject, toJson } from "./json.js";
import type { Pins } from "./options.js";
import type { Description, Picture } from "./types.js";

/** @internal */
export class Handle {
  readonly description: Description;
  readonly names: readonly string[];
  readonly #files: SafeReader;
  #generator: wasm.Generator | undefined;
  /** A worker keeps its memory and what it has learned of the rules, so the next job reuses it. */
  #idle: wasm.Job | undefined;

  constructor(generator: wasm.Generator, files: SafeReader) {
    this.#generator = generator;
    this.#files = files;
    this.description = generator.describe();
    // Cells are checked against it.
    Object.freeze(Object.freeze(this.description).size);
    this.names = Object.freeze(this.description.tiles.map((tile) => tile.name));
  }

  get generator(): wasm.Generator {
    if (this.#generator === undefined) {
      throw inputError("the generator has been freed", "free it only when you are done with it and its levels' files");
    }
    return this.#generator;
  }

  /** A worker that has begun this job. Give it back with `release`. */
  start(seed: bigint, pins?: Pins): wasm.Job {
    const job = this.#idle ?? this.generator.job();
    // It stays idle if the pins are refused.
    this.#idle = job;
    if (pins === undefined) {
      job.start(seed);
    } else {
      checkObject("pins", pins, '{ pin: { "3,4": "water" } }');
      const { files, ...keywords } = pins;
      job.startPinned(seed, toJson(keywords), files ? inMemory(files, this.#files) : this.#files);
    }
    this.#idle = undefined;
    return job;
  }

  /** Runs a job to its end, and gives what `read` makes of it. */
  run<T>(seed: bigint, pins: Pins | undefined, read: (job: wasm.Job) => T): T {
    const job = this.start(seed, pins);
    try {
      job.finish();
      return read(job);
    } finally {
      this.release(job);
    }
  }

  release(job: wasm.Job): void {
    if (this.#idle === undefined && this.#generator !== undefined) {
      this.#idle = job;
    } else {
      job.free();
    }
  }

  free(): void {
    this.#idle?.free();
    this.#idle = undefined;
    this.#generator?.free();
    this.#generator = undefined;
  }
}

/** @internal */
export function toPicture({ width, height, data }: Omit<Picture, "data"> & { data: Uint8Array<ArrayBuffer> }): Picture {
  return { width, height, data: new Uint8ClampedArray(data.buffer) };
}
