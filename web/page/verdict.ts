// The banner, and the result below it.

import { button, byId, type Child, element, present } from "./dom.js";
import type { Editor } from "./editor.js";
import type { Reviewed, Standing, TextName, Unusable } from "./pkg/poolwarden.js";
import { result, toneOf } from "./result.js";
import type { Outcome } from "./reviewer.js";

export type Editors = Record<TextName, Editor>;

const TONE: Partial<Record<Standing, string>> = {
  denied: "deny",
  admitted: "fix",
  "nothing-to-check": "none",
};

const banner = byId("verdict", HTMLElement);
const details = byId("result", HTMLElement);

/** Greys out what is shown, which is about an earlier text. */
export function showOutdated(): void {
  for (const part of [banner, details]) part.ariaBusy = "true";
}

export function show(tone: string, verdict: string, detail: Child[], below: Child[] = []): void {
  for (const part of [banner, details]) part.ariaBusy = "false";
  banner.dataset.tone = tone;
  details.replaceChildren(...present(below));
  banner.replaceChildren(element("strong", {}, verdict), element("span", {}, ...detail));
  if (details.hasChildNodes()) {
    banner.firstElementChild?.after(
      button("Details", "link to-details", () => details.scrollIntoView()),
    );
  }
}

export function showOutcome(outcome: Outcome, editors: Editors): void {
  if ("loadFailure" in outcome) {
    show("deny", "The policy did not load", [
      "Nothing was checked. Reload the page, in a browser that allows WebAssembly. ",
      element("small", {}, `Cause: ${outcome.loadFailure}`),
    ]);
  } else if ("failure" in outcome) {
    show("deny", "The review failed", [outcome.failure]);
  } else if (outcome.answer.error) {
    showError(outcome.answer, editors);
  } else {
    showReview(outcome.answer, editors);
  }
}

function showError({ error: { file, line, cause } }: Unusable, editors: Editors): void {
  const place = line ?? 1;
  editors[file].mark(new Map([[place, "deny"]]));
  const link = button(`${file}, line ${place}`, "link", () => editors[file].goTo(place));
  show("deny", "Unusable input", [link, `: ${cause}`]);
}

function showReview(answer: Reviewed, editors: Editors): void {
  const { standing, totals, objects, unchecked } = answer.report;
  for (const name of ["old", "new"] as const) {
    const gaps = unchecked.filter(({ file }) => file === name);
    const marks = new Map(gaps.map(({ line }) => [line ?? 1, "warn"]));
    for (const verdict of objects.filter(({ file }) => file === name)) {
      // Findings come worst first, and the worst should colour a shared line.
      for (const finding of verdict.findings.toReversed()) {
        marks.set(finding.line, toneOf(finding, verdict));
      }
    }
    editors[name].mark(marks);
  }
  const below = result(answer, (file, line) => editors[file].goTo(line));
  if (standing === "admitted" && totals.warnings > 0) {
    show("warn", "Admitted with warnings", [answer.summary], below);
  } else {
    show(TONE[standing] ?? "warn", answer.headline, [answer.summary], below);
  }
  // "Admitted" is easily read as "safe", so what happens to the pools comes first.
  if (answer.effects) banner.prepend(element("p", { class: "effects" }, answer.effects));
}
