// A batch: its rates with their intervals, and a gallery of its best levels.

import {
  batchError,
  type CountedRate,
  hasWalks,
  isBatchRunning,
  type Results,
  rank,
  results,
  startBatch,
  stopBatch,
} from "../run/batch.js";
import { info } from "../run/player.js";
import type { Project } from "../state/project.js";
import { change, project } from "../state/store.js";
import { NumberField, Panel, Select, TextField } from "./fields.js";
import { PictureView } from "./PictureView.js";
import { chosenTile } from "./selection.js";
import { count, counted, percent, short } from "./words.js";

const MAX_JOBS = 100_000_000;
const RATE_NAMES: Record<string, string> = {
  contradicted: "Met a contradiction",
  solved: "Gave a map",
  connected: "Connected",
  west_east: "Crossable west to east",
  finishable: "Can be finished",
  accepted: "Met the requirements",
};

function ranks(): [string, string][] {
  const description = info.value?.description;
  const tile = description?.tiles[chosenTile.value]?.name;
  const choices: [string, string][] = [];
  if (hasWalks.value) {
    choices.push(["path_length", "Longest walk"]);
  }
  if (hasWalks.value && !description?.isPlatformer) {
    choices.push(["loops", "Most loops"], ["dead_ends:lowest", "Fewest dead ends"]);
  }
  if (description?.learned) {
    choices.push(
      ["tile_distance:lowest", "Nearest the sample's mix"],
      ["copied:lowest", "Least copied from the sample"],
    );
  }
  if (tile !== undefined) {
    choices.push([`share.${tile}`, `Most of tile ${tile}`], [`share.${tile}:lowest`, `Least of tile ${tile}`]);
  }
  return [...choices, ["", "The first seeds"]];
}

function RateRow({ name, value, low, high, hits, trials }: CountedRate) {
  return (
    <tr>
      <th scope="row">{RATE_NAMES[name] ?? name}</th>
      <td class="number">
        <b>{percent(value)}</b>
      </td>
      <td class="number">{`${percent(low)} to ${percent(high)}`}</td>
      <td class="bar" aria-hidden="true">
        <span>
          <i style={{ left: percent(low), width: percent(high - low) }} />
          <b style={{ left: percent(value) }} />
        </span>
      </td>
      <td class="number counts">{`${count(hits)} of ${count(trials)}`}</td>
    </tr>
  );
}

function Gallery({ winners, rank: ranked }: Results) {
  const metric = ranked.replace(/:lowest$/, "");
  function show(seed: number) {
    change({ seed: String(seed) });
    document.querySelector(".stage")?.scrollIntoView({ block: "start" });
  }
  return (
    <>
      <p class="quiet">{metric === "" ? "The first seeds" : `The best, each with its ${metric}`}</p>
      <ol class="gallery" aria-label="Best levels">
        {winners.map(({ level: { seed }, picture, metrics }) => {
          const value = metrics[metric];
          return (
            <li key={seed}>
              <button
                type="button"
                class="card"
                aria-pressed={String(seed) === project.value.seed}
                onClick={() => show(seed)}
              >
                <PictureView picture={picture} />
                <small>{`Seed ${seed}${value === undefined ? "" : `: ${short(value)}`}`}</small>
              </button>
            </li>
          );
        })}
      </ol>
    </>
  );
}

function Findings({ results }: { results: Results }) {
  const { jobs, seconds, rates, accepted, wanted } = results;
  const isCutShort = jobs < wanted && !isBatchRunning.value;
  return (
    <>
      <div class="status" data-phase={isBatchRunning.value ? "running" : "ended"}>
        <p>{`${isCutShort ? "Stopped after " : ""}${count(jobs)} of ${counted(wanted, "job")}, ${short(Number((jobs / seconds).toPrecision(3)))} a second`}</p>
        {isBatchRunning.value && <progress value={jobs} max={wanted} aria-label="Jobs" />}
      </div>
      <table class="rates">
        <thead>
          <tr>
            <td />
            <th class="number">Rate</th>
            <th class="number">95% interval</th>
            <td class="bar" />
            <th class="number counts">Count</th>
          </tr>
        </thead>
        <tbody>
          {rates.map((rate) => (
            <RateRow key={rate.name} {...rate} />
          ))}
        </tbody>
      </table>
      {accepted === 0 ? (
        <p>{isBatchRunning.value ? "No level has passed yet." : "No level passed."}</p>
      ) : (
        <Gallery {...results} />
      )}
    </>
  );
}

function start(): void {
  startBatch();
  document.querySelector(".batch")?.scrollIntoView({ block: "start" });
}

export function BatchPanel() {
  const { batch } = project.value;
  const set = (parts: Partial<Project["batch"]>) => change({ batch: { ...project.value.batch, ...parts } });
  return (
    <Panel title="Batch: try many seeds, and keep the best" name={isBatchRunning.value ? "batch running" : "batch"}>
      <div class="row fields">
        <NumberField label="Jobs" value={batch.jobs} range={[1, MAX_JOBS]} onChange={(jobs) => set({ jobs })} />
        <Select label="Best means" choices={ranks()} value={rank.value} onChange={(to) => set({ rank: to })} />
        <TextField
          label="Require"
          placeholder={hasWalks.value ? "connected; loops>=2" : "share.TILE>=0.2"}
          value={batch.require}
          onChange={(require) => set({ require })}
        />
        <button
          type="button"
          class="primary"
          disabled={!info.value && !isBatchRunning.value}
          onClick={isBatchRunning.value ? stopBatch : start}
        >
          {isBatchRunning.value ? "Stop the batch" : "Run a batch"}
        </button>
      </div>
      {batchError.value !== "" && (
        <pre class="message error" role="alert">
          {batchError.value}
        </pre>
      )}
      {results.value ? <Findings results={results.value} /> : isBatchRunning.value && <progress aria-label="Jobs" />}
      {results.value && !hasWalks.value && (
        <p class="quiet">Mark some tiles as walkable to measure connectivity too.</p>
      )}
    </Panel>
  );
}
