// Compiles the Rust in src/ to WebAssembly, and writes the JavaScript that calls it.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
/** As much as a native program's main thread has. */
const STACK_BYTES = 8 << 20;

function output(program: string, ...words: string[]): string {
  return execFileSync(program, words, { encoding: "utf8" }).trim();
}

export function buildWasm(folder: string): void {
  if (!existsSync(output("rustc", "--print", "target-libdir", "--target", TARGET))) {
    console.error(`error: Rust cannot compile to WebAssembly yet\nhelp: run \`rustup target add ${TARGET}\``);
    process.exit(1);
  }
  const flags = [
    "-Ctarget-feature=+simd128",
    `-Clink-arg=-zstack-size=${STACK_BYTES}`,
    // A page that is published must not tell where it was built.
    `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`,
    `--remap-path-prefix=${output("rustc", "--print", "sysroot")}=rust`,
  ];
  execFileSync("cargo", ["build", "--locked", "-p", "wavemill-web", "--profile", "web", "--target", TARGET], {
    stdio: "inherit",
    env: { ...process.env, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  });
  const { target_directory } = JSON.parse(output("cargo", "metadata", "--no-deps", "--format-version", "1"));
  const module = join(target_directory, TARGET, "web", "wavemill_web.wasm");
  execFileSync("cargo", ["run", "--locked", "-p", "wavemill-bindgen", "--", module, folder], { stdio: "inherit" });
}
