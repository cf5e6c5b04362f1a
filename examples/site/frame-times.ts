// Buttons that run an example in one way or another, and a line for each that shows what its frames took.
import { addButton, element } from './panel.ts';

/** Figures are means over this long. */
const spanMilliseconds = 500;

/** `choice` is the way that the address names. Call `record` in each frame with the time that `update()` took. */
export function compareFrameTimes<T>(ways: Record<string, T>): { choice: T; record(milliseconds: number): void } {
  const address = new URLSearchParams(location.search);
  const names = Object.keys(ways);
  const chosen = names.find((name) => name === address.get('way')) ?? names[0];

  const list = Object.assign(document.createElement('ul'), { id: 'frame-times' });
  const show = (): void => {
    const lineOf = (name: string) => `${name}: ${sessionStorage.getItem(`frame times of ${name}`) ?? 'not run yet'}`;
    list.replaceChildren(
      ...names.map((name) => Object.assign(document.createElement('li'), { textContent: lineOf(name) })),
    );
  };
  show();
  element('actions').after(list);
  for (const name of names) {
    addButton(name, () => {
      address.set('way', name);
      location.search = String(address);
    }).ariaPressed = String(name === chosen);
  }

  let since: number | undefined;
  let frames = 0;
  let physics = 0;
  function record(milliseconds: number): void {
    const now = performance.now();
    frames++;
    physics += milliseconds;
    if (since !== undefined && now - since < spanMilliseconds) return;
    if (since !== undefined) {
      const figures = `${(physics / frames).toFixed(1)} ms of physics in a frame of ${((now - since) / frames).toFixed(1)} ms`;
      sessionStorage.setItem(`frame times of ${chosen}`, figures);
      show();
    }
    since = now;
    frames = physics = 0;
  }
  return { choice: ways[chosen], record };
}
