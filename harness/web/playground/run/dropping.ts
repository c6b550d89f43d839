// Taking the files that the user drops or picks, and telling which of them is the source.

import { batch } from "@preact/signals";
import { addFiles } from "../state/files.js";
import { notice } from "../state/notice.js";
import { findFile, isReadable, sourceOrder } from "../state/paths.js";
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

/** Whether the project names this file, has read it, or has just failed for want of it. */
function isWanted(path: string): boolean {
  const { source, extra } = project.value;
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  const failure = state.value.phase === "failed" ? state.value.message : "";
  const messages = source.kind === "files" ? [failure, ...(info.value?.warnings ?? [])] : [];
  const paths = source.kind === "files" ? [...source.paths, ...(info.value?.paths ?? [])] : [];
  const words = [extra, ...messages].join(" ").toLowerCase();
  const isNamed = words
    .split(name)
    .some((before, at, parts) => at < parts.length - 1 && /(^|[\s/\\"'`])$/.test(before));
  return isNamed || findFile(paths, path) !== undefined;
}

async function take(found: Found[]): Promise<void> {
  const megabytes = found.reduce((sum, [, file]) => sum + file.size, 0) / 2 ** 20;
  if (found.length > MAX_FILES || megabytes > MAX_MEGABYTES) {
    notice.value = `That is over ${MAX_FILES} files or ${MAX_MEGABYTES} MB. Open only the map and the files that it uses.`;
    return;
  }
  const paths = found.map(([path]) => path);
  const [main] = paths.toSorted((a, b) => sourceOrder(a) - sourceOrder(b) || a.localeCompare(b));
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
    addFiles(new Map(copies));
    if (isNewSource) {
      chooseSource({ kind: "files", paths: [main] });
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
