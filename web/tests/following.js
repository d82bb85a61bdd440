// Following an answer on a phone, upright and sideways, and what must be in view meanwhile.

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { go, HARD, PHONE, setN, shows, spot, stepsOf, toGo, upload, visit } from "./visit.js";

const UPRIGHT = { width: 390, height: 720 };
const SIDEWAYS = { width: 720, height: 340 };
const TUBES = 'game = "water-sort"\nstart = "red red blue | blue green green | green red blue | |"';

/**
 * Each part is wholly on the screen, whichever way the phone is held.
 * @param {Page} page
 * @param {string} board
 * @param {string[]} others
 */
async function fits(page, board, ...others) {
  for (const size of [SIDEWAYS, UPRIGHT]) {
    await page.setViewportSize(size);
    await page.evaluate(() => scrollTo(0, 0));
    for (const id of [board, ...others]) {
      const box = await page.locator(`#${id}`).boundingBox();
      const isWithin = box && box.y >= 0 && box.y + box.height <= size.height + 1;
      assert(isWithin && box.x + box.width <= size.width, `#${id} at ${size.width}`);
      assert(id !== board || box.height > 170, `#${id} is ${box.height} high`);
    }
  }
}

visit(
  "a shared level is followed in its rows and in either language, and is opened to be changed",
  `${stepsOf(TUBES)}&rows=2,3`,
  async (page) => {
    await shows(page, "steps-words", /^Pour (red|blue|green) from \d into \d$/);
    await fits(page, "steps-board", "steps-words", "steps-seek", "next");
    const tops = await page
      .locator("#steps-board [data-spot]")
      .evaluateAll((tubes) => tubes.map((tube) => tube.getBoundingClientRect().top));
    assert.deepEqual(
      tops.map((top) => top > (tops[0] ?? 0)),
      [false, false, true, true, true],
    );
    await page.fill("#steps-seek", "3");
    await shows(page, "steps-count", "Step 4 of");
    await page.tap("#language");
    await shows(page, "steps-words", /^[红蓝绿]：从/);
    await shows(page, "steps-count", "第 4 步");
    assert.doesNotMatch(
      (await page.locator("#steps-board text").allTextContents()).join(),
      /[a-z]/,
    );
    await page.tap("#steps-back");
    await page.locator('#canvas [aria-label="第 3 管第 1 层: 绿"]').waitFor();
  },
  PHONE,
);

visit(
  "turns, colours and signs are told as a player knows them",
  stepsOf('game = "cube"\nstart = "R"'),
  async (page) => {
    await shows(page, "steps-words", "Turn the right face anticlockwise (R')");
    await go(page, stepsOf('game = "flood-it"\nstart = "red light_blue/red light_blue"'));
    await shows(page, "steps-words", "Choose light blue");
    await go(page, stepsOf('game = "ice-maze"\nstart = "@.E"'));
    await shows(page, "steps-board", /⚑.*★/s);
  },
);

visit(
  "no solution says what to check, beside the way back",
  stepsOf('game = "tiles"\nstart = "2 1 3/4 5 6/7 8 0"'),
  async (page) => {
    await shows(page, "steps-detail", "two tiles are swapped");
    await fits(page, "steps-board", "steps-verdict", "steps-detail", "steps-mend");
    assert.match((await page.getAttribute("#steps-mend", "href")) ?? "", /^#game=tiles&level=/);
  },
  PHONE,
);

visit(
  "a shorter solution is offered while the search goes on, and Stop keeps it",
  stepsOf(HARD),
  async (page) => {
    await shows(page, "steps-words", /^Slide \d+ (left|right|up|down)$/);
    // A detour makes the one that is followed longer than the first that any search finds.
    await page.evaluate(() => {
      const [[key = "", json = ""] = []] = Object.entries(sessionStorage);
      const { moves } = JSON.parse(json);
      const there = [moves[0], moves[0].split("-").reverse().join("-")];
      const detour = Array(400).fill(there).flat();
      localStorage.clear();
      sessionStorage.setItem(key, JSON.stringify({ moves: [...detour, ...moves], made: 0 }));
    });
    await page.reload();
    await shows(page, "shorter", "shorter one");
    const followed = await page.innerText("#steps-count");
    assert(Number(followed.split(" ").at(-1)) > 800);
    await fits(page, "steps-board", "shorter", "steps-stop", "steps-words", "next");
    await page.tap("#steps-stop");
    await page.locator("#steps-working").waitFor({ state: "hidden" });
    assert.equal(await page.innerText("#steps-count"), followed);
    const [offered] = /\d+/.exec(await page.innerText("#shorter")) ?? [];
    await page.tap("#shorter");
    await shows(page, "steps-count", `Step 1 of ${offered}`);
  },
  PHONE,
);

visit("a link says that it is loading", "help", async (page) => {
  await page.route(/api\/|\.wasm/, () => {});
  await go(page, stepsOf(TUBES));
  await page.reload();
  await shows(page, "steps-verdict", "Loading");
});

visit(
  "a game's verdicts are in view, and only controls that can work are offered",
  "klotski",
  async (page) => {
    await toGo(page, 116);
    await spot(page, "a5 I").tap();
    await spot(page, "b1 A").dragTo(spot(page, "b5"));
    await shows(page, "message", "Not allowed");
    await fits(page, "board", "message", "outlook", "hint");
    const metrics = await page.locator("[name=metric] option").allTextContents();
    assert.deepEqual(metrics, ["each move", "a straight run", "any run by one piece"]);
    await go(page, "pancakes");
    await toGo(page, 7);
    assert.equal(await page.locator("#controls input").count(), 0);
    await fits(page, "board", "outlook", "hint");
  },
  PHONE,
);

visit(
  "an answer outlasts a change of language, and a variant a download",
  "hanoi",
  async (page) => {
    await setN(page, "3");
    await toGo(page, 7);
    await page.selectOption("[name=variant]", "four-pegs");
    await toGo(page, 5);
    await page.click("#analyze");
    await shows(page, "answer", "Positions64");
    await page.click("#language");
    await shows(page, "answer", "局面64");
    await page.click("#count");
    await shows(page, "answer", "已证明最短：");
    await page.click("#language");
    await shows(page, "answer", "Proven shortest: ");
    await page.click("#language");
    const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    await page.click("#browse");
    await shows(page, "families", "汉诺塔");
    assert.match(await page.innerText("[href='#hanoi'] strong"), /^汉诺塔/);
    await upload(page, saved.suggestedFilename(), await readFile(await saved.path(), "utf8"));
    await shows(page, "file-name", "hanoi-four-pegs.toml");
    await shows(page, "outlook", "还需 5 步");
  },
);

visit("Cancel ends the search for hints", `text=${encodeURIComponent(HARD)}`, async (page) => {
  await shows(page, "used", "0 moves");
  await page.click("#cancel");
  await page.locator("#cancel:disabled").waitFor();
  assert.doesNotMatch(await page.innerText("#outlook"), /Thinking/);
});
