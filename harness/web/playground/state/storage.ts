// The browser's storage, which may be full or turned off.

import { notice } from "./notice.js";

type Kind = "localStorage" | "sessionStorage";

const PREFIX = "wavemill.";

export function warnOfStorage(): void {
  notice.value = "This browser did not save your work. To keep it, copy the link or download the recipe.";
}

/** Saves the text, or with none removes what was saved. */
export function save(kind: Kind, key: string, text: string | undefined): void {
  try {
    if (text === undefined) {
      window[kind].removeItem(PREFIX + key);
    } else {
      window[kind].setItem(PREFIX + key, text);
    }
  } catch {
    warnOfStorage();
  }
}

/** The texts whose keys begin so. */
export function load(kind: Kind, start: string): string[] {
  try {
    const entries = Object.entries<string>(window[kind]);
    return entries.filter(([key]) => key.startsWith(PREFIX + start)).map(([, text]) => text);
  } catch {
    return [];
  }
}
