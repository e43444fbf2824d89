/** Nothing that a writer typed is ever lost. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ROOT } from "../build/cargo.ts";
import { test } from "./app.ts";
import { hangingRules, LAPTOP, linkTo, Writer } from "./writer.ts";

test.use(LAPTOP);

test("the last key is kept through a reload and a closed tab @both", async ({ app, page }) => {
  const writer = new Writer(page, app.url);
  await writer.edit("arriba");
  await writer.type("# one");
  await page.reload();
  await writer.type(", two");
  const address = page.url();
  await page.close();
  await expect((await writer.newTab(address)).editor).toContainText("# one, two");
});

test("it is kept through a crash, though the database had not taken it", async ({ app, page, context }) => {
  const writer = new Writer(page, app.url);
  await writer.edit("arriba");
  await writer.saved();
  await page.evaluate(() => {
    IDBDatabase.prototype.transaction = () => {
      throw new DOMException("too late", "InvalidStateError");
    };
  });
  await writer.type("# the last words");
  await expect(page.getByRole("alert")).toContainText("not being saved");
  const [address, browser] = [page.url(), await context.newCDPSession(page)];
  await Promise.all([page.waitForEvent("crash"), void browser.send("Page.crash").catch(() => {})]);
  const tab = await writer.newTab(address);
  await expect(tab.editor).toContainText("# the last words");
  await tab.saved();
  await tab.page.evaluate(() => localStorage.clear());
  await tab.page.reload();
  await expect(tab.editor).toContainText("# the last words");
});

test("one tab at a time changes a draft", async ({ app, page }) => {
  const writer = new Writer(page, app.url);
  await writer.edit("arriba");
  await writer.type("# first");
  const tab = await writer.newTab();
  await tab.press("Edit it here");
  await expect(page.getByRole("heading", { name: "open in another tab" })).toBeVisible();
  await tab.type(", second");
  await writer.press("Edit it here");
  await expect(writer.editor).toContainText("# first, second");
});

test("with no locks, as over plain http, what both tabs typed is kept", async ({ app, page, context }) => {
  await context.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "locks"));
  const writer = new Writer(page, app.url);
  await writer.edit("arriba");
  const tab = await writer.newTab();
  await tab.checked();
  await writer.type("# mine");
  await writer.saved();
  await tab.type("# yours");
  await expect(tab.page.getByRole("alert")).toContainText("goes on as a copy");
  await Promise.all([page.reload(), tab.page.reload()]);
  await expect(writer.editor).toContainText("# mine");
  await expect(tab.editor).toContainText("# yours");
});

test("a link opened over a draft, with a file of the same name, leaves it be", async ({ app, page }) => {
  const writer = new Writer(page, app.url);
  await writer.edit("arriba");
  const [address, theirs] = [page.url(), `${await writer.text()}# theirs`];
  await writer.type("# mine");
  await page.goto(app.url + linkTo({ main: "arriba-house.rules", files: { "arriba-house.rules": theirs } }));
  await page.getByRole("link", { name: "Open its rules in the workbench" }).click();
  await expect(writer.editor).toContainText("# theirs");
  await page.goto(address);
  await expect(writer.editor).toContainText("# mine");
});

test("an update that is taken in another tab loses nothing", async ({ app, page, site }) => {
  const writer = new Writer(page, app.url);
  await page.goto(app.url);
  await expect(page.getByText("Ready to play with no network")).toBeVisible();
  await writer.edit("arriba");
  await writer.type("# before");
  site.edit = (path, contents) => {
    if (path === "sw.js") return String(contents).replace(/(url:["`]index.html["`],revision:["`])/, "$1new");
    return path === "index.html" ? String(contents).replace("<body>", '<body data-version="new">') : contents;
  };
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  const home = await writer.newTab(app.url);
  await home.press("Update");
  await expect(home.page.locator("body[data-version]")).toHaveCount(1);
  await writer.type(" and after");
  await expect(page.locator("body[data-version]")).toHaveCount(0);
  await page.reload();
  await expect(page.locator("body[data-version]")).toHaveCount(1);
  await expect(writer.editor).toContainText("# before and after");
});

test("with storage refused it says so, and the draft can be played and downloaded", async ({ app, page }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("refused", "SecurityError");
        },
      });
    }
  });
  const writer = new Writer(page, app.url);
  await writer.edit("arriba");
  await writer.type("# precious");
  await expect(page.getByRole("alert")).toContainText("not being saved");
  await page.getByRole("link", { name: "Play" }).click();
  await page.getByRole("link", { name: "Open its rules in the workbench" }).click();
  expect(await writer.text()).toContain("# precious");
  const [warning] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  // Chromium can crash if it is closed while the warning is still going.
  await warning.dismiss();
  expect(await writer.text()).toContain("# precious");
});

test("what was deleted is brought back from the versions, after a reload", async ({ app, page }) => {
  const writer = new Writer(page, app.url);
  const notes = `# ${"An evening's work. ".repeat(5)}\n`;
  await writer.edit("arriba", notes);
  await writer.write("# oops");
  await writer.saved();
  await page.reload();
  for (const button of ["Versions", "Bring it back"]) await writer.press(button);
  expect(await writer.text()).toBe(notes);
  await writer.press("Versions");
  await expect(writer.dialog.locator("mark")).toHaveText("# oops");
});

test("a checker that traps is started again", async ({ app, page }) => {
  const writer = new Writer(page, app.url);
  await writer.edit("arriba");
  await writer.pane.locator("iframe").waitFor();
  for (const worker of page.workers()) {
    await worker
      .evaluate(() => {
        TextDecoder.prototype.decode = () => {
          throw new WebAssembly.RuntimeError("unreachable");
        };
      })
      .catch(() => {});
  }
  await writer.type("state fog = nonsense");
  await expect(writer.problems).toContainText("broke down");
  await writer.press("Check the rules again");
  await expect(writer.problems).toContainText("nonsense");
});

test("rules that hang can be stopped and mended, and are not run again unasked", async ({ app, page }) => {
  const writer = new Writer(page, app.url);
  const hanging = await hangingRules(page);
  await writer.open({ "slow.rules": "" });
  await writer.checked();
  await writer.write(hanging);
  await writer.press("Stop");
  await page.reload();
  await writer.checked("Not being checked");
  expect(page.workers()).toEqual([]);
  await writer.write("state quick = 1");
  await writer.press("Check the rules again");
  await writer.checked();
});

test("a draft as the first version stored it opens, with its versions and its unsaved words", async ({
  app,
  page,
}) => {
  const stored = JSON.parse(readFileSync(join(ROOT, "web", "tests", "fixtures", "draft-1.json"), "utf8"));
  await page.goto(`${app.url}assets/icon-192.png`);
  await page.evaluate(({ draft, versions, unsaved }) => {
    localStorage.setItem("sandtable unsaved drafts", JSON.stringify(unsaved));
    const opening = indexedDB.open("sandtable", 2);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("games", { keyPath: "id" });
      opening.result.createObjectStore("parts");
      opening.result.createObjectStore("drafts", { keyPath: "id" }).put(draft);
      const store = opening.result.createObjectStore("versions", { keyPath: ["id", "updated"] });
      versions.forEach((version: object) => store.put(version));
    };
    return new Promise((resolve) => (opening.onsuccess = () => resolve(opening.result.close())));
  }, stored);
  const writer = new Writer(page, app.url);
  await page.goto(`${app.url}#edit`);
  await page.getByRole("link", { name: /Weather over Aragón/ }).click();
  await expect(writer.editor).toContainText("# Ask the club about snow.");
  await writer.roll("weather rolling 6");
  await expect(app.result).toContainText("Cierzo");
  await writer.press("Versions");
  await writer.dialog.getByRole("group", { name: "Versions" }).getByRole("button").last().click();
  await expect(writer.dialog).toContainText("1-6 | todo");
});
