// The playground in headless Chromium.

import assert from "node:assert/strict";
import { after, type TestContext, test } from "node:test";
import axe from "axe-core";
import type { Page, Route } from "playwright-core";
import type { Texts } from "../page/pkg/poolwarden.js";
import { launch } from "../tools/browser.js";
import { readExamples } from "../tools/examples.js";
import { serve } from "../tools/server.js";
import { changeNamed, poolName, reviewed } from "./support.js";

const browser = await launch();
const { url, server } = await serve(0);
after(async () => {
  await browser.close();
  server.close();
});

/** A loaded page. The test fails on any error in it, and on any request after loading. */
async function visit(t: TestContext, example: string, width = 1280): Promise<Page> {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const problems: string[] = [];
  let isLoaded = false;
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => {
    const isOwn = request.url().startsWith(url);
    if (!isOwn || (isLoaded && !request.url().endsWith("/icon.svg"))) problems.push(request.url());
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(`${url}#${example}`);
  await page.locator(".card").first().waitFor();
  isLoaded = true;
  return page;
}

async function paste(page: Page, texts: Texts): Promise<void> {
  await page.getByRole("button", { name: "Clear" }).click();
  await page.getByText("Settings and context").click();
  for (const name of ["settings", "old", "new"] as const) {
    await page.locator(`#${name}`).fill(texts[name] ?? "");
  }
}

const settled = (page: Page) => page.locator('#verdict[aria-busy="false"]').waitFor();
async function verdictSays(page: Page, text: string): Promise<void> {
  await settled(page);
  assert.equal(await page.locator("#verdict strong").textContent(), text);
}
const textIn = (page: Page, id: string) => page.locator(`#${id}`).inputValue();
const press = (page: Page, name: string) => page.getByRole("button", { name }).click();
const focused = (page: Page) =>
  page.evaluate(() => document.activeElement?.id || document.activeElement?.textContent);
const overflow = (page: Page) =>
  page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
const selection = (page: Page, id: string) =>
  page
    .locator(`#${id}`)
    .evaluate((area: HTMLTextAreaElement) =>
      area.value.slice(area.selectionStart, area.selectionEnd),
    );

test("each example shows its verdict, findings, pools and mutation, on a narrow screen", async (t) => {
  const page = await visit(t, "", 320);
  for (const { title, texts } of readExamples()) {
    await page.getByLabel("Example").selectOption({ label: title });
    const { report, effects, summary, diff } = reviewed(texts);
    await settled(page);
    const verdict = await page.getByRole("status").innerText();
    const word = report.allowed ? "Admitted" : "Denied";
    assert.ok(verdict.startsWith(effects ?? word), verdict);
    assert.ok(verdict.includes(word) && verdict.includes(summary), verdict);

    const messages = report.objects.flatMap(({ findings }) =>
      findings.map(({ message }) => message),
    );
    assert.deepEqual(await page.locator(".finding > p:first-of-type").allTextContents(), messages);
    for (const [index, entry] of report.objects.flatMap(({ forecast }) => forecast).entries()) {
      const tile = page.locator(".pool").nth(index);
      assert.equal(await tile.getByRole("heading").textContent(), entry.pool);
      const tone = await tile.getAttribute("data-tone");
      assert.equal(tone === "gone" ? "remove" : tone, entry.effect);
      assert.equal(await tile.locator(".member").count(), Math.min(entry.count ?? 0, 120));
      assert.deepEqual(await tile.locator("code").allTextContents(), entry.fields.slice(0, 6));
    }
    const added = diff.flat().filter(({ change }) => change === "added");
    assert.deepEqual(
      await page.locator("ins").allTextContents(),
      added.map(({ text }) => `+ ${text}`),
    );
    assert.equal(await overflow(page), 0, title);
  }
});

test("on a narrow screen the verdict is in sight and leads to the details", async (t) => {
  const page = await visit(t, "approval", 390);
  const top = async (selector: string) =>
    (await page.locator(selector).first().boundingBox())?.y ?? Number.NaN;
  assert.ok((await top("#verdict")) < 800 && (await top(".pool")) > 800);
  await page.getByRole("button", { name: "Details" }).click();
  assert.ok((await top(".pool")) < 400);
});

test("the diff shows the defaulted selector", async (t) => {
  const page = await visit(t, "selector-default");
  assert.match(
    (await page.locator("ins").allTextContents()).join("\n"),
    /selector:\n.*matchLabels:\n.*runner-deployment-name: /,
  );
});

test("markup in a name stays text, however long", async (t) => {
  const page = await visit(t, "", 320);
  const name = `<img src=x onerror="document.title='run'"><b>${"x".repeat(80)}</b>`;
  await paste(page, changeNamed(name));
  await verdictSays(page, "Denied");
  assert.equal(await page.locator("h2").first().textContent(), `Shoot garden/${name}`);
  assert.equal(await page.locator(".pool h3").first().textContent(), poolName(name));
  assert.equal(await page.locator("main img, main b").count(), 0);
  assert.equal(await page.title(), "poolwarden playground");
  assert.equal(await overflow(page), 0);
});

test("pasting the copied token approves the change", async (t) => {
  const page = await visit(t, "");
  const texts = changeNamed("cpu", false);
  await paste(page, texts);
  await verdictSays(page, "Denied");
  assert.match(await page.locator(".token").innerText(), /under metadata\.annotations/);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await press(page, "Copy the annotation");
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const annotation = await page.evaluate(() => navigator.clipboard.readText());
  await page
    .locator("#new")
    .fill(texts.new.replace('"metadata":{', `"metadata":{annotations: {${annotation}},`));
  await verdictSays(page, "Admitted with warnings");
});

test("bad input takes the old verdict away and leads to its line", async (t) => {
  const page = await visit(t, "shoot-upgrade");
  await page.locator("#old").fill("a: 1\nb: *missing\n");
  await verdictSays(page, "Unusable input");
  assert.equal(await page.locator(".card").count(), 0);
  await page.getByRole("button", { name: "old, line 2" }).click();
  assert.equal(await selection(page, "old"), "b: *missing");
});

test("the keyboard reaches everything in order, and a finding leads to its line", async (t) => {
  const page = await visit(t, "shoot-upgrade");
  for (const expected of [
    /^example$/,
    /^clear$/,
    /^old$/,
    /^new$/,
    /^Settings and context$/,
    /^line \d+$/,
  ]) {
    await page.keyboard.press("Tab");
    assert.match((await focused(page)) ?? "", expected);
  }
  await page.keyboard.press("Enter");
  assert.equal(await focused(page), "new");
  assert.match(await selection(page, "new"), /version:/);

  const before = await page.locator("#new").inputValue();
  for (let step = 0; step < 3; step++) await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("ArrowUp");
  assert.notEqual(await page.locator("#new").inputValue(), before);
});

test("a denied object shows nothing as fixed", async (t) => {
  const page = await visit(t, "approval");
  await verdictSays(page, "Denied");
  assert.equal(await page.locator('[data-tone="fix"]').count(), 0);
  assert.equal(await page.getByText("not applied").count(), 1);
});

test("every text that an example, a link or Clear replaced can be had back", async (t) => {
  const page = await visit(t, "approval");
  const settings = await textIn(page, "settings");
  await page.locator("#new").fill("first: 1");
  await press(page, "Clear");
  await page.locator("#new").fill("second: 2");
  await page.getByLabel("Example").selectOption("runner-image");
  await page.getByLabel("Example").selectOption("shoot-upgrade");
  await page.getByLabel("Example").selectOption({ label: "Your own manifests" });
  assert.equal(await textIn(page, "new"), "second: 2");

  await page.evaluate(() => location.assign("#selector-default"));
  await page.getByText("selector-default", { exact: true }).waitFor();
  for (const expected of [
    ["second: 2", ""],
    ["first: 1", settings],
    ["second: 2", ""],
  ]) {
    await press(page, "Restore your text");
    assert.deepEqual([await textIn(page, "new"), await textIn(page, "settings")], expected);
  }
});

test("after an edit the address no longer names the example", async (t) => {
  const page = await visit(t, "approval");
  assert.equal(page.url(), `${url}#approval`);
  await page.locator("#old").press("#");
  await settled(page);
  assert.equal(await page.evaluate(() => location.href), url);
  assert.equal(await textIn(page, "example"), "");
});

test("what is typed while the module loads is reviewed once it is there", async (t) => {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.clock.install();
  const request = new Promise<Route>((resolve) => page.context().route("**/*.wasm", resolve));
  await page.goto(url);
  const held = await request;
  await page.locator("#new").fill("a: *missing");
  await page.clock.runFor(1000);
  assert.equal(await page.getByRole("status").innerText(), "Loading");
  await held.continue();
  await verdictSays(page, "Unusable input");
});

test("a module that does not load is reported", async (t) => {
  for (const file of ["**/*.wasm", "**/worker.js"]) {
    const page = await browser.newPage();
    t.after(() => page.close());
    await page.context().route(file, (route) => route.abort());
    await page.goto(url);
    await page.getByText("The policy did not load").waitFor();
  }
});

test("what was not judged is named, and is never admitted", async (t) => {
  const page = await visit(t, "");
  const { old = "", new: changed } = changeNamed("cpu", false);
  const release = JSON.stringify({
    apiVersion: "helm.toolkit.fluxcd.io/v2",
    kind: "HelmRelease",
    metadata: { name: "ci" },
  });
  const overlay =
    "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, namespace: ci}";
  for (const [texts, verdict, gap] of [
    [{ new: release }, "Not checked", /HelmRelease ci.*To check it: /s],
    [{ new: overlay }, "Not checked", /To check it: /],
    [{ new: changed + release, old }, "Partly checked", /HelmRelease ci/],
    [{ new: changed + changed, old }, "Partly checked", /Shoot garden\/cpu/],
    [{ new: changed, old: "# nothing" }, "Partly checked", /old objects.*empty/s],
    [{ new: changed, old, settings: "# nothing" }, "Partly checked", /settings/],
  ] as const) {
    await paste(page, texts);
    await verdictSays(page, verdict);
    assert.match(await page.locator(".gap").first().innerText(), gap);
  }
});

test("an object that disappears is named", async (t) => {
  const page = await visit(t, "");
  await paste(page, changeNamed("cpu"));
  await page.getByText("Shoot garden/gone cpu, with cpu (up to 3 nodes)").waitFor();
});

const machines = (replicas: number) =>
  `apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata: {name: workers, namespace: prod}
spec: {clusterName: prod, replicas: ${replicas}}
`;

test("an empty New is a deletion, which does not look like a scale-down", async (t) => {
  const page = await visit(t, "");
  await paste(page, { old: machines(30), new: machines(5), settings: "approval: {}" });
  await verdictSays(page, "Denied");
  assert.match(await page.locator('.pool[data-tone="remove"]').innerText(), /shrink.*25 nodes/s);

  await page.locator("#new").fill("");
  await verdictSays(page, "Denied");
  assert.match(await page.locator('.pool[data-tone="gone"]').innerText(), /entirely.*30 nodes/s);
  assert.match(await page.locator(".token").innerText(), /kubectl annotate.*A deletion sends no/s);
  await page
    .getByRole("button", { name: /^old, line/ })
    .first()
    .click();
  assert.equal(await focused(page), "old");
});

test("the token card says who has to approve", async (t) => {
  const page = await visit(t, "");
  for (const [approval, advice] of [
    ["{approvers: {groups: [sre]}}", /kubectl annotate.*Only an approver .*sre/s],
    ["{secondPerson: true}", /kubectl annotate.*cannot be the one who/s],
  ] as const) {
    await paste(page, { old: machines(30), new: machines(5), settings: `approval: ${approval}` });
    await verdictSays(page, "Denied");
    const card = await page.locator(".token").innerText();
    assert.match(card, advice);
    assert.doesNotMatch(card, /under metadata/);
  }
});

test("an unguarded object is named, with a way to its line", async (t) => {
  const page = await visit(t, "");
  const map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}}";
  await paste(page, { old: machines(3), new: `${machines(3)}---\n${map}` });
  await page.locator(".unguarded", { hasText: "ConfigMap extra" }).getByText("line 6").click();
  assert.equal(await selection(page, "new"), map);
});

