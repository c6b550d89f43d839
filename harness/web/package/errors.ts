/**
 * - `input`: a bad file or option.
 * - `io`: a file could not be read.
 * - `no-map`: this seed found no map. Another may.
 * - `impossible`: no seed has a map.
 */
export type ErrorKind = "input" | "io" | "no-map" | "impossible";

/** What went wrong, in the words of the `wavemill` command. */
export class WavemillError extends Error {
  override readonly name = "WavemillError";
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** @internal */
export function inputError(message: string, help: string): WavemillError {
  return new WavemillError("input", `${message}\nhelp: ${help}`);
}
