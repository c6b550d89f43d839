// Starred levels, to come back to.

import { useComputed } from "@preact/signals";
import { state } from "../run/player.js";
import { toLink } from "../state/link.js";
import { sourceLabel } from "../state/project.js";
import { shelf, star, unstar } from "../state/shelf.js";
import { openLink, project } from "../state/store.js";
import { Panel } from "./fields.js";

const PICTURE_WIDTH = 256;

function starShown(): void {
  const shown = document.querySelector(".easel canvas") as HTMLCanvasElement;
  const scale = PICTURE_WIDTH / Math.max(shown.width, shown.height);
  const small = document.createElement("canvas");
  small.width = Math.ceil(shown.width * scale);
  small.height = Math.ceil(shown.height * scale);
  const context = small.getContext("2d") as CanvasRenderingContext2D;
  context.imageSmoothingEnabled = scale < 1;
  context.drawImage(shown, 0, 0, small.width, small.height);
  const { source, seed } = project.value;
  star({ link: toLink(project.value), label: `${sourceLabel(source)}, seed ${seed}`, picture: small.toDataURL() });
}

export function StarButton() {
  const isDone = useComputed(() => state.value.phase === "done").value;
  return (
    <button type="button" disabled={!isDone} onClick={starShown}>
      Star
    </button>
  );
}

export function Shelf() {
  if (shelf.value.length === 0) {
    return null;
  }
  return (
    <Panel title="Starred levels" name="shelf">
      <ul class="gallery">
        {shelf.value.map(({ link, label, picture }) => (
          <li key={link}>
            <button type="button" class="card" onClick={() => openLink(link)}>
              <img src={picture} alt="" />
              <small>{label}</small>
            </button>
            <button type="button" class="link" aria-label={`Remove ${label}`} onClick={() => unstar(link)}>
              Remove
            </button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
