// The WebAssembly module, which the page holds packed. It is compiled once, for all workers.

import { strToU8 } from "fflate";

function compile(): Promise<WebAssembly.Module> {
  const packed = strToU8(atob(document.getElementById("wasm")?.textContent ?? ""), true) as Uint8Array<ArrayBuffer>;
  const { readable, writable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  writer.write(packed);
  writer.close();
  return WebAssembly.compileStreaming(new Response(readable, { headers: { "Content-Type": "application/wasm" } }));
}

export const wasmModule = compile();
