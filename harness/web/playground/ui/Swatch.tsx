import { info } from "../run/player.js";
import { art } from "../run/previews.js";
import { PictureView } from "./PictureView.js";

/** A tile's art, or its colour until that has been drawn. */
export function Swatch({ tile }: { tile: number }) {
  const picture = art.value?.tiles[tile];
  const colour = picture ? undefined : info.value?.description.tiles[tile]?.colour;
  return (
    <span class="swatch" style={{ backgroundColor: colour }}>
      {picture && <PictureView picture={picture} />}
    </span>
  );
}
