// Runs reviews off the page's thread, so that a long one does not hold up typing.

import init, { review, type Texts } from "./pkg/poolwarden.js";
import type { Outcome } from "./reviewer.js";

const loadFailure = init().then(() => undefined, String);

async function outcome(texts: Texts): Promise<Outcome> {
  const reason = await loadFailure;
  if (reason !== undefined) return { loadFailure: reason };
  try {
    return { answer: review(texts) };
  } catch (error) {
    return { failure: String(error) };
  }
}

addEventListener("message", async ({ data }: MessageEvent<Texts>) => {
  postMessage(await outcome(data));
});
