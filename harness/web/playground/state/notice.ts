import { signal } from "@preact/signals";

/** A line for the user about the page itself, such as a damaged link. */
export const notice = signal("");
