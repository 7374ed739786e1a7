// Lets the jobs that a command puts in the background outlive it, as they do in a person's terminal.
//
// There the command is not the terminal's first process. Here it is, so at its exit the kernel hangs up on its whole
// group, even on a `nohup` that has not yet had time to ignore that. A command that leaves jobs ignores it from the start.

import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";

/** The operator `&`, as opposed to `&&`, `>&`, `|&` and `&>`; or a program that forks and leaves at once. */
const STARTS_A_JOB = /(?<![&|<>\\])&(?![&>])|\bsetsid\b/;
const QUOTES_AND_COMMENTS = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"|(?<!\S)#.*/g;
/** A command that waits for its jobs at its end, or speaks of the signal, is left as it is. */
const MINDS_ITS_JOBS = /\bwait\s*$|HUP\b/;
const SHELL_SCRIPT = /\.sh$|^\.{0,2}\//;
const LONGEST_SCRIPT_BYTES = 64 * 1024;
const MOST_SCRIPTS = 8;

/** Looks in the command, and in the shell scripts that it names. */
export function keepingJobs(command: string, cwd = "/", shell = "sh"): string {
  const scripts = command.split(/[\s;&|()]+/).filter((word) => SHELL_SCRIPT.test(word));
  const texts = [command, ...scripts.slice(0, MOST_SCRIPTS).map((name) => scriptAt(resolve(cwd, name)))];
  // zsh would let a job heed the signal again.
  const keep = shell === "zsh" ? "setopt posix_traps; " : "";
  return texts.some(leavesJobs) ? `${keep}trap '' HUP; ${command}` : command;
}

function leavesJobs(text: string): boolean {
  // Quoted text is a command too in sh -c 'server &'.
  const code = text.replace(QUOTES_AND_COMMENTS, (part, at) =>
    /sh +-\w*c +$/.test(text.slice(Math.max(0, at - 20), at)) ? part.slice(1, -1) : "''",
  );
  return STARTS_A_JOB.test(code) && !MINDS_ITS_JOBS.test(code);
}

function scriptAt(path: string): string {
  try {
    const stat = statSync(path);
    if (!stat.isFile() || stat.size === 0 || stat.size > LONGEST_SCRIPT_BYTES) return "";
    const text = readFileSync(path, "latin1");
    return path.endsWith(".sh") || /^#!.*\b(ba|da|k|z)?sh\b/.test(text) ? text : "";
  } catch {
    return "";
  }
}
