// The forms that a source may take, brought to those that the module reads.

import { ARRAY_FILE, isArraySample, packArray } from "./array.js";
import { inputError } from "./errors.js";
import { toJson } from "./json.js";
import type { Source } from "./options.js";

/** @internal Paths, or a recipe as JSON, and any files that stand for the source. */
export interface Resolved {
  paths: string[];
  recipe?: string;
  files?: Record<string, string>;
}

/** @internal */
export function resolveSource(source: Source): Resolved {
  if (isArraySample(source)) {
    return { paths: [ARRAY_FILE], files: { [ARRAY_FILE]: packArray(source) } };
  }
  if (typeof source === "object" && source !== null && Object.getPrototypeOf(source) === Object.prototype) {
    if ("files" in source) {
      throw inputError("`files` is no key of a recipe", "give it among the options: open(recipe, { files })");
    }
    return { paths: [], recipe: toJson(source) };
  }
  const names: unknown[] = [source].flat();
  if (!names.every((name) => typeof name === "string")) {
    const help =
      "give a dataset's name, a path, a list of paths, rows of tiles or a recipe; bytes go in the option `files`";
    throw inputError("this is not a source", help);
  }
  // WebAssembly knows only `/` between the parts of a path.
  return { paths: names.map((name) => name.replaceAll("\\", "/")) };
}
