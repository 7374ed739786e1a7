// A caller can always tell which item of a menu is selected, in real programs.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { bodyOf, connected, ROOT, WAITING, WORKLOADS } from "../../support/sandbox.js";
import { eventually, needs } from "../../support/system.js";

const MENUS = join(ROOT, "test/terminal/screen/menus");
const marksIn = (reply) => [...reply.matchAll(/«(.*?)»/g)].map(([, text]) => text);

/**
 * Starts `command`, then presses each step's keys. `marks`: all that the reply marks. `until` is for a program that
 * pauses while it draws; a match can come before the last row, so then the finished screen is what counts.
 */
async function walk({ start, press, call }, command, steps) {
  const name = "menu";
  try {
    for (const { keys, marks, shows = /^/, until } of steps) {
      const wait = { until, timeout: 55 };
      let reply = await (keys ? press(name, keys, wait) : start(command, { name, ...wait }));
      const isRight = () => shows.test(reply) && (!marks || isDeepStrictEqual(marksIn(reply), marks));
      const looksAgain = async () => {
        reply = await call({ action: "stdout", id: name });
        return isRight();
      };
      if (until && !isRight()) await eventually(`${command} is drawn`, looksAgain, 10_000).catch(() => {});
      assert.ok(isRight(), `expected ${marks ?? shows} in:\n${reply}`);
    }
  } finally {
    await call({ action: "stop" });
  }
}

test("a menu in which only the highlight moves gives the newly marked row", needs("python3"), async (t) => {
  const { start, press } = await connected(t);
  assert.match(
    await start(`python3 ${WORKLOADS}/menu.py`, { timeout: 55 }),
    /^Pick a fruit:\n {2}«apple»\n {2}banana\n/,
  );
  assert.equal(bodyOf(await press("t1", "Down")), "2|  apple\n3|  «banana»");
  assert.equal(await press("t1", "Left"), `[${WAITING}, no change]`);
});

const LOOKS = {
  "a colour": "32 0",
  "a colour, with the cursor showing": "32 0 cursor",
  "a colour, full screen with the cursor showing": "32 0 cursor full",
  bold: "1 0",
  "ordinary text among dim": "0 2",
  "one colour among another": "33 36",
  "true colours": "'38;2;255;0;0' '38;2;200;200;200' full",
  "two items, one grey": "0 90 two",
  "two items, white and bright white": "97 37 two",
  "side by side": "32 0 row",
  "side by side, with the cursor showing": "32 0 row cursor",
  "two side by side, underlined": "4 0 row two",
  "a background": "44 0",
  "one background among another": "44 100",
  "buttons that all have a background": "44 100 row",
};

test("a selection that only its look shows", needs("python3"), async (t) => {
  const tool = await connected(t);
  const run = (args) => `python3 ${MENUS}/colour.py ${args}`;
  for (const [name, args] of Object.entries(LOOKS)) {
    const steps = [{ marks: ["apple"] }, { keys: "Down", marks: ["banana"] }, { keys: "Up", marks: ["apple"] }];
    await t.test(name, () => walk(tool, run(args), steps));
  }
  for (const args of ["33 36 two", "44 45 row two"]) {
    const steps = [{}, { keys: "Down", marks: ["banana"] }, { keys: "Up", marks: ["apple"] }];
    await t.test(`two equally lively looks are told apart once they move: ${args}`, () => walk(tool, run(args), steps));
  }
});

const FRUIT = "a apple b banana c cherry";
const PROGRAMS = [
  [
    "whiptail",
    `whiptail --menu Pick 15 50 4 ${FRUIT}`,
    { marks: ["a apple"], until: "cherry" },
    { keys: "Down", marks: ["b banana"] },
    { keys: "Tab Tab", marks: ["<Cancel>"] },
  ],
  [
    "whiptail",
    "whiptail --checklist Pick 12 40 2 a apple on b banana off",
    { shows: /\[«\*»\] a/, until: "banana" },
    { keys: "Down", shows: /\[\*\] a.*\n.*\[« »\] b/ },
  ],
  [
    "dialog",
    `dialog --menu Pick 15 50 4 ${FRUIT}`,
    { marks: ["a", "apple", "<  OK  >"], until: "Cancel" },
    { keys: "Down", marks: ["b", "banana"] },
    { keys: "Tab", marks: ["<Cancel>"] },
    { keys: "Enter", shows: /^\[exit 1\]$/ },
  ],
  ["dialog", "dialog --yesno Sure 8 40", { marks: ["< Yes >"], until: "No" }, { keys: "Tab", marks: ["< No  >"] }],
  [
    "fzf",
    "printf 'apple\\nbanana\\n' | fzf",
    { shows: /«[>▌] apple»/, until: "banana" },
    { keys: "Up", shows: /«[>▌] banana»/ },
    { keys: "Enter", shows: /^banana\n/ },
  ],
  [
    "fzf",
    "echo before; printf 'apple\\nbanana\\n' | fzf --height 8 --reverse",
    { shows: /^before\n[\s\S]*«[>▌] apple»/, until: "banana" },
    { keys: "Down", shows: /^4\|. apple\n5\|«[>▌] banana»\n/ },
  ],
  ...["", "pointer", "border"].map((option) => [
    "node",
    `node ${MENUS}/ink.js ${option}`,
    { marks: ["apple"] },
    { keys: "Down", marks: ["banana"], shows: /^\d\|.*apple\n\d\|.*«banana»\n\[/ },
    { keys: "Enter", shows: /^picked: banana\n/, until: "^never$" },
  ]),
  [
    "node",
    `node ${MENUS}/inquirer.js`,
    { shows: /^\? Project name\?\n/ },
    { keys: "x Enter", marks: ["JavaScript"], until: "Elm" },
    { keys: "Down", shows: /^3\| {2}JavaScript\n4\|. «TypeScript»\n\[/ },
    { keys: "Enter", marks: ["lint"], shows: /Language\? TypeScript/, until: "format" },
  ],
];

test("real menus", async (t) => {
  const tool = await connected(t);
  for (const [program, command, ...steps] of PROGRAMS)
    await t.test(command.replace(`${MENUS}/`, ""), needs(program), () => walk(tool, command, steps));
});

test("htop's bar follows the arrow keys", needs("htop"), async (t) => {
  const { start, press } = await connected(t);
  const rowOf = (reply) => /«\d+ .*(sleep \d+)/.exec(reply)?.[1];
  const command = "sleep 881 & a=$!; sleep 882 & htop --readonly -d 100 -s PID -p $a,$!";
  const first = rowOf(await start(command, { cols: 120, until: "Quit" }));
  const second = rowOf(await press("t1", "Down"));
  assert.deepEqual([first, second].sort(), ["sleep 881", "sleep 882"]);
});

test("colours that earlier commands left above a menu do not hide its selection", async (t) => {
  const { start, type, press } = await connected(t);
  await start("bash --norc");
  await type("t1", "printf '\\033[31mred\\n\\033[32mgreen\\n\\033[34mblue\\033[m\\n'\r");
  const reply = await type("t1", `node ${MENUS}/ink.js\r`, { timeout: 55 });
  assert.deepEqual(marksIn(reply), ["apple"], reply);
  assert.deepEqual(marksIn(await press("t1", "Down")), ["banana"]);
});
