// Real watchers. `edit(word)` gives a file and its new text, after which the watcher's run prints that word.

import { fileURLToPath } from "node:url";

const TSC = fileURLToPath(new URL("../../node_modules/.bin/tsc", import.meta.url));

/** A test runner quotes the file as it is when it reports, so only a run of this text may give the word. */
const spelled = (word) => `"${word.slice(0, 2)}" + "${word.slice(2)}"`;
/** Silent for a while, as real work is, before it prints. */
const script = (word) => `console.log("begun"); setTimeout(() => console.log("${word}"), 600);\n`;
const failing = (word) =>
  `test("sum", async () => { await new Promise((done) => setTimeout(done, 600)); expect(${spelled(word)}).toBe(""); });\n`;

export const WATCHERS = {
  tsc: {
    command: `${TSC} --watch`,
    files: { "tsconfig.json": JSON.stringify({ compilerOptions: { noEmit: true, lib: ["es5"], types: [] } }) },
    edit: (word) => ["a.ts", `export const a = ${word};\n`],
  },
  vitest: { command: "vitest --watch --globals", edit: (word) => ["a.test.js", failing(word)] },
  jest: { command: "jest --watchAll", edit: (word) => ["a.test.js", failing(word)] },
  "node --watch": { command: "node --watch a.js", edit: (word) => ["a.js", script(word)] },
  nodemon: { command: "nodemon a.js", edit: (word) => ["a.js", script(word)] },
  vite: {
    command: "vite --host 127.0.0.1 --clearScreen false",
    files: { "index.html": "<p>hello</p>" },
    edit: (word) => ["vite.config.mjs", `console.log("${word}");\nexport default {};\n`],
  },
};
