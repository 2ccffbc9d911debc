// The command line's Markdown, as a real parser with HTML and autolinks sees it.

import assert from "node:assert/strict";
import { test } from "node:test";
import MarkdownIt from "markdown-it";
import { changeNamed, command, poolName } from "./support.js";

const parser = new MarkdownIt({ html: true, linkify: true });
parser.linkify.set({ fuzzyLink: false });

function render(name: string): string {
  return parser.render(command(["check", "--output", "markdown"], changeNamed(name)).stdout);
}

/** The tags, but for those that may wrap or split text. */
function structure(html: string): string[] {
  return (html.match(/<[^>]*>/g) ?? []).filter((tag) => !/^<(\/?code|!----)>$/.test(tag));
}

for (const name of [
  "<img src=x onerror=alert(1)>",
  "a|b",
  "a\\|b\\",
  "`a`|``b",
  "` <b> `",
  "**a** _b_ ~~c~~",
  "[a](https://example.com) ![b](c)",
  "https://example.com/a a@example.com",
  "&lt; <!-- a",
]) {
  test(`stays text: ${name}`, () => {
    const html = render(name);
    assert.deepEqual(structure(html), structure(render("plain")));
    const cells = [...html.matchAll(/<td.*?>(.*?)<\/td>/g)].map((cell) =>
      cell[1]?.replace(/<[^>]*>/g, ""),
    );
    assert.deepEqual(
      cells.slice(0, 2),
      [`Shoot garden/${name}`, poolName(name)].map(parser.utils.escapeHtml),
    );
  });
}

test("a name cannot start a new block or mention anyone", () => {
  assert.deepEqual(structure(render("a\n\n# b")), structure(render("plain")));
  assert.doesNotMatch(render("@team #12").replace(/<code>.*?<\/code>/g, ""), /@team|#12/);
});
