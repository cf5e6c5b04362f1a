// The scenes' ratios as an SVG bar chart, legible on a light or a dark page.

const [rowHeight, labelWidth, plotWidth, top] = [22, 160, 500, 52];
const [ahead, behind, ink] = ['#2f8f6b', '#d0603f', '#7d8590'];

const text = (x, y, content, anchor = 'start') =>
  `<text x="${x.toFixed(1)}" y="${y}" text-anchor="${anchor}" fill="${ink}">${content}</text>`;

/** Takes `[scene, the fastest peer's time over ours]` pairs. */
export function drawChart(pairs) {
  const bars = pairs.filter(([, ratio]) => Number.isFinite(ratio)).sort((a, b) => b[1] - a[1]);
  const most = Math.ceil(Math.max(1, ...bars.map(([, ratio]) => ratio)));
  const xOf = (ratio) => labelWidth + (plotWidth * ratio) / most;
  const bottom = top + rowHeight * bars.length;

  const rules = Array.from({ length: most }, (_, i) => {
    const line = `<path d="M${xOf(i + 1).toFixed(1)} ${top - 6}V${bottom}" stroke="${ink}" opacity="${i ? 0.2 : 1}"/>`;
    return line + text(xOf(i + 1), top - 12, `${i + 1}×`, 'middle');
  });
  const rows = bars.map(([scene, ratio], i) => {
    const y = top + rowHeight * i;
    const size = `width="${(xOf(ratio) - labelWidth).toFixed(1)}" height="16"`;
    const bar = `<rect x="${labelWidth}" y="${y}" ${size} fill="${ratio < 1 ? behind : ahead}"/>`;
    return text(labelWidth - 8, y + 13, scene, 'end') + bar + text(xOf(ratio) + 6, y + 13, ratio.toFixed(1));
  });
  const title = 'Times as fast as the fastest of Havok, Rapier and Jolt in each scene';
  const frame = `viewBox="0 0 ${labelWidth + plotWidth + 40} ${bottom + 4}" font-family="sans-serif" font-size="13"`;
  const parts = [`<title>${title}</title>`, text(labelWidth, 16, title), ...rules, ...rows];
  return `<svg xmlns="http://www.w3.org/2000/svg" ${frame}>\n${parts.join('\n')}\n</svg>\n`;
}
