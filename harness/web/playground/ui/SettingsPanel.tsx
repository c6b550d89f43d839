// The options that have a control, and a box for all the others.

import { useId } from "preact/hooks";
import type { Description } from "../../package/index.js";
import { hasWalks } from "../run/batch.js";
import { setControls, setSize } from "../run/edits.js";
import { info, nextSeed } from "../run/player.js";
import { extension } from "../state/paths.js";
import type { Controls } from "../state/project.js";
import { change, project } from "../state/store.js";
import { Check, NumberField, Panel, Select, TextField, useDraft } from "./fields.js";

const MAX_SIDE = 8192;
const AXES = ["Width", "Height", "Layers"];
const HEURISTICS = [
  ["entropy", "Least entropy"],
  ["mrv", "Fewest tiles"],
  ["scanline", "Scanline"],
  ["random", "Random"],
  ["spiral", "Spiral"],
  ["hilbert", "Hilbert curve"],
] as const;
const RECOVERIES = [
  ["auto", "Recover"],
  ["none", "Give up"],
  ["restart", "Restart"],
  ["backtrack", "Backtrack"],
  ["repair", "Repair"],
] as const;
const PATTERNS = [["adjacent", "Pairs"], ...["2", "3", "4", "5"].map((side) => [side, side] as const)] as const;
const SYMMETRIES = [
  ["1", "As drawn"],
  ["2", "Mirrored"],
  ["8", "Rotated too"],
] as const;

function seedFault(text: string): string | undefined {
  return /^\d{1,20}$/.test(text) && BigInt(text) < 2n ** 64n ? undefined : "Write a whole number from 0.";
}

function Learning({ learned, controls }: { learned: NonNullable<Description["learned"]>; controls: Controls }) {
  const isAdjacent = (controls.model ?? learned.model) === "adjacent";
  function setPattern(choice: string) {
    const isSide = choice !== "adjacent";
    setControls({ model: isSide ? "overlapping" : "adjacent", patternSize: isSide ? Number(choice) : undefined });
  }
  return (
    <div class="row fields">
      <Select<string>
        label="Pattern size"
        choices={PATTERNS}
        value={isAdjacent ? "adjacent" : String(controls.patternSize ?? learned.patternSize)}
        onChange={setPattern}
      />
      <Select<string>
        label="Symmetry"
        choices={SYMMETRIES}
        value={String(controls.symmetry ?? learned.symmetry)}
        onChange={(symmetry) => setControls({ symmetry: Number(symmetry) })}
      />
    </div>
  );
}

function Options({ description, controls }: { description: Description; controls: Controls }) {
  const size = controls.size ?? description.size;
  const toggle = (key: "resemble" | "connect" | "startGoal" | "periodic", label: string, applies: boolean) => {
    const value = controls[key] ?? description[key];
    return (
      (applies || value) && <Check label={label} value={value} onChange={(isOn) => setControls({ [key]: isOn })} />
    );
  };
  return (
    <>
      <div class="row fields">
        {size.map((side, axis) => (
          <NumberField
            key={AXES[axis]}
            label={AXES[axis] ?? ""}
            value={side}
            range={[1, MAX_SIDE]}
            onChange={(to) => setSize(size.with(axis, to))}
          />
        ))}
      </div>
      <div class="row fields">
        <Select
          label="Heuristic"
          choices={HEURISTICS}
          value={controls.heuristic ?? description.heuristic}
          onChange={(heuristic) => setControls({ heuristic })}
        />
        <Select
          label="At a contradiction"
          choices={RECOVERIES}
          value={controls.recover ?? description.recover}
          onChange={(recover) => setControls({ recover })}
        />
      </div>
      {description.learned && <Learning learned={description.learned} controls={controls} />}
      <div class="checks">
        {toggle("resemble", "Refine toward the sample", description.learned !== undefined)}
        {toggle("connect", "Connect all ground", hasWalks.value && description.isStepped)}
        {toggle("startGoal", "Start and goal", hasWalks.value)}
        {toggle("periodic", "Wrap at the edges", description.isStepped)}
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
  const { source, seed, controls, extra, weights, pins, start } = project.value;
  const isPicture = source.kind === "files" && source.paths.every((path) => extension(path) === "png");
  const isChanged =
    Object.keys(controls).length + extra.length + weights.length + pins.length > 0 || start !== undefined;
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
        <button type="button" onClick={() => change({ seed: nextSeed(seed) })}>
          Next seed
        </button>
      </div>
      {isPicture && (
        <TextField
          label="Tile size, to cut the picture into tiles"
          placeholder="16, or 16x24"
          value={controls.tileSize ?? ""}
          onChange={(text) =>
            change({ controls: { tileSize: text || undefined }, weights: [], pins: [], start: undefined })
          }
        />
      )}
      {info.value && <Options description={info.value.description} controls={controls} />}
      <Extra text={extra} />
      {isChanged && (
        <button
          type="button"
          class="link"
          onClick={() => change({ controls: {}, extra: "", weights: [], pins: [], start: undefined })}
        >
          Reset the settings
        </button>
      )}
    </Panel>
  );
}
