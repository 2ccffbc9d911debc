import { type Child, element, first } from "./dom.js";
import type { Entry, Verdict } from "./pkg/poolwarden.js";

const MOST_MEMBERS = 120;
const MOST_FIELDS = 6;
const MOST_POOLS = 60;

const CERTAINTY: Record<Entry["certainty"], string> = {
  will: "will",
  likely: "will likely",
  may: "may",
};

const EFFECT: Record<Entry["effect"], string> = {
  replace: "be replaced",
  "in-place": "update in place",
  restart: "restart",
  remove: "lose members",
  "new-only": "keep the old value",
};

/** One tile for each pool, and in it one square for each node or runner. */
export function pools(verdict: Verdict): Child {
  const spared = sparedPools(verdict);
  if (verdict.forecast.length + spared.length === 0) return null;
  return element(
    "ul",
    { class: "pools", "aria-label": "Pools" },
    ...first(MOST_POOLS, verdict.forecast, (entry) => affected(entry, verdict.kind)),
    ...first(MOST_POOLS, spared, (name) => tile(name, "none", "nothing forecast")),
  );
}

/** The hash names all of an object's own pools. */
function sparedPools({ operation, rolloutHash, forecast }: Verdict): string[] {
  if (operation !== "UPDATE" || !rolloutHash) return [];
  const own = [...rolloutHash.replace(/^v\d+:/, "").matchAll(/(.+?)=[0-9a-f]{16}(?:,|$)/g)].map(
    (match) => match[1] ?? "",
  );
  // A HostedCluster's one pool stands for all the NodePools that a lookup names.
  if (forecast.some((entry) => entry.effect !== "remove" && !own.includes(entry.pool))) return [];
  return own.filter((name) => !forecast.some((entry) => entry.pool === name));
}

function size({ pool, count }: Entry, kind: string): string {
  if (kind === "AutoscalingRunnerSet" && pool === "listener") return "The listener";
  if (count === undefined) return "Size unknown";
  // A Secret can reach either sort of pool, and a declared kind can hold anything.
  const unit = kind.includes("Runner")
    ? "runner"
    : /^(Shoot|Worker|NodePool|HostedCluster)$/.test(kind)
      ? "node"
      : "member";
  return `Up to ${count} ${unit}${count === 1 ? "" : "s"}`;
}

function affected(entry: Entry, kind: string): HTMLElement {
  return tile(
    entry.pool,
    entry.effect,
    `${CERTAINTY[entry.certainty]} ${EFFECT[entry.effect]}`,
    members(entry),
    element(
      "p",
      { class: "soft" },
      element("strong", {}, size(entry, kind)),
      entry.deferred && ", deferred",
      entry.fields.length > 0 && ", because of",
    ),
    element(
      "ul",
      {},
      ...first(MOST_FIELDS, entry.fields, (path) => element("li", {}, breakable(path))),
    ),
  );
}

function tile(name: string, tone: string, label: string, ...details: Child[]): HTMLElement {
  return element(
    "li",
    { class: "pool", "data-tone": tone },
    element(
      "div",
      { class: "heading" },
      element("h3", {}, name),
      element("span", { class: "badge" }, label),
    ),
    ...details,
  );
}

function members({ count, certainty }: Entry): Child {
  if (!count) return null;
  const shown = Math.min(count, MOST_MEMBERS);
  return element(
    "div",
    { class: certainty === "may" ? "members uncertain" : "members", "aria-hidden": "true" },
    ...Array.from({ length: shown }, () => element("span", { class: "member" })),
    count > shown && element("span", { class: "soft" }, `+${count - shown}`),
  );
}

/** Lets a long path wrap at its dots. */
function breakable(path: string): HTMLElement {
  const parts = path.split(/(?=\.)/).flatMap((part) => [element("wbr", {}), part]);
  return element("code", {}, ...parts);
}
