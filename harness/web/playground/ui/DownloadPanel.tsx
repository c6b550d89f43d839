// The level as a file, and the recipe and the command that make it again.

import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { Remote } from "comlink";
import type { Description, Format } from "../../package/index.js";
import { askForTask, info, infoKey, state, tasks } from "../run/player.js";
import { rulesKey } from "../run/rules.js";
import { messageOf, Stopped } from "../run/thread.js";
import { project } from "../state/store.js";
import type { Download } from "../worker/downloads.js";
import type { Api } from "../worker/main.js";
import { CopyButton, Panel, Select } from "./fields.js";

const RECIPE = "wavemill-level.toml";
const REVOKE_AFTER_MS = 60_000;
const FORMAT_NAMES: Partial<Record<Format, string>> = {
  png: "Picture",
  txt: "Text",
  csv: "CSV",
  json: "For a game",
  tmx: "Tiled map",
  tmj: "Tiled JSON",
  vox: "MagicaVoxel",
  mid: "MIDI",
  gif: "Animation",
};

function suits(format: Format, { format: own, stagger }: Description): boolean {
  return format.startsWith("mid") ? format === own : format !== "vox" || stagger === undefined;
}

function save({ name, bytes }: Download): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_AFTER_MS);
}

export function DownloadPanel() {
  const chosen = useSignal<Format | undefined>(undefined);
  const failure = useSignal("");
  const isDone = useComputed(() => state.value.phase === "done").value;
  const isStopped = useComputed(() => state.value.phase === "stopped").value;
  const seed = useComputed(() => project.value.seed).value;
  useSignalEffect(() => {
    [chosen.value, rulesKey.value];
    failure.value = "";
  });
  if (info.value === undefined) {
    return null;
  }

  const { description, commandArguments, recipe, paths } = info.value;
  const offered = FORMATS.filter((format) => suits(format, description));
  const format = offered.find((format) => format === chosen.value) ?? (description.format as Format);
  const name = `level-${seed}.${format}`;
  const commandFor = (source: string) => `wavemill generate ${source} --seed ${seed} -o ${name}`;
  const command = commandFor(commandArguments ?? RECIPE);
  const isCurrent = infoKey.value === rulesKey.value;

  function download(make: (api: Remote<Api>) => Promise<Download>) {
    failure.value = "";
    askForTask(make).then(save, (error) => {
      failure.value = error instanceof Stopped ? "" : messageOf(error);
    });
  }

  return (
    <Panel title="Download" name="download">
      <div class="row fields">
        <Select
          label="Format"
          choices={offered.map((format) => [format, `.${format}  ${FORMAT_NAMES[format] ?? ""}`] as const)}
          value={format}
          onChange={(to) => {
            chosen.value = to;
          }}
        />
        <button
          type="button"
          class="primary"
          disabled={!isDone}
          onClick={() => download((api) => api.levelFile(name, format))}
        >
          Save level
        </button>
      </div>
      {isDone && tasks.value > 0 && <progress aria-label="Preparing the file" />}
      {failure.value !== "" && (
        <pre class="message error" role="alert">
          {failure.value}
        </pre>
      )}
      <p class="quiet">
        {paths.length > 0 || commandArguments === undefined
          ? "This makes the same level, beside the files that come with the recipe:"
          : "This makes the same level:"}
      </p>
      <pre class={isCurrent ? "command" : "command stale"}>
        {command.split(/( )/).map((word, at) => (word === " " ? word : <span key={at}>{word}</span>))}
      </pre>
      <div class="row">
        <CopyButton label="Copy command" text={() => command} />
        <button
          type="button"
          disabled={!isCurrent || isStopped}
          onClick={() => download((api) => api.recipeFile(RECIPE, `# ${commandFor(RECIPE)}\n${recipe}`))}
        >
          Save recipe
        </button>
      </div>
    </Panel>
  );
}
