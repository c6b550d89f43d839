// The levels of the seeds round this one.

import { info } from "../run/player.js";
import { nearbySeeds, previews } from "../run/previews.js";
import { change, project } from "../state/store.js";
import { PictureView } from "./PictureView.js";

const THUMBNAIL_SHARP_WIDTH = 128;

export function Seeds() {
  const layout = info.value?.layout;
  if (layout === undefined) {
    return null;
  }
  return (
    <fieldset class="seeds" aria-label="Nearby seeds" style={{ "--ratio": String(layout.width / layout.height) }}>
      {nearbySeeds.value.map((seed) => {
        const picture = previews.value.get(seed);
        return (
          <button
            key={seed}
            type="button"
            class="card"
            aria-label={`Show seed ${seed}`}
            aria-pressed={seed === project.value.seed}
            onClick={() => change({ seed })}
          >
            <span class="thumbnail">
              {picture === null ? "no map" : <PictureView picture={picture} sharpUpTo={THUMBNAIL_SHARP_WIDTH} />}
            </span>
            <small>{seed}</small>
          </button>
        );
      })}
    </fieldset>
  );
}
