// The controls that an example can add to the page.

export const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

export function showMessage(text: string): void {
  element('message').textContent = text;
}

export function addButton(label: string, onClick: () => void): HTMLButtonElement {
  const button = Object.assign(document.createElement('button'), { textContent: label, onclick: onClick });
  element('actions').append(button);
  return button;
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

  const picker = Object.assign(document.createElement('input'), {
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
