/** The screen of a game: the banner above, Undo and Next below, and between them the game or whatever is open. */
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../ui/Icon.tsx";
import { ActionsPanel, Dock } from "./Actions.tsx";
import { Composer } from "./Composer.tsx";
import { CorrectPanel } from "./Correct.tsx";
import type { Desk, Panel } from "./desk.ts";
import { Forces } from "./Forces.tsx";
import { LogPanel } from "./Log.tsx";
import { exportSave, MenuPanel } from "./Menu.tsx";
import { Question } from "./Question.tsx";
import { pressOnLift } from "./quick-tap.ts";
import { Latest } from "./Result.tsx";
import { SheetPanel } from "./Sheet.tsx";
import { TrayPanel } from "./Tray.tsx";
import { TypePanel } from "./Type.tsx";
import { StatePanel, UnitPanel } from "./Unit.tsx";
import { Values } from "./Values.tsx";
import "./table.css";
import "./panels.css";

interface Props {
  desk: Desk;
  /** A table that is part of another page has no way home. */
  onHome?(): void;
}

export function Table({ desk, onHome }: Props): JSX.Element {
  const { game } = desk;
  const [panel, asking, latest] = [desk.panel.value, game.asking.value, game.latest.value];
  const isCovered = !!(panel || asking);
  const [root, scroller] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  // To scroll, or to ask whether it has scrolled, makes the browser lay the page out an extra time.
  const isScrolled = useRef(false);
  useLayoutEffect(() => {
    if (isScrolled.current) scroller.current?.scrollTo(0, 0);
  }, [latest]);
  // When the control that had the focus has gone, the keyboard goes on from the result.
  useEffect(() => {
    if (!isCovered && onHome && document.activeElement === document.body) {
      root.current?.querySelector<HTMLElement>(".latest")?.focus({ preventScroll: true });
    }
  }, [isCovered, latest]);
  useEffect(() => (root.current ? pressOnLift(root.current) : undefined), []);
  const passOverTap = (event: MouseEvent) => {
    const isTap = event.detail > 0;
    const isStop = (event.target as Element).closest(".working");
    if ((isTap ? desk.isDeaf.peek() : game.isBusy.peek()) && !isStop) {
      event.stopPropagation();
      event.preventDefault();
    }
  };
  const Middle = onHome ? "main" : "div";
  return (
    <div class="table-frame">
      <div
        ref={root}
        class={`table ${isCovered ? "covered" : ""} ${game.screen.value.forces.length > 0 ? "with-forces" : ""}`}
        onClickCapture={passOverTap}
        onKeyDown={(event) => event.key === "Escape" && desk.close()}
      >
        <Banner desk={desk} />
        <Middle class="middle">
          <div
            class="scroller"
            ref={scroller}
            onScroll={(event) => (isScrolled.current = event.currentTarget.scrollTop > 0)}
          >
            <Latest desk={desk} />
            <Forces desk={desk} />
          </div>
          <Dock desk={desk} />
          {asking ? (
            <Question key={asking} desk={desk} prompt={asking.prompt} />
          ) : (
            panel && <OpenPanel desk={desk} panel={panel} onHome={onHome} />
          )}
        </Middle>
        <Bar desk={desk} />
      </div>
    </div>
  );
}

function OpenPanel({
  desk,
  panel,
  onHome,
}: {
  desk: Desk;
  panel: Panel;
  onHome: Props["onHome"];
}): JSX.Element {
  switch (panel.kind) {
    case "compose":
      return <Composer key={panel} desk={desk} composition={panel.composition} />;
    case "unit":
      return <UnitPanel key={panel} desk={desk} id={panel.id} />;
    case "correct":
      return <CorrectPanel desk={desk} owner={panel.owner} line={panel.line} />;
    case "actions":
      return <ActionsPanel desk={desk} />;
    case "state":
      return <StatePanel desk={desk} />;
    case "menu":
      return <MenuPanel desk={desk} onHome={onHome} />;
    case "log":
      return <LogPanel desk={desk} />;
    case "sheet":
      return <SheetPanel desk={desk} />;
    case "tray":
      return <TrayPanel desk={desk} />;
    case "type":
      return <TypePanel desk={desk} />;
  }
}

function Banner({ desk }: { desk: Desk }): JSX.Element {
  const { game } = desk;
  const [lines, keeping] = [game.screen.value.banner.lines, game.keeping.value];
  const toggle = (kind: "menu" | "state") =>
    desk.panel.value?.kind === kind ? desk.close() : desk.show({ kind });
  const isAsking = game.asking.value !== null;
  return (
    <header class="top">
      <div class="banner">
        <h1>{game.title}</h1>
        {lines.some((line) => line.is_worth_showing) && (
          <button type="button" class="banner-values" disabled={isAsking} onClick={() => toggle("state")}>
            <Values lines={lines} />
          </button>
        )}
      </div>
      <button
        type="button"
        class="plain"
        aria-label="Menu"
        disabled={isAsking}
        onClick={() => toggle("menu")}
      >
        <Icon name="menu" />
      </button>
      {keeping.state === "failing" && (
        <p class="alarm" role="alert">
          <span>
            <strong>This game is not being saved.</strong> {keeping.reason}
          </span>
          <button type="button" onClick={() => exportSave(game)}>
            Export
          </button>
        </p>
      )}
      {keeping.state === "copied" && (
        <p class="alarm" role="alert">
          <span>This game has moved on in another tab. Yours goes on as a copy, and both are kept.</span>
          <button type="button" onClick={() => (game.keeping.value = { state: "kept" })}>
            OK
          </button>
        </p>
      )}
    </header>
  );
}

function Bar({ desk }: { desk: Desk }): JSX.Element {
  const { game } = desk;
  const { moves, undo } = game.screen.value;
  const next = moves.find((move) => move.is_next);
  const isAsking = game.asking.value !== null;
  // Given the signal itself, the attribute changes with nothing drawn again ahead of the move.
  return (
    <footer class="bar" aria-busy={desk.isDeaf}>
      <button
        type="button"
        class="undo"
        disabled={undo === null && !isAsking}
        onClick={() => (isAsking ? desk.close() : void desk.play("undo"))}
      >
        <Icon name="undo" /> Undo
      </button>
      {game.isSlow.value ? (
        <button type="button" class="working" onClick={() => game.stop()}>
          Still working… Stop
        </button>
      ) : (
        next && (
          <>
            <button
              type="button"
              class={`next ${desk.panel.value || isAsking ? "" : "primary"}`}
              disabled={isAsking}
              onClick={() => desk.start(next)}
            >
              <span>
                <span class="unseen">Next: </span>
                {next.label}
              </span>
              <Icon name="next" />
            </button>
            {next.has_factors && next.asks.length === 0 && (
              <button
                type="button"
                aria-label={`Factors for ${next.label}`}
                disabled={isAsking}
                onClick={() => desk.compose(next)}
              >
                <Icon name="sliders" />
              </button>
            )}
          </>
        )
      )}
    </footer>
  );
}
