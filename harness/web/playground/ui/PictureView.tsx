import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture } from "../../package/index.js";

function draw(canvas: HTMLCanvasElement, { data, width, height }: Picture, maxWidth: number): void {
  const scale = Math.min(1, maxWidth / width);
  canvas.width = Math.ceil(width * scale);
  canvas.height = Math.ceil(height * scale);
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  if (scale === 1) {
    context.putImageData(new ImageData(data, width, height), 0, 0);
    return;
  }
  // A canvas that the browser shrinks shimmers, so it is given no more pixels than it shows.
  const full = new OffscreenCanvas(width, height);
  full.getContext("2d")?.putImageData(new ImageData(data, width, height), 0, 0);
  context.imageSmoothingQuality = "high";
  context.drawImage(full, 0, 0, canvas.width, canvas.height);
}

/** Without a label it is decoration. */
export function PictureView({ picture, label }: { picture: Picture | undefined; label?: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const maxWidth = useSignal(Infinity);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      maxWidth.value = Math.round((entry?.contentRect.width ?? 0) * devicePixelRatio) || Infinity;
    });
    observer.observe(canvas.current as HTMLCanvasElement);
    return () => observer.disconnect();
  }, []);
  const shownWidth = Math.min(maxWidth.value, picture?.width ?? 0);
  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    if (picture === undefined) {
      element.getContext("2d")?.clearRect(0, 0, element.width, element.height);
    } else {
      draw(element, picture, shownWidth);
    }
  }, [picture, shownWidth]);
  return <canvas ref={canvas} role={label ? "img" : "presentation"} aria-label={label} />;
}
