/** YAML or JSON texts, as the command line's arguments of the same names take them. */
export interface Texts {
  new: string;
  old?: string | undefined;
  settings?: string | undefined;
  context?: string | undefined;
  /** For objects that name none. */
  namespace?: string | undefined;
  /** The requester's name. */
  user?: string | undefined;
  /** The requester's groups. */
  groups?: string[] | undefined;
}

export type TextName = "new" | "old" | "settings" | "context";

export interface Unusable {
  error: { file: TextName; line: number | null; cause: string };
}

export interface Reviewed {
  error?: undefined;
  /** What `poolwarden check --output json` prints. */
  report: Report;
  /** What the change does, such as `Replaces up to 54 nodes in 2 pools`. */
  effects: string | null;
  /** The standing, for people. */
  headline: string;
  /** One line of counts. */
  summary: string;
  /** The report's notes, then each caveat once. */
  remarks: string[];
  /** The new manifests, with the mutations of the admitted objects. */
  fixed: string;
  /** The hunks that lead from the new manifests to `fixed`. */
  diff: DiffLine[][];
}

export interface DiffLine {
  change: "same" | "added" | "removed";
  text: string;
}

export interface Report {
  allowed: boolean;
  objects: Verdict[];
  disappearing: Identity[];
  /** How many new objects the policy would never see. */
  unguarded: number;
  /** Those objects. */
  unguardedObjects: Identity[];
  notes: string[];
  /** Unlike `allowed`, it never admits what was not judged. */
  standing: Standing;
  totals: Totals;
  /** The objects with pools among those that disappear. */
  removed: Removal[];
  unchecked: Unchecked[];
}

export type Standing =
  "denied" | "admitted" | "partly-checked" | "not-checked" | "removals-only" | "nothing-to-check";

export interface Totals {
  checked: number;
  denied: number;
  warnings: number;
  poolsAffected: number;
  poolsDisrupted: number;
  membersDisrupted: number;
  removed: number;
  unchecked: number;
}

export interface Removal extends Identity {
  pools: Pool[];
  renamedTo: string | null;
}

export interface Pool {
  pool: string;
  count: number | null;
  /** What its members are. */
  unit: "nodes" | "runners" | "listeners";
}

export interface Approval {
  /** The whole value for `poolwarden.io/approve-rollout`. */
  value: string;
  /** Whether the change is denied for want of it. */
  isMissing: boolean;
  /** Whether it can be sent along with the change, or must be on the stored object first. */
  place: "manifest" | "stored";
  /** The users and groups who may set it, or null for anyone. */
  approvers: string[] | null;
  /** Whether someone other than the requester has to set it. */
  secondPerson: boolean;
  /** The command that sets it on the stored object. */
  command: string;
}

export interface Unchecked {
  /** The sort of gap, such as `not-rendered` or `duplicate`. */
  cause: string;
  what: string;
  /** Empty if it is about no one text. */
  file: TextName | "";
  line: number | null;
  reason: string;
  /** A command that would judge it. */
  command: string | null;
}

export interface Identity {
  kind: string;
  namespace: string | null;
  name: string;
  file: TextName;
  line: number;
}

export interface Verdict extends Identity {
  group: string;
  /** `CREATE`, `UPDATE` or `DELETE`. */
  operation: string;
  allowed: boolean;
  findings: Finding[];
  forecast: Entry[];
  /** Every pool that the object itself describes, affected or not. */
  pools: Pool[];
  rolloutHash: string | null;
  approvalToken: string | null;
  approval: Approval | null;
  /** Why the server's answer could be another. */
  caveats: string[];
}

export interface Finding {
  rule: string;
  action: "deny" | "warn" | "fix";
  path: string;
  message: string;
  help: string[];
  line: number;
}

export interface Entry {
  pool: string;
  effect: "replace" | "in-place" | "restart" | "remove" | "new-only";
  certainty: "will" | "likely" | "may";
  count?: number;
  deferred?: true;
  fields: string[];
  upstream?: Record<string, string>;
}
