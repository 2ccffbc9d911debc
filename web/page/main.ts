import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import type { Example } from "./example.js";
import type { TextName, Texts } from "./pkg/poolwarden.js";
import { Reviewer } from "./reviewer.js";
import { type Editors, show, showOutcome, showOutdated } from "./verdict.js";

const FIRST_EXAMPLE = "shoot-upgrade";
const TYPING_PAUSE_MS = 150;
const NAMES: TextName[] = ["old", "new", "settings", "context"];

type Draft = { [Name in TextName]?: Texts[Name] | undefined };

const picker = byId("example", HTMLSelectElement);
const restoreButton = byId("restore", HTMLButtonElement);
const linkNotice = byId("link-notice", HTMLElement);
const editors: Editors = {
  old: new Editor("old", onEdit),
  new: new Editor("new", onEdit),
  settings: new Editor("settings", onEdit),
  context: new Editor("context", onEdit),
};
const reviewer = new Reviewer((outcome) => showOutcome(outcome, editors));
/** The user's own texts that an example or Clear took the place of, the latest last. */
const setAside: Draft[] = [];
let shownExample: Example | undefined;
let pendingUpdate: number | undefined;

function currentTexts(): Draft {
  return Object.fromEntries(NAMES.map((name) => [name, editors[name].text]));
}

/** What the boxes hold, unless that is nothing or an untouched example. */
function ownTexts(): Draft[] {
  return !shownExample && NAMES.some((name) => editors[name].text) ? [currentTexts()] : [];
}

/** The picker and the address name an example only while the boxes hold just that. */
function nameExample(example: Example | undefined): void {
  shownExample = example;
  linkNotice.hidden = true;
  picker.value = example?.name ?? "";
  const hash = example ? `#${example.name}` : "";
  if (location.hash !== hash) {
    history.replaceState(null, "", location.pathname + location.search + hash);
  }
}

function onEdit(): void {
  nameExample(undefined);
  reviewer.forget();
  showOutdated();
  window.clearTimeout(pendingUpdate);
  pendingUpdate = window.setTimeout(update, TYPING_PAUSE_MS);
}

function update(): void {
  window.clearTimeout(pendingUpdate);
  reviewer.forget();
  for (const name of NAMES) editors[name].mark(new Map());
  const texts = currentTexts();
  if (texts.new === undefined && texts.old === undefined) {
    show("none", "Nothing to review", ["Paste a manifest under New, or pick an example."]);
  } else {
    showOutdated();
    reviewer.review({ ...texts, new: texts.new ?? "" });
  }
}

function fill(texts: Draft, example?: Example): void {
  nameExample(example);
  for (const name of NAMES) editors[name].text = texts[name];
  byId("more", HTMLDetailsElement).open = Boolean(texts.settings ?? texts.context);
  restoreButton.hidden = setAside.length === 0;
  update();
}

/** Shows an example, or without one empties the boxes. */
function choose(example?: Example): void {
  setAside.push(...ownTexts());
  fill(example?.texts ?? {}, example);
}

/** What is in the boxes goes to the back, so that repeated use passes through every text. */
function restore(): void {
  const latest = setAside.pop();
  setAside.unshift(...ownTexts());
  fill(latest ?? {});
}

async function start(): Promise<void> {
  byId("clear", HTMLButtonElement).addEventListener("click", () => {
    choose();
    editors.new.goTo(1);
  });
  restoreButton.addEventListener("click", () => {
    restore();
    editors.new.goTo(1);
  });
  const examples: Example[] = await (await fetch("examples.json")).json();
  const named = (name: string) => examples.find((example) => example.name === name);
  picker.append(...examples.map(({ name, title }) => new Option(title, name)));
  picker.addEventListener("change", () => (picker.value ? choose(named(picker.value)) : restore()));
  const follow = (fallback?: Example) => {
    const name = location.hash.slice(1);
    const example = named(name) ?? fallback;
    if (example) choose(example);
    linkNotice.textContent = `The link names the example “${name}”, which does not exist. Pick one from the list.`;
    linkNotice.hidden = name === "" || named(name) !== undefined;
  };
  window.addEventListener("hashchange", () => follow());
  // What was pasted while the page loaded stays.
  if (ownTexts().length > 0) onEdit();
  else follow(named(FIRST_EXAMPLE));
}

start().catch((error: unknown) => show("deny", "The examples did not load", [String(error)]));
