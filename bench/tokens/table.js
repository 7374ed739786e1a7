// The results as a Markdown table. `rows` are `{ task, results }`, with a result for each of `names`.

const number = (value) => value.toLocaleString("en-US");

export function tableOf(names, rows) {
  const cell = (result, results) => {
    if (result.failure) return "fails";
    const figure = (key) => {
      const least = Math.min(...results.filter(({ failure }) => !failure).map((other) => other[key]));
      return result[key] === least && names.length > 1 ? `**${number(result[key])}**` : number(result[key]);
    };
    return `${result.calls.length} / ${figure("tokens")} / ${figure("context")}`;
  };
  const definitions = names.map((_, n) => rows.map(({ results }) => results[n].definition).find(Number.isFinite));
  const table = [
    ["calls / tokens / context", ...names, "ceiling"],
    ["tool definition", ...definitions.map((tokens) => (tokens === undefined ? "" : number(tokens))), ""],
    ...rows.map(({ task, results }) => [
      `${task.title} (\`${task.name}\`)`,
      ...results.map((result) => cell(result, results)),
      `${task.ceiling.calls} / ${number(task.ceiling.tokens)}`,
    ]),
  ];
  const widths = table[0].map((_, column) => Math.max(...table.map((cells) => cells[column].length)));
  table.splice(
    1,
    0,
    widths.map((width) => "-".repeat(width)),
  );
  return table.map((cells) => `| ${cells.map((text, column) => text.padEnd(widths[column])).join(" | ")} |`).join("\n");
}

/** A line for each other server: how the first compares with it, by the median so that no one task decides. */
export function summaryOf(names, rows) {
  return names.slice(1).map((name, n) => {
    const pairs = rows.map(({ task, results }) => ({ task, ours: results[0], theirs: results[n + 1] }));
    const both = pairs.filter(({ ours, theirs }) => !ours.failure && !theirs.failure);
    const compare = (key) => {
      const ratios = both.map(({ ours, theirs }) => theirs[key] / ours[key]).sort((a, b) => a - b);
      const median = (ratios[(ratios.length - 1) >> 1] + ratios[ratios.length >> 1]) / 2;
      const lost = both.filter(({ ours, theirs }) => theirs[key] < ours[key]).map(({ task }) => `\`${task.name}\``);
      return `${median.toFixed(2)}x the ${key} (${lost.length > 0 ? `less on ${lost.join(", ")}` : "less on no task"})`;
    };
    return `- On the median task, ${name} takes ${compare("tokens")} and ${compare("context")}.`;
  });
}
