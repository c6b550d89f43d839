// The entry point in a browser. Bundlers know this way of naming a file beside a script.

import { host } from "./runtime.js";

host.wasm = () => new URL("./wavemill.wasm", import.meta.url);

export * from "./index.js";
