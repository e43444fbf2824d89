/** The pages that lead to the table: a game by its id, and a rule set by its name. */
import { useSignalEffect } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { fault, Refusal } from "../core/refusal.ts";
import type { Fault } from "../core/messages.ts";
import { address, go, goInstead } from "../routes.ts";
import { findRuleSet } from "../rule-sets.ts";
import { listGames, readGame } from "../storage/games.ts";
import { lock } from "../storage/lock.ts";
import { readMark } from "../storage/marks.ts";
import { download } from "../ui/files.ts";
import { useLasting, useLoaded, useTitle } from "../ui/hooks.ts";
import { Faults } from "../ui/text.tsx";
import { Desk } from "./desk.ts";
import type { Game } from "./game.ts";
import { addGame, held, leaveGame, openGame, OPENING } from "./opening.ts";
import { Table } from "./Table.tsx";

/** Takes up the latest game of these rules, or else begins one. */
export function PlayPage({ name }: { name: string }): JSX.Element {
  const [isWary, setIsWary] = useState(readMark(OPENING) === name);
  const { faults } = useLoaded(
    async (stop) => {
      if (isWary) return;
      const rules = await findRuleSet(name);
      if (!rules)
        throw new Refusal([
          fault("file-missing", `There is no game called \`${name}\``, "Pick one from the home screen."),
        ]);
      const latest = (await listGames().catch(() => [])).find((game) => game.rules === rules.name);
      const id = latest?.id ?? (await addGame(rules, rules.name, stop));
      if (!stop.aborted) goInstead("game", id);
    },
    [isWary],
  );
  return isWary ? <Hung onOpen={() => setIsWary(false)} /> : <Waiting faults={faults} />;
}

export function GamePage({ id }: { id: string }): JSX.Element {
  const [isWary, setIsWary] = useState(readMark(OPENING) === id);
  const [steals, setSteals] = useState(0);
  const [isElsewhere, setIsElsewhere] = useState(false);
  const { value: opened, faults } = useLoaded(
    async (stop) => {
      if (isWary) return null;
      const release = await lock(id, steals > 0, () => setIsElsewhere(true));
      setIsElsewhere(!release);
      if (stop.aborted) release?.();
      if (!release || stop.aborted) return null;
      stop.addEventListener("abort", release);
      const game = await openGame(id, stop);
      held.set(id, game);
      stop.addEventListener("abort", () => leaveGame(id, game));
      return { game, steals };
    },
    [isWary, steals],
  );
  if (isWary) return <Hung onOpen={() => setIsWary(false)} />;
  if (isElsewhere) {
    return (
      <Notice title="This game is open in another tab">
        <p>Only one tab can play it at a time. No move has been lost.</p>
        <button type="button" class="primary" onClick={() => setSteals(steals + 1)}>
          Play it here
        </button>
      </Notice>
    );
  }
  if (opened?.steals === steals) return <AtTable key={steals} game={opened.game} />;
  const exportIt = async () => {
    const found = await readGame(id);
    // Another tab may have deleted it.
    if (found) download("game.save", found.save);
    else go("");
  };
  return (
    <Waiting faults={faults}>
      {faults[0]?.code !== "file-missing" && (
        <button type="button" onClick={() => void exportIt()}>
          Export its save
        </button>
      )}
    </Waiting>
  );
}

function AtTable({ game }: { game: Game }): JSX.Element {
  const desk = useMemo(() => new Desk(game), [game]);
  useTitle(game.title);
  useEffect(keepAwake, []);
  // Back closes what is open. It lands on the entry below this one, which is then put back.
  useEffect(() => {
    const guard = () => history.state?.isGuard || history.pushState({ isGuard: true }, "");
    const [opened, own] = [location.hash, () => address("game", game.writer?.id)];
    const onBack = () => {
      if (location.hash !== opened && location.hash !== own()) return;
      desk.close();
      history.replaceState(history.state, "", own());
      guard();
    };
    guard();
    addEventListener("popstate", onBack);
    return () => removeEventListener("popstate", onBack);
  }, [desk, game]);
  useSignalEffect(() => {
    if (game.keeping.value.state === "copied")
      history.replaceState(history.state, "", address("game", game.writer?.id));
  });
  return <Table desk={desk} onHome={() => go("")} />;
}

/** A phone that lies on the table should not have to be unlocked for each roll. */
function keepAwake(): () => void {
  let sentinel: WakeLockSentinel | undefined;
  const request = async () => {
    if ("wakeLock" in navigator && !document.hidden)
      sentinel = await navigator.wakeLock.request().catch(() => undefined);
  };
  void request();
  document.addEventListener("visibilitychange", request);
  return () => {
    document.removeEventListener("visibilitychange", request);
    void sentinel?.release();
  };
}

export function Notice({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <main class="page notice">
      <h1>{title}</h1>
      {children}
      <a class="button" href="#">
        Home
      </a>
    </main>
  );
}

export function Hung({ onOpen }: { onOpen(): void }): JSX.Element {
  return (
    <Notice title="This game did not finish opening last time">
      <p>Its rules may take too long to work out, so they have not been run again.</p>
      <button type="button" class="primary" onClick={onOpen}>
        Try again
      </button>
    </Notice>
  );
}

/** Leaving this page stops the work. */
export function Waiting({
  faults,
  children,
}: {
  faults: Fault[];
  children?: ComponentChildren;
}): JSX.Element {
  const isSlow = useLasting(true, 3000);
  if (faults.length > 0) {
    return (
      <Notice title="This game can't be opened">
        <Faults faults={faults} />
        {children}
      </Notice>
    );
  }
  return (
    <main class="page notice">
      <h1 class="faint">Setting out the table…</h1>
      {isSlow && (
        <a class="button" href="#">
          Stop
        </a>
      )}
    </main>
  );
}
