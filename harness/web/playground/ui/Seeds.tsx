// The levels of the seeds round this one.

import { info, nextSeed } from "../run/player.js";
import { isSlow, nearbySeeds, previews } from "../run/previews.js";
import { change, project } from "../state/store.js";
import { PictureView } from "./PictureView.js";

export function NextSeed() {
  return (
    <button type="button" onClick={() => change({ seed: nextSeed(project.value.seed) })}>
      Next seed
    </button>
  );
}

export function Seeds() {
  const layout = info.value?.layout;
  if (layout === undefined || isSlow.value) {
    return null;
  }
  const { width, height } = [...previews.value.values()].find(Boolean) ?? layout;
  return (
    <fieldset class="seeds" aria-label="Nearby seeds" style={{ "--ratio": String(width / height) }}>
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
            <span class="thumbnail">{picture === null ? "no map" : <PictureView picture={picture} />}</span>
            <small>{seed}</small>
          </button>
        );
      })}
    </fieldset>
  );
}
