import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseKeys } from "../../src/input/keys.ts";
import { encodeGesture } from "../../src/input/mouse.ts";
import { Emulator } from "../../src/terminal/screen/emulator.ts";
import { bodyOf, connected, statusOf } from "../support/sandbox.js";
import { needs } from "../support/system.js";
import { seeded } from "../support/terminal-text.js";

/** What `keys` sends, a character for each byte, to a program that has set `modes` and printed `text`. */
function sent(keys, modes = "1000;1006", text = "") {
  const emulator = new Emulator(300, 10, () => {});
  emulator.write(`\x1b[?${modes}h${text}`);
  return Buffer.concat(parseKeys(keys).map((key) => encodeGesture(key.mouse, key, emulator))).toString("latin1");
}
const click = (row, col, button = 0) => `\x1b[<${button};${col};${row}M\x1b[<${button};${col};${row}m`;

test("buttons, modifiers, repeats and places", () => {
  const cases = {
    "Click:2:7 rightclick:3:1": click(2, 7) + click(3, 1, 2),
    "DoubleClick:2:7": click(2, 7).repeat(2),
    "C-Click:1:1 Shift+Click:1:1 ::M-Click:1:1": click(1, 1, 16) + click(1, 1, 4) + click(1, 1, 8),
    "WheelUp WheelDown*2": `\x1b[<64;150;5M${"\x1b[<65;150;5M".repeat(2)}`,
    "WheelUp:2:3*2 WheelUp*2:2:3": "\x1b[<64;3;2M".repeat(4),
  };
  for (const [keys, expected] of Object.entries(cases)) assert.equal(sent(keys), expected, keys);
});

test("each encoding, and each level of tracking", () => {
  const cases = {
    1000: "\x1b[M \xe8\x22\x1b[M#\xe8\x22",
    "1002;1005": "\x1b[M \xc3\xa8\x22\x1b[M#\xc3\xa8\x22",
    "1000;1015": "\x1b[32;200;2M\x1b[35;200;2M",
    "1003;1006": `\x1b[<35;200;2M${click(2, 200)}`,
    9: "\x1b[M \xe8\x22",
  };
  for (const [modes, expected] of Object.entries(cases)) assert.equal(sent("Click:2:200", modes), expected, modes);
});

test("text is found on the screen, not in the scrollback", () => {
  const screen = `Save as${"\r\n".repeat(10)}\x1b[H日本 \x1b[1mSave\x1b[m as\r\n12:05 a*2 Enter`;
  const cases = [
    [["Click:Save as"], click(1, 6)],
    ['Click:"Save as" Click:Enter', click(1, 6) + click(2, 11)],
    [["Click: «Save» as"], click(1, 6)],
    ['Click:"12:05" Click:"a*2"', click(2, 1) + click(2, 7)],
    ["Click:本*2", click(1, 3).repeat(2)],
  ];
  for (const [keys, expected] of cases) assert.equal(sent(keys, undefined, screen), expected, String(keys));
});

test("a click on text lands where the cursor was when it was printed", () => {
  const noise = fc.string({ unit: fc.constantFrom("a", " ", "日", "🚀", "e\u0301", "\t", "\r\n"), maxLength: 9 });
  const lands = (before) => {
    const emulator = new Emulator(300, 10, () => {});
    emulator.write(before);
    const { cursorX, cursorY } = emulator.terminal.buffer.active;
    assert.equal(sent("Click:OK", undefined, `${before}OK`), click(cursorY + 1, cursorX + 1));
  };
  fc.assert(fc.property(noise, lands), seeded(100));
});

test("what cannot be done says why", () => {
  const cases = [
    ["Click:1:1", "1006", /has not turned the mouse on/],
    ["WheelUp", "9", /only plain clicks/],
    ["Click:1:224", "1000", /reaches only row and column 223/],
    ["Click:1:1", "1000;1016", /pixels/],
    ["Click:11:1", undefined, /11:1 is off the screen; .* to 10:300/],
    ["Click:0:1", undefined, /off the screen/],
    ["Click", undefined, /Click needs a place/],
    ["WheelUp:", undefined, /needs a place/],
    ["Click:ok", undefined, /"ok" is not on the screen/],
    ["Click:OK", undefined, /2 times \(1:1 1:6\)/],
  ];
  for (const [keys, modes, why] of cases) assert.throws(() => sent(keys, modes, "OK BOOK"), why, keys);
});

test("in real programs", async (t) => {
  const box = await connected(t);
  const { start, press, type, call, refused } = box;
  const screen = async (id) => bodyOf(await call({ action: "stdout", id }));

  await t.test("a refused call sends nothing, and a report's bytes arrive as they are", async () => {
    const command = String.raw`stty raw -echo; printf '\033[?1000hhere'; head -c 12 | od -An -tx1`;
    await start(command, { name: "od", cols: 200, until: "here" });
    assert.match(await refused({ action: "stdin", id: "od", data: "x", keys: "y Click:there" }), /not on the screen/);
    assert.match(await press("od", "Click:1:150", { until: "never" }), /1b 5b 4d 20 b6 21 1b 5b 4d 23 b6 21/);
  });

  await t.test("vim", needs("vim"), async () => {
    const lines = Array.from({ length: 200 }, (_, n) => `line ${n + 1} 日本 word${n + 1}.`);
    box.write("text", `${lines.join("\n")}\n`);
    await start("vim -u NONE -N -n text", { name: "vim" });
    assert.match(await refused({ action: "stdin", id: "vim", keys: "Click:1:1" }), /not turned the mouse on/);
    await type("vim", ":set mouse=a\r");
    await press("vim", "Click:word5. ~ DoubleClick:word7. U");
    assert.match(await screen("vim"), /line 5 日本 Word5\.\n.*\nline 7 日本 WORD7\./);
    await press("vim", "WheelDown*4");
    assert.match(await screen("vim"), /^line 13 /);
    const late = await press("vim", ["WheelDown*20", "Click:line 14 ", "d d"]);
    assert.match(statusOf(late), /is not on the screen/);
    assert.match(await type("vim", ":echo line('$')\r"), /\b200\b/);
  });

  await t.test("mc", needs("mc"), async () => {
    box.write("folder/inner/found-it", "");
    await start("mc --nosubshell folder /", { name: "mc", until: "inner" });
    assert.match(await press("mc", "DoubleClick:/inner"), /found-it/);
    // Without its space it would also match the "Commander" of some hints, which mc picks at random.
    assert.match(await press("mc", ["Click:Command "]), /Find file/);
    assert.match(await press("mc", ["Click:Find file"]), /File name:/);
  });

  await t.test("htop", needs("htop"), async () => {
    await start("htop --readonly -d 100 -p $$", { name: "htop", until: "Quit" });
    assert.match(await press("htop", "Click:Setup"), /Categories/);
    await press("htop", "Click:Done");
    assert.match(statusOf(await press("htop", "Click:Quit")), /^\[exit 0/);
  });
});
