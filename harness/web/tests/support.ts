// What the tests share: the command to compare with, and a folder to work in.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
export const ROOT = join(PACKAGE, "../..");
export const DATASETS = join(ROOT, "datasets/files");
/** `cargo build` makes it. */
export const COMMAND = process.env.WAVEMILL ?? join(ROOT, "target/debug/wavemill");

const temporary = mkdtempSync(join(tmpdir(), "wavemill-"));
after(() => rmSync(temporary, { recursive: true }));

/** A new folder with these files. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(temporary, "test-"));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Runs a line that begins with `wavemill` in a shell. */
function shell(line: string, cwd: string) {
  const script = `wavemill() { "$WAVEMILL" "$@"; }; ${line}`;
  const env = { ...process.env, WAVEMILL: COMMAND };
  return spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** What a command prints, which must succeed. */
export function run(line: string, cwd = temporary): string {
  const { status, stdout, stderr } = shell(line, cwd);
  assert.equal(status, 0, `${line}\n${stderr}`);
  return stdout;
}

/** The message of a command, which must fail. */
export function refusal(line: string, cwd = temporary): string {
  const { status, stderr } = shell(line, cwd);
  assert.notEqual(status, 0, line);
  return stderr.replace(/^error: /, "").trimEnd();
}

/** What `generate --json` gives, with its tiles in one list. */
export function generated(words: string, cwd = temporary) {
  const level = JSON.parse(run(`wavemill generate ${words} --json --quiet`, cwd));
  return { ...level, tiles: level.tiles.flat(2) };
}
