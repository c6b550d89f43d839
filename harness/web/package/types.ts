// The plain data that the package hands out.

import type { Heuristic, Recover, Stagger } from "./options.js";

/** A whole number from 0. Past 2⁵³ it must be a bigint. */
export type Seed = number | bigint;

/** x, y and z. */
export type Position = [number, number, number];

export interface Marker {
  name: string;
  position: Position;
}

/** RGBA pixels, as `new ImageData(data, width, height)` takes them. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

export interface Tile {
  name: string;
  /** The name that it shares with its rotated and mirrored variants. */
  family: string;
  /** The other names that select it. */
  tags: string[];
  /** As in CSS. */
  colour: string;
  walkable: boolean;
  weight: number;
}

export interface Metric {
  name: string;
  kind: "flag" | "count" | "real";
  about: string;
}

/** What a generator makes, with every default applied. */
export interface Description {
  /** The side along each of its axes. */
  size: number[];
  /** Set for hexagons. */
  stagger?: Stagger;
  periodic: boolean;
  tiles: Tile[];
  /** Set for a Tiled source. `gids` has each tile's gid on each layer, with Tiled's flip bits. */
  tiled?: { gids: number[][]; layers: string[]; tilesets: { name: string; firstgid: number }[] };
  /** The pixels of a tile in a flat picture. */
  cellSize: [number, number];
  /** Whether a level's picture shows its rows and columns. One that is isometric, or a piano roll, does not. */
  isUpright: boolean;
  /** The extension of the source's own format. */
  format: string;
  /** False for a world or a map in stages, which is made in one step and takes no pins. */
  isStepped: boolean;
  /** Set if the rules come from a sample. */
  learned?: {
    model: "overlapping" | "adjacent";
    patternSize: number;
    symmetry: number;
    periodicInput: boolean;
    patterns: number;
  };
  heuristic: Heuristic;
  recover: Recover;
  resemble: boolean;
  connect: boolean;
  isPlatformer: boolean;
  finishable: boolean;
  startGoal: boolean;
  metrics: Metric[];
}

/** What a cell may still be. */
export interface Cell {
  /** In bits, over its tiles or patterns. */
  entropy: number;
  /** The likeliest first. */
  options: { tile: number; chance: number }[];
}

/** Where the cells lie in a picture of cells. The layers of a 3D map lie side by side. */
export interface CellLayout {
  width: number;
  height: number;
  columns: number;
  rows: number;
  cellSize: [number, number];
  /** Three numbers a cell, row by row: its index in `tiles` (-1 in a gap), its left and its top. */
  cells: Int32Array;
}

export interface Explanation {
  status: "solved" | "contradiction" | "gave_up" | "impossible";
  contradictions: number;
  /** What `wavemill explain` prints. */
  text: string;
  /** The dead cell, if the job met one. */
  cell?: Position;
  /** The cells as they stood then. */
  picture?: Picture;
}

/** A share from 0 to 1, with its 95% interval. */
export interface Rate {
  value: number;
  low: number;
  high: number;
}

/** A level's files. */
export interface Encoded {
  main: Uint8Array<ArrayBuffer>;
  /** The files that `main` refers to, such as tilesets, by their paths from its folder. */
  assets: Record<string, Uint8Array<ArrayBuffer>>;
  /** The markers as JSON, if there are any and the format has no place for them. */
  markers?: Uint8Array<ArrayBuffer>;
}

export type Format = "png" | "txt" | "csv" | "json" | "tmx" | "tmj" | "vox" | "mid" | "midi" | "gif";
