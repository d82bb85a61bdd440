// The editor and its controls.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { edit, middle, setN, shows, spot, toGo, upload, visit } from "./visit.js";

visit(
  "a control yields to the text, refuses a fraction, and is downloaded",
  "hanoi",
  async (page) => {
    await toGo(page, 255);
    await setN(page, "3");
    await toGo(page, 7);
    const [saved] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
    assert.match(await readFile(await saved.path(), "utf8"), /^params = \{ n = 3 \}/m);
    await setN(page, "2.5");
    await page.click("#solve");
    await shows(page, "answer", "n must be a whole number");
    await setN(page, "2");
    await toGo(page, 3);
    await edit(page, "n = 8", "n = 4");
    await toGo(page, 15);
    assert.equal(await page.inputValue("[name=param-n]"), "4");
  },
);

visit(
  "a new level begins unplayed, and Solve works straight after typing",
  "catalogue",
  async (page) => {
    await page.click("#catalogue .new");
    await toGo(page, 8);
    await spot(page, "b1 A").dragTo(spot(page, "c1"));
    await toGo(page, 7);
    const place = await middle(page.locator("#solve"));
    await edit(page, "A A . B B", "B A . B A");
    await page.mouse.click(place.x, place.y);
    await shows(page, "answer", "Proven shortest");
    assert(await page.locator("#to-mine").isHidden());
    await page.click("#browse");
    await shows(page, "families", "puzzle-1.toml (edited)");
  },
);

visit("a long line wraps, and the caret is taken to its error", "ferry", async (page) => {
  await toGo(page, 7);
  await edit(page, "not farmer", `not farmer${" and not farmer".repeat(12)} and framer`);
  await shows(page, "error", "framer");
  await page.click("#error button");
  const [mark, box] = [
    await middle(page.locator("#faulty-line mark")),
    await page.locator("#editor").boundingBox(),
  ];
  assert(box && mark.x < box.x + box.width && mark.y < box.y + box.height);
  await page.keyboard.type("dog or ");
  assert.match(await page.inputValue("#source"), /dog or framer/);
});

visit(
  "a link holds the puzzle and its parameters",
  "hanoi",
  async (page) => {
    await toGo(page, 255);
    await setN(page, "3");
    await toGo(page, 7);
    await page.click("#share");
    await shows(page, "trouble", "copied");
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await page.evaluate(() => localStorage.clear());
    await page.goto(link);
    await shows(page, "file-name", "level.toml");
    await toGo(page, 7);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

visit("an imported file is opened and played", "games", async (page) => {
  await upload(page, "level.xsb", "######\n#@$ .#\n######\n");
  await toGo(page, 2);
  await page.reload();
  await toGo(page, 2);
});

visit("a position with millions of runs opens, and is played", "ferry", async (page) => {
  await toGo(page, 7);
  await page.fill("#source", await readFile("../tests/cli/awkward/king.toml", "utf8"));
  await spot(page, "a1 X").dragTo(spot(page, "c1"));
  await shows(page, "used", "1 move");
});
