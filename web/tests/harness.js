// Starts the studio and a browser. FEWEST and CHROMIUM name other programs than the usual ones.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const TARGET =
  process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));

/** @param {string[]} flags */
export async function serve(...flags) {
  const program = process.env.FEWEST ?? join(TARGET, "debug", "fewest");
  const child = spawn(program, ["serve", "--lang", "en", "--port", "0", ...flags], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
  const url = /http:\S+/.exec(String(line))?.[0];
  if (!url) throw new Error(`${program} did not start`);
  return { url, stop: () => child.kill() };
}

export function launch() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath) throw new Error("install chromium, or set CHROMIUM to a browser's path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
