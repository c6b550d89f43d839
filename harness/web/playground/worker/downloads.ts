// The files of the level that is shown, and of its recipe.

import { strToU8, zipSync } from "fflate";
import type { Format } from "../../package/index.js";
import { opened } from "./opened.js";
import { shownLevel } from "./stage.js";

type Bytes = Uint8Array<ArrayBuffer>;

export interface Download {
  name: string;
  bytes: Bytes;
}

/** The file itself, or if it needs others, all of them in an archive. */
function packed(name: string, bytes: Bytes, others: [string, Bytes][]): Download {
  if (others.length === 0) {
    return { name, bytes };
  }
  // A map may name `../art/tiles.png`, and no path may lead out of the archive.
  const climbs = others.map(([path]) => path.split("/").lastIndexOf("..") + 1);
  const folder = Array(Math.max(...climbs)).fill("level");
  const entries = [[name, bytes] as const, ...others].map(([path, content]) => {
    const parts = path.split("/");
    const up = parts.lastIndexOf("..") + 1;
    return [[...folder.slice(up), ...parts.slice(up)].filter(Boolean).join("/"), content];
  });
  return { name: `${name}.zip`, bytes: zipSync(Object.fromEntries(entries)) as Bytes };
}

export function levelFile(name: string, format: Format): Download {
  const { main, assets, markers } = shownLevel().encode(format);
  const others = Object.entries(assets);
  if (markers !== undefined) {
    others.push([`${name}.markers.json`, markers]);
  }
  return packed(name, main, others);
}

export function recipeFile(name: string, text: string): Download {
  return packed(name, strToU8(text) as Bytes, [...opened().files()]);
}
