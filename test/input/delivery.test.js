// Random text arrives byte for byte or is refused, and none of it runs in the wrong program.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { connected } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { seeded } from "../support/terminal-text.js";
import { NEEDS_SSH, sshCommand, takeFile } from "./support.js";

const RUNS = Number(process.env.TERSETERM_RUNS ?? 3);
const PIECES = [
  "\t",
  "\t\t",
  " ",
  "a",
  "é",
  "日本",
  "🚀",
  "~",
  "~.",
  "!!",
  "$HOME",
  "`",
  "'",
  '"',
  "\\",
  "#",
  "(",
  "^",
  "<<E",
];
const piece = fc.constantFrom(...PIECES);
const line = fc.oneof(
  { weight: 12, arbitrary: fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join("")) },
  { weight: 3, arbitrary: fc.constantFrom("\ttouch RAN", "exit", "$ ", "> ", "cat >RAN") },
  { weight: 1, arbitrary: piece.map((each) => `x${each}`.repeat(2100)) },
);
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f]/;
const odd = fc.constantFrom("a\x15b", "\x1b[201~", "\x1b[31mred", "x\x7f", "\f");
/** Any shell that got the first or the last line would make the file RAN. */
const text = fc
  .tuple(fc.array(line, { minLength: 2, maxLength: 8 }), fc.option(odd, { freq: 2 }), fc.nat(3))
  .map(([lines, control, dice]) => ["touch RAN", ...lines, ...(control && dice === 0 ? [control] : []), "touch RAN"]);

/** Each makes the file `out`. `python` gets escapes only where its own syntax needs them. */
const WAYS = {
  cat: (lines) => ["cat >out", ...lines, "\x04echo $((6*7))"],
  heredoc: (lines) => ["cat >out <<'END'", ...lines, "END", "echo $((6*7))"],
  python: (lines) => [
    "python3.11 -q",
    "f = open('out', 'w', encoding='utf8')",
    ...lines.map((each) => `_ = f.write('${each.replace(/['\\]/g, "\\$&")}\\n')`),
    "f.close()",
    "exit()",
    "echo $((6*7))",
  ],
};

const SHELLS = [
  { name: "bash", command: "bash --norc", options: needs("python3.11") },
  { name: "zsh", command: "zsh -f", options: needs("zsh", "python3.11") },
  { name: "fish", command: "fish", options: needs("fish", "python3.11") },
  { name: "dash", command: "dash", options: needs("dash", "python3.11") },
  { name: "bash behind ssh", far: "bash --norc", options: { ...NEEDS_SSH, ...needs("python3.11") } },
  { name: "dash behind ssh", far: "dash", options: { ...NEEDS_SSH, ...needs("dash", "python3.11") } },
];

describe("random text", { concurrency: 3 }, () => {
  for (const [n, { name, command, far, options }] of SHELLS.entries()) {
    test(`through ${name}`, options, async (t) => {
      const box = await connected(t);
      box.write(".local/share/fish/generated_completions/none", "");
      const there = `cd; PATH='${box.env.PATH}' LANG=C.UTF-8 exec ${far}`;
      await box.start(far ? `${await sshCommand(box)} -t "${there}"` : command, { timeout: 50 });
      const { seed } = seeded();
      let arrived = 0;
      for (const [way, scriptOf] of Object.entries(WAYS)) {
        for (const given of fc.sample(text, { seed: seed + n * 10 + way.length, numRuns: RUNS })) {
          // To a REPL, a control character is a key.
          const lines = way === "python" ? given.filter((each) => !CONTROL.test(each)) : given;
          const script = scriptOf(lines).map((each) => (name === "fish" ? each.replace("$((6*7))", "42") : each));
          const data = `${script.join(arrived % 2 ? "\r\n" : "\n")}\n`;
          const call = { action: "stdin", id: "t1", data, until: "^42$", timeout: 50 };
          const { content, isError } = await box.client.callTool({ name: "terminal", arguments: call });
          const why = `${JSON.stringify(data.replace(/(x.{1,5}?)\1{99,}/gu, "$1…"))} gave ${content[0].text.slice(-500)}`;
          const file = takeFile(box, "out");
          assert.equal(takeFile(box, "RAN"), undefined, why);
          if (isError) {
            const isLong = lines.some((each) => each.length > 4000);
            assert.ok(lines.some((each) => CONTROL.test(each)) || (name === "dash behind ssh" && isLong), why);
            assert.equal(file, undefined, why);
          } else if (name === "fish" && way === "heredoc") {
            assert.match(content[0].text, /the rest was not typed: no here-document began/, why);
          } else {
            assert.ok(file === `${lines.join("\n")}\n`, `${why}; the file has ${JSON.stringify(file?.slice(0, 300))}`);
            arrived++;
          }
          await box.type("t1", "\r", { timeout: 50 });
        }
      }
      assert.ok(arrived >= RUNS, "most texts are not refused");
    });
  }
});
