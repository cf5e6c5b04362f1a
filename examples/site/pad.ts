// The keys that steer a character or a car, and a button for each where there is no keyboard.
import './panel.css';
import { create } from './dom.ts';

interface Pad {
  /** Each is -1, 0 or 1. */
  right(): number;
  forward(): number;
  jump(): boolean;
}

/** A key is the game's unless it is part of a shortcut, or a list that it may scroll is open over the game. */
export const isForGame = (event: KeyboardEvent): boolean =>
  !(event.ctrlKey || event.metaKey || event.altKey || document.querySelector(':popover-open'));

/** `action` names the button that Space presses. */
export function addPad(action = 'Jump'): Pad {
  const held = new Set<string>();
  const controls = [
    { name: 'left', label: '←', codes: ['KeyA', 'ArrowLeft'] },
    { name: 'up', label: '↑', codes: ['KeyW', 'ArrowUp'] },
    { name: 'down', label: '↓', codes: ['KeyS', 'ArrowDown'] },
    { name: 'right', label: '→', codes: ['KeyD', 'ArrowRight'] },
    { name: 'action', label: action, codes: ['Space'] },
  ];
  const buttons = controls.map(({ name, label, codes }) => {
    const button = create('button', { tabIndex: -1 }, label);
    button.style.gridArea = name;
    button.onpointerdown = () => held.add(name);
    button.onpointerup = button.onpointerleave = () => held.delete(name);
    // A long press on a phone would open a menu.
    button.oncontextmenu = (event) => event.preventDefault();
    addEventListener('keydown', (event) => {
      if (!codes.includes(event.code) || !isForGame(event)) return;
      event.preventDefault();
      held.add(name);
    });
    addEventListener('keyup', ({ code }) => codes.includes(code) && held.delete(name));
    return button;
  });
  document.body.append(create('div', { id: 'pad' }, ...buttons));
  addEventListener('blur', () => held.clear());

  const axis = (less: string, more: string): number => Number(held.has(more)) - Number(held.has(less));
  return { right: () => axis('left', 'right'), forward: () => axis('down', 'up'), jump: () => held.has('action') };
}
