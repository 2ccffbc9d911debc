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
  remove: "shrink",
  "new-only": "keep the old value",
};

/** One tile for each pool, and in it one square for each node or runner. */
export function pools(verdict: Verdict): Child {
  const spared = sparedPools(verdict);
  if (verdict.forecast.length + spared.length === 0) return null;
  return element(
    "ul",
    { class: "pools", "aria-label": "Pools" },
    ...first(MOST_POOLS, verdict.forecast, (entry) => affected(entry, verdict)),
    ...first(MOST_POOLS, spared, (name) => tile(name, "none", "nothing forecast")),
  );
}

function sparedPools({ operation, pools, forecast }: Verdict): string[] {
  if (operation !== "UPDATE") return [];
  const own = new Set(pools.map(({ pool }) => pool));
  // A HostedCluster's one pool stands for all the NodePools that a lookup names.
  if (forecast.some((entry) => entry.effect !== "remove" && !own.has(entry.pool))) return [];
  for (const entry of forecast) own.delete(entry.pool);
  return [...own];
}

/** Such as "3 nodes". */
export function counted(count: number, unit: string): string {
  return `${count} ${count === 1 ? unit.replace(/s$/, "") : unit}`;
}

function size({ count }: Entry, unit: string): string {
  if (unit === "listeners") return "The listener";
  return count === undefined ? "Size unknown" : `Up to ${counted(count, unit)}`;
}

function affected(entry: Entry, verdict: Verdict): HTMLElement {
  const own = verdict.pools.find(({ pool }) => pool === entry.pool);
  const isGone = entry.effect === "remove" && (verdict.operation === "DELETE" || !own);
  // A Secret has no pools of its own, and can reach nodes as well as runners.
  const unit = (own ?? verdict.pools[0])?.unit ?? "members";
  return tile(
    entry.pool,
    isGone ? "gone" : entry.effect,
    `${CERTAINTY[entry.certainty]} ${isGone ? "be removed entirely" : EFFECT[entry.effect]}`,
    members(entry),
    element(
      "p",
      { class: "soft" },
      element("strong", {}, size(entry, unit)),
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
