// Timing and printing for the benchmarks.

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Resolves with the milliseconds that `work` took, and its result. */
export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

export function printTable(head, rows) {
  for (const row of [head, head.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
  console.log();
}

/** The entries of `table` that the command line names, or all of them if it names none. */
export function chosenFrom(table) {
  const named = Object.entries(table).filter(([name]) => process.argv.slice(2).includes(name));
  return named.length > 0 ? named : Object.entries(table);
}
