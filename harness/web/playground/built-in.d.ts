// What scripts/playground.ts puts into the page's script.

/** The bundle of worker/main.ts. */
declare const WORKER_SOURCE: string;
/** What `datasets()` and `formats()` give. Asking at the start would hold up the first map. */
declare const DATASETS: { name: string; description: string }[];
declare const FORMATS: import("../package/index.js").Format[];
