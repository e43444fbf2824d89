/** Never a lost game. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ROOT } from "../build/cargo.ts";
import { type App, FORD, test } from "./app.ts";
import { lastAnswer, sandtable } from "./command-line.ts";

async function handOver(app: App, turn: number) {
  await app.tap("Next:");
  await expect(app.banner).toContainText(`Turn ${turn}`);
}

async function reopen(app: App) {
  const [address, tab] = [app.page.url(), await app.newTab()];
  await app.page.close();
  await tab.page.goto(address);
  return tab;
}

test("a result is kept though the tab is reloaded or closed at once @both", async ({ app, page }) => {
  await app.playFord();
  await handOver(app, 2);
  await page.reload();
  await expect(app.result).toContainText("Blue to play");
  await handOver(app, 3);
  const tab = await reopen(app);
  await expect(tab.banner).toContainText("Turn 3");
  await tab.tap("Undo");
  await expect(tab.banner).toContainText("Turn 2");
});

test("a question is asked again, with the same dice and the answers so far @both", async ({ app, page }) => {
  await app.playFord();
  await app.useOwnDice();
  for (const target of ["More…", "Wade"]) await app.tap(target);
  for (const target of ["Roll", "17"]) await app.tap(target);
  await expect(app.panel).toContainText("Who loses a man?");
  await page.reload();
  await expect(app.panel).toContainText("Who loses a man?");
  const tab = await reopen(app);
  await tab.tap("Birch");
  await expect(tab.result.locator(".big")).toHaveText("17");
  await expect(tab.result).toContainText("Birch men: 4 → 3");
});

test("it opens and plays with no network", async ({ app, page, site, context }) => {
  await page.goto(app.url);
  await expect(page.getByText("Ready to play with no network")).toBeVisible();
  site.isUp = false;
  await context.setOffline(true);
  const tab = await reopen(app);
  await tab.playFord();
  await handOver(tab, 2);
  await tab.page.reload();
  await expect(tab.banner).toContainText("Turn 2");
});

test("full storage is told at once, and the game is stored when there is room", async ({
  app,
  page,
  context,
}) => {
  await app.playFord();
  const [browser, origin] = [await context.newCDPSession(page), new URL(app.url).origin];
  await browser.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  // The browser asks about room only once it has used what it was last granted.
  await page.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...given) {
      if (sessionStorage.isFull && this.name === "games")
        throw new DOMException("full", "QuotaExceededError");
      return put.apply(this, given);
    };
    sessionStorage.isFull = "yes";
  });
  await handOver(app, 2);
  await expect(page.getByRole("alert")).toContainText("not being saved. This browser's storage is full.");
  expect(lastAnswer(["--save", await app.download("Export", "rescued.save")], ["turn"]).value).toBe(2);
  await browser.send("Storage.overrideQuotaForOrigin", { origin });
  await page.evaluate(() => sessionStorage.clear());
  await handOver(app, 3);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  await app.tap("Undo");
  await expect(app.banner).toContainText("Turn 2");
});

test("with storage refused it plays, says so, and holds the game until it is exported", async ({
  app,
  page,
}) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("refused", "SecurityError");
        },
      });
    }
  });
  await app.playFord();
  await handOver(app, 2);
  await expect(page.getByRole("alert")).toContainText("not being saved");
  for (const target of ["Menu", "Home"]) await app.tap(target);
  await page.getByRole("link", { name: /Not saved/ }).tap();
  await handOver(app, 3);
  expect(lastAnswer(["--save", await app.download("Export", "rescued.save")], ["turn"]).value).toBe(3);
});

test("one tab at a time plays a game @both", async ({ app, page }) => {
  await app.playFord();
  await handOver(app, 2);
  const tab = await app.newTab();
  await tab.page.goto(page.url());
  await tab.page.getByRole("button", { name: "Play it here" }).tap();
  await expect(page.getByRole("heading", { name: "open in another tab" })).toBeVisible();
  await handOver(tab, 3);
  await page.getByRole("button", { name: "Play it here" }).tap();
  await expect(app.banner).toContainText("Turn 3");
});

test("with no locks, as over plain http, the moves of both tabs are kept", async ({ app, page, context }) => {
  await context.addInitScript(() =>
    ["locks", "serviceWorker", "wakeLock", "storage"].forEach((name) =>
      Reflect.deleteProperty(Navigator.prototype, name),
    ),
  );
  await app.playFord();
  const tab = await app.newTab();
  await tab.page.goto(page.url());
  await tab.settle();
  await handOver(app, 2);
  await tab.type("turn = 9");
  await expect(tab.page.getByRole("alert")).toContainText("goes on as a copy");
  await Promise.all([page.reload(), tab.page.reload()]);
  await expect(app.banner).toContainText("Turn 2");
  await expect(tab.banner).toContainText("Turn 9");
});

test("a worker that traps is started again @both", async ({ app, page }) => {
  await app.playFord();
  await handOver(app, 2);
  // It traps after the core has made the move, and before the page has heard of it.
  await page.workers()[0]!.evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await app.tap("Next:");
  await expect(app.result).toContainText("broke down");
  await handOver(app, 3);
  expect(lastAnswer(["--save", await app.exportSave()], ["log"]).log).toHaveLength(2);
});

test("a new version waits until the player asks for it at home", async ({ app, page, site }) => {
  await page.goto(app.url);
  await expect(page.getByText("Ready to play with no network")).toBeVisible();
  await app.playFord();
  await handOver(app, 2);
  site.edit = (path, contents) => {
    if (path === "sw.js") return String(contents).replace(/(url:["`]index.html["`],revision:["`])/, "$1new");
    return path === "index.html" ? String(contents).replace("<body>", '<body data-version="new">') : contents;
  };
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await expect
    .poll(() => page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state))
    .toBe("installed");
  await handOver(app, 3);
  for (const target of ["Menu", "Home"]) await app.tap(target);
  await expect(page.locator("body[data-version]")).toHaveCount(0);
  await page.getByRole("button", { name: "Update" }).tap();
  await expect(page.locator("body[data-version]")).toHaveCount(1);
  await page.getByRole("link", { name: /Turn 3/ }).tap();
  await handOver(app, 4);
});

test("a save goes from the command line to the app and back, with its undo @both", async ({ app }) => {
  const save = test.info().outputPath("friday.save");
  sandtable(["play", FORD, "--save", save], ["hand_over", "hand_over", "hand_over"]);
  await app.open(save);
  await app.tap("Undo");
  await expect(app.banner).toContainText("Turn 3");
  await app.type("turn = 20");
  expect(lastAnswer(["--save", await app.exportSave()], ["undo", "undo", "turn"]).value).toBe(2);
});

test("a save of the first release opens, and can be undone", async ({ app }) => {
  await app.open(join(ROOT, "tests", "saves", "v1", "arriba.save"));
  await app.tap("Undo");
  await expect(app.result).toContainText("Took back");
});

test("a damaged or newer save is refused with its cause, and nothing is added", async ({ app, page }) => {
  const save = test.info().outputPath("game.save");
  sandtable(["play", FORD, "--save", save], ["hand_over", "hand_over"]);
  const text = readFileSync(save, "utf8");
  const spoilt = [
    [text.replace('"line":"hand_over"', '"line":"hand_ovar"'), "line 2 is not as it was written"],
    [text.replace(/"version":\d+/, '"version":99'), "newer Sandtable"],
    ["A shopping list", "not a saved game"],
  ];
  for (const [contents, cause] of spoilt) {
    writeFileSync(save, contents!);
    await app.open(save);
    await expect(page.getByRole("alert")).toContainText(cause!);
  }
  await page.reload();
  await expect(page.getByRole("heading", { name: "Games in progress" })).toHaveCount(0);
});

test("a game as the first version of the app stored it opens, in mid-question", async ({ app, page }) => {
  const stored = JSON.parse(readFileSync(join(ROOT, "web", "tests", "fixtures", "game-1.json"), "utf8"));
  await page.goto(`${app.url}assets/icon-192.png`);
  await page.evaluate(({ record, parts }) => {
    const opening = indexedDB.open("sandtable", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("games", { keyPath: "id" }).put(record);
      opening.result.createObjectStore("drafts", { keyPath: "id" });
      const store = opening.result.createObjectStore("parts");
      parts.forEach((part: string, position: number) => store.put(part, [record.id, position]));
    };
    return new Promise((resolve) => (opening.onsuccess = () => resolve(opening.result.close())));
  }, stored);
  await page.goto(app.url);
  await page.getByRole("link", { name: /Turn 2/ }).tap();
  await app.tap("Birch");
  await expect(app.result).toContainText("Birch men: 4 → 3");
});

test("a game that another tab has deleted is not exported as an empty file", async ({ app, page }) => {
  await app.playFord();
  const [other, downloads] = [await app.newTab(), [] as unknown[]];
  page.on("download", (download) => downloads.push(download));
  for (const tab of [page, other.page]) {
    await tab.goto(app.url);
    await tab
      .getByRole("button", { name: /^Options for/ })
      .first()
      .tap();
  }
  for (const name of ["Delete…", "Delete for good"]) await other.page.getByRole("button", { name }).tap();
  await expect(other.page.getByText("Games in progress")).toHaveCount(0);
  await page.getByRole("button", { name: "Export" }).tap();
  await expect(page.getByText("Games in progress")).toHaveCount(0);
  expect(downloads).toEqual([]);
});
