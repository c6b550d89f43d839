// Puts the playground's script, worker, style and WebAssembly into one HTML file.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

async function bundle(entry: string, define: Record<string, string> = {}): Promise<string> {
  const options = { bundle: true, minify: true, target: "es2022", write: false } as const;
  const { outputFiles } = await build({ entryPoints: [entry], define, ...options });
  return outputFiles.map((file) => file.text).join("");
}

export async function buildPlayground(wasm: string, page: string): Promise<void> {
  // Only now has the package been built.
  const { datasets, formats } = await import("wavemill");
  const worker = await bundle("playground/worker/main.ts");
  const script = await bundle("playground/main.tsx", {
    WORKER_SOURCE: JSON.stringify(worker),
    DATASETS: JSON.stringify(await datasets()),
    FORMATS: JSON.stringify(await formats()),
  });
  const parts: Record<string, string> = {
    script,
    "script-hash": createHash("sha256").update(script).digest("base64"),
    style: await bundle("playground/style.css"),
    wasm: gzipSync(readFileSync(wasm), { level: 9 }).toString("base64"),
  };
  const template = readFileSync("playground/page.html", "utf8");
  writeFileSync(
    page,
    template.replace(/\/\*([a-z-]+)\*\//g, (slot, name: string) => parts[name] ?? slot),
  );
}
