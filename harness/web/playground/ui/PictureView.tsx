import { useLayoutEffect, useRef } from "preact/hooks";
import type { Picture } from "../../package/index.js";

/** Wider pictures are shown smaller than they are, where sharp pixels would shimmer. */
const MAX_SHARP_WIDTH = 1280;

interface Props {
  picture: Picture | undefined;
  /** Without one it is decoration. */
  label?: string;
  /** The width past which it is smoothed. */
  sharpUpTo?: number;
}

export function PictureView({ picture, label, sharpUpTo = MAX_SHARP_WIDTH }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    element.width = picture?.width ?? 1;
    element.height = picture?.height ?? 1;
    if (picture !== undefined) {
      element.getContext("2d")?.putImageData(new ImageData(picture.data, picture.width, picture.height), 0, 0);
    }
  }, [picture]);
  const isSharp = (picture?.width ?? 0) <= sharpUpTo;
  return (
    <canvas ref={canvas} class={isSharp ? "sharp" : ""} role={label ? "img" : "presentation"} aria-label={label} />
  );
}
