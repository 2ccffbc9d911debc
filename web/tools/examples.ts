import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Example } from "../page/example.js";
import { REPOSITORY } from "./paths.js";

export function readExamples(): Example[] {
  const folder = join(REPOSITORY, "examples");
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const read = (file: string) => {
        const path = join(folder, name, `${file}.yaml`);
        return existsSync(path) ? readFileSync(path, "utf8") : undefined;
      };
      const manifest = read("new");
      if (manifest === undefined) return [];
      // Without its title line, the new manifest lines up with the old one.
      const [heading = "", title = name] = /^# *(.+)\r?\n/m.exec(manifest) ?? [];
      const texts = {
        new: manifest.replace(heading, ""),
        old: read("old"),
        settings: read("settings"),
        context: read("context"),
      };
      return [{ name, title, texts }];
    });
}
