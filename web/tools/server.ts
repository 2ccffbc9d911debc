import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, sep } from "node:path";
import { SITE } from "./paths.js";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves the built site on loopback. Port 0 picks a free one. */
export async function serve(port: number): Promise<{ url: string; server: Server }> {
  // Read once, so that no request ever names a path on disk.
  const files = new Map<string, { type: string; body: Buffer }>();
  for (const name of readdirSync(SITE, { recursive: true, encoding: "utf8" })) {
    const type = TYPES[extname(name)];
    if (type)
      files.set(`/${name.replaceAll(sep, "/")}`, { type, body: readFileSync(join(SITE, name)) });
  }
  const server = createServer((request, response) => {
    const [path = "/"] = (request.url ?? "/").split("?");
    const file = files.get(path === "/" ? "/index.html" : path);
    response.writeHead(file ? 200 : 404, { "content-type": file?.type ?? "text/plain" });
    response.end(file?.body ?? "not found\n");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, server };
}
