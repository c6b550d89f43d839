// The WebAssembly module, which the page holds packed. It is compiled once, for all workers.

import { strToU8 } from "fflate";
import { init } from "../../package/index.js";

async function compile(): Promise<WebAssembly.Module> {
  const packed = strToU8(atob(document.getElementById("wasm")?.textContent ?? ""), true) as Uint8Array<ArrayBuffer>;
  const bytes = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

export const wasmModule = compile();

// The page itself calls only what returns at once: the lists of datasets and formats, and the interval of a rate.
export const ready = wasmModule.then(init);
