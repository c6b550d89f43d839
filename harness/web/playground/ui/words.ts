// Numbers for people.

export function count(value: number): string {
  return value.toLocaleString("en");
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function short(value: number): string {
  return Number.isInteger(value) ? count(value) : value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1) {
    return "under 1 ms";
  }
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** A position with as many numbers as the map has axes. */
export function place(position: readonly number[], size: readonly number[]): string {
  return position.slice(0, size.length).join(",");
}
