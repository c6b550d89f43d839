// The one generator that a worker holds.

import type { Generator, Job } from "../../package/index.js";
import type { FileSet } from "../state/files.js";
import type { Rules } from "../state/project.js";
import { compile } from "./request.js";

let held: { key: string; generator: Generator; job?: Job } | undefined;
const missing = new Set<string>();

/** Compiles the rules, unless `key` says that they are those of the last call. */
export async function openRules(key: string, rules: Rules, files: FileSet): Promise<void> {
  if (held?.key !== key) {
    held?.job?.stop();
    held?.generator.free();
    held = undefined;
    missing.clear();
    held = { key, generator: await compile(rules, files, missing) };
  }
}

/** The files that the last rules named, and did not find. */
export function missingFiles(): string[] {
  return [...missing];
}

export function opened(): Generator {
  if (held === undefined) {
    throw new Error("No rules are open.");
  }
  return held.generator;
}

/** Begins a job in place of the last, whose memory it takes over. */
export function startJob(seed: bigint): Job {
  held?.job?.stop();
  const job = opened().start(seed);
  held = held && { ...held, job };
  return job;
}
