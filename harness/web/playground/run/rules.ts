// The open project's rules, as workers are given them.

import { computed } from "@preact/signals";
import { files, type UserFiles } from "../state/files.js";
import { rulesOf } from "../state/project.js";
import { project } from "../state/store.js";
import type { Thread } from "./thread.js";

const versions = new WeakMap<UserFiles, number>();
let lastVersion = 0;

/** Changes when the user's files do, if the project can read any. */
export const filesVersion = computed(() => {
  if (project.value.source.kind !== "files" && project.value.extra === "") {
    return 0;
  }
  if (!versions.has(files.value)) {
    versions.set(files.value, ++lastVersion);
  }
  return versions.get(files.value);
});

/** Changes whenever the generator must be compiled again. */
export const rulesKey = computed(() => JSON.stringify([rulesOf(project.value), filesVersion.value]));

export function openRules(thread: Thread, signal: AbortSignal): Promise<void> {
  return thread.call(signal, (api) => api.openRules(rulesKey.peek(), rulesOf(project.peek()), files.peek()));
}
