// The files in what is dropped or picked, folders included.

import { isReadable } from "../state/paths.js";

export type Found = [path: string, file: File];

function isSkipped(name: string, isFolder: boolean): boolean {
  return name.startsWith(".") || (!isFolder && !isReadable(name));
}

async function* filesUnderHandle(folder: FileSystemDirectoryHandle, path: string): AsyncGenerator<Found> {
  for await (const inner of folder.values()) {
    if (isSkipped(inner.name, inner.kind === "directory")) {
      continue;
    }
    if (inner instanceof FileSystemFileHandle) {
      yield [`${path}/${inner.name}`, await inner.getFile()];
    } else {
      yield* filesUnderHandle(inner as FileSystemDirectoryHandle, `${path}/${inner.name}`);
    }
  }
}

async function* filesUnderEntry(folder: FileSystemDirectoryEntry): AsyncGenerator<Found> {
  const reader = folder.createReader();
  const readSome = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries = await readSome(); entries.length > 0; entries = await readSome()) {
    for (const inner of entries.filter(({ name, isDirectory }) => !isSkipped(name, isDirectory))) {
      if (inner.isDirectory) {
        yield* filesUnderEntry(inner as FileSystemDirectoryEntry);
      } else {
        const file = await new Promise<File>((resolve, reject) => (inner as FileSystemFileEntry).file(resolve, reject));
        yield [inner.fullPath.slice(1), file];
      }
    }
  }
}

/** Only Chromium has handles, and it reads no entries for a page that is opened from the disk. */
type Item = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

export async function* droppedFiles(transfer: DataTransfer): AsyncGenerator<Found> {
  // The browser takes the items back at the first await.
  const items = [...transfer.items].map((item: Item) => {
    const entry = item.webkitGetAsEntry();
    return { entry, file: item.getAsFile(), handle: entry?.isDirectory && item.getAsFileSystemHandle?.() };
  });
  for (const { entry, file, handle } of items) {
    const folder = await handle;
    if (folder) {
      yield* filesUnderHandle(folder as FileSystemDirectoryHandle, folder.name);
    } else if (entry?.isDirectory) {
      yield* filesUnderEntry(entry as FileSystemDirectoryEntry);
    } else if (file !== null) {
      yield [file.name, file];
    }
  }
}

export function pickedFiles(picked: FileList): Found[] {
  return [...picked].map((file) => [file.name, file]);
}
