// The playground in headless Chromium.

import assert from "node:assert/strict";
import { after, type TestContext, test } from "node:test";
import type { Page } from "playwright-core";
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

const verdictSays = (page: Page, text: string) =>
  page.getByRole("status").getByText(text, { exact: true }).waitFor();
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
    const { report, summary, diff } = reviewed(texts);
    const verdict = await page.getByRole("status").innerText();
    assert.ok(
      verdict.startsWith(report.allowed ? "Admitted" : "Denied") && verdict.includes(summary),
      verdict,
    );

    const messages = report.objects.flatMap(({ findings }) =>
      findings.map(({ message }) => message),
    );
    assert.deepEqual(await page.locator(".finding > p:first-of-type").allTextContents(), messages);
    for (const [index, entry] of report.objects.flatMap(({ forecast }) => forecast).entries()) {
      const tile = page.locator(".pool").nth(index);
      assert.equal(await tile.getByRole("heading").textContent(), entry.pool);
      assert.equal(await tile.getAttribute("data-tone"), entry.effect);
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
  assert.equal(await page.locator("h3").textContent(), poolName(name));
  assert.equal(await page.locator("main img, main b").count(), 0);
  assert.equal(await page.title(), "poolwarden playground");
  assert.equal(await overflow(page), 0);
});

test("pasting the shown token approves the change", async (t) => {
  const page = await visit(t, "");
  const texts = changeNamed("cpu");
  await paste(page, texts);
  await verdictSays(page, "Denied");
  const annotation = await page.locator(".token code").textContent();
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
