// The programs of the readiness benchmark.
//
// `quick(n)` and `slow(n, seconds)` give a step's arguments. Unless the step says what it `shows`, its answer is 7 times n,
// which is nowhere in what is typed. `after` is an unmeasured call that puts the program back where steps start.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startSshd } from "../support/sshd.js";

/** Steps are numbered from FIRST, and no program gets more than COUNT of them. */
export const FIRST = 1000;
const COUNT = 400;

const line = (text) => ({ data: `${text}\r` });
const numbers = (text) => Array.from({ length: COUNT }, (_, n) => text(FIRST + n)).join("");
/** One answer every 30 lines, so that no screen shows two. */
const SPACED = numbers((n) => `${"\n".repeat(29)}${n * 7}\n`);
const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const script = (name, ...args) => ({ args: [process.execPath, here(name), ...args] });

const shell = { quick: (n) => line(`echo $((${n}*7))`), slow: (n, s) => line(`sleep ${s}; echo $((${n}*7))`) };
const fish = { quick: (n) => line(`math ${n} x 7`), slow: (n, s) => line(`sleep ${s}; math ${n} x 7`) };
const python = { quick: (n) => line(`${n}*7`), slow: (n, s) => line(`__import__('time').sleep(${s}) or ${n}*7`) };
const asked = { quick: (n) => line(`${n} 0`), slow: (n, s) => line(`${n} ${s}`) };

export const PROGRAMS = {
  bash: { start: () => ({ command: "bash" }), ...shell },
  zsh: { start: () => ({ command: "zsh -f" }), ...shell },
  fish: { start: (context) => withFishFolder(context, { command: "fish" }), ...fish },
  dash: { start: () => ({ command: "dash" }), ...shell },
  "python 3.11": { start: () => ({ command: "python3.11 -q" }), ...python },
  "python 3.13": { start: () => ({ command: "python3.13 -q" }), ...python },
  node: {
    start: () => ({ args: [process.execPath] }),
    quick: (n) => line(`Number(${n}*7)`),
    slow: (n, s) => line(`await new Promise((done) => setTimeout(done, ${s * 1000}, ${n}*7))`),
  },
  gdb: {
    start: () => ({ command: "gdb -q" }),
    quick: (n) => line(`p ${n}*7`),
    slow: (n, s) => line(`shell sleep ${s}; echo $((${n}*7))`),
  },
  pdb: {
    start: () => ({ command: "python3.11 -c 'breakpoint(); pass'" }),
    quick: (n) => line(`p ${n}*7`),
    slow: (n, s) => line(`p __import__('time').sleep(${s}) or ${n}*7`),
  },
  sqlite3: {
    start: () => ({ command: "sqlite3" }),
    quick: (n) => line(`select ${n}*7;`),
    slow: (n, s) => line(`.shell sleep ${s}; expr ${n} '\\*' 7`),
  },
  vim: {
    start: () => ({ command: "vim -n" }),
    quick: (n) => line(`:echo ${n}*7`),
    slow: (n, s) => line(`:echo trim(system('sleep ${s}; echo $((${n}*7))'))`),
  },
  nano: {
    start({ dir }) {
      writeFileSync(join(dir, "nano.txt"), SPACED);
      return { command: "nano nano.txt" };
    },
    quick: (n) => line(`\x1f${(n - FIRST + 1) * 30}`),
    slow: (n, s) => ({ ...line(`\x14sleep ${s}; printf $((${n}*11))`), shows: n * 11 }),
  },
  less: {
    start({ dir }) {
      writeFileSync(join(dir, "less.txt"), SPACED);
      return { command: "less less.txt" };
    },
    quick: (n) => ({ data: `${(n - FIRST + 1) * 30}g` }),
    slow: (n, s) => ({ ...line(`!sleep ${s}; echo $((${n}*11))`), shows: n * 11, after: line("") }),
  },
  fzf: {
    start({ dir }) {
      writeFileSync(join(dir, "fzf.txt"), "first\n".repeat(30) + numbers((n) => `key${n} ${n * 7}\n`));
      return { command: "fzf -e --no-sort --bind 'enter:reload:sleep `cat wait`; cat fzf.txt late' <fzf.txt" };
    },
    quick: (n) => ({ data: `\x15key${n}`, after: { data: "\x15none" } }),
    slow(n, s, { dir }) {
      writeFileSync(join(dir, "wait"), String(s));
      writeFileSync(join(dir, "late"), `late ${n * 11}\n`);
      return { ...line("\x15late"), shows: n * 11, after: { data: "\x15none" } };
    },
  },
  top: {
    start: () => ({ command: "exec top -p $$" }),
    quick: (n) =>
      n % 2
        ? { data: "h", shows: "Help for Interactive", after: { data: "q" } }
        : { data: "d", shows: "Change delay", after: line("") },
    // top never works silently, so the step is to start one behind a command that does.
    slow: (_n, s) => ({ action: "start", command: `sleep ${s}; exec top -p $$`, shows: "load average" }),
  },
  "git add -p": {
    start({ dir }) {
      const cwd = join(dir, "repo");
      mkdirSync(cwd);
      const gap = (n) => Array.from({ length: 8 }, (_, m) => `context ${"abcdefgh"[m]} ${n}\n`).join("");
      writeFileSync(join(cwd, "a.txt"), numbers(gap));
      for (const args of [
        ["init", "-q"],
        ["add", "."],
      ])
        execFileSync("git", args, { cwd, env: { PATH: process.env.PATH } });
      writeFileSync(
        join(cwd, "a.txt"),
        numbers((n) => `${gap(n)}${(n - 1) * 7}\n`),
      );
      return { command: "git add -p", cwd, env: { GIT_EDITOR: "sleep $(cat ../edit) #" } };
    },
    quick: () => line("n"),
    slow(_n, s, { dir }) {
      writeFileSync(join(dir, "edit"), String(s));
      return line("e");
    },
  },
  Ink: { start: () => script("ink-prompt.js"), ...asked },
  Inquirer: { start: () => script("inquirer-prompt.js"), ...asked },
  ssh: { start: overSsh("bash --norc"), ...shell },
};

