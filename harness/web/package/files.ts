// Where a generator's files come from.

import { inputError } from "./errors.js";
import { checkObject } from "./json.js";
import type { Content, Files } from "./options.js";

/** A disk, a game's asset pack or anything else that has files. Paths have `/` between their parts. */
export interface FileReader {
  /** A file's bytes, or undefined if there is no such file. It need not read further than one byte past `maxBytes`. */
  read(path: string, maxBytes: number): Content | undefined;
  /** The names of the files in a folder. If it throws, there is no such folder. */
  list?(folder: string): string[];
}

/** @internal A reader as the module calls it. An exception from `list` would leave the module's stack unwound. */
export interface SafeReader {
  read(path: string, maxBytes: number): Uint8Array | undefined;
  list(folder: string): string[];
}

/** @internal */
export const NO_FILES: SafeReader = { read: () => undefined, list: () => [] };

/** The path without `.`, and without `..` where that can be resolved. */
export function normalise(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[/\\]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") {
      parts.pop();
    } else if (part !== "." && part !== "") {
      parts.push(part);
    }
  }
  return (path.startsWith("/") ? "/" : "") + parts.join("/");
}

function toBytes(path: string, content: Content): Uint8Array {
  if (typeof content === "string") {
    return new TextEncoder().encode(content);
  }
  if (ArrayBuffer.isView(content)) {
    return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  }
  if (content instanceof ArrayBuffer) {
    return new Uint8Array(content);
  }
  throw inputError(
    `the content of ${path} is neither text nor bytes`,
    "give a string, a Uint8Array or an ArrayBuffer, and no Promise",
  );
}

/** @internal */
export function guarded(reader: FileReader): SafeReader {
  return {
    read(path, maxBytes) {
      try {
        const content = reader.read(path, maxBytes) ?? undefined;
        return content === undefined ? undefined : toBytes(path, content);
      } catch (error) {
        throw error instanceof Error ? error : new Error(String(error));
      }
    },
    list(folder) {
      try {
        return [...(reader.list?.(folder) ?? [])].map(String);
      } catch {
        return [];
      }
    },
  };
}

/** @internal A reader of these files, and of all others through `below`. */
export function inMemory(files: Files, below: SafeReader): SafeReader {
  checkObject("`files`", files, '{ "level.txt": text }');
  const given: [string, Content][] = files instanceof Map ? [...files] : Object.entries(files);
  const contents = new Map(given.map(([path, content]) => [normalise(path), toBytes(path, content)]));
  return {
    read: (path, maxBytes) => contents.get(normalise(path)) ?? below.read(path, maxBytes),
    list(folder) {
      const inside = [...contents.keys()].filter((path) => normalise(`${path}/..`) === normalise(folder));
      return [...inside.map((path) => path.slice(path.lastIndexOf("/") + 1)), ...below.list(folder)];
    },
  };
}
