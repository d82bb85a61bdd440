// Starts the studio and a browser. FEWEST and CHROMIUM name other programs than the usual ones.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const TARGET =
  process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));

/** @param {string[]} flags */
export async function serve(...flags) {
  const program = process.env.FEWEST ?? join(TARGET, "debug", "fewest");
  const port = flags.includes("--port") ? [] : ["--port", "0"];
  const child = spawn(program, ["serve", "--lang", "en", ...port, ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  const url = /http:\S+/.exec(String(line))?.[0];
  if (!url) throw new Error(`${program} did not start`);
  const exit = once(child, "exit");
  const stop = () => {
    child.kill();
    return exit;
  };
  return { url, stop };
}

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves what web/build wrote, under a sub-path. Like many hosts, it drops `index.html`. */
export async function host() {
  const [root, under] = [fileURLToPath(new URL("../dist", import.meta.url)), "/any/where/"];
  if (!existsSync(root)) throw new Error("run web/build first");
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://localhost");
    if (pathname === `${under}index.html`) {
      response.writeHead(308, { Location: under }).end();
      return;
    }
    const name = pathname.slice(under.length) || "index.html";
    const body = pathname.startsWith(under) && (await readFile(join(root, name)).catch(() => null));
    response.writeHead(body ? 200 : 404, {
      "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
    });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${port}${under}`, stop };
}

export function launch() {
  // The shell opens no browser window for each test, which halves the suite's work.
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium-headless-shell", "chromium"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install chromium, or set CHROMIUM to a browser's path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
