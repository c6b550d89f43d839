// Taking the files that the user drops or picks, and telling which of them is the source.

import { batch, computed } from "@preact/signals";
import { addFiles, newSetName } from "../state/files.js";
import { notice } from "../state/notice.js";
import { bySourceOrder, findFile, isReadable } from "../state/paths.js";
import { fileSetOf } from "../state/project.js";
import { project } from "../state/store.js";
import { chooseSource } from "./edits.js";
import { info, state } from "./player.js";
import { messageOf } from "./thread.js";

const MAX_FILES = 2000;
const MAX_MEGABYTES = 256;

type Found = [path: string, file: File];

async function collect(entry: FileSystemEntry, found: Found[]): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    found.push([entry.fullPath.slice(1), file]);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const readSome = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await readSome(); entries.length > 0; entries = await readSome()) {
    for (const inner of entries) {
      if (found.length <= MAX_FILES && !inner.name.startsWith(".") && (inner.isDirectory || isReadable(inner.name))) {
        await collect(inner, found);
      }
    }
  }
}

/** The messages that name a file which the project lacks. */
export const missingFiles = computed(() => {
  const failure = state.value.phase === "failed" ? state.value.message : "";
  return [failure, ...(info.value?.warnings ?? [])].filter((text) => text.includes("no such file")).join("\n");
});

/** Whether the project has read a file of this name, or lacks one. */
function isWanted(path: string): boolean {
  const { source } = project.value;
  const read = source.kind === "drawing" ? [] : (info.value?.paths ?? []);
  const own = source.kind === "files" ? source.paths : [];
  const missing = missingFiles.value.split(/: |\n|--> /).map((part) => part.trim());
  return findFile([...own, ...read, ...missing], path) !== undefined;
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
    const isNewSource = !isWanted(main);
    const set = isNewSource ? newSetName() : fileSetOf(project.value.source);
    addFiles(set, new Map(copies));
    if (isNewSource) {
      chooseSource({ kind: "files", set, paths: [main] });
    }
  });
}

function report(error: unknown): void {
  notice.value = `The files could not be read: ${messageOf(error)}`;
}

export function takePicked(picked: FileList): void {
  take([...picked].map((file) => [file.name, file])).catch(report);
}

export async function takeDropped(transfer: DataTransfer): Promise<void> {
  // The browser takes the items back at the first await.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found: Found[] = [];
  try {
    for (const { entry, file } of items) {
      if (entry?.isDirectory) {
        await collect(entry, found);
      } else if (file !== null) {
        found.push([file.name, file]);
      }
    }
    await take(found);
  } catch (error) {
    report(error);
  }
}
