// The studio, used as a person uses it.

/** @import { BrowserContextOptions, Locator, Page } from "playwright-core" */

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, serve } from "./harness.js";

const BROKEN = `kind = "jugs"
capacty = [5, 3]
tap = true
drain = true
goal_when = "4 in jugs"
`;

const folder = await mkdtemp(join(tmpdir(), "fewest-"));
await writeFile(join(folder, "mine.toml"), BROKEN);
process.env.FEWEST_CACHE_DIR = folder;
const browser = await launch();
const studio = await serve(join(folder, "mine.toml"), "--timeout", "600");
after(async () => {
  studio.stop();
  await browser.close();
  await rm(folder, { recursive: true });
});

/**
 * A test in a fresh browser, which fails on any error in the page or request to another server.
 * @param {string} claim
 * @param {string} puzzle
 * @param {(page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} [options]
 */
function visit(claim, puzzle, use, options) {
  test(claim, async () => {
    const page = await browser.newPage({ locale: "en", ...options });
    page.setDefaultTimeout(60_000);
    /** @type {unknown[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error));
    page.on(
      "console",
      (message) => /Content Security/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) => request.url().startsWith(studio.url) || faults.push(request.url()),
    );
    try {
      await page.goto(`${studio.url}#${puzzle}`);
      await use(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

/**
 * @param {Page} page
 * @param {string} id
 * @param {string | RegExp} hasText
 */
const shows = (page, id, hasText) => page.locator(`#${id}`, { hasText }).waitFor();

/**
 * @param {Page} page
 * @param {number} moves
 */
const toGo = (page, moves) => shows(page, "outlook", new RegExp(`^${moves} moves? to go`));

/**
 * @param {Page} page
 * @param {string} name
 */
const spot = (page, name) => page.locator("#board").getByRole("button", { name, exact: true });

/** A bank's middle may hold a traveller; its corner never does. */
const CORNER = { position: { x: 12, y: 12 } };

/** @param {Locator} locator */
async function middle(locator) {
  const box = await locator.boundingBox();
  assert(box);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

visit("the ferry is won by clicking", "ferry", async (page) => {
  await toGo(page, 7);
  await spot(page, "farmer").click();
  await spot(page, "far").click(CORNER);
  await shows(page, "message", "never");
  const trips = ["chicken", "", "dog", "chicken", "rice", "", "chicken"];
  for (const [index, cargo] of trips.entries()) {
    await toGo(page, 7 - index);
    await spot(page, "farmer").click();
    if (cargo) await spot(page, cargo).click();
    await page.locator("#board .target").waitFor();
    await spot(page, index % 2 ? "near" : "far").click(CORNER);
  }
  await shows(page, "outlook", "cannot be done better");
});

visit("hints win English Sixteen in 46", "english-sixteen", async (page) => {
  for (let left = 46; left > 0; left--) {
    await toGo(page, left);
    await page.click("#hint");
    assert.equal(await page.locator("#board .hinted").count(), 2);
    await page.click("#message button");
  }
  await shows(page, "outlook", "Solved");
  await shows(page, "used", "46 moves");
});

visit("a broken file is mended, and a reload loses nothing", "", async (page) => {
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
  assert.equal(await readFile(join(folder, "mine.toml"), "utf8"), BROKEN);
});

visit("pieces move by drag and by keyboard", "toads-and-frogs", async (page) => {
  await toGo(page, 15);
  await spot(page, "c1 T").dragTo(spot(page, "d1"));
  await toGo(page, 14);
  await page.keyboard.press("u");
  await toGo(page, 15);
  await page.keyboard.press("r");
  await toGo(page, 14);
  await spot(page, "a1 T").focus();
  for (const key of ["ArrowRight", "Enter", "ArrowRight", "Space"]) await page.keyboard.press(key);
  await shows(page, "outlook", "out of reach");
  await page.click("#restart");
  await toGo(page, 15);
});

visit(
  "a phone plays by tap and by swipe, in Chinese",
  "hanoi",
  async (page) => {
    await shows(page, "outlook", "还需 255 步");
    await spot(page, "A").tap();
    await spot(page, "B").tap();
    await shows(page, "outlook", "还需 254 步");
    const screen = await page.context().newCDPSession(page);
    for (const [type, name] of /** @type {const} */ ([
      ["touchStart", "A"],
      ["touchMove", "B"],
      ["touchMove", "C"],
    ])) {
      await screen.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: [await middle(spot(page, name))],
      });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await shows(page, "outlook", "还需 253 步");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    await page.tap("#language");
    await toGo(page, 253);
  },
  { locale: "zh-CN", hasTouch: true, isMobile: true, viewport: { width: 320, height: 700 } },
);

visit("the catalogue, parameters, variants and metric choose the puzzle", "ferry", async (page) => {
  await toGo(page, 7);
  await page.click("#browse");
  await page
    .locator("[value=ferry] img")
    .evaluate((image) => /** @type {HTMLImageElement} */ (image).decode());
  await page.click("#catalogue [value=twin-squares]");
  await toGo(page, 46);
  await page.selectOption("[name=variant]", "forward");
  await page.waitForResponse(/api\/ask/);
  await page.fill("[name=param-n]", "2");
  await page.keyboard.press("Enter");
  await shows(page, "outlook", "out of reach");
  await page.goto(`${studio.url}#klotski`);
  await toGo(page, 116);
  await page.selectOption("[name=metric]", "piece");
  await toGo(page, 81);
});

visit(
  "a solution is stepped and played through, counted, charted and saved",
  "decanting",
  async (page) => {
    await page.click("#solve");
    await shows(page, "answer", "Proven shortest");
    await page.click("#redo");
    await toGo(page, 6);
    await page.click("#autoplay");
    await shows(page, "outlook", "Solved");
    await page.click("#count");
    await shows(page, "answer", "Shortest solutions1");
    await page.click("#analyze");
    await shows(page, "answer", "Positions16");
    assert.equal(await page.locator(".bars").count(), 2);
    await page.selectOption("#subject", "graph");
    const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#svg")]);
    assert.match(await readFile(await saved.path(), "utf8"), /^<svg.*16 positions/);
  },
);

visit("a long search shows its progress and is cancelled", "twin-squares", async (page) => {
  await shows(page, "outlook", "to go");
  const source = await page.inputValue("#source");
  await page.fill("#source", source.replace(/params = \{ n = \d+ \}/, "params = { n = 7 }"));
  await shows(page, "outlook", "Thinking");
  await page.click("#solve");
  await shows(page, "progress", /[1-9][\d,]* positions searched/);
  await page.click("#cancel");
  await shows(page, "answer", "Stopped on request");
});

visit("a broken file never shows or takes another's game", "decanting", async (page) => {
  await toGo(page, 7);
  await page.fill("#source", "kind = 'jug'");
  await page.locator("#playing[inert]").waitFor();
  await page.evaluate(() => location.assign("#ferry"));
  await shows(page, "title", "Farmer");
  await page.evaluate(() => location.assign("#decanting"));
  await shows(page, "title", /^decanting$/);
  assert.ok(await page.locator("#board").isHidden());
});

visit("markup in names stays text", "ferry", async (page) => {
  await toGo(page, 7);
  const title = "<script>alert(1)</script><i>";
  await page.fill(
    "#source",
    `kind = "board"\nname = "${title}"\nabout = "${title}"\n` +
      'start = "<script> ."\ngoal = ". <script>"\nmoves = ["step"]',
  );
  await toGo(page, 1);
  for (const id of ["title", "about", "board", "legal-box"]) await shows(page, id, "<script>");
  assert.equal(await page.locator("body script, body i").count(), 0);
});

visit("a game that the server dropped comes back", "ferry", async (page) => {
  await toGo(page, 7);
  await page.click("#hint");
  await page.click("#hint");
  await toGo(page, 6);
  const data = { text: await page.inputValue("#source") };
  for (let other = 0; other < 10; other++)
    await page.request.post(`${studio.url}api/open`, { data });
  await page.click("#undo");
  await toGo(page, 7);
  await page.click("#redo");
  await toGo(page, 6);
});