test("two manifests without a separator are refused at the second one", async (t) => {
  const page = await visit(t, "");
  await paste(page, { new: machines(3) + machines(4) });
  await verdictSays(page, "Unusable input");
  assert.match(await page.getByRole("status").innerText(), /new, line [56].*---/s);
});

test("a link to no example says so", async (t) => {
  const page = await visit(t, "no-such-example");
  assert.match(await page.getByRole("alert").innerText(), /no-such-example/);
  await page.getByLabel("Example").selectOption("approval");
  assert.equal(await page.getByRole("alert").count(), 0);
  await page.evaluate(() => location.assign("#nor-this"));
  await page.getByText("nor-this").waitFor();
});

test("text meets the contrast of WCAG AA, light and dark", async (t) => {
  const page = await visit(t, "no-such-example");
  await page.evaluate(axe.source);
  const faintText = async () => {
    await settled(page);
    const { violations, passes } = await page.evaluate(() =>
      (globalThis as unknown as { axe: typeof axe }).axe.run({
        runOnly: ["color-contrast"],
        preload: false,
      }),
    );
    assert.equal(passes.length, 1);
    return violations.flatMap(({ nodes }) => nodes.map((it) => `${it.html} ${it.failureSummary}`));
  };
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await faintText(), []);
    for (const { name } of readExamples()) {
      await page.getByLabel("Example").selectOption(name);
      assert.deepEqual(await faintText(), [], name);
    }
    await paste(page, { ...changeNamed("cpu"), settings: "" });
    assert.deepEqual(await faintText(), []);
  }
});
