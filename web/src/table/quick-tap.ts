/** Presses a button as the finger lifts. A browser's own click comes a frame or two later on a slow phone. */

/** Only the buttons under the thumb. A touch on one in a list may be meant to stop its scrolling. */
const FIXED_BUTTONS = ":is(.bar, .dock, .panel-foot) button:enabled";
/** A finger that moves further than this has changed its mind, and is left to the browser. */
const SLIP_PX = 10;

/** Gives the way to stop. */
export function pressOnLift(root: HTMLElement): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  let down: Touch | undefined;
  const begin = ({ touches }: TouchEvent) => (down = touches.length === 1 ? touches[0] : undefined);
  const follow = ({ changedTouches: [now] }: TouchEvent) => {
    if (down && now && Math.hypot(now.clientX - down.clientX, now.clientY - down.clientY) > SLIP_PX)
      down = undefined;
  };
  const lift = (event: TouchEvent) => {
    follow(event);
    const button = (event.target as Element).closest(FIXED_BUTTONS);
    if (!down || !button || !event.cancelable) return;
    // The browser then makes no click of its own.
    event.preventDefault();
    button.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1 }));
  };
  root.addEventListener("touchstart", begin, { signal, passive: true });
  root.addEventListener("touchmove", follow, { signal, passive: true });
  root.addEventListener("touchend", lift, { signal });
  return () => listening.abort();
}
