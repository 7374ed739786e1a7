// REPLs whose prompts are not like Python's: those of R, Erlang, Julia and PHP within a statement, and lldb's above a status line.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bodyOf, connected, WAITING } from "../support/sandbox.js";
import { needs } from "../support/system.js";

const patient = { timeout: 50 };
/** A statement ends in `;`. `after`: runs on each further line of one. */
const repl = (first, further, after = "pass") => `
import readline
while True:
    lines = [input(${JSON.stringify(first)})]
    while not lines[-1].endswith(";"):
        lines.append(input(${JSON.stringify(further)}))
        ${after}
    print(len(lines), "lines")
`;

test("the further lines of a statement are not echoed", needs("python3"), async (t) => {
  const { start, type, write } = await connected(t);
  const blanksPrompt = String.raw`print("\x1b[A\r   " + lines[-1])`;
  for (const [n, script] of [repl("> ", "+ "), repl("php > ", "php { "), repl("x> ", ".. ", blanksPrompt)].entries()) {
    write("repl.py", script);
    await start("python3 repl.py", patient);
    assert.equal(bodyOf(await type(`t${n + 1}`, "first\rsecond\rthird;\rnext;\r", patient)), "3 lines\n1 lines");
  }
});

test("a REPL that only indents the next line has an unfinished command", needs("python3"), async (t) => {
  const { start, type, write } = await connected(t);
  const takesPastes = String.raw`print(end="\x1b[?2004h")`;
  await start(`python3 ${write("repl.py", takesPastes + repl("julia> ", "       "))}`, patient);
  for (const line of ["first\r", "second\r"])
    assert.equal(await type("t1", line, patient), `[${WAITING}, unfinished command]`);
  assert.equal(await type("t1", "third;\r", patient), `3 lines\n[${WAITING}]`);
});

test("a status line under a prompt does not turn a log into a screen", needs("python3"), async (t) => {
  const { start, type, write, call } = await connected(t);
  write(
    "debugger.py",
    String.raw`
import os, termios, tty
tty.setcbreak(0, termios.TCSANOW)
say = lambda text: os.write(1, text.encode())
say("\x1b[1;23r")
for stop in range(9):
    say("(lldb) \x1b7\x1b[24;1H\x1b[7mstop %d\x1b[0m\x1b8" % stop)
    say(input() + "\n" + "".join("frame %d of %d\n" % (n * n, stop) for n in range(15)))
`,
  );
  assert.equal(bodyOf(await start("python3 debugger.py", patient)), "(lldb)");
  for (const stop of [0, 1, 2]) {
    const frames = Array.from({ length: 15 }, (_, n) => `frame ${n * n} of ${stop}`);
    assert.equal(bodyOf(await type("t1", "bt\r", patient)), frames.join("\n"));
  }
  assert.match(await call({ action: "stdout", id: "t1" }), /«stop 3»/);
});
