// The keys that steer a character or a car, and a button for each where there is no keyboard.
import { addButton } from './panel.ts';

interface Pad {
  /** Each is -1, 0 or 1. */
  right(): number;
  forward(): number;
  jump(): boolean;
}

const keysByLabel = {
  '←': ['KeyA', 'ArrowLeft'],
  '↑': ['KeyW', 'ArrowUp'],
  '↓': ['KeyS', 'ArrowDown'],
  '→': ['KeyD', 'ArrowRight'],
  Jump: ['Space'],
};

/** `action` names the button that Space presses. */
export function addPad(action = 'Jump'): Pad {
  const held = new Set<string>();
  for (const [label, codes] of Object.entries(keysByLabel)) {
    const button = addButton(label === 'Jump' ? action : label, () => button.blur());
    button.style.touchAction = 'none';
    button.onpointerdown = () => held.add(label);
    button.onpointerup = button.onpointerleave = () => held.delete(label);
    addEventListener('keydown', (event) => {
      if (!codes.includes(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      held.add(label);
    });
    addEventListener('keyup', ({ code }) => codes.includes(code) && held.delete(label));
  }
  addEventListener('blur', () => held.clear());

  const axis = (less: string, more: string): number => Number(held.has(more)) - Number(held.has(less));
  return { right: () => axis('←', '→'), forward: () => axis('↓', '↑'), jump: () => held.has('Jump') };
}
