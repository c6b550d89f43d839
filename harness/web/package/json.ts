// Options on their way to WebAssembly.

import { inputError } from "./errors.js";

/** JSON would make `null` of NaN and `{}` of a Map, and so drop the option without a word. */
function keep(_key: string, value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) {
    return String(value);
  }
  if (value instanceof Map) {
    return Object.fromEntries(value);
  }
  return value instanceof Set ? [...value] : value;
}

export function toJson(options: object): string {
  return JSON.stringify(options, keep);
}

export function checkObject(name: string, value: unknown, example: string): void {
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw inputError(`${name} must be an object`, `write them as in ${example}`);
  }
}
