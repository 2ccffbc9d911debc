import { button, type Child, copyButton, element, first } from "./dom.js";
import type {
  DiffLine,
  Finding,
  Identity,
  Report,
  Reviewed,
  TextName,
  Unchecked,
  Verdict,
} from "./pkg/poolwarden.js";
import { counted, pools } from "./pools.js";
import { token } from "./token.js";

const MOST_ITEMS = 50;
const MOST_DIFF_LINES = 500;
const BADGE = { deny: "denied", warn: "warning", fix: "fixed", none: "not applied" };

type GoTo = (file: TextName, line: number) => void;

/** A denied object is not stored, so nothing in it is fixed. */
export function toneOf({ action }: Finding, { allowed }: Verdict): keyof typeof BADGE {
  return action === "fix" && !allowed ? "none" : action;
}

/** Everything below the verdict. */
export function result(answer: Reviewed, goTo: GoTo): Child[] {
  const { objects, unchecked, unguardedObjects } = answer.report;
  // The worst come first, since only so many are shown.
  const worstFirst = objects.toSorted((one, other) => weight(other) - weight(one));
  const hidden = objects.length - MOST_ITEMS;
  return [
    unchecked.length > 0 && notChecked(unchecked, goTo),
    ...worstFirst.slice(0, MOST_ITEMS).map((verdict) => object(verdict, goTo)),
    hidden > 0 && element("p", { class: "soft" }, `and ${hidden} more objects`),
    answer.diff.length > 0 && mutation(answer),
    unguardedObjects.length > 0 && unguarded(unguardedObjects, goTo),
    list("Objects that disappear", disappearing(answer.report)),
    list("Notes", answer.remarks),
  ];
}

function weight({ allowed, forecast, findings }: Verdict): number {
  return allowed ? Number(forecast.length > 0) * 2 + Number(findings.length > 0) : 4;
}

function title({ kind, namespace, name }: Identity): string {
  return namespace ? `${kind} ${namespace}/${name}` : `${kind} ${name}`;
}

function card(heading: string, aside: Child, ...content: Child[]): HTMLElement {
  const head = element("div", { class: "heading" }, element("h2", {}, heading), aside);
  return element("article", { class: "card" }, head, ...content);
}

function object(verdict: Verdict, goTo: GoTo): HTMLElement {
  const findings = first(MOST_ITEMS, verdict.findings, (one) => finding(one, verdict, goTo));
  return card(
    title(verdict),
    element("span", { class: "soft" }, verdict.operation.toLowerCase()),
    pools(verdict),
    verdict.findings.length > 0
      ? element("ul", { class: "findings", "aria-label": "Findings" }, ...findings)
      : element("p", { class: "soft" }, "No findings."),
    verdict.approval && token(verdict.approval, verdict.operation === "DELETE"),
  );
}

function unguarded(objects: Identity[], goTo: GoTo): HTMLElement {
  const item = (object: Identity) =>
    element(
      "li",
      { class: "heading unguarded" },
      element("span", {}, title(object)),
      button(`line ${object.line}`, "link", () => goTo(object.file, object.line)),
    );
  return card(
    "Not guarded",
    null,
    element("p", { class: "soft" }, "The policy never sees these objects, so they get no verdict."),
    element("ul", { class: "remarks" }, ...first(MOST_ITEMS, objects, item)),
  );
}

function notChecked(gaps: Unchecked[], goTo: GoTo): HTMLElement {
  const gap = ({ what, file, line, reason, command }: Unchecked) =>
    element(
      "li",
      { class: "gap", "data-tone": "warn" },
      element(
        "div",
        { class: "heading" },
        element("strong", {}, what),
        file && button(`${file}, line ${line ?? 1}`, "link", () => goTo(file, line ?? 1)),
      ),
      element("p", {}, reason),
      command && element("p", { class: "soft" }, "To check it: ", element("code", {}, command)),
    );
  return card(
    "Not checked",
    null,
    element("ul", { class: "findings" }, ...first(MOST_ITEMS, gaps, gap)),
  );
}

/** Each old object without a successor, with the pools that go with it. */
function disappearing({ disappearing, removed }: Report): string[] {
  const removals = new Map(removed.map((removal) => [title(removal), removal]));
  return disappearing.map(title).map((name) => {
    const { pools = [], renamedTo } = removals.get(name) ?? {};
    const sizes = pools.map(
      ({ pool, count, unit }) =>
        `${pool} (${count === null ? "size unknown" : `up to ${counted(count, unit)}`})`,
    );
    const loss = sizes.length > 0 ? `, with ${sizes.join(", ")}` : "";
    return (
      name +
      loss +
      (renamedTo ? `; it seems renamed to ${renamedTo}, which starts from nothing` : "")
    );
  });
}

function finding(found: Finding, verdict: Verdict, goTo: GoTo): HTMLElement {
  const { rule, line, message, help } = found;
  const tone = toneOf(found, verdict);
  const place = verdict.file === "new" ? `line ${line}` : `${verdict.file}, line ${line}`;
  return element(
    "li",
    { class: "finding", "data-tone": tone },
    element(
      "div",
      { class: "heading" },
      element("span", { class: "badge" }, BADGE[tone]),
      element("code", {}, rule),
      button(place, "link", () => goTo(verdict.file, line)),
    ),
    element("p", {}, message),
    ...help.map((text) =>
      element(
        "p",
        { class: "soft" },
        text.startsWith("kubectl ") ? element("code", {}, text) : text,
      ),
    ),
  );
}

function mutation({ diff, fixed }: Reviewed): HTMLElement {
  const gap: DiffLine = { change: "same", text: "…" };
  const lines = diff.flatMap((hunk, index) => (index > 0 ? [gap, ...hunk] : hunk));
  const shown = lines.length > MOST_DIFF_LINES ? [...lines.slice(0, MOST_DIFF_LINES), gap] : lines;
  return card(
    "What the policy writes",
    copyButton("Copy the fixed manifests", fixed),
    element("pre", { class: "diff", tabindex: "0" }, ...shown.map(diffLine)),
  );
}

function diffLine({ change, text }: DiffLine): HTMLElement {
  const [tag, sign] = (
    { same: ["span", " "], added: ["ins", "+"], removed: ["del", "-"] } as const
  )[change];
  return element(tag, { "data-tone": change }, `${sign} ${text}`);
}

function list(heading: string, lines: string[]): Child {
  if (lines.length === 0) return null;
  const items = first(MOST_ITEMS, lines, (line) => element("li", { class: "soft" }, line));
  return card(heading, null, element("ul", { class: "remarks" }, ...items));
}
