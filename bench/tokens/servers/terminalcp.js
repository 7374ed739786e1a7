// terminalcp: typing and reading are separate calls. It polls with one line, then reads just the lines that it needs.

import { setTimeout as sleep } from "node:timers/promises";
import { startTerminalcp } from "../../support/terminalcp.js";
import { fewestLastLines, holds, MOST_POLLS, POLL_MS, selectedInEscapes } from "../hindsight.js";

const KEYS = { Enter: "\r", Escape: "\x1b", Up: "\x1bOA", Down: "\x1bOB" };

export const terminalcp = {
  name: "terminalcp",
  async open({ dir, env, record }) {
    const server = await startTerminalcp({ cwd: dir, env });
    const call = async (args) => record({ args }, await server.call(args));
    // A name of one token; its own ids take about nine.
    const id = "a";
    const read = async (shows, slow) => {
      for (let polls = 0; polls < MOST_POLLS; polls++) {
        const all = await server.call({ action: "stdout", id });
        const lines = all.split("\n");
        const count = holds(all, shows) ? fewestLastLines(lines, shows) : 1;
        // How long real work takes depends on the machine, so those polls are free.
        if (holds(all, shows) || !slow)
          await call({ action: "stdout", id, lines: count < lines.length ? count : undefined });
        if (holds(all, shows)) return;
        await sleep(POLL_MS);
      }
    };
    return {
      definition: JSON.stringify((await server.client.listTools()).tools),
      exit: (code) => new RegExp(`exited with code ${code}\\]`),
      selected: selectedInEscapes,
      async play({ start, type = "", keys, grep, shows, selected, slow }) {
        const data = type + (keys?.split(" ").map((key) => KEYS[key]) ?? []).join("");
        if (start) await call({ action: "start", command: grep ? `${start}|grep ${grep}` : start, name: id });
        else if (data) await call({ action: "stdin", id, data });
        await sleep(POLL_MS);
        // Its screen has no colours, so only the raw output shows a selection.
        if (selected) await call({ action: "stream", id, since_last: true, strip_ansi: false });
        else if (shows.length > 0) await read(shows, slow);
      },
      cleanUp: () => call({ action: "stop" }),
      close: () => server.close(),
    };
  },
};