const misleading = (kind) => ({ start: () => ({ args: ["python3", here("misleading.py"), kind] }), ...asked });
const chat = (kind) => ({ start: () => script("chat.js", kind), ...asked });

/** Chosen to fool a wait: each looks as if it wanted input while it works, or hides its work behind another program. */
export const MISLEADING = {
  "label like a prompt": misleading("label"),
  "progress like a prompt": misleading("progress"),
  "question to itself": misleading("question"),
  "reader thread": misleading("thread"),
  "echo off throughout": misleading("no-echo"),
  "own prompt during OSC 9;4": misleading("reports"),
  "own prompt in an open frame": misleading("frame"),
  "chat, slow request": chat("request"),
  "chat, child": chat("child"),
  "chat, timer": chat("timer"),
  "sh behind ssh": { start: overSsh("sh"), ...shell },
  "dash behind script": { start: () => ({ command: "script -qc dash /dev/null" }), ...shell },
  "zsh in bash": { start: () => ({ command: "bash", data: "zsh -f\r" }), ...shell },
  "fish in bash": { start: (context) => withFishFolder(context, { command: "bash", data: "fish\r" }), ...fish },
  "bare bash in bash": { start: () => ({ command: "bash", data: "env -i /bin/bash --norc\r" }), ...shell },
};

/** Without this folder, fish indexes the manual pages in the background. */
function withFishFolder({ dir }, start) {
  mkdirSync(join(dir, ".local/share/fish/generated_completions"), { recursive: true });
  return start;
}

function overSsh(command) {
  return async ({ dir, onEnd }) => {
    const { args, stop } = await startSshd(dir, { env: { HISTFILE: "/dev/null" } });
    onEnd(stop);
    return { args: ["ssh", "-t", ...args, command] };
  };
}
