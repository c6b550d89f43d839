// Taking the files that the user drops or picks, and telling which of them is the source.

import { batch } from "@preact/signals";
import { addFiles, type FileSet, fileSets, newSetName } from "../state/files.js";
import { notice } from "../state/notice.js";
import { bySourceOrder, findFile, namesFiles } from "../state/paths.js";
import { fileSetOf } from "../state/project.js";
import { amend, project } from "../state/store.js";
import { chooseSource } from "./edits.js";
import type { Found } from "./folders.js";
import { info, missingFiles } from "./player.js";
import { messageOf } from "./thread.js";

const MAX_FILES = 2000;
const MAX_MEGABYTES = 256;

/** Whether these files are for the project that is open: what it lacks, or newer copies of what it has. */
function areForProject(paths: string[], main: string): boolean {
  const { source } = project.value;
  if (source.kind === "files" && source.paths.some((own) => findFile(paths, own))) {
    return true;
  }
  const missing = missingFiles.value;
  const read = source.kind === "drawing" ? [] : (info.value?.paths ?? []);
  const mendsProject = paths.some((path) => findFile(missing, path));
  return findFile([...read, ...missing], main) !== undefined || (mendsProject && !namesFiles(main));
}

function addToProject(copies: FileSet): void {
  const { source } = project.value;
  const set = fileSetOf(source);
  const kept = [...(fileSets.value.get(set)?.keys() ?? [])];
  // A file that comes alone has no folder, and is the new copy of the one with its name.
  const placeOf = (path: string) => (path.includes("/") ? path : (findFile(kept, path) ?? path));
  const placed = new Map([...copies].map(([path, blob]) => [placeOf(path), blob]));
  addFiles(set, placed);
  if (source.kind === "files") {
    amend({ source: { ...source, paths: source.paths.map((own) => findFile(placed.keys(), own) ?? own) } });
  }
}

async function take(found: Found[]): Promise<void> {
  const megabytes = found.reduce((sum, [, file]) => sum + file.size, 0) / 2 ** 20;
  if (found.length > MAX_FILES || megabytes > MAX_MEGABYTES) {
    notice.value = `That is over ${MAX_FILES} files or ${MAX_MEGABYTES} MB. Open only the map and the files that it uses.`;
    return;
  }
  const paths = found.map(([path]) => path);
  const [main] = paths.toSorted(bySourceOrder);
  if (main === undefined) {
    notice.value = "There is no map, sample or recipe in that.";
    return;
  }
  // A copy, for a File can no longer be read once it is saved again.
  const copies = await Promise.all(
    found.map(async ([path, file]) => [path, new Blob([await file.arrayBuffer()])] as const),
  );
  batch(() => {
    notice.value = "";
    if (areForProject(paths, main)) {
      addToProject(new Map(copies));
    } else {
      const set = newSetName();
      addFiles(set, new Map(copies));
      chooseSource({ kind: "files", set, paths: [main] });
    }
  });
}

export async function takeFiles(files: Iterable<Found> | AsyncIterable<Found>): Promise<void> {
  const found: Found[] = [];
  try {
    for await (const file of files) {
      found.push(file);
      if (found.length > MAX_FILES) {
        break;
      }
    }
    await take(found);
  } catch (error) {
    notice.value = `The files could not be read: ${messageOf(error)}`;
  }
}
