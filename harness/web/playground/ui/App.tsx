// The page.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { takeFiles } from "../run/dropping.js";
import { droppedFiles } from "../run/folders.js";
import { notice } from "../state/notice.js";
import { future, past, redo, shareLink, undo } from "../state/store.js";
import { BatchPanel } from "./BatchPanel.js";
import { DownloadPanel } from "./DownloadPanel.js";
import { CopyButton } from "./fields.js";
import { SettingsPanel } from "./SettingsPanel.js";
import { Shelf } from "./Shelf.js";
import { SourcePanel } from "./SourcePanel.js";
import { Stage } from "./Stage.js";
import { TilesPanel } from "./TilesPanel.js";

function undoByKey(event: KeyboardEvent): void {
  // A box of text has an undo of its own.
  const isTyping = (event.target as Element).matches("textarea, [type=text], [type=number], [type=search]");
  const key = event.key.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && !isTyping && (key === "z" || key === "y")) {
    event.preventDefault();
    (key === "y" || event.shiftKey ? redo : undo)();
  }
}

function Header() {
  return (
    <header>
      <h1>
        wavemill <span>playground</span>
      </h1>
      <p>Wave Function Collapse in this tab. Nothing is uploaded.</p>
      <div class="row">
        <button type="button" disabled={past.value.length === 0} onClick={undo}>
          Undo
        </button>
        <button type="button" disabled={future.value.length === 0} onClick={redo}>
          Redo
        </button>
        <CopyButton label="Copy a link" text={shareLink} />
      </div>
    </header>
  );
}

function Notice() {
  if (notice.value === "") {
    return null;
  }
  const dismiss = () => {
    notice.value = "";
  };
  return (
    <p class="message warning notice" role="alert">
      {notice.value}
      <button type="button" class="link" onClick={dismiss}>
        Dismiss
      </button>
    </p>
  );
}

function DropTarget() {
  const isOver = useSignal(false);
  useEffect(() => {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
    addEventListener("dragover", (event) => {
      if (hasFiles(event)) {
        event.preventDefault();
        isOver.value = true;
      }
    });
    addEventListener("dragleave", (event) => {
      isOver.value &&= event.relatedTarget !== null;
    });
    addEventListener("drop", (event) => {
      isOver.value = false;
      if (event.dataTransfer !== null && hasFiles(event)) {
        event.preventDefault();
        takeFiles(droppedFiles(event.dataTransfer));
      }
    });
  }, []);
  return isOver.value ? <div class="drop">Drop to make levels from it</div> : null;
}

export function App() {
  useEffect(() => addEventListener("keydown", undoByKey), []);
  return (
    <>
      <Header />
      <Notice />
      <main>
        <div class="column left">
          <SourcePanel />
          <DownloadPanel />
        </div>
        <div class="column middle">
          <Stage />
          <BatchPanel />
          <Shelf />
        </div>
        <div class="column right">
          <SettingsPanel />
          <TilesPanel />
        </div>
      </main>
      <DropTarget />
    </>
  );
}
