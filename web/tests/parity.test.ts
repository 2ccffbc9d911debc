// The module, the command line and the web build give one answer.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { review, type Texts, type Verdict } from "../page/pkg/poolwarden.js";
import { readExamples } from "../tools/examples.js";
import { type KubernetesObject, type Reply, validate } from "./policy-module.js";
import { BUILD, command, reviewed } from "./support.js";

interface Case {
  name: string;
  request: { object?: KubernetesObject };
  settings: object;
  context: KubernetesObject[];
}

const HASH = "poolwarden.io/rollout-hash";
const POOL_LOOKUPS = ["autoscalingrunnersets", "hostedclusters", "nodepools"];
const cases: Case[] = JSON.parse(
  execFileSync(join(BUILD, "examples/cases"), { encoding: "utf8", maxBuffer: 1 << 28 }),
);

/** The verdict of the web build, once the command line has given the very same report. */
function offlineVerdict(texts: Texts): Verdict {
  const { report } = reviewed(texts);
  const { status, stdout } = command(["check", "--output", "json"], texts);
  assert.deepEqual(JSON.parse(stdout), report);
  assert.equal(status, report.allowed ? 0 : 1);
  const [verdict, ...others] = report.objects;
  assert.ok(verdict && others.length === 0);
  return verdict;
}

function forecastOf(reply: Reply): unknown[] {
  return JSON.parse(reply.audit_annotations?.forecast ?? "[]");
}

function assertModuleAgrees(verdict: Verdict, { request, settings, context }: Case): void {
  const reply = validate(request, settings, context);
  assert.equal(verdict.allowed, reply.accepted);
  // Where the settings leave the module blind, the other front ends still look at the context.
  const looksFurther = forecastOf(reply).length === 0 && verdict.forecast.length > 0;
  const informed = looksFurther
    ? validate(request, { ...settings, lookups: POOL_LOOKUPS }, context)
    : reply;
  assert.deepEqual(verdict.forecast, forecastOf(informed));

  const rulesOf = ({ warnings = [] }: Reply) => warnings.map((it) => /^\[(.+?)\]/.exec(it)?.[1]);
  const rules = [...rulesOf(reply), ...rulesOf(informed).filter((rule) => rule === "rollout")];
  const reported = verdict.findings
    .filter(({ action }) => action !== "fix")
    .map(({ rule }) => rule);
  assert.deepEqual(new Set(reported), new Set(rules));

  const written = reply.mutated_object?.metadata?.annotations?.[HASH];
  if (written !== request.object?.metadata?.annotations?.[HASH] && written) {
    assert.equal(verdict.rolloutHash, written);
    compared.hashes++;
  }
  const token = /approve-rollout=(\w+)/.exec(reply.message ?? "")?.[1];
  if (token) {
    assert.equal(verdict.approvalToken, token);
    compared.tokens++;
  }
}

const compared = { hashes: 0, tokens: 0 };

for (const one of cases) {
  test(`recorded request: ${one.name}`, () => {
    const review = {
      apiVersion: "admission.k8s.io/v1",
      kind: "AdmissionReview",
      request: one.request,
    };
    const context = one.context.map((object) => JSON.stringify(object)).join("\n");
    const texts = { new: JSON.stringify(review), settings: JSON.stringify(one.settings), context };
    assertModuleAgrees(offlineVerdict(texts), one);
  });
}

for (const { name, texts } of readExamples()) {
  test(`manifests: ${name}`, () => {
    const recorded = cases.find((one) => one.name === name);
    assert.ok(recorded, "the test kit lacks this example");
    const verdict = offlineVerdict(texts);
    assertModuleAgrees(verdict, recorded);

    const { request } = JSON.parse(command(["request"], { ...texts, context: undefined }).stdout);
    assertModuleAgrees(verdict, { ...recorded, request });
    assert.equal(command(["fix"], texts).stdout, verdict.allowed ? reviewed(texts).fixed : "");
  });
}

test("the cases compared hashes and tokens too", (t) => {
  t.diagnostic(`${cases.length} cases, ${compared.hashes} hashes, ${compared.tokens} tokens`);
  assert.ok(compared.hashes > 0 && compared.tokens > 0);
});

test("bad YAML is a result, and a bad argument throws without quoting it", () => {
  assert.deepEqual(review({ new: "", old: "a: 1\nb: .inf" }).error, {
    file: "old",
    line: 2,
    cause: "infinity and NaN have no JSON form; quote the value if it is text",
  });
  for (const wrong of ["token: hunter2", undefined, { new: 1 }, { new: "", setings: "" }]) {
    assert.throws(
      () => review(wrong as unknown as Texts),
      /^Error: review takes an object of strings[^2]*$/,
    );
  }
});
