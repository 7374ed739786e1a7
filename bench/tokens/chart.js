// The results as an SVG: a group of bars for each task. It brings its own background, light or dark as the reader's.

const COLUMNS = 3;
const CELL = { width: 280, bar: 205, title: 20, barHeight: 11, barStep: 15, gap: 14 };
const MARGIN = 20;
const HEAD = 72;
/** Told apart also by those who confuse red and green; the first is the strongest. */
const COLOURS = ["#2f81f7", "#d98a1f", "#8b949e", "#a371f7", "#2aa198"];
const STYLE = `text{font:12px system-ui,sans-serif;fill:#1f2328}.page{fill:#fff}.head{font-size:16px}.head,.ours{font-weight:600}.soft{fill:#59636e}
@media(prefers-color-scheme:dark){text{fill:#e6edf3}.page{fill:#0d1117}.soft{fill:#9198a1}}`;

const escaped = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
const text = (x, y, words, style = "") => `<text x="${x}" y="${y}" class="${style}">${escaped(words)}</text>`;
const bar = (x, y, width, n) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${CELL.barHeight}" rx="2" fill="${COLOURS[n % COLOURS.length]}"/>`;

export function chartOf(names, rows) {
  const cellHeight = CELL.title + names.length * CELL.barStep + CELL.gap;
  const width = 2 * MARGIN + COLUMNS * CELL.width;
  const height = HEAD + Math.ceil(rows.length / COLUMNS) * cellHeight + MARGIN / 2;
  const legend = names.flatMap((name, n) => {
    const x = width - MARGIN - (names.length - n) * 100;
    return [bar(x, 22, CELL.barHeight, n), text(x + 16, 32, name)];
  });
  const cells = rows.flatMap(({ task, results }, at) => {
    const x = MARGIN + (at % COLUMNS) * CELL.width;
    const y = HEAD + Math.floor(at / COLUMNS) * cellHeight;
    const most = Math.max(...results.map(({ tokens = 0 }) => tokens));
    const bars = results.flatMap(({ tokens, failure }, n) => {
      const top = y + CELL.title + n * CELL.barStep;
      if (failure) return [text(x, top + 10, `${names[n]} fails`, "soft")];
      const length = Math.max(2, Math.round((CELL.bar * tokens) / most));
      return [
        bar(x, top, length, n),
        text(x + length + 6, top + 10, tokens.toLocaleString("en-US"), n ? "soft" : "ours"),
      ];
    });
    return [text(x, y + 13, task.title), ...bars];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}" role="img">`,
    `<title>${escaped(`Tokens per task: ${names.join(", ")}`)}</title>`,
    `<style>${STYLE}</style>`,
    `<rect class="page" width="${width}" height="${height}" rx="8"/>`,
    text(MARGIN, 33, "Tokens per task", "head"),
    text(
      MARGIN,
      52,
      "Calls and replies, without the tool's definition. Shorter is better; each task has its own scale.",
      "soft",
    ),
    ...legend,
    ...cells,
    "</svg>\n",
  ].join("\n");
}
