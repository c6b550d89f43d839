import type * as wasm from "./generated/wavemill.js";
import { type Handle, toPicture } from "./handle.js";
import { fromSeed, siteOf } from "./numbers.js";
import type { Encoded, Format, Marker, Picture, Position, Seed } from "./types.js";

const NO_TILE = 0xffff;

/** @internal The fields of `Details` in src/level.rs that are read here. The rest only go back there. */
export interface Details {
  size: Position;
  markers: Marker[];
  contradictions: number;
}

/** A finished map. It is ordinary JavaScript data, which needs no freeing. */
export class Level {
  readonly seed: Seed;
  /** The width and the height, and in 3D the number of layers. */
  readonly size: number[];
  /** The name of each tile number. */
  readonly names: readonly string[];
  /** The tile numbers, row after row and layer after layer. */
  tiles: number[];
  markers: Marker[];
  /** How many contradictions the job recovered from. */
  readonly contradictions: number;
  readonly #handle: Handle;
  readonly #details: Details;

  /** @internal */
  constructor(handle: Handle, seed: bigint, tiles: ArrayLike<number>, details: Details) {
    this.#handle = handle;
    this.#details = details;
    this.seed = fromSeed(seed);
    this.size = details.size.slice(0, details.size[2] > 1 ? 3 : 2);
    this.names = handle.names;
    // Several times as fast as Array.from.
    this.tiles = new Array(tiles.length);
    for (let site = 0; site < tiles.length; site++) {
      this.tiles[site] = tiles[site] as number;
    }
    this.markers = details.markers;
    this.contradictions = details.contradictions;
  }

  /** @internal The level of a job that has ended. Throws why there is none. */
  static of(handle: Handle, seed: bigint, job: wasm.Job): Level {
    return new Level(handle, seed, job.tiles(), job.details());
  }

  /** The name of the tile in a cell. */
  at(x: number, y = 0, z = 0): string {
    return this.names[this.tiles[siteOf(this.size, x, y, z)] as number] as string;
  }

  /** Measures the metrics that the options name, or the default ones. */
  metrics(): Record<string, number> {
    return this.#handle.generator.measure(...this.#parts());
  }

  /** The bytes that `wavemill generate -o` writes. */
  encode(format: Format): Encoded {
    return this.#handle.generator.encode(...this.#parts(), String(format).toLowerCase());
  }

  /** The level as its PNG shows it. */
  picture(): Picture {
    return toPicture(this.#handle.generator.drawLevel(...this.#parts()));
  }

  /** The level laid out as `Generator.layout` says, like the pictures of a job. */
  cellPicture(): Picture {
    return toPicture(this.#handle.generator.drawLevelCells(...this.#parts()));
  }

  #parts(): [bigint, Uint16Array, Details] {
    // What is no tile's number must not wrap round to one.
    const tiles = new Uint16Array(this.tiles.map((tile) => (tile === (tile & NO_TILE) ? tile : NO_TILE)));
    return [BigInt(this.seed), tiles, { ...this.#details, markers: this.markers }];
  }
}
