// Settings come from the environment of the caller, so one daemon serves clients that are set up differently.

import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { CallError, quote } from "./errors.ts";
import { LIMITS } from "./limits.ts";

export type Env = Record<string, string | undefined>;

export interface Settings {
  home: string;
  daemon: boolean;
  probe: boolean;
  web: boolean;
  visible: boolean;
  /** Undefined: as long as the client is known to allow. */
  maxWaitSeconds: number | undefined;
  /** Undefined (`auto`): for clients that are known to be agents. */
  condense: boolean | undefined;
  /** The largest page that a caller can ask for. Undefined: by whether replies are condensed. */
  replyBytes: number | undefined;
  /** Whether the MCP server asks the user's login shell for its environment. */
  login: boolean;
  /** The folder that each session's trace goes to, if traces are wanted. */
  traceFolder: string | undefined;
  ringBytes: number;
  /** 0: never stop a session for being idle. */
  idleSeconds: number;
  lingerSeconds: number;
}

const MiB = 1024 * 1024;

export function readSettings(env: Env): Settings {
  return {
    home: homeOf(env),
    daemon: toggle(env, "TERSETERM_DAEMON", true),
    probe: toggle(env, "TERSETERM_PROBE", true),
    web: toggle(env, "TERSETERM_WEB", false),
    visible: toggle(env, "TERSETERM_VISIBLE", false),
    maxWaitSeconds: amount(env, "TERSETERM_MAX_WAIT", "seconds", 1, LIMITS.waitSeconds),
    condense: toggleOrAuto(env, "TERSETERM_CONDENSE"),
    replyBytes: amount(env, "TERSETERM_REPLY", "bytes", LIMITS.pageBytes.min, LIMITS.pageBytes.max),
    login: toggle(env, "TERSETERM_LOGIN", true),
    traceFolder: env.TERSETERM_TRACE ? expandTilde(env.TERSETERM_TRACE, env) : undefined,
    ringBytes: Math.round((amount(env, "TERSETERM_BUFFER", "MiB", 0.25, 64) ?? LIMITS.ringBytes / MiB) * MiB),
    idleSeconds: amount(env, "TERSETERM_IDLE", "seconds", 0, 14 * LIMITS.waitSeconds) ?? 0,
    lingerSeconds: amount(env, "TERSETERM_LINGER", "seconds", 0.1, LIMITS.waitSeconds) ?? LIMITS.lingerSeconds,
  };
}

export function homeOf(env: Env): string {
  return resolve(env.TERSETERM_HOME ? expandTilde(env.TERSETERM_HOME, env) : join(userHome(env), ".terseterm"));
}

/** No shell has seen a path that comes from a tool call or a client's JSON configuration. */
export function expandTilde(path: string, env: Env): string {
  return /^~([/\\]|$)/.test(path) ? userHome(env) + path.slice(1) : path;
}

function userHome(env: Env): string {
  return (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

function toggle(env: Env, name: string, usual: boolean, choices = "on or off"): boolean {
  const value = env[name]?.trim().toLowerCase();
  if (!value) return usual;
  if (["1", "on", "true", "yes"].includes(value)) return true;
  if (["0", "off", "false", "no"].includes(value)) return false;
  throw new CallError(`${name} is ${quote(value)}; set it to ${choices}`);
}

function toggleOrAuto(env: Env, name: string): boolean | undefined {
  return /^(auto)?$/i.test(env[name]?.trim() ?? "") ? undefined : toggle(env, name, false, "auto, on or off");
}

function amount(env: Env, name: string, unit: string, min: number, max: number): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  const value = text === "off" ? 0 : Number(text);
  if (value >= min && value <= max) return value;
  throw new CallError(`${name} is ${quote(text)}; set it to ${min}-${max} (${unit})`);
}
