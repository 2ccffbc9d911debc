import type { Texts } from "./pkg/poolwarden.js";

/** One folder of examples/, as examples.json holds it. */
export interface Example {
  name: string;
  title: string;
  texts: Texts;
}
