// Loading the WebAssembly module, once.

import { WavemillError } from "./errors.js";
import { type FileReader, NO_FILES } from "./files.js";
import instantiate from "./generated/wavemill.js";

/** The package's `wavemill.wasm`: its address, its bytes, a `Response` or a `WebAssembly.Module`. */
export type Wasm = string | URL | ArrayBuffer | ArrayBufferView | object;

/** @internal What differs between Node and a browser. Each entry point fills it in. */
export const host: { wasm?: () => Wasm | Promise<Wasm>; disk: FileReader } = { disk: NO_FILES };

let loading: Promise<void> | undefined;

async function load(wasm?: Wasm): Promise<void> {
  await instantiate({ module_or_path: (wasm ?? (await host.wasm?.())) as Wasm });
}

/** Loads the WebAssembly module. Everything else does so by itself; call this first only to say where the module is. */
export async function init(wasm?: Wasm): Promise<void> {
  loading ??= load(wasm);
  try {
    await loading;
  } catch (error) {
    // A download may work the next time.
    loading = undefined;
    const help =
      'serve wavemill/wavemill.wasm and call init(url) first; in Vite 6 or 7, set optimizeDeps.exclude to ["wavemill"]';
    throw new WavemillError("io", `wavemill.wasm did not load: ${String(error)}\nhelp: ${help}`);
  }
}
