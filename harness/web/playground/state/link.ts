// A project as the text after `#` in a link.

import { deflateSync, inflateSync, strFromU8, strToU8 } from "fflate";
import * as v from "valibot";
import { Project } from "./project.js";

/** What is cut off here no longer parses, so a link cannot fill the memory. */
const MAX_BYTES = 1 << 25;

export function toLink(project: Project): string {
  const packed = deflateSync(strToU8(JSON.stringify(project)));
  return btoa(strFromU8(packed, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Undefined if the text is damaged. */
export function fromLink(text: string): Project | undefined {
  try {
    const packed = strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true);
    const bytes = inflateSync(packed, { out: new Uint8Array(MAX_BYTES) });
    return v.parse(Project, JSON.parse(strFromU8(bytes)));
  } catch {
    return undefined;
  }
}
