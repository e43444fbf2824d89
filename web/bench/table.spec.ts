/** Measures the table: taps, bytes and time. It prints figures, and fails only if a move does. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { type App, DIST, test } from "../tests/app.ts";
import { makeMove } from "../tests/moves.ts";

const SLOWDOWN = 4;
/** How long a finger stays down. With no time at all, the work of its landing is charged to the tap too. */
const RESTS_MS = [80, 0];

function report(measure: string, figure: string) {
  console.log(`${measure}: ${figure}`);
}

function spread(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => Math.round(sorted[Math.floor(share * (sorted.length - 1))]!);
  return `median ${at(0.5)} ms, nine in ten ${at(0.9)} ms, slowest ${at(1)} ms, of ${sorted.length}`;
}

async function countTaps(app: App, targets: string[], line: RegExp): Promise<string> {
  app.taps = 0;
  for (const target of targets) await app.tap(target);
  await expect(app.result.locator(".caption code")).toHaveText(line);
  return `${app.taps} taps for \`${await app.result.locator(".caption code").textContent()}\``;
}

test("an Arriba shot", async ({ app }) => {
  await app.seed(1);
  await app.play("arriba");
  for (const target of ["Next:", "Next:"]) await app.tap(target);
  report("Arriba", await countTaps(app, ["Fire", "Quintos", "Close range", "Roll"], /with close_range/));
});

test("an NPOW shot", async ({ app }) => {
  await app.play("npow");
  await app.type("for base in all Division { base.hidden = false }; enter(Firing)");
  report(
    "NPOW",
    await countTaps(app, ["Fire", "Guard", "Highlanders", "3", "Firing along", "Roll"], / 3 with /),
  );
});

test("the first load", async ({ app, page, site }) => {
  await app.play("cowpens");
  await page.evaluate(() => navigator.serviceWorker.ready);
  const sizes = [...new Set(site.served)].map((path) => {
    const bytes = readFileSync(join(DIST, path));
    return Math.min(bytes.length, gzipSync(bytes).length);
  });
  report("First load, with the copy for offline use", `${sizes.reduce((a, b) => a + b)} bytes gzipped`);
});

/** Milliseconds from start to picture, and how many of them the page spent waiting for other threads. */
interface Timing {
  whole: number;
  waited: number;
}

interface Timings {
  opening?: Timing;
  taps: Timing[];
}

/**
 * Chromium slows only a page's own thread. So the page also notes how long it waits for the game's worker
 * and for the compiler, which a slow phone would stretch too.
 */
function watch() {
  const times: Timings = { taps: [] };
  let [began, waited, waiting, since] = [0, 0, 0, 0];
  const wait = () => (since = waiting++ ? since : performance.now());
  const resume = (now: number) => (waited += --waiting ? 0 : Math.max(0, now - since));
  const compile = WebAssembly.compile;
  WebAssembly.compile = (bytes) => (wait(), compile(bytes).finally(() => resume(performance.now())));
  const workers: Worker[] = [];
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message: unknown) {
    if (workers.length === 0) {
      workers.push(this);
      this.addEventListener("message", (event) => "reply" in event.data && resume(event.timeStamp));
    }
    if (this === workers[0] && typeof message === "string") wait();
    post.call(this, message);
  };
  const lifted = (event: Event) => ([began, waited] = [event.timeStamp, 0]);
  addEventListener("touchend", lifted, { capture: true, passive: true });
  let shown: Element | null = null;
  new MutationObserver(() => {
    const result = document.querySelector(".latest > *");
    if (!result || result === shown) return;
    const isFirst = shown === null;
    shown = result;
    const drawn = new MessageChannel();
    // A message that is sent in a frame arrives once the frame has been drawn.
    requestAnimationFrame(() => drawn.port2.postMessage(null));
    drawn.port1.start();
    drawn.port1.addEventListener("message", () => {
      const time = { whole: performance.now() - began, waited };
      if (isFirst) times.opening = time;
      else times.taps.push(time);
    });
  }).observe(document, { childList: true, subtree: true });
  Object.assign(window, { times });
}

function reportTimings(measure: string, timings: Timing[]) {
  report(measure, spread(timings.map((it) => it.whole)));
  report("  Of that, waiting for threads that are not slowed", spread(timings.map((it) => it.waited)));
}

for (const restMs of RESTS_MS) {
  test(`Cowpens, slowed fourfold, with a finger that rests for ${restMs} ms`, async ({
    app,
    page,
    context,
    site,
  }) => {
    const times = () => page.evaluate<Timings>("times");
    await app.seed(7);
    await app.play("cowpens");
    await page.evaluate(() => navigator.serviceWorker.ready);
    site.isUp = false;
    await page.addInitScript(watch);
    await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
    const openings = async () => {
      const found = [];
      for (let again = 0; again < 7; again++) {
        await page.reload();
        await expect.poll(async () => (await times()).opening).toBeDefined();
        found.push((await times()).opening!);
      }
      return found;
    };
    reportTimings("Opening Cowpens from the cache", await openings());
    // Playwright looks for things on the page's own thread, so it keeps still while a tap is timed.
    [app.pauseMs, app.restMs] = [400, restMs];
    for (let move = 0; move < 60; move++) await makeMove(app, move);
    reportTimings("A tap to its result and the new offers", (await times()).taps);
    reportTimings("Opening it after those moves", await openings());
  });
}
