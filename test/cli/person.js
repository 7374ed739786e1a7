// A person's terminal: a real pty, and an emulator that shows what they would see and answers queries as theirs would.

import { once } from "node:events";
import headless from "@xterm/headless";
import { spawn } from "node-pty";
import { shellWord } from "../../src/os/self.ts";
import { BUNDLE } from "../support/sandbox.js";

/** Only to turn a hang into a failure that shows the screen. */
const GIVE_UP_MS = 60_000;

export function terminal(box, file, args, { cols = 80, rows = 24, env } = {}) {
  const xterm = new headless.Terminal({ cols, rows, allowProposedApi: true, logLevel: "off" });
  const pty = spawn(file, args, {
    cols,
    rows,
    cwd: box.dir,
    name: "xterm-256color",
    env: { ...box.env, LANG: "C.UTF-8", ...env },
  });
  const changes = new EventTarget();
  let exited = false;
  const exit = new Promise((resolve) => pty.onExit(resolve)).then(() => {
    exited = true;
  });
  const person = {
    pty,
    xterm,
    /** All that was ever sent to this terminal. */
    received: "",
    type: (text) => pty.write(text),
    resize(cols, rows) {
      xterm.resize(cols, rows);
      pty.resize(cols, rows);
    },
    text(scrollback = false) {
      const buffer = xterm.buffer.active;
      const first = scrollback ? 0 : buffer.baseY;
      const row = (_, y) =>
        buffer
          .getLine(first + y)
          .translateToString()
          .trimEnd();
      return Array.from({ length: buffer.length - first }, row)
        .join("\n")
        .trimEnd();
    },
    /** Resolves with the screen once it matches, or `wanted` holds of it. */
    async sees(wanted) {
      const signal = AbortSignal.timeout(GIVE_UP_MS);
      while (!(wanted instanceof RegExp ? wanted.test(person.text()) : wanted(person.text()))) {
        await once(changes, "change", { signal }).catch(() => {
          throw new Error(`never saw ${wanted}; the screen:\n${person.text()}`);
        });
      }
      return person.text();
    },
  };
  pty.onData((text) => {
    person.received += text;
    xterm.write(text, () => changes.dispatchEvent(new Event("change")));
  });
  xterm.onData((answer) => exited || pty.write(answer));
  box.onEnd(() => {
    if (!exited) pty.kill("SIGKILL");
    pty.resume();
    return exit;
  });
  return person;
}

/** Runs `terseterm attach` from a shell script, which then prints its exit code and whether the tty's settings are as before. */
export function attach(box, args, options) {
  const command = [process.execPath, BUNDLE, "attach", ...args].map(shellWord).join(" ");
  const script = `echo earlier work; before=$(stty -g); sh -c 'echo $$ >"$0"; exec "$@"' "attach-$$.pid" ${command}; code=$?
    [ "$before" = "$(stty -g)" ] && tty=same || tty=changed; echo "code $code, tty $tty"; read x`;
  return terminal(box, "sh", ["-c", script], options);
}
