import { button, type Child, copyButton, element, first } from "./dom.js";
import type {
  Assessment,
  DiffLine,
  Finding,
  Identity,
  Reviewed,
  TextName,
  Unchecked,
  Verdict,
} from "./pkg/poolwarden.js";
import { pools } from "./pools.js";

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
  const { objects, unchecked } = answer.report;
  // The worst come first, since only so many are shown.
  const worstFirst = objects.toSorted((one, other) => weight(other) - weight(one));
  const hidden = objects.length - MOST_ITEMS;
  return [
    unchecked.length > 0 && notChecked(unchecked, goTo),
    ...worstFirst.slice(0, MOST_ITEMS).map((verdict) => object(verdict, goTo)),
    hidden > 0 && element("p", { class: "soft" }, `and ${hidden} more objects`),
    answer.diff.length > 0 && mutation(answer),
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
  const findings = first(MOST_ITEMS, verdict.findings, (one) =>
    finding(one, toneOf(one, verdict), goTo),
  );
  return card(
    title(verdict),
    element("span", { class: "soft" }, verdict.operation.toLowerCase()),
    pools(verdict),
    verdict.findings.length > 0
      ? element("ul", { class: "findings", "aria-label": "Findings" }, ...findings)
      : element("p", { class: "soft" }, "No findings."),
    verdict.approvalToken && token(advisedValue(verdict) ?? verdict.approvalToken),
  );
}

/** The annotation's whole value, which also keeps earlier approvals and a rollback valid. */
function advisedValue({ findings }: Verdict): string | undefined {
  const advice = findings.flatMap(({ help }) => help).join("\n");
  return /poolwarden\.io\/approve-rollout=([\w,-]+)/.exec(advice)?.[1];
}

function token(value: string): HTMLElement {
  const annotation = `poolwarden.io/approve-rollout: "${value}"`;
  return element(
    "div",
    { class: "token" },
    element(
      "div",
      { class: "heading" },
      element("h3", {}, "Approval token"),
      copyButton("Copy the annotation", annotation),
    ),
    element("code", {}, annotation),
    element(
      "p",
      { class: "soft" },
      "This line goes under metadata.annotations of the new manifest. It replaces the value that is there, and keeps the recent approvals.",
    ),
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
function disappearing({ disappearing, removed }: Assessment): string[] {
  const removals = new Map(removed.map((removal) => [title(removal), removal]));
  return disappearing.map(title).map((name) => {
    const { pools = [], renamedTo } = removals.get(name) ?? {};
    const sizes = pools.map(
      ({ pool, count }) => `${pool} (${count === null ? "size unknown" : `up to ${count}`})`,
    );
    const loss = sizes.length > 0 ? `, with ${sizes.join(", ")}` : "";
    return (
      name +
      loss +
      (renamedTo ? `; it seems renamed to ${renamedTo}, which starts from nothing` : "")
    );
  });
}

function finding(
  { rule, line, message, help }: Finding,
  tone: keyof typeof BADGE,
  goTo: GoTo,
): HTMLElement {
  return element(
    "li",
    { class: "finding", "data-tone": tone },
    element(
      "div",
      { class: "heading" },
      element("span", { class: "badge" }, BADGE[tone]),
      element("code", {}, rule),
      button(`line ${line}`, "link", () => goTo("new", line)),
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
