// Asks the user's login shell for its environment, and adds that to the bare one that an MCP client may have passed.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { userInfo } from "node:os";
import { join } from "node:path";
import type { Env } from "../../protocol/settings.ts";
import { SYSTEM } from "../system.ts";
import { noHistory } from "./environment.ts";
import { interactiveShell, type Program, scriptsFolder } from "./interactive.ts";
import { nameOf, which } from "./which.ts";

/** Start-up files with nvm, conda and a framework take two or three seconds. */
const INTERACTIVE_MS = 5000;
/** For the second try, which leaves out the files of an interactive shell. */
const LOGIN_ONLY_MS = 1500;
/** Jobs that the files started, such as the rebuilding of a cache, get this long. Then they are hung up on, as when a terminal closes. */
const JOBS_MS = 3000;
const MOST_OUTPUT_CHARS = 4 * 1024 * 1024;

/** Some clients withhold these on purpose. */
const SECRET_NAME =
  /TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|APIKEY|COOKIE|(^|_)(KEYS?|PASS|PWD|PAT|AUTH|DSN|JWT|SESSION_?ID)(_|$)/i;
const PASSWORD_IN_URL = /:\/\/[^/\s@]*:[^/\s@]+@/;
/** These describe the shell that was asked, or are our own settings. */
const NOT_THE_USERS = /^(_|SHLVL|OLDPWD|PS\d|PROMPT_COMMAND|HISTFILE|fish_history|TERM|TERSETERM_\w*)$/;
/** All that a program gets from launchd, systemd or cron. */
const SYSTEM_FOLDER = /^(\/usr(\/local)?)?\/(s?bin|games)\/?$|^\/snap\/bin$/;

/** `caller` as it is, if the shell gives no answer. */
export async function withLoginEnvironment(caller: Env, home: string): Promise<Env> {
  const shell = which(caller.SHELL || accountShell(), caller);
  if (!shell) return caller;
  const fence = randomUUID();
  const question = `echo ${fence}; /usr/bin/env -0; echo ${fence}`;
  const env = { ...caller, ...noHistory(home), TERSETERM_QUESTION: question };
  const ask = (interactive: boolean, ms: number) =>
    answerOf(asking(shell, question, interactive, env, home), env, fence, ms);
  const login = (await ask(true, INTERACTIVE_MS)) ?? (await ask(false, LOGIN_ONLY_MS));
  return login ? merged(caller, login) : caller;
}

export function merged(caller: Env, login: Env): Env {
  const taken = Object.entries(login).filter(
    ([name, value = ""]) => !NOT_THE_USERS.test(name) && !SECRET_NAME.test(name) && !PASSWORD_IN_URL.test(value),
  );
  const [given = [], usual = []] = [caller, login].map(({ PATH }) => PATH?.split(":").filter(Boolean) ?? []);
  const bare = given.every((folder) => SYSTEM_FOLDER.test(folder));
  const PATH = [...new Set(bare ? [...usual, ...given] : [...given, ...usual])].join(":") || undefined;
  return { ...Object.fromEntries(taken), ...caller, PATH };
}

/** Our start-up scripts guard the history, and answer in place of a program that the user's files `exec`. */
function asking(file: string, question: string, interactive: boolean, env: Env, home: string): Program {
  const args = [...(interactive ? ["-i"] : []), "-c", question];
  const name = nameOf(file);
  const folder = name === "bash" && scriptsFolder(home);
  if (folder) {
    const rc = join(folder, "bashrc");
    // A terminal's bash reads .bashrc, in a desktop that has read the profile. A login bash may read only the profile.
    return interactive
      ? { file, args: ["--rcfile", rc, ...args], env: { TERSETERM_READ: "profile bashrc" } }
      : { file, args: ["-c", `. "$1"; ${question}`, file, rc], env: { TERSETERM_READ: "profile" } };
  }
  // csh takes -l only on its own.
  if (name.endsWith("csh")) return { file, args };
  return { file, args: ["-l", ...args], env: name === "zsh" ? interactiveShell(file, [], env, home).env : {} };
}

/** The shell has no terminal and no input, so a file that asks a question gets no answer. */
async function answerOf(
  { file, args, env: added }: Program,
  env: Env,
  fence: string,
  ms: number,
): Promise<Env | undefined> {
  const child = spawn(file, args, { env: { ...env, ...added }, stdio: ["ignore", "pipe", "ignore"], detached: true });
  let signal: NodeJS.Signals = "SIGKILL";
  const endGroup = () => {
    process.off("exit", endGroup);
    if (child.pid) SYSTEM.send(-child.pid, signal);
  };
  process.on("exit", endGroup);
  const answer = await new Promise<string | undefined>((resolve) => {
    let text = "";
    child.stdout.setEncoding("utf8").on("data", (part) => {
      text = (text + part).slice(-MOST_OUTPUT_CHARS);
      // A job that the files started may hold the pipe open, so its end is not waited for.
      const [, between, after] = text.split(`${fence}\n`);
      if (after !== undefined) resolve(between);
    });
    child.on("error", () => resolve(undefined)).on("close", () => resolve(undefined));
    setTimeout(resolve, ms, undefined).unref();
  });
  child.stdout.destroy();
  if (answer === undefined) return void endGroup();
  signal = "SIGHUP";
  setTimeout(endGroup, JOBS_MS).unref();
  const pairs = answer.split("\0").map((pair) => pair.split(/=(.*)/s, 2));
  return Object.fromEntries(pairs.filter(([name, value]) => name && value !== undefined));
}

function accountShell(): string {
  try {
    return userInfo().shell ?? "";
  } catch {
    // A container's user may have no account.
    return "";
  }
}
