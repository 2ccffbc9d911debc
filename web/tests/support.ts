import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { initSync, type Reviewed, review, type Texts } from "../page/pkg/poolwarden.js";
import { REPOSITORY, SITE } from "../tools/paths.js";

export const BUILD = process.env.POOLWARDEN_BUILD ?? join(REPOSITORY, "target/debug");

initSync({ module: readFileSync(join(SITE, "pkg/poolwarden_bg.wasm")) });

/** The web build's answer to usable input. */
export function reviewed(texts: Texts): Reviewed {
  const answer = review(texts);
  if (answer.error) throw new Error(JSON.stringify(answer.error));
  return answer;
}

/** Runs the command line on files that have the names which the web build gives its texts. */
export function command(words: string[], texts: Texts): { status: number; stdout: string } {
  const folder = mkdtempSync(join(tmpdir(), "poolwarden-"));
  try {
    const files = (["new", "old", "settings", "context"] as const).flatMap((name) => {
      const text = texts[name];
      if (text === undefined) return [];
      writeFileSync(join(folder, name), text);
      return name === "new" ? [name] : [`--${name}`, name];
    });
    const { status, stdout, stderr, error } = spawnSync(
      join(BUILD, "poolwarden"),
      [...words, ...files],
      { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 },
    );
    if (status !== 0 && status !== 1) throw error ?? new Error(stderr);
    return { status, stdout };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The policy takes only short pool names without `=`. */
export const poolName = (name: string) => name.replaceAll("=", " ").slice(0, 63);

/** A machine-type change in a Shoot whose every printed part is `name`, and another Shoot that goes. */
export function changeNamed(name: string, withDeletion = true): Texts {
  const shoot = (own: string, type: string) => ({
    apiVersion: "core.gardener.cloud/v1beta1",
    kind: "Shoot",
    metadata: { name: own, namespace: "garden" },
    spec: {
      kubernetes: { version: "1.33.1" },
      provider: { type: "aws", workers: [{ name: poolName(name), maximum: 3, machine: { type } }] },
    },
  });
  return {
    old:
      JSON.stringify(shoot(name, "small")) +
      (withDeletion ? JSON.stringify(shoot(`gone ${name}`, "small")) : ""),
    new: JSON.stringify(shoot(name, name)),
    settings: "approval: {minAffected: 1}",
  };
}
