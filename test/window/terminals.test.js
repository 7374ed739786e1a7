// How each system's terminal is asked for a window, and the scripts that it is given.

import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { selfCommand } from "../../src/os/self.ts";
import { openerFor } from "../../src/window/terminals.ts";
import { ticketFor } from "../../src/window/ticket.ts";
import { LINUX } from "../os/processes.js";
import { BUNDLE, connected, sandbox } from "../support/sandbox.js";

const SIZE = { cols: 100, rows: 30 };

describe("the choice of terminal", LINUX, () => {
  test("on Linux: $TERMINAL with its own flags, else the desktop's, each in its dialect", (t) => {
    const box = sandbox(t);
    const words = (env) =>
      openerFor("S", SIZE, { DISPLAY: "set", PATH: box.dir, ...env }, { platform: "linux" })
        .args.slice(3)
        .join(" ")
        .replace(`${box.dir}/`, "");
    const install = (name) => box.write(name, "", 0o755);
    for (const name of ["foot", "xterm", "mine"]) install(name);
    assert.equal(words(), "xterm -geometry 100x30 -e S");
    assert.equal(words({ DISPLAY: "", WAYLAND_DISPLAY: "set" }), "foot --window-size-chars=100x30 S");
    install("gnome-terminal");
    assert.equal(words(), "gnome-terminal --geometry=100x30 -- S");
    symlinkSync("xterm", join(box.dir, "x-terminal-emulator"));
    assert.equal(words(), "x-terminal-emulator -geometry 100x30 -e S");
    assert.equal(words({ TERMINAL: "mine --dark" }), "mine --dark -e S");
  });

  test("on macOS: Terminal, or iTerm for one who uses it, with no DISPLAY", () => {
    const args = (env) => openerFor("S", SIZE, env, { platform: "darwin" }).args;
    assert.deepEqual(args({}), ["-g", "-a", "Terminal", "S"]);
    assert.equal(args({ TERM_PROGRAM: "iTerm.app" })[2], "iTerm");
    assert.equal(args({ TERM_PROGRAM: "iTerm.app", TERMINAL: "Ghostty" })[2], "Ghostty");
  });

  test("on Windows: Windows Terminal, else the console, with paths kept as text", (t) => {
    const box = sandbox(t);
    const script = "C:\\a;b %X% & c\\1.mjs";
    const opener = () => openerFor(script, SIZE, { Path: box.dir }, { platform: "win32" });
    assert.equal(opener().file, "C:\\Windows\\System32\\cmd.exe");
    assert.equal(opener().env.TERSETERM_TICKET, script);
    assert.doesNotMatch(opener().args.join(" "), /&|%X%/);
    box.write("wt.exe", "");
    assert.deepEqual(opener().args, [
      "-w",
      "new",
      "--size",
      "100,30",
      "new-tab",
      process.execPath,
      "C:\\a\\;b %X% & c\\1.mjs",
    ]);
  });
});

for (const platform of ["darwin", "win32"]) {
  test(`the script for ${platform} attaches with none of our environment, whatever the name`, LINUX, async (t) => {
    const box = await connected(t);
    const id = "--é'\"; $(touch x) `touch x` %PATH% & \\";
    await box.start("echo seen; cat", { name: id, until: "seen" });
    const { ending, text } = ticketFor({ id, home: box.home, ...SIZE }, platform);
    const source = selfCommand()[1];
    const forBundle = text.replace(pathToFileURL(source).href, pathToFileURL(BUNDLE).href).replace(source, BUNDLE);
    const script = box.write(`ticket${ending}`, forBundle, 0o700);
    const args = ["env", "-i", ...(platform === "win32" ? [process.execPath] : []), script];
    await box.call({ action: "start", name: "window", args, timeout: 0 });
    assert.match(await box.call({ action: "stdout", id: "window", until: "seen", timeout: 50 }), /^seen$/m);
    assert.ok(!existsSync(script) && !existsSync(join(box.dir, "x")));
  });
}
