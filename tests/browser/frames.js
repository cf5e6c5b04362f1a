// Frames are slow in software, so tests draw them one at a time instead of letting a page's loop run.

/**
 * An init script that holds back animation frames. It gives the page `drawFrame()`, which runs one, 300 ms after the
 * last, and returns what is then on the canvas: the number of colours, the share of vivid pixels and a checksum.
 */
export function holdFrames() {
  let waiting = [];
  let time;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.drawFrame = () => {
    time = Math.max(time ?? 0, performance.now()) + 300;
    const due = waiting;
    waiting = [];
    for (const callback of due) callback(time);

    const canvas = document.querySelector('canvas');
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
    const colors = new Set();
    let vivid = 0;
    let checksum = 0;
    for (let i = 0; i < data.length; i += 4) {
      const [r, g, b] = data.subarray(i, i + 3);
      const color = (r << 16) | (g << 8) | b;
      colors.add(color);
      checksum = (checksum * 31 + color) | 0;
      if (Math.min(r, g, b) < 0.25 * Math.max(r, g, b)) vivid++;
    }
    return { colors: colors.size, vivid: vivid / (data.length / 4), checksum };
  };
}

export const drawFrame = (page) => page.evaluate(() => window.drawFrame());
