import { button, type Child, element, first } from "./dom.js";
import type { DiffLine, Finding, Identity, Reviewed, Verdict } from "./pkg/poolwarden.js";
import { pools } from "./pools.js";

const MOST_ITEMS = 50;
const MOST_DIFF_LINES = 500;
const ACTION: Record<Finding["action"], string> = { deny: "denied", warn: "warning", fix: "fixed" };

type GoTo = (line: number) => void;

/** Everything below the verdict. */
export function result(answer: Reviewed, goTo: GoTo): Child[] {
  const { objects, disappearing } = answer.report;
  // The worst come first, since only so many are shown.
  const worstFirst = objects.toSorted((one, other) => weight(other) - weight(one));
  const hidden = objects.length - MOST_ITEMS;
  return [
    ...worstFirst.slice(0, MOST_ITEMS).map((verdict) => object(verdict, goTo)),
    hidden > 0 && element("p", { class: "soft" }, `and ${hidden} more objects`),
    answer.diff.length > 0 && mutation(answer),
    list("Objects that disappear", disappearing.map(title)),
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
  const findings = first(MOST_ITEMS, verdict.findings, (one) => finding(one, goTo));
  return card(
    title(verdict),
    element("span", { class: "soft" }, verdict.operation.toLowerCase()),
    pools(verdict),
    verdict.findings.length > 0
      ? element("ul", { class: "findings", "aria-label": "Findings" }, ...findings)
      : element("p", { class: "soft" }, "No findings."),
    verdict.approvalToken &&
      element(
        "p",
        { class: "token" },
        element("strong", {}, "Approval token "),
        element("code", {}, `poolwarden.io/approve-rollout: "${verdict.approvalToken}"`),
      ),
  );
}

function finding({ action, rule, line, message, help }: Finding, goTo: GoTo): HTMLElement {
  return element(
    "li",
    { class: "finding", "data-tone": action },
    element(
      "div",
      { class: "heading" },
      element("span", { class: "badge" }, ACTION[action]),
      element("code", {}, rule),
      button(`line ${line}`, "link", () => goTo(line)),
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
  const copy = button("Copy the fixed manifests", "link", async () => {
    try {
      await navigator.clipboard.writeText(fixed);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "The browser refused to copy";
    }
  });
  return card(
    "What the policy writes",
    copy,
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
