import { render } from "preact";
import { watchBatch } from "./run/batch.js";
import { watchProject } from "./run/player.js";
import { watchPreviews } from "./run/previews.js";
import { restoreFiles } from "./state/files.js";
import { restoreShelf } from "./state/shelf.js";
import { project, restoreProject } from "./state/store.js";
import { App } from "./ui/App.js";

async function main(): Promise<void> {
  restoreProject();
  const files = restoreFiles();
  render(<App />, document.getElementById("app") as HTMLElement);
  if (project.value.source.kind === "files" || project.value.extra !== "") {
    await files;
  }
  watchProject();
  watchPreviews();
  watchBatch();
  restoreShelf();
}

main();
