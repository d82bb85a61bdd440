// Makes the README's picture of the studio: three phone screens side by side.

import { launch, serve } from "./harness.js";

const LEVEL =
  "red red blue green | blue yellow green red | green yellow blue blue | yellow red yellow green | |";

const studio = await serve();
const browser = await launch();
try {
  const viewport = { width: 390, height: 760 };
  const page = await browser.newPage({
    viewport,
    isMobile: true,
    reducedMotion: "reduce",
    locale: "en",
  });
  /** @type {Buffer[]} */
  const screens = [];
  await page.goto(studio.url);
  await page.locator("#game-list a").first().waitFor();
  screens.push(await page.screenshot());
  await page.click("[href='#game=water-sort']");
  await page.click("#paste summary");
  await page.fill("#pasted", LEVEL);
  await page.click("#read");
  await page.click("#paste summary");
  await page.evaluate(() => scrollTo(0, 0));
  screens.push(await page.screenshot());
  await page.click("#solve-level");
  for (const _ of [1, 2, 3]) await page.click("#next");
  await page.waitForLoadState("networkidle");
  await page.evaluate(() => scrollTo(0, 0));
  await page.waitForTimeout(500);
  screens.push(await page.screenshot());

  const sheet = await browser.newPage({ viewport: { width: 3 * 402 + 10, height: 782 } });
  const images = screens.map(
    (png) =>
      `<img src="data:image/png;base64,${png.toString("base64")}" style="border:1px solid #aab;border-radius:14px">`,
  );
  await sheet.setContent(`<body style="display:flex;gap:10px;margin:10px">${images.join("")}`);
  await sheet.screenshot({ path: "../docs/images/studio.png" });
} finally {
  await browser.close();
  studio.stop();
}
