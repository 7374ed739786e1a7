// Plain tmux through a shell tool, `{"command": ...}`, whose definition is free since every agent has one.
// One call types, waits and reads just the lines that it needs, in tmux's shortest spellings and with no target.

import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { fewestLastLines, holds, MOST_POLLS, POLL_MS, selectedInEscapes } from "../hindsight.js";

/** `kill-session`; it has only one. */
const KILL = ";tmux kill-ses";
const USUAL_HISTORY = 2000;

const quote = (text) => (/^[\w+:./-]+$/.test(text) ? text : text.includes("'") ? `"${text}"` : `'${text}'`);

export const tmux = {
  name: "tmux",
  async open({ dir, env: given, task, record }) {
    // This puts the socket in the task's own folder, without an option that would be counted.
    const env = { ...given, TMUX_TMPDIR: given.HOME };
    const sh = (command) =>
      new Promise((resolve) => {
        const options = { cwd: dir, env, maxBuffer: 1 << 26, timeout: MOST_POLLS * POLL_MS };
        execFile("bash", ["-c", command], options, (_, stdout, stderr) => resolve((stdout + stderr).trimEnd()));
      });
    const last = task.steps.at(-1);
    // A pane goes with its program, so one whose last words matter is held open.
    const held = last.ends && last.shows !== undefined;

    const actOf = ({ start, type, keys, grep, until, exit, ends, lines }) => {
      const pause = until && start ? `until tmux capturep -p|grep -q ${until};do sleep 1;done` : "sleep 1";
      if (type || keys) {
        // tmux takes a last semicolon for the end of its own command.
        const text = type ? [quote(type.replace(/\r$/, "").replace(/;$/, "\\;"))] : [];
        const words = [...text, ...(type?.endsWith("\r") ? ["Enter"] : []), ...(keys ? [keys] : [])];
        return [`tmux send ${words.join(" ")}`, pause];
      }
      if (!start) return [];
      const tail = `${exit === undefined ? "" : ";echo $?"}${ends ? ";tmux wait -S a" : ""}${held ? ";read" : ""}`;
      const history = lines > USUAL_HISTORY ? "set -g history-limit 9999\\; " : "";
      const command = `tmux ${history}new -d ${quote(`${start}${grep ? `|grep ${grep}` : ""}${tail}`)}`;
      return [command, ends ? "tmux wait a" : pause];
    };

    /** The cheapest of the ways to read that shows the answer, or the plainest if none does yet. */
    const cheapestRead = async ({ shows, selected }) => {
      const ways = [];
      for (const flags of selected ? ["-pe"] : ["-p", "-pS-", "-pJS-"]) {
        const read = `tmux capturep ${flags}`;
        const lines = (await sh(read)).split("\n").filter(Boolean);
        if (holds(lines.join("\n"), shows)) ways.push(read, `${read}|grep .|tail -${fewestLastLines(lines, shows)}`);
      }
      let best = { read: "tmux capturep -p|grep .|tail -1", cost: Number.POSITIVE_INFINITY };
      for (const read of ways) {
        const reply = await sh(read);
        const cost = countTokens(read + reply);
        if (cost < best.cost && holds(reply, shows)) best = { read, cost };
      }
      return best.read;
    };

    return {
      definition: "",
      exit: (code) => new RegExp(`^${code}$`, "m"),
      selected: selectedInEscapes,
      // The parts of a call run one by one, so that hindsight can choose the read, and are counted as one command line.
      async play(step) {
        const kill = step.isLast && (held || !last.ends) ? KILL : "";
        let parts = actOf(step);
        if (step.meanwhile) await sleep(POLL_MS);
        for (let polls = 0; polls < MOST_POLLS; polls++, parts = ["sleep 1"]) {
          await sh(parts.join(";"));
          if (step.shows.length === 0) return record({ command: parts[0] + kill }, "");
          const read = await cheapestRead(step);
          const reply = await sh(read);
          const shown = holds(reply, step.shows);
          record({ command: [...parts, read].join(";") + (shown ? kill : "") }, reply);
          if (shown) return;
        }
      },
      cleanUp() {},
      close: () => sh("tmux kill-server"),
    };
  },
};
