// Usage: playground.js [PORT]

import { serve } from "./server.js";

const { url } = await serve(Number(process.argv[2] ?? 0));
console.log(`The playground is at ${url} (Ctrl-C stops it)`);
