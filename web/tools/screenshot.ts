// Usage: screenshot.js FILE [EXAMPLE [WIDTH [dark]]]

import { launch } from "./browser.js";
import { serve } from "./server.js";

const [path, example = "shoot-upgrade", width = "1520", scheme] = process.argv.slice(2);
const { url, server } = await serve(0);
const browser = await launch();
const page = await browser.newPage({
  viewport: { width: Number(width), height: 900 },
  colorScheme: scheme === "dark" ? "dark" : "light",
});
await page.goto(`${url}#${example}`);
await page.locator(".card").first().waitFor();
await page.screenshot({ path, fullPage: true });
await browser.close();
server.close();
