import { fileURLToPath } from "node:url";

// This file runs from web/dist/tools.
export const REPOSITORY = fileURLToPath(new URL("../../../", import.meta.url));
export const SITE = fileURLToPath(new URL("../page/", import.meta.url));
