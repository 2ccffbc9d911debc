import type { Reviewed, Texts, Unusable } from "./pkg/poolwarden.js";

export type Outcome =
  { answer: Reviewed | Unusable } | { failure: string } | { loadFailure: string };

declare const trustedTypes:
  | {
      createPolicy(
        name: string,
        rules: { createScriptURL(): string },
      ): { createScriptURL(input: string): string };
    }
  | undefined;

/** The page's content security policy takes a script's address only from a policy like this. */
function workerAddress(): string {
  const address = new URL("worker.js", import.meta.url).href;
  if (typeof trustedTypes === "undefined") return address;
  return trustedTypes
    .createPolicy("worker", { createScriptURL: () => address })
    .createScriptURL("");
}

/** Has the worker review texts, one at a time. Only the outcome for the latest is passed on. */
export class Reviewer {
  readonly #worker = new Worker(workerAddress(), { type: "module" });
  #isBusy = false;
  #isOutdated = false;
  #waiting: Texts | undefined;
  #failure: Outcome | undefined;
  readonly #onOutcome: (outcome: Outcome) => void;

  constructor(onOutcome: (outcome: Outcome) => void) {
    this.#onOutcome = onOutcome;
    this.#worker.addEventListener("message", ({ data }: MessageEvent<Outcome>) => {
      this.#isBusy = false;
      if ("loadFailure" in data) this.#fail(data);
      else if (this.#waiting) this.review(this.#waiting);
      else if (!this.#isOutdated) onOutcome(data);
    });
    this.#worker.addEventListener("error", () =>
      this.#fail({ loadFailure: "its script could not be fetched or run" }),
    );
  }

  #fail(failure: Outcome): void {
    this.#failure = failure;
    this.#onOutcome(failure);
  }

  review(texts: Texts): void {
    if (this.#failure) {
      this.#onOutcome(this.#failure);
    } else if (this.#isBusy) {
      this.#waiting = texts;
    } else {
      this.#waiting = undefined;
      this.#isOutdated = false;
      this.#isBusy = true;
      this.#worker.postMessage(texts);
    }
  }

  /** Drops what was asked for so far, because the texts have changed. */
  forget(): void {
    this.#waiting = undefined;
    this.#isOutdated = true;
  }
}
