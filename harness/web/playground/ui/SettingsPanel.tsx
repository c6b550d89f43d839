// The options that have a control, and a box for all the others.

import { useId } from "preact/hooks";
import type { Heuristic, Recover } from "../../package/index.js";
import { hasWalks } from "../run/batch.js";
import { setControls, setSize } from "../run/edits.js";
import { info } from "../run/player.js";
import { extension } from "../state/paths.js";
import { type Controls, HEURISTICS, RECOVERIES } from "../state/project.js";
import { change, project } from "../state/store.js";
import type { Info } from "../worker/stage.js";
import { Check, NumberField, Panel, Select, TextField, useDraft } from "./fields.js";

const MAX_MAP_SIDE = 8192;
const AXES = ["Width", "Height", "Layers"];
const PATTERNS = [["adjacent", "Pairs"], ...["2", "3", "4", "5"].map((side) => [side, side] as const)] as const;
const SYMMETRIES = [
  ["1", "As drawn"],
  ["2", "Mirrored"],
  ["8", "Rotated too"],
] as const;

function seedFault(text: string): string | undefined {
  return /^\d{1,20}$/.test(text) && BigInt(text) < 2n ** 64n ? undefined : "Write a whole number from 0.";
}

/** The value of each control: what the user chose, or else what the source or the typed options give. */
function valuesOf({ description, typedKeys }: Info, controls: Controls) {
  const { learned, size, periodic, heuristic, recover, resemble, connect, finishable, startGoal } = description;
  const chosen = Object.entries(controls).filter(([key, value]) => value !== undefined && !typedKeys.includes(key));
  return {
    size,
    periodic,
    heuristic,
    recover,
    resemble,
    connect,
    finishable,
    startGoal,
    ...learned,
    ...(Object.fromEntries(chosen) as object),
  };
}

function Options({ info, controls }: { info: Info; controls: Controls }) {
  const { learned, isStepped, isPlatformer } = info.description;
  const values = valuesOf(info, controls);
  const isTyped = (...keys: (keyof Controls)[]) => keys.some((key) => info.typedKeys.includes(key));
  const toggle = (
    key: "resemble" | "connect" | "finishable" | "startGoal" | "periodic" | "periodicInput",
    label: string,
    applies: boolean,
  ) => {
    const value = values[key] ?? false;
    return (
      (applies || value) && (
        <Check {...{ label, value }} disabled={isTyped(key)} onChange={(isOn) => setControls({ [key]: isOn })} />
      )
    );
  };
  function setPattern(choice: string) {
    const isSide = choice !== "adjacent";
    setControls({ model: isSide ? "overlapping" : "adjacent", patternSize: isSide ? Number(choice) : undefined });
  }
  return (
    <>
      <div class="row fields">
        {values.size.map((side, axis) => (
          <NumberField
            key={AXES[axis]}
            label={AXES[axis] ?? ""}
            value={side}
            range={[1, MAX_MAP_SIDE]}
            disabled={isTyped("size")}
            onChange={(to) => setSize(values.size.with(axis, to))}
          />
        ))}
      </div>
      <div class="row fields">
        <Select
          label="Heuristic"
          choices={Object.entries(HEURISTICS) as [Heuristic, string][]}
          value={values.heuristic}
          disabled={isTyped("heuristic")}
          onChange={(heuristic) => setControls({ heuristic })}
        />
        <Select
          label="At a contradiction"
          choices={Object.entries(RECOVERIES) as [Recover, string][]}
          value={values.recover}
          disabled={isTyped("recover")}
          onChange={(recover) => setControls({ recover })}
        />
      </div>
      {learned && (
        <div class="row fields">
          <Select<string>
            label="Pattern size"
            choices={PATTERNS}
            value={values.model === "adjacent" ? "adjacent" : String(values.patternSize)}
            disabled={isTyped("model", "patternSize")}
            onChange={setPattern}
          />
          <Select<string>
            label="Symmetry"
            choices={SYMMETRIES}
            value={String(values.symmetry)}
            disabled={isTyped("symmetry")}
            onChange={(symmetry) => setControls({ symmetry: Number(symmetry) })}
          />
        </div>
      )}
      <div class="checks">
        {toggle("resemble", "Refine toward the sample", learned !== undefined)}
        {toggle("connect", "Connect all ground", hasWalks.value && isStepped && !isPlatformer)}
        {toggle("finishable", "Can be finished", isPlatformer)}
        {toggle("startGoal", "Start and goal", hasWalks.value)}
        {toggle("periodic", "The map wraps", isStepped)}
        {toggle("periodicInput", "The sample wraps", learned !== undefined)}
      </div>
    </>
  );
}

function Extra({ text }: { text: string }) {
  const draft = useDraft(text);
  const id = useId();
  const apply = () => draft.value !== text && change({ extra: draft.value });
  return (
    <details open={text !== "" || undefined}>
      <summary>More options</summary>
      <div class="field">
        <label for={id}>Any key of a recipe. It overrides the controls.</label>
        <textarea
          id={id}
          rows={4}
          spellcheck={false}
          autocapitalize="off"
          placeholder={'border = "wall"\nmarker = "treasure=5"\nshare = "water=30%"'}
          value={draft.value}
          onInput={(event) => {
            draft.value = event.currentTarget.value;
          }}
          onChange={apply}
        />
      </div>
      <button type="button" onClick={apply}>
        Apply
      </button>
    </details>
  );
}

export function SettingsPanel() {
  const { source, seed, controls, extra, weights, pins, base } = project.value;
  const isPicture = source.kind === "files" && source.paths.every((path) => extension(path) === "png");
  const isChanged =
    Object.keys(controls).length + extra.length + weights.length + pins.length > 0 || base !== undefined;
  return (
    <Panel title="Settings" name="settings">
      <div class="row fields">
        <TextField
          label="Seed"
          value={seed}
          inputMode="numeric"
          fault={seedFault}
          onChange={(to) => change({ seed: String(BigInt(to)) })}
        />
      </div>
      {isPicture && (
        <TextField
          label="Tile size, to cut the picture into tiles"
          placeholder="16, or 16x24"
          value={controls.tileSize ?? ""}
          onChange={(text) =>
            change({ controls: { tileSize: text || undefined }, weights: [], pins: [], base: undefined })
          }
        />
      )}
      {info.value && <Options info={info.value} controls={controls} />}
      <Extra text={extra} />
      {isChanged && (
        <button
          type="button"
          class="link"
          onClick={() => change({ controls: {}, extra: "", weights: [], pins: [], base: undefined })}
        >
          Reset the settings
        </button>
      )}
    </Panel>
  );
}
