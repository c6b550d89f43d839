// A worker that can be stopped whatever it is doing.

import { type Remote, wrap } from "comlink";
import type { Api } from "../worker/main.js";
import { wasmModule } from "./module.js";

/** A call that ends within this time is waited for, which saves compiling the rules again. */
const PATIENCE_MS = 150;

const script = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What a call throws if it is cancelled. */
export class Stopped extends Error {}

export class Thread {
  #live: { worker: Worker; api: Remote<Api>; started: Promise<void> } | undefined;
  /** Each call that is under way, and how to end it. */
  readonly #pending = new Map<Promise<unknown>, (reason: Error) => void>();

  #hasStarted = false;

  get isLive(): boolean {
    return this.#live !== undefined;
  }

  /** Calls the worker, which is started if need be. Throws once `cancel` is aborted, so that no stale result is used. */
  async call<T>(cancel: AbortSignal, work: (api: Remote<Api>) => Promise<T>): Promise<T> {
    cancel.throwIfAborted();
    const { api, started } = this.#start();
    let end: (reason: Error) => void = () => {};
    const result = new Promise<T>((resolve, reject) => {
      end = reject;
      started
        .then(() => cancel.throwIfAborted())
        .then(() => work(api))
        .then(resolve, reject);
    });
    this.#pending.set(result, end);
    try {
      const value = await result;
      cancel.throwIfAborted();
      return value;
    } catch (error) {
      if (cancel.aborted) {
        throw new Stopped();
      }
      // After a trap, such as running out of memory, the module is in no known state.
      if (this.#live?.api === api && (error as Error).name !== "WavemillError") {
        this.end();
      }
      throw error;
    } finally {
      this.#pending.delete(result);
    }
  }

  /** Resolves once the worker is free, by ending it if it is not free soon. */
  async interrupt(): Promise<void> {
    const calls = [...this.#pending.keys()];
    await Promise.race([Promise.allSettled(calls), delay(PATIENCE_MS)]);
    if (calls.some((call) => this.#pending.has(call)) && this.#hasStarted) {
      this.end();
    }
  }

  end(reason: Error = new Stopped()): void {
    this.#live?.worker.terminate();
    this.#live = undefined;
    for (const end of this.#pending.values()) {
      end(reason);
    }
    this.#pending.clear();
  }

  #start(): { api: Remote<Api>; started: Promise<void> } {
    if (this.#live === undefined) {
      const worker = new Worker(script);
      worker.onerror = (event) => this.end(new Error(event.message || "This browser did not start a worker."));
      const api = wrap<Api>(worker);
      this.#hasStarted = false;
      const started = wasmModule.then(async (module) => {
        await api.init(module);
        this.#hasStarted = true;
      });
      this.#live = { worker, api, started };
    }
    return this.#live;
  }
}
