// The options: each flag of `wavemill generate`, in camel case. The Rust core checks their values.

export type Heuristic = "entropy" | "mrv" | "scanline" | "random" | "spiral" | "hilbert";
export type Recover = "auto" | "none" | "restart" | "backtrack" | "repair";
export type Stagger = "odd-rows" | "even-rows" | "odd-columns" | "even-columns";

/** An option that repeats: one value as its flag takes it, or a list of them. */
export type Several = string | readonly string[];
type Scalar = string | number;
/** An option of `KEY=VALUE` entries, which may also be an object: `{ water: 3 }` or `{ "3,4": "sand" }`. */
export type Entries = Several | Readonly<Record<string, Scalar | readonly (Scalar | null)[]>>;
/** `"40x20"`, `[40, 20]`, or one number for every side. */
export type Sides = Scalar | readonly number[];

/** Files in memory, by path. Text is taken as UTF-8. */
export type Files = Readonly<Record<string, Content>> | ReadonlyMap<string, Content>;
export type Content = string | Uint8Array | ArrayBuffer;

/** What one call may fix, without compiling the rules again. */
export interface Pins {
  pin?: Entries;
  paint?: string;
  legend?: Entries;
  /** Files in memory. They come before those on the disk. */
  files?: Files;
}

export interface Options extends Pins {
  description?: string;
  clear?: Several;
  tiles?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  melody?: Readonly<Record<string, unknown>>;

  size?: Sides;
  periodic?: boolean | string;
  grid?: "square" | "hex";
  stagger?: Stagger;
  axes?: number;

  model?: "overlapping" | "adjacent";
  patternSize?: number;
  symmetry?: number;
  periodicInput?: boolean;
  ground?: boolean | number;
  header?: boolean;
  air?: Several;
  sampleWeights?: readonly number[];
  subset?: string;
  track?: number;

  tileSize?: Sides;
  tileMargin?: Sides;
  tileSpacing?: Sides;
  picture?: "level" | "sheet";
  seamTolerance?: number;
  wangSet?: string;
  blocking?: Several;

  heuristic?: Heuristic;
  pick?: "weighted" | "uniform" | "least-used";
  recover?: Recover;
  propagation?: "full" | "lazy";
  budget?: number;

  ban?: Entries;
  border?: Entries;
  mask?: string;
  filler?: string;
  forbid?: Several;
  allow?: Several;
  negative?: Several;
  connect?: boolean;
  noLoops?: boolean;
  noDeadEnds?: boolean;
  path?: Several | readonly (readonly number[])[];
  count?: Entries;
  maxRun?: Entries;
  spacing?: Entries;
  mirror?: boolean | string;
  weight?: Entries;

  resemble?: boolean;
  edges?: "sample" | "free";
  share?: Entries;
  guide?: string;
  heights?: Several;
  from?: string;
  redo?: Several;
  change?: Scalar;
  improve?: Entries;
  improveSteps?: number;
  plain?: boolean;

  fix?: "none" | "fill" | "carve";
  breakRules?: boolean;
  startGoal?: boolean;
  marker?: Entries;
  locks?: number;
  place?: Entries;
  markerSpacing?: number;

  move?: "top-down" | "platformer";
  jump?: Sides;
  ladder?: Several;
  oneWay?: Several;
  rope?: Several;
  hazard?: Several;
  finishable?: boolean;
  showWay?: boolean;

  walkable?: Several;
  metrics?: Several;

  origin?: Sides;
  layout?: Readonly<Record<string, unknown>>;
  rooms?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
}

/** What a recipe file holds. */
export interface Recipe extends Omit<Options, "files"> {
  source?: Several;
}

type Rows = readonly (readonly Scalar[])[];

/** A dataset's name, a path, the paths of several samples, a sample as rows of tiles or layers of rows, or a recipe. */
export type Source = Several | Rows | readonly Rows[] | Recipe;
