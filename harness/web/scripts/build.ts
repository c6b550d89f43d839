// Makes dist/: the npm package and the playground. With --skip-wasm it reuses the module of the last build.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { buildPlayground } from "./playground.js";
import { buildWasm } from "./wasm.js";

const GENERATED = "package/generated";

if (!process.argv.includes("--skip-wasm")) {
  buildWasm(GENERATED);
}
rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
copyFileSync(`${GENERATED}/wavemill_bg.wasm`, "dist/wavemill.wasm");
await build({
  entryPoints: ["package/node.ts", "package/browser.ts"],
  outdir: "dist",
  bundle: true,
  format: "esm",
  target: "es2022",
  external: ["node:*"],
});
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "package"], { stdio: "inherit" });
await buildPlayground("dist/wavemill.wasm", "dist/playground.html");
