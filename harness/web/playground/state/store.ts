// The project that is open: its undo history, and the copies that a link or a reload restores.

import { batch, signal } from "@preact/signals";
import { adopted, drawings, rereadDrawings, saveDrawing } from "./drawings.js";
import { fromLink, toLink } from "./link.js";
import { notice } from "./notice.js";
import { newProject, type Project, type Source, sourceKey } from "./project.js";
import { load, save } from "./storage.js";

export const FIRST_SOURCE: Source = { kind: "dataset", name: "garden" };
const MAX_UNDO = 200;
/** Browsers limit how often a page may change its address. */
const SAVE_DELAY_MS = 300;

export const project = signal(newProject(FIRST_SOURCE));
export const past = signal<Project[]>([]);
export const future = signal<Project[]>([]);

let saveTimer: number | undefined;

function put(next: Project): void {
  if (next.source.kind === "drawing" && next.source !== project.value.source) {
    saveDrawing(next.source.drawing);
  }
  if (saveTimer !== undefined && sourceKey(next.source) !== sourceKey(project.value.source)) {
    saveProject();
  }
  project.value = next;
  clearTimeout(saveTimer);
  saveTimer = window.setTimeout(() => history.replaceState(null, "", `#${saveProject()}`), SAVE_DELAY_MS);
}

/** Saves it for a reload, for the next visit and for a return to its source, and gives it as a link. */
function saveProject(): string {
  const link = toLink(project.value);
  save("sessionStorage", "project", link);
  save("localStorage", "project", link);
  save("localStorage", workKey(project.value.source), link);
  clearTimeout(saveTimer);
  saveTimer = undefined;
  return link;
}

function workKey(source: Source): string {
  return `work.${sourceKey(source)}.`;
}

/** The settings and pins that a source was last left with. */
export function workOn(source: Source): Project | undefined {
  const [link] = load("localStorage", workKey(source));
  const work = link ? fromLink(link) : undefined;
  return work && { ...work, source };
}

export function forgetWork(source: Source): void {
  save("localStorage", workKey(source), undefined);
}

/** Puts another project in place of this one. */
export function replace(next: Project): void {
  change({ axes: undefined, base: undefined, ...next });
}

/** A change that the user made, which can be undone. */
export function change(parts: Partial<Project>): void {
  batch(() => {
    past.value = [...past.value, project.value].slice(-MAX_UNDO);
    future.value = [];
    amend(parts);
  });
}

/** A change that follows from the last one, and is undone with it. */
export function amend(parts: Partial<Project>): void {
  put({ ...project.value, ...parts });
}

/** Going back to a drawing from another source must not wipe what has been drawn on it since, as in another tab. */
function withLatestDrawing(next: Project): Project {
  const { source } = next;
  if (source.kind !== "drawing" || sourceKey(source) === sourceKey(project.value.source)) {
    return next;
  }
  const drawing = drawings.value.find(({ id }) => id === source.drawing.id) ?? source.drawing;
  return { ...next, source: { kind: "drawing", drawing } };
}

function travel(from: typeof past, to: typeof past): void {
  const next = from.value.at(-1);
  if (next !== undefined) {
    batch(() => {
      from.value = from.value.slice(0, -1);
      to.value = [...to.value, project.value];
      put(withLatestDrawing(next));
    });
  }
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

export function shareLink(): string {
  return new URL(`#${toLink(project.value)}`, location.href).href;
}

/** The project in a link, whose drawing must not replace one that is kept here. */
function read(link: string): Project | undefined {
  const linked = fromLink(link);
  if (linked === undefined) {
    notice.value = "This link is damaged or cut short, so its settings were not restored.";
  } else if (linked.source.kind === "drawing") {
    return { ...linked, source: { kind: "drawing", drawing: adopted(linked.source.drawing) } };
  }
  return linked;
}

/** A link takes the place of the work on its source, so Undo must lead back to that. */
function keepForUndo(linked: Project): void {
  const work = workOn(linked.source);
  if (work !== undefined && JSON.stringify(work) !== JSON.stringify(linked)) {
    past.value = [...past.value, work];
  }
}

export function openLink(link: string): void {
  const linked = read(link);
  if (linked !== undefined) {
    if (sourceKey(linked.source) !== sourceKey(project.value.source)) {
      keepForUndo(linked);
    }
    replace(linked);
  }
}

export function restoreProject(): void {
  // The address lags a little behind the last change.
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const [ofTab] = navigation?.type === "reload" ? load("sessionStorage", "project") : [];
  const link = ofTab || location.hash.slice(1) || load("localStorage", "project")[0];
  const restored = link ? read(link) : undefined;
  if (restored !== undefined) {
    keepForUndo(restored);
    put(restored);
  }
  addEventListener("hashchange", () => location.hash.length > 1 && openLink(location.hash.slice(1)));
  addEventListener("pagehide", () => saveTimer !== undefined && saveProject());
  addEventListener("storage", followOtherTab);
}

/** Takes over what another tab has drawn, so that the next stroke here does not wipe it. */
function followOtherTab(): void {
  rereadDrawings();
  const { source } = project.value;
  if (source.kind === "drawing") {
    const drawing = drawings.value.find(({ id }) => id === source.drawing.id);
    if (drawing !== undefined && JSON.stringify(drawing) !== JSON.stringify(source.drawing)) {
      project.value = { ...project.value, source: { kind: "drawing", drawing } };
    }
  }
}
