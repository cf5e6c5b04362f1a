// A card for an example's buttons and messages.
import './panel.css';
import { create } from './dom.ts';

export const actions = create('div', { id: 'actions' });
const message = create('p', { id: 'message', role: 'status' });
export const panel = create('header', { id: 'panel', className: 'card' }, actions, message);
document.body.append(panel);

export function showMessage(text: string): void {
  message.textContent = text;
}

export function addButton(label: string, onClick: () => void): HTMLButtonElement {
  return actions.appendChild(create('button', { onclick: onClick }, label));
}

export function addToggle(label: string, onChange: (on: boolean) => void): void {
  const button = addButton(label, () => {
    const on = button.ariaPressed !== 'true';
    button.ariaPressed = String(on);
    onChange(on);
  });
  button.ariaPressed = 'false';
}

/**
 * Takes the files that are dropped on the page or chosen through a button. Drops are handled one at a time, in order.
 */
export function onFiles(label: string, use: (files: File[]) => Promise<void>): void {
  let queue = Promise.resolve();
  const take = (list: FileList | null | undefined): void => {
    const files = [...(list ?? [])];
    if (files.length > 0) queue = queue.then(() => use(files));
  };

  const picker = create('input', {
    type: 'file',
    accept: '.glb,.gltf,.bin,.ktx2,image/*',
    multiple: true,
  });
  picker.onchange = () => {
    take(picker.files);
    picker.value = '';
  };
  addButton(label, () => picker.click());

  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      if (type === 'drop') take(event.dataTransfer?.files);
    });
  }
}
