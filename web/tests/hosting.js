// What only one of the two back ends does.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { serve } from "./harness.js";
import { advance, backEnds, browse, edit, go, shows, spot, stepsOf, toGo } from "./visit.js";

const BROKEN = `kind = "jugs"
capacty = [5, 3]
tap = true
drain = true
goal_when = "4 in jugs"
`;

/**
 * @param {string} claim
 * @param {string} name
 * @param {string} text
 * @param {(page: Page, path: string) => Promise<void>} use
 */
function serving(claim, name, text, use) {
  test(claim, async () => {
    const folder = await mkdtemp(join(tmpdir(), "fewest-"));
    const path = join(folder, name);
    await writeFile(path, text);
    const studio = await serve(path);
    try {
      await browse(studio.url, (page) => use(page, path));
    } finally {
      studio.stop();
      await rm(folder, { recursive: true });
    }
  });
}

serving(
  "a broken file is mended, and a reload loses nothing",
  "mine.toml",
  BROKEN,
  async (page, path) => {
    await shows(page, "error", /Line 2.*capacty.*capacity/);
    assert(await page.locator("#faulty-line").isVisible());
    await page.click("#error button");
    for (let column = 0; column < 5; column++) await page.keyboard.press("ArrowRight");
    await page.keyboard.type("i");
    await toGo(page, 6);
    assert(await page.locator("#faulty-line").isHidden());
    await spot(page, "tap").click();
    await spot(page, "A").click();
    await toGo(page, 5);
    await page.reload();
    await toGo(page, 5);
    const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    assert.equal(saved.suggestedFilename(), "mine.toml");
    assert.equal(await readFile(await saved.path(), "utf8"), BROKEN.replace("capacty", "capacity"));
    assert.equal(await readFile(path, "utf8"), BROKEN);

    assert(await page.locator("#notice").isHidden());
    await writeFile(path, BROKEN.replace("capacty = [5", "capacity = [4"));
    await page.reload();
    await shows(page, "notice", "has changed");
    page.on("dialog", (dialog) => dialog.accept());
    await page.click("#revert");
    await page.locator("#notice").waitFor({ state: "hidden" });
    assert.match(await page.inputValue("#source"), /\[4, 3\]/);
  },
);

serving("a Sokoban file is served", "level.xsb", "######\n#@$ .#\n######\n", async (page) => {
  await toGo(page, 2);
  assert(await page.locator("#error").isHidden());
});

test("a game that the server dropped comes back", () =>
  browse(`${backEnds.server.url}#ferry`, async (page) => {
    await toGo(page, 7);
    await page.click("#hint");
    await page.click("#hint");
    await toGo(page, 6);
    const data = { text: await page.inputValue("#source") };
    for (let other = 0; other < 10; other++)
      await page.request.post(`${backEnds.server.url}api/open`, { data });
    await page.click("#undo");
    await toGo(page, 7);
    await page.click("#redo");
    await toGo(page, 6);
  }));

/**
 * @param {string} claim
 * @param {string} fragment
 * @param {(page: Page, restart: (meanwhile: () => Promise<void>) => Promise<void>) => Promise<void>} use
 */
function restarting(claim, fragment, use) {
  test(claim, async () => {
    let studio = await serve();
    const restart = async (/** @type {() => Promise<void>} */ meanwhile) => {
      await studio.stop();
      await meanwhile();
      studio = await serve("--port", new URL(studio.url).port);
    };
    await browse(`${studio.url}#${fragment}`, (page) => use(page, restart)).finally(() =>
      studio.stop(),
    );
  });
}

restarting(
  "what is typed while the server is stopped is played once it is back",
  "ferry",
  async (page, restart) => {
    await advance(page, 7, 6);
    await restart(async () => {
      await edit(page, "seats = 2", "seats = 4");
      await shows(page, "trouble", "has stopped");
      await page.click("#solve");
      await shows(page, "answer", "has stopped");
    });
    await toGo(page, 2);
    assert(await page.locator("#trouble").isHidden());
    await restart(async () => {
      await edit(page, "seats = 4", "seats = 2");
      await shows(page, "trouble", "has stopped");
    });
    await page.click("#undo");
    await toGo(page, 7);
    await page.click("#solve");
    await shows(page, "answer", "Proven shortest");
  },
);

restarting(
  "an answer is followed while the server is stopped, and after",
  stepsOf(BROKEN.replace("capacty", "capacity")),
  async (page, restart) => {
    await shows(page, "steps-verdict", "6 moves: proven");
    await restart(async () => {
      await page.click("#next");
      await shows(page, "trouble", "has stopped");
      await shows(page, "steps-count", "Step 2 of 6");
      await shows(page, "steps-verdict", "6 moves: proven");
      await page.click("#language");
      await shows(page, "steps-detail", "工作室已停止");
    });
    await shows(page, "steps-count", "第 2 步");
  },
);

test("the server is reached through a forwarded port", async () => {
  const forwarder = createServer((near) => {
    const far = connect(Number(new URL(backEnds.server.url).port), "127.0.0.1");
    near
      .on("error", () => far.destroy())
      .pipe(far)
      .on("error", () => near.destroy())
      .pipe(near);
  });
  await once(forwarder.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (forwarder.address());
  await browse(`http://127.0.0.1:${port}/#ferry`, (page) => toGo(page, 7)).finally(() =>
    forwarder.close(),
  );
});

/** Lets the page keep its files. */
const KEPT = /** @type {const} */ ({ serviceWorkers: "allow" });

test("the static page works offline once loaded, across a reload too", () =>
  browse(
    `${backEnds.static.url}#ferry`,
    async (page) => {
      await toGo(page, 7);
      await page.evaluate(() => navigator.serviceWorker.ready);
      await page.context().setOffline(true);
      await go(page, "decanting");
      await page.click("#count");
      await shows(page, "answer", "Shortest solutions1");
      await page.reload();
      await page.click("#solve");
      await shows(page, "answer", "Proven shortest");
    },
    KEPT,
  ));

test("the static page opens again at an address that its host redirects", () =>
  browse(
    `${backEnds.static.url}index.html#ferry`,
    async (page) => {
      await advance(page, 7, 6);
      await page.evaluate(() => navigator.serviceWorker.ready);
      await page.goto(`${backEnds.static.url}index.html#ferry`);
      await toGo(page, 6);
    },
    KEPT,
  ));
