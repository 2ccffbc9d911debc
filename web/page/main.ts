import { button, byId, type Child, element, present } from "./dom.js";
import { Editor } from "./editor.js";
import type { Example } from "./example.js";
import init, { type Reviewed, review, type TextName, type Unusable } from "./pkg/poolwarden.js";
import { result } from "./result.js";

const FIRST_EXAMPLE = "shoot-upgrade";
const TYPING_PAUSE_MS = 150;
const NAMES: TextName[] = ["old", "new", "settings", "context"];

const picker = byId("example", HTMLSelectElement);
const editors: Record<TextName, Editor> = {
  old: new Editor("old", onEdit),
  new: new Editor("new", onEdit),
  settings: new Editor("settings", onEdit),
  context: new Editor("context", onEdit),
};
let pendingUpdate: number | undefined;

function onEdit(): void {
  picker.value = "";
  window.clearTimeout(pendingUpdate);
  pendingUpdate = window.setTimeout(update, TYPING_PAUSE_MS);
}

function show(tone: string, verdict: string, detail: Child[], below: Child[] = []): void {
  const banner = byId("verdict", HTMLElement);
  banner.dataset.tone = tone;
  const details = byId("result", HTMLElement);
  details.replaceChildren(...present(below));
  banner.replaceChildren(element("strong", {}, verdict), element("span", {}, ...detail));
  if (details.hasChildNodes()) {
    banner.firstElementChild?.after(
      button("Details", "link to-details", () => details.scrollIntoView()),
    );
  }
}

function update(): void {
  for (const name of NAMES) editors[name].mark(new Map());
  const manifests = editors.new.text;
  if (manifests === undefined) {
    show("none", "Nothing to review", ["Paste a manifest under New, or pick an example."]);
    return;
  }
  try {
    const answer = review({
      new: manifests,
      old: editors.old.text,
      settings: editors.settings.text,
      context: editors.context.text,
    });
    if (answer.error) showError(answer);
    else showReview(answer);
  } catch (error) {
    // An earlier verdict must not stand for this text.
    show("deny", "The review failed", [String(error)]);
  }
}

function showError({ error: { file, line, cause } }: Unusable): void {
  const place = line ?? 1;
  editors[file].mark(new Map([[place, "deny"]]));
  const link = button(`${file}, line ${place}`, "link", () => editors[file].goTo(place));
  show("deny", "Unusable input", [link, `: ${cause}`]);
}

function showReview(answer: Reviewed): void {
  const { allowed, objects } = answer.report;
  const findings = objects.flatMap((object) => object.findings);
  // Findings come worst first, and the worst should colour a shared line.
  editors.new.mark(new Map(findings.toReversed().map(({ line, action }) => [line, action])));
  const below = result(answer, (line) => editors.new.goTo(line));
  if (objects.length === 0) show("none", "Nothing that the policy guards", [answer.summary], below);
  else if (!allowed) show("deny", "Denied", [answer.summary], below);
  else if (findings.some(({ action }) => action === "warn"))
    show("warn", "Admitted with warnings", [answer.summary], below);
  else show("fix", "Admitted", [answer.summary], below);
}

function load(example: Example | undefined): void {
  picker.value = example?.name ?? "";
  for (const name of NAMES) editors[name].text = example?.texts[name];
  byId("more", HTMLDetailsElement).open = Boolean(
    example?.texts.settings ?? example?.texts.context,
  );
  update();
}

async function start(): Promise<void> {
  const [response] = await Promise.all([fetch("examples.json"), init()]);
  const examples: Example[] = await response.json();
  const named = (name: string) => examples.find((example) => example.name === name);
  const choose = (example: Example | undefined) => {
    history.replaceState(null, "", example ? `#${example.name}` : location.pathname);
    load(example);
  };
  picker.append(...examples.map(({ name, title }) => new Option(title, name)));
  picker.addEventListener("change", () => choose(named(picker.value)));
  byId("clear", HTMLButtonElement).addEventListener("click", () => {
    choose(undefined);
    editors.new.goTo(1);
  });
  window.addEventListener("hashchange", () => {
    const linked = named(location.hash.slice(1));
    if (linked) load(linked);
  });
  // What was pasted while the module loaded stays.
  if (NAMES.some((name) => editors[name].text)) update();
  else load(named(location.hash.slice(1)) ?? named(FIRST_EXAMPLE));
}

start().catch((error: unknown) => show("deny", "The policy did not load", [String(error)]));
