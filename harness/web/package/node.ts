// The entry point under Node, where paths lead to the disk.

import { readFile } from "node:fs/promises";
import { DISK } from "./disk.js";
import { host } from "./runtime.js";

host.wasm = () => readFile(new URL("wavemill.wasm", import.meta.url));
host.disk = DISK;

export * from "./index.js";
