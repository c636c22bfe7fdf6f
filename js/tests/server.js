import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

/** A plain static server on loopback, which knows neither wasm's type nor how to list a folder. */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    // As the server of a single-page app answers any path.
    if (request.url.startsWith("/app/")) return response.writeHead(200, { "content-type": "text/html" }).end("<p>");
    const file = path.join(folder, decodeURIComponent(new URL(request.url, "http://localhost").pathname));
    const body = await readFile(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[path.extname(file)] ?? "text/plain" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, stop: () => server.close().closeAllConnections() };
}
