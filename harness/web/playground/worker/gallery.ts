// Small pictures: of the sample, of the tiles, and of many seeds' levels.

import type { Batch, BatchOptions, Level, Picture } from "../../package/index.js";
import { opened } from "./opened.js";
import { fullPicture, shrunk, unlessRefused } from "./pictures.js";

const THUMBNAIL_SIDE = 384;
const SAMPLE_SIDE = 768;
const TILE_SIDE = 48;
const MAX_SAMPLES = 4;

export interface Sample {
  size: number[];
  tiles: number[];
  picture: Picture | undefined;
}

export interface Art {
  samples: Sample[];
  tiles: Picture[];
}

export interface GalleryEntry {
  cost: number;
  metrics: Record<string, number>;
  level: { seed: number; tiles: Uint16Array };
  picture: Picture;
}

export type Chunk = Omit<Batch, "winners"> & { winners: GalleryEntry[] };

export async function art(): Promise<Art> {
  const generator = opened();
  const samples: Sample[] = [];
  for (const sample of generator.samples().slice(0, MAX_SAMPLES)) {
    const full = fullPicture(generator, sample);
    samples.push({ size: sample.size, tiles: sample.tiles, picture: full && (await shrunk(full, SAMPLE_SIDE)) });
  }
  return { samples, tiles: await Promise.all(generator.tilePictures().map((tile) => shrunk(tile, TILE_SIDE))) };
}

function thumbnail(level: Level): Promise<Picture> {
  return shrunk(fullPicture(opened(), level) ?? level.cellPicture(), THUMBNAIL_SIDE);
}

/** Undefined if the seed has no map. */
export async function preview(seed: bigint): Promise<Picture | undefined> {
  const level = unlessRefused(() => opened().generate(seed));
  return level && thumbnail(level);
}

/** Runs some of a batch's seeds. Only the winners that cost less than `maxCost` are drawn and sent. */
export async function chunk(options: BatchOptions, maxCost: number | undefined): Promise<Chunk> {
  const batch = opened().batch(options);
  const winners: GalleryEntry[] = [];
  for (const { cost, metrics, level } of batch.winners.filter(({ cost }) => maxCost === undefined || cost < maxCost)) {
    const kept = { seed: Number(level.seed), tiles: new Uint16Array(level.tiles) };
    winners.push({ cost, metrics, level: kept, picture: await thumbnail(level) });
  }
  return { ...batch, winners };
}
