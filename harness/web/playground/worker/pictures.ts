// Pictures of levels, at sizes that a page can show.

import { type Generator, type Level, type Picture, WavemillError } from "../../package/index.js";

const MAX_PIXELS = 1 << 25;

/** The level as its PNG shows it, unless that is too large or lacks its art, which is among the warnings. */
export function fullPicture(generator: Generator, level: Level): Picture | undefined {
  const [width, height] = generator.description.cellSize;
  return level.tiles.length * width * height <= MAX_PIXELS ? unlessRefused(() => level.picture()) : undefined;
}

/** Undefined if wavemill refuses. Any other error is a bug, and is thrown. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof WavemillError) {
      return undefined;
    }
    throw error;
  }
}

export async function shrunk(picture: Picture, maxSide: number): Promise<Picture> {
  const scale = maxSide / Math.max(picture.width, picture.height);
  if (scale >= 1) {
    return picture;
  }
  const width = Math.ceil(picture.width * scale);
  const height = Math.ceil(picture.height * scale);
  const image = new ImageData(picture.data, picture.width, picture.height);
  const bitmap = await createImageBitmap(image, { resizeWidth: width, resizeHeight: height, resizeQuality: "high" });
  const context = new OffscreenCanvas(width, height).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return { width, height, data: context.getImageData(0, 0, width, height).data };
}
