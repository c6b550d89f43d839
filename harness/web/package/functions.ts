// What needs no generator.

import { inputError } from "./errors.js";
import * as wasm from "./generated/wavemill.js";
import { checkObject, toJson } from "./json.js";
import { checkCount } from "./numbers.js";
import type { Recipe } from "./options.js";
import { init } from "./runtime.js";
import type { Format, Rate } from "./types.js";

/** The built-in datasets. */
export async function datasets(): Promise<{ name: string; description: string }[]> {
  await init();
  return wasm.datasets();
}

/** The formats that a level can be encoded in. */
export async function formats(): Promise<Format[]> {
  await init();
  return wasm.formats() as Format[];
}

/** `hits / trials` with the 95% interval that `wavemill batch` gives it. */
export async function rate(hits: number, trials: number): Promise<Rate> {
  checkCount("hits", hits, 0);
  checkCount("trials", trials, 0);
  if (hits > trials) {
    throw inputError(`there cannot be ${hits} hits in ${trials} trials`, "give the hits first");
  }
  await init();
  return wasm.rate(BigInt(hits), BigInt(trials));
}

/** The options in a recipe's TOML. */
export async function readRecipe(toml: string): Promise<Recipe> {
  if (typeof toml !== "string") {
    throw inputError("a recipe must be a string", "decode its bytes first");
  }
  await init();
  return wasm.readRecipe(toml);
}

/** A recipe as the TOML that the command reads. */
export async function writeRecipe(recipe: Recipe): Promise<string> {
  checkObject("a recipe's keys", recipe, '{ source: "island" }');
  await init();
  return wasm.writeRecipe(toJson(recipe));
}
