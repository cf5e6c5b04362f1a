// Figures and tables, as aligned text or Markdown.

/** Three significant digits, or all those before the point. */
export function figure(value) {
  if (!Number.isFinite(value)) return '-';
  return Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

export const ratio = (value) => (Number.isFinite(value) ? `${value.toFixed(2)}x` : '-');

/** `format(result)`, unless the measurement failed. */
export const cell = (result, format) => (result.error ? 'aborted' : format(result));

export function formatTable({ title, header, rows }, markdown) {
  const widths = header.map((_, column) => Math.max(...[header, ...rows].map((row) => row[column].length)));
  const line = (row) => {
    const cells = row.map((text, column) => text.padEnd(widths[column]));
    return markdown ? `| ${cells.join(' | ')} |` : cells.join('  ').trimEnd();
  };
  const rule = widths.map((width) => '-'.repeat(width));
  return [markdown ? `### ${title}` : title, '', ...[header, rule, ...rows].map(line), ''].join('\n');
}
