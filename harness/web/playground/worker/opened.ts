// The one generator that a worker holds.

import type { Generator } from "../../package/index.js";
import type { UserFiles } from "../state/files.js";
import type { Rules } from "../state/project.js";
import { compile } from "./request.js";

let held: { key: string; generator: Generator } | undefined;

/** Compiles the rules, unless `key` says that they are those of the last call. */
export async function openRules(key: string, rules: Rules, files: UserFiles): Promise<void> {
  if (held?.key !== key) {
    held?.generator.free();
    held = undefined;
    held = { key, generator: await compile(rules, files) };
  }
}

export function opened(): Generator {
  if (held === undefined) {
    throw new Error("No rules are open.");
  }
  return held.generator;
}
