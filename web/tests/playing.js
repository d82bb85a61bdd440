// Playing a puzzle in the workshop, and asking about it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { drag, edit, go, middle, PHONE, shows, spot, swipe, toGo, visit } from "./visit.js";

/** A bank's middle may hold a traveller; its corner never does. */
const CORNER = { position: { x: 12, y: 12 } };

visit(
  "the ferry is won by clicking travellers, and then the boat or a bank",
  "ferry",
  async (page) => {
    const trips = ["chicken", "", "dog", "chicken", "rice", "", "chicken"];
    for (const [index, cargo] of trips.entries()) {
      await toGo(page, 7 - index);
      await spot(page, "farmer").click();
      if (cargo) await spot(page, cargo).click();
      await page
        .locator("#board [data-piece^=a]")
        .nth(cargo ? 1 : 0)
        .waitFor();
      if (index % 2) await spot(page, "near").click(CORNER);
      else await page.click("#board [data-spot=boat]");
    }
    await shows(page, "outlook", "cannot be done better");
  },
);

visit("a refused crossing says why in words, and changes nothing", "ferry", async (page) => {
  await toGo(page, 7);
  /** @type {[string[], RegExp][]} */
  const tries = [
    [[], /boat is empty/],
    [["dog"], /row/],
    [["farmer", "rice"], /seat|holds|carr/],
    [["dog", "rice"], /leaves .*chicken/],
  ];
  for (const [travellers, reason] of tries) {
    for (const name of travellers) {
      const before = await page.locator("#board [data-piece^=a]").count();
      await spot(page, name).click();
      await page.waitForFunction(
        (n) => document.querySelectorAll("#board [data-piece^=a]").length !== n,
        before,
      );
    }
    await page.click("#board [data-spot=boat]");
    await shows(page, "message", reason);
    assert.doesNotMatch(await page.innerText("#message"), /=|"/);
    await shows(page, "used", "0 moves");
  }
  await page.click("#hint");
  await shows(page, "message", "farmer and chicken");
});

visit("a refused drop does not take hold of its target", "hanoi", async (page) => {
  await toGo(page, 255);
  for (const name of "ABAB") await spot(page, name).click();
  await shows(page, "message", /Not allowed: 2 .* 1/);
  await spot(page, "C").click();
  await shows(page, "used", "1 move");
  assert.equal(await page.locator("#board .held").count(), 0);
});

visit("pancakes and lights are clicked", "pancakes", async (page) => {
  await toGo(page, 7);
  await page.click("#board [data-spot=p2]");
  await shows(page, "message", "flip 3");
  await page.click("#language");
  await shows(page, "line", /^1\. [^a-z]+$/);
  await page.click("#language");
  await go(page, "lights-out");
  await toGo(page, 5);
  await page.click("#board [data-spot=p4]");
  await toGo(page, 4);
});

visit(
  "a block is dragged across two cells, off the edge, and by its seam",
  "klotski",
  async (page) => {
    await toGo(page, 116);
    const at = (/** @type {string} */ name) => middle(spot(page, name));
    await drag(page, await at("a5 I"), await at("c5"));
    await shows(page, "used", "2 moves");
    const [upper, lower, below] = [await at("a3 D"), await at("a4 D"), await at("a5")];
    const seam = { x: upper.x, y: (upper.y + lower.y) / 2 };
    await drag(page, seam, { x: seam.x, y: seam.y + lower.y - upper.y });
    await shows(page, "used", "3 moves");
    await page.click("#undo");
    await shows(page, "used", "2 moves");
    await drag(page, await at("a4 D"), { x: below.x, y: below.y + 0.9 * (lower.y - upper.y) });
    await shows(page, "used", "3 moves");
  },
);

visit(
  "Solve keeps the player's moves, and the solution outlasts play",
  "toads-and-frogs",
  async (page) => {
    await toGo(page, 15);
    await spot(page, "c1 T").dragTo(spot(page, "d1"));
    await toGo(page, 14);
    await spot(page, "b1 T").dragTo(spot(page, "c1"));
    await shows(page, "outlook", "out of reach");
    await page.click("#solve");
    await shows(page, "answer", "Proven shortest");
    const first = await page.innerText("#line li");
    await page.click("#legal-count");
    await page.click(`#legal [value="${first.slice(3)}"]`);
    await toGo(page, 14);
    await page.click("#restart");
    await toGo(page, 15);
    assert.equal(await page.locator("#line li").count(), 15);
    await page.click("#to-mine");
    await shows(page, "outlook", "out of reach");
    await page.click("#to-solution");
    await toGo(page, 15);
    await page.focus("#seek");
    for (let step = 0; step < 12; step++) await page.keyboard.down("ArrowRight");
    await toGo(page, 3);
  },
);

visit(
  "on a phone the board and Pause stay in view while a solution plays",
  "english-sixteen",
  async (page) => {
    await toGo(page, 46);
    await page.tap("#solve");
    await shows(page, "answer", "Proven shortest");
    await page.tap("#autoplay");
    await shows(page, "used", "1 move");
    const [pause, board] = [
      await middle(page.locator("#autoplay")),
      await page.locator("#board").boundingBox(),
    ];
    assert(board && board.y >= -1 && pause.y < 667);
    await shows(page, "used", "3 moves");
    assert.deepEqual(await middle(page.locator("#autoplay")), pause);
    const small = await page
      .locator(":is(button, a, select, summary, input):visible")
      .evaluateAll((all) =>
        all
          .map((it) => it.getBoundingClientRect())
          .filter((box) => Math.min(box.width, box.height) < 43.5),
      );
    assert.deepEqual(small, []);
  },
  PHONE,
);

visit("hints win English Sixteen in 46", "english-sixteen", async (page) => {
  for (let left = 46; left > 0; left--) {
    await toGo(page, left);
    await page.click("#hint");
    await page.locator("#board .arrow").waitFor();
    assert.equal(await page.locator("#board .hinted").count(), 2);
    await page.click("#message button");
  }
  await shows(page, "outlook", "Solved");
  await shows(page, "used", "46 moves");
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
    await swipe(page, ...(await Promise.all([..."ABC"].map((name) => middle(spot(page, name))))));
    await shows(page, "outlook", "还需 253 步");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    await shows(page, "title", "汉诺塔");
    await page.tap("#language");
    await toGo(page, 253);
  },
  { locale: "zh-CN", hasTouch: true, isMobile: true, viewport: { width: 320, height: 700 } },
);

visit("the catalogue, parameters, variants and metric choose the puzzle", "ferry", async (page) => {
  await toGo(page, 7);
  await page.click("#browse");
  await page.locator("[href='#ferry'] img[src^=data]").waitFor();
  await page.click("#catalogue [href='#twin-squares']");
  await toGo(page, 46);
  await page.fill("[name=param-n]", "2");
  await page.keyboard.press("Enter");
  await toGo(page, 15);
  await page.selectOption("[name=variant]", "forward");
  await shows(page, "outlook", "out of reach");
  await page.goBack();
  await page.click("#catalogue [href='#klotski']");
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
    await page.selectOption("#subject", "ends");
    const [png] = await Promise.all([page.waitForEvent("download"), page.click("#pixels")]);
    assert.equal((await readFile(await png.path())).toString("latin1", 1, 4), "PNG");
  },
);

visit("a long search shows its progress and is cancelled", "twin-squares", async (page) => {
  await shows(page, "outlook", "to go");
  const source = await page.inputValue("#source");
  await page.fill("#source", source.replace(/params = \{ n = \d+ \}/, "params = { n = 7 }"));
  await shows(page, "outlook", "Thinking");
  await page.click("#count");
  await shows(page, "progress", /[1-9][\d,]* positions searched/);
  await page.click("#cancel");
  await shows(page, "answer", "Stopped on request");
  assert.doesNotMatch(await page.innerText("#outlook"), /Thinking/);
  await go(page, "ferry");
  await toGo(page, 7);
});

visit("a broken file never shows or takes another's game", "decanting", async (page) => {
  await toGo(page, 7);
  await page.fill("#source", "kind = 'jug'");
  await page.locator("#playing[inert]").waitFor();
  await go(page, "ferry");
  await shows(page, "title", "Farmer");
  await go(page, "decanting");
  await shows(page, "title", /^decanting$/);
  assert.ok(await page.locator("#board").isHidden());
  await shows(page, "about", "jug");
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

/** The lamp is pushed onto the socket, and lit with the action key. */
const LAMPS = `title Lamps
OBJECTS
Background
black
Socket
grey
Player
#12ab34
.000.
00000
.000.
.0.0.
.0.0.
Lamp
blue
Lit
yellow
LEGEND
. = Background
P = Player
L = Lamp
S = Socket
SOUNDS
COLLISIONLAYERS
Background
Socket
Player, Lamp, Lit
RULES
[ > Player | Lamp ] -> [ > Player | > Lamp ]
[ action Player | Lamp Socket ] -> [ Player | Lit Socket ]
WINCONDITIONS
all Socket on Lit
LEVELS
PLS

P....
..LS.
.....
`.replaceAll(/^[A-Z]{5,}$/gm, "=====\n$&\n=====");

visit(
  "a PuzzleScript game is drawn with its sprites, and played by keys, swipes and buttons",
  `text=${encodeURIComponent(LAMPS)}&variant=2`,
  async (page) => {
    await toGo(page, 4);
    assert.equal(await page.locator('#board path[fill="#12ab34"]').count(), 1);
    await page.keyboard.press("ArrowDown");
    await toGo(page, 3);
    const { x, y } = await middle(page.locator("#board"));
    await swipe(page, { x, y }, { x: x + 40, y }, { x: x + 80, y: y + 10 });
    await toGo(page, 2);
    const key = await spot(page, "→").boundingBox();
    assert(key && Math.min(key.width, key.height) >= 40);
    await spot(page, "→").tap();
    await toGo(page, 1);
    await page.keyboard.press("x");
    await shows(page, "outlook", "Solved");
    await page.dispatchEvent("[name=variant]", "pointerdown");
    await page.focus("[name=variant]");
    await page.selectOption("[name=variant]", "1");
    await toGo(page, 2);
    await page.keyboard.press("ArrowRight");
    await toGo(page, 1);
    assert(await page.isHidden("#save-all"));
    await edit(page, "> Lamp ]", "> Lump ]");
    await shows(page, "error", /Line \d+.*lump/i);
  },
  PHONE,
);

visit("a car is flung out of the park, and the arrows walk", "car-park", async (page) => {
  await toGo(page, 6);
  const car = await middle(spot(page, "e5 F"));
  await drag(page, car, { x: car.x, y: car.y + 300 });
  await toGo(page, 5);
  await go(page, "theseus-maze");
  await spot(page, "a2 T").focus();
  await page.keyboard.press("ArrowDown");
  await shows(page, "line", "a2-a3");
});
