// The open project's rules, as workers are given them.

import { computed } from "@preact/signals";
import { type FileSet, fileSets, NO_FILES } from "../state/files.js";
import { fileSetOf, rulesOf } from "../state/project.js";
import { project } from "../state/store.js";
import type { Thread } from "./thread.js";

const versions = new WeakMap<FileSet, number>();
let lastVersion = 0;

const files = computed(() => fileSets.value.get(fileSetOf(project.value.source)) ?? NO_FILES);

/** Changes when the project's files do. */
export const filesVersion = computed(() => {
  if (!versions.has(files.value)) {
    versions.set(files.value, ++lastVersion);
  }
  return versions.get(files.value);
});

/** Changes whenever the generator must be compiled again. */
export const rulesKey = computed(() => JSON.stringify([rulesOf(project.value), filesVersion.value]));

export function openRules(thread: Thread, cancel: AbortSignal): Promise<void> {
  return thread.call(cancel, (api) => api.openRules(rulesKey.peek(), rulesOf(project.peek()), files.peek()));
}
