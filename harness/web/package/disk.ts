// Files on the disk, under Node.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { FileReader } from "./files.js";

export const DISK: FileReader = {
  read(path, maxBytes) {
    const status = statSync(path, { throwIfNoEntry: false });
    if (status === undefined) {
      return undefined;
    }
    if (!status.isFile()) {
      throw new Error("this is not a regular file");
    }
    // The core refuses it by its length, so its bytes do not matter.
    return status.size > maxBytes ? new Uint8Array(maxBytes + 1) : readFileSync(path);
  },

  list(folder) {
    const isFile = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile();
    return readdirSync(folder || ".").filter(isFile);
  },
};
