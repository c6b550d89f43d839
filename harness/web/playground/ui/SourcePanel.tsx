// Choosing what the levels are made from.

import { useComputed } from "@preact/signals";
import { useId, useRef } from "preact/hooks";
import { takeFiles } from "../run/dropping.js";
import { chooseSource, drawOnSample, newDrawing, sampleAsDrawing } from "../run/edits.js";
import { pickedFiles } from "../run/folders.js";
import { info } from "../run/player.js";
import { art } from "../run/previews.js";
import { deleteDrawing, drawings } from "../state/drawings.js";
import { type FileSet, fileSets, forgetFiles } from "../state/files.js";
import { bySourceOrder, extension, isArt, isSample, namesFiles, sourceOrder } from "../state/paths.js";
import { type Source, sourceKey, sourceLabel } from "../state/project.js";
import { FIRST_SOURCE, forgetWork, project } from "../state/store.js";
import { DrawingEditor } from "./DrawingEditor.js";
import { Panel } from "./fields.js";
import { PictureView } from "./PictureView.js";
import { counted } from "./words.js";

/** Each file of a set that may be a source, and each kind of sample of which it has several. */
function fileSources(set: string, files: FileSet): Source[] {
  const all = [...files.keys()].filter((path) => sourceOrder(path) < Infinity).sort(bySourceOrder);
  const paths = all.some(namesFiles) ? all.filter((path) => !isArt(path)) : all;
  const kinds = new Set(paths.filter(isSample).map(extension));
  const groups = [...kinds].map((kind) => paths.filter((path) => extension(path) === kind));
  const lists = [...paths.map((path) => [path]), ...groups.filter((group) => group.length > 1)];
  return lists.map((list) => ({ kind: "files", set, paths: list }));
}

function nameOf(files: FileSet): string {
  const [main = ""] = [...files.keys()].sort(bySourceOrder);
  return files.size > 1 ? `${main} and ${files.size - 1} more` : main;
}

function SourceSelect({ current }: { current: Source }) {
  const id = useId();
  const groups: [string, Source[]][] = [
    ["Datasets", DATASETS.map(({ name }) => ({ kind: "dataset", name }))],
    ["Your drawings", drawings.value.map((drawing) => ({ kind: "drawing", drawing }))],
    ...[...fileSets.value].map(([set, files], at): [string, Source[]] => [
      `Your files, set ${at + 1}`,
      fileSources(set, files),
    ]),
  ];
  const all = groups.flatMap(([, sources]) => sources);
  const find = (key: string) => all.find((source) => sourceKey(source) === key);
  const option = (source: Source) => (
    <option key={sourceKey(source)} value={sourceKey(source)}>
      {sourceLabel(source)}
    </option>
  );
  return (
    <div class="field">
      <label for={id} class="unseen">
        Source
      </label>
      <select
        id={id}
        value={sourceKey(current)}
        onChange={(event) => chooseSource(find(event.currentTarget.value) ?? current)}
      >
        {find(sourceKey(current)) === undefined && option(current)}
        {groups.map(
          ([label, sources]) =>
            sources.length > 0 && (
              <optgroup key={label} label={label}>
                {sources.map(option)}
              </optgroup>
            ),
        )}
      </select>
    </div>
  );
}

function Samples() {
  const canDraw = useComputed(() => sampleAsDrawing() !== undefined);
  return (
    <>
      {art.value?.samples.map(
        ({ picture, size }, index) =>
          picture && (
            <figure key={index}>
              <PictureView picture={picture} label="The sample" />
              <figcaption>{`The sample, ${size.join("×")}`}</figcaption>
            </figure>
          ),
      )}
      {canDraw.value && (
        <button type="button" onClick={drawOnSample}>
          Draw on this sample
        </button>
      )}
    </>
  );
}

function FileList() {
  const sets = [...fileSets.value];
  if (sets.length === 0) {
    return null;
  }
  const total = sets.reduce((sum, [, files]) => sum + files.size, 0);
  return (
    <details>
      <summary>{`${counted(total, "file")} kept in this browser`}</summary>
      <ol class="files">
        {sets.map(([set, files]) => (
          <li key={set} title={[...files.keys()].join("\n")}>
            <span>{nameOf(files)}</span>
            <button type="button" class="link" aria-label={`Forget ${nameOf(files)}`} onClick={() => forgetFiles(set)}>
              Forget
            </button>
          </li>
        ))}
      </ol>
    </details>
  );
}

function Learned() {
  const description = info.value?.description;
  if (description === undefined) {
    return null;
  }
  const { learned, tiles } = description;
  const side = learned?.patternSize;
  const patterns =
    learned?.model === "overlapping" ? `, in ${counted(learned.patterns, "pattern")} of side ${side}` : "";
  return <p class="quiet">{counted(tiles.length, "tile") + patterns}</p>;
}

export function SourcePanel() {
  const source = useComputed(() => project.value.source).value;
  const picker = useRef<HTMLInputElement>(null);
  const about = source.kind === "dataset" && DATASETS.find(({ name }) => name === source.name)?.description;

  function pick({ currentTarget }: { currentTarget: HTMLInputElement }) {
    takeFiles(pickedFiles(currentTarget.files as FileList));
    // So that the same file can be picked again after it is saved.
    currentTarget.value = "";
  }
  function discard(id: number) {
    chooseSource(FIRST_SOURCE);
    forgetWork(source);
    deleteDrawing(id);
  }

  return (
    <Panel title="Start from" name="source">
      <SourceSelect current={source} />
      <div class="row">
        <button type="button" onClick={() => picker.current?.click()}>
          Open files
        </button>
        <button type="button" onClick={newDrawing}>
          Draw a sample
        </button>
        <input ref={picker} type="file" multiple hidden onChange={pick} />
      </div>
      {about && <p>{about}.</p>}
      {source.kind === "drawing" ? <DrawingEditor key={source.drawing.id} drawing={source.drawing} /> : <Samples />}
      <Learned />
      {source.kind === "drawing" ? (
        <button type="button" class="link" onClick={() => discard(source.drawing.id)}>
          Delete this drawing
        </button>
      ) : (
        <p class="quiet">Drop a Tiled map with its tileset, a PNG, a text level, a recipe or a folder anywhere here.</p>
      )}
      <FileList />
    </Panel>
  );
}
