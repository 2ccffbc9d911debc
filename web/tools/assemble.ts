// Completes the site with what the compiler does not write.

import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readExamples } from "./examples.js";
import { REPOSITORY, SITE } from "./paths.js";

const source = join(REPOSITORY, "web/page");
for (const name of readdirSync(source).filter((file) => !file.endsWith(".ts"))) {
  copyFileSync(join(source, name), join(SITE, name));
}
writeFileSync(join(SITE, "examples.json"), JSON.stringify(readExamples()));
// So that Node takes pkg/ for an ES module wherever it is copied.
writeFileSync(join(SITE, "pkg/package.json"), '{ "type": "module" }\n');
