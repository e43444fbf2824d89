/** The games in progress, the rules that can be played, and a way to open a file. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { faultsOf } from "../core/refusal.ts";
import type { Fault } from "../core/messages.ts";
import { isKeptOffline, takeUpdate, update } from "../offline.ts";
import { address } from "../routes.ts";
import { GAMES, ofDraft, RECIPES, type RuleSet } from "../rule-sets.ts";
import { LinkField } from "../sharing/LinkField.tsx";
import { deleteDraft, listDrafts } from "../storage/drafts.ts";
import { deleteGame, listGames, readGame } from "../storage/games.ts";
import { held } from "../table/opening.ts";
import { FileButton } from "../ui/FileButton.tsx";
import { download, fileStem } from "../ui/files.ts";
import { useLoaded, useTitle } from "../ui/hooks.ts";
import { Icon } from "../ui/Icon.tsx";
import { Faults, firstSentence } from "../ui/text.tsx";
import { openFiles } from "./open-files.ts";
import "./home.css";

export function Home(): JSX.Element {
  const [changes, setChanges] = useState(0);
  const refresh = () => setChanges(changes + 1);
  const stored = useLoaded(() => Promise.all([listGames(), listDrafts()]), [changes]);
  const [games = [], drafts = []] = stored.value ?? [];
  const unsaved = [...held].filter(([, game]) => game.keeping.value.state === "failing");
  useTitle(null);
  return (
    <div class="page home">
      <header class="masthead">
        <h1>Sandtable</h1>
        <p>A wargame's dice, tables and cards, with the reasons and the odds.</p>
      </header>
      <main>
        {update.value && unsaved.length === 0 && (
          <p class="advice">
            <span>A new version is ready. Your games are kept.</span>
            <button type="button" onClick={takeUpdate}>
              Update
            </button>
          </p>
        )}
        {stored.faults.length > 0 && (
          <p class="advice" role="alert">
            This browser refuses to store games. You can still play, but export a game before you close the
            page.
          </p>
        )}
        {games.length + unsaved.length > 0 && <h2 class="rule">Games in progress</h2>}
        <ul class="shelf">
          {unsaved.map(([id, game]) => (
            <Entry
              key={id}
              href={address("game", id)}
              title={game.title}
              about="Not saved: open it, and export it."
            />
          ))}
          {games
            .filter((game) => !unsaved.some(([id]) => id === game.id))
            .map((game) => (
              <Entry
                key={game.id}
                href={address("game", game.id)}
                title={game.title}
                about={[game.summary, when(game.updated)].filter(Boolean).join(" · ")}
                onExport={async () => {
                  const found = await readGame(game.id);
                  // Another tab may have deleted it.
                  if (found) download(`${fileStem(game.title)}.save`, found.save);
                  else refresh();
                }}
                onDelete={() => deleteGame(game.id).then(refresh)}
              />
            ))}
        </ul>
        <h2 class="rule">New game</h2>
        <ul class="shelf games">{GAMES.map(entry)}</ul>
        <h2 class="rule">Your own</h2>
        <ul class="shelf">
          <Entry
            href={address("edit")}
            title="The workbench"
            about="Write a house rule or a game of your own, see its odds, and share it."
          />
          {drafts.map((draft) => (
            <Entry
              key={draft.id}
              href={address("new", ofDraft(draft).name)}
              title={draft.title}
              about={when(draft.updated)}
              onDelete={() => deleteDraft(draft.id).then(refresh)}
            />
          ))}
        </ul>
        <Opener />
        <details>
          <summary>The cookbook: well-known mechanics to try</summary>
          <ul class="shelf">{RECIPES.map(entry)}</ul>
        </details>
      </main>
      <Keeping />
    </div>
  );
}

function entry(rules: RuleSet): JSX.Element {
  return (
    <Entry
      key={rules.name}
      href={address("new", rules.name)}
      title={rules.title}
      about={firstSentence(rules.description)}
    />
  );
}

export function when(time: number): string {
  return new Date(time).toLocaleString(undefined, {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
}

interface EntryProps {
  href: string;
  title: string;
  about: string;
  onExport?(): Promise<void>;
  onDelete?(): Promise<void>;
}

export function Entry({ href, title, about, onExport, onDelete }: EntryProps): JSX.Element {
  const [stage, setStage] = useState<"closed" | "open" | "sure">("closed");
  return (
    <li>
      <a href={href}>
        <span class="name">{title}</span> <span class="faint">{about}</span>
      </a>
      {onDelete && (
        <button
          type="button"
          class="plain"
          aria-label={`Options for ${title}`}
          aria-expanded={stage !== "closed"}
          onClick={() => setStage(stage === "closed" ? "open" : "closed")}
        >
          <Icon name="more" />
        </button>
      )}
      {stage === "open" && (
        <div class="options">
          {onExport && (
            <button type="button" onClick={() => void onExport()}>
              Export
            </button>
          )}
          <button type="button" onClick={() => setStage("sure")}>
            Delete…
          </button>
        </div>
      )}
      {stage === "sure" && (
        // Keep stands where Delete did, so that a double tap deletes nothing.
        <div class="options">
          <button type="button" class="primary" onClick={() => void onDelete?.()}>
            Delete for good
          </button>
          <button type="button" onClick={() => setStage("closed")}>
            Keep it
          </button>
        </div>
      )}
    </li>
  );
}

function Opener(): JSX.Element {
  const [faults, setFaults] = useState<Fault[]>([]);
  const [work, setWork] = useState<AbortController | null>(null);
  const open = async (files: File[]) => {
    const controller = new AbortController();
    setWork(controller);
    setFaults(await openFiles(files, controller.signal).then(() => [], faultsOf));
    setWork(null);
  };
  return (
    <div class="opener">
      {work ? (
        <button type="button" onClick={() => work.abort()}>
          Opening… Stop
        </button>
      ) : (
        <FileButton multiple onFiles={(files) => void open(files)}>
          Open a saved game or rules
        </FileButton>
      )}
      <Faults faults={faults} />
      <LinkField />
    </div>
  );
}

/** How to keep the app, and the games in it. */
function Keeping(): JSX.Element {
  const isInstalled = matchMedia("(display-mode: standalone)").matches;
  // Only Safari on an iPhone or iPad has this.
  const isOnIos = "standalone" in navigator;
  return (
    <footer class="faint">
      {isOnIos && !isInstalled && (
        <p class="advice">
          Before your first game, touch Share and then Add to Home Screen. Safari clears a site's games after
          a week without a visit, and the installed app does not share them with Safari.
        </p>
      )}
      <p>
        {isKeptOffline.value ? "Ready to play with no network. " : ""}
        Games are kept in this browser alone. Export one to keep it for good or to take it elsewhere.
      </p>
      {!IS_SINGLE_FILE && (
        <p>
          <a href="sandtable.html" download>
            Download Sandtable as one file
          </a>{" "}
          for a laptop or Android. An iPhone or iPad needs this site.
        </p>
      )}
    </footer>
  );
}
