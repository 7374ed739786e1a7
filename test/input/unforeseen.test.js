// Which lines are kept from a question, for described readers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { byLine } from "../../src/input/strokes.ts";
import { NO_PAST } from "../../src/input/target.ts";
import { unforeseen } from "../../src/input/unforeseen.ts";

/** Those of `lines` that a program would get, which a shell has run as `command`. */
function typed(
  lines,
  command,
  prompt,
  { modes = {}, argv = command.split(" "), drawn = false, last = "$ ", mode, above } = {},
) {
  const target = { prompt, argv, drawn, modes, mode, past: { ...NO_PAST, command } };
  return lines.filter((line) => !unforeseen(byLine([`${line}\r`]), 0, target, { prompt: last }, { above }));
}

const COMMANDS = [
  "git status",
  "cd app",
  "npm run dev",
  "tar -xf a.tar",
  "cat id.pub",
  "git commit -m 'fix the tax'",
  "make test",
  "ls",
  "echo done",
  "chmod 600 key",
  "./smoke.sh --all",
  "df -h",
  "mytool list | wc",
];

test("a choice of letters takes a letter, or a word that it offers", () => {
  const answers = ["", "y", "yes", "g 2", "/needle"];
  for (const [command, prompt] of [
    ["git checkout -p", "(1/1) Discard this hunk from worktree [y,n,q,a,d,e,?]? "],
    ["unzip a.zip", "replace f? [y]es, [n]o, [A]ll, [N]one, [r]ename: "],
    ["apt upgrade", "*** conf (Y/I/N/O/D/Z) [default=N] ? "],
    ["mv -i a b", "mv: overwrite 'b'? "],
  ])
    assert.deepEqual(typed([...answers, "yarn", "date", "echo done"], command, prompt), answers, prompt);
  assert.deepEqual(typed(["rename"], "unzip a.zip", "[y]es, [n]o, [r]ename: "), ["rename"]);
  assert.deepEqual(typed(["add milk", "yarn add"], "./todo", "[a]dd, [l]ist > "), ["add milk"]);
  for (const prompt of ["Assume -R? [n] ", "rm b?..."]) assert.deepEqual(typed(["y", "yarn"], "./x", prompt), ["y"]);
});

test("a pause takes a key", () => {
  for (const prompt of ["--Type <RET> for more, q to quit--", "--More--", "Press Enter to continue..."])
    assert.deepEqual(typed(["", "c", "quit", "frame 27", "p x", "bt"], "./x", prompt), ["", "c", "quit"], prompt);
  for (const prompt of ["Extras (or press Enter to continue): ", "Press Enter to continue, or name one: "])
    assert.deepEqual(typed(["numpy"], "./x", prompt), ["numpy"]);
});

test("a second try at a password takes no command", () => {
  const again = { last: "Password: ", mode: { canonical: true, echo: false } };
  assert.deepEqual(typed(["hunter2", ...COMMANDS], "./login", "Password: ", again), ["hunter2"]);
});

test("another question takes all but what is plainly a command", () => {
  const answers = ["my app", "make it so", "add --verbose flag", "npm package for dates", "./key", "jest", "git"];
  for (const prompt of [
    "Description: ",
    "package name: (pkg) ",
    "Port [80] ",
    "? Folder › ",
    "[sudo] password for a: ",
  ])
    assert.deepEqual(typed([...answers, ...COMMANDS], "./setup", prompt), answers, prompt);
  assert.deepEqual(typed([...answers, ...COMMANDS], "npm create vite", "│  ", { drawn: true }), answers);
});

test("a reader of commands gets them", () => {
  for (const [command, prompt, more] of [
    ["npm init", "test command: "],
    ["./create", "", { drawn: true, above: "◆  Build command?" }],
    ["sftp host", "sftp> "],
    ["dlv debug", "(dlv) "],
    ["./console", "app (dev) ", { last: "app (dev) " }],
    ["python train.py", "  0%|    | 0/6 [00:00<?, ?it/s]"],
    ["ipython", "In [1]: "],
    ["read -p 'Next: ' a", "Next: "],
    ["./agent", "", { drawn: true, modes: { paste: true } }],
    ["nano notes", "", { drawn: true, modes: { alternate: true } }],
  ])
    assert.deepEqual(typed(COMMANDS, command, prompt, more), COMMANDS, command);
});

test("git's editor gets a message, and a command only from one who also closes it", () => {
  const lines = ["Add a", "git hooks: lint\r\x18y", "git status", "echo done\rgit log\rexit"];
  const editor = { drawn: true, modes: { alternate: true } };
  for (const argv of [["nano"], ["git", "?"]])
    assert.deepEqual(typed(lines, "git commit", "", { ...editor, argv }), lines.slice(0, 2));
});
