// What lets a server that only reads screens be as cheap as it can ever be: it is told how few lines will do.

/** Between two looks at a program that has not answered yet. */
export const POLL_MS = 1000;
/** A step that shows nothing after this many looks has failed. */
export const MOST_POLLS = 60;

export const holds = (text, shows) => shows.every((pattern) => pattern.test(text));

/** The fewest last `lines` that hold every pattern. */
export function fewestLastLines(lines, shows) {
  let [few, enough] = [0, lines.length];
  while (enough - few > 1) {
    const count = (few + enough) >> 1;
    if (holds(lines.slice(-count).join("\n"), shows)) enough = count;
    else few = count;
  }
  return enough;
}

/** In raw output, the item follows an escape sequence that sets a background other than the window's white. */
export const selectedInEscapes = (item) => new RegExp(`\\x1b\\[(\\d+;)*(7|4[1-6])m(\\x1b\\[[\\d;]*m| )*${item}`);
