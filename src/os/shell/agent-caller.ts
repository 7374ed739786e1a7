// The environment that the MCP server starts sessions with. Unlike the CLI and the library, it may have been started
// from a dock or a menu, with few variables and a bare PATH.

import { type Env, readSettings } from "../../protocol/settings.ts";
import { SYSTEM } from "../system.ts";
import { withLoginEnvironment } from "./login.ts";
import { which } from "./which.ts";

export interface AgentCaller {
  env: Env;
  /** What a model would not expect of this system, to be said once. */
  notes: string[];
}

/** Call it once: it runs the user's start-up files. */
export async function agentCaller(given: Env, system = SYSTEM): Promise<AgentCaller> {
  const { login, home, daemon } = readSettings(given);
  const own = { AI_AGENT: "terseterm", ...given };
  if (system.platform !== "win32") return { env: login ? await withLoginEnvironment(own, home) : own, notes: [] };
  const shell = which("pwsh", given, "/", system) ? "PowerShell 7" : "Windows PowerShell 5.1";
  // Some clients keep their servers, and so a daemon that one starts, in a job object that ends with them.
  // Node can neither leave one nor tell that it is in one.
  return { env: own, notes: [`the shell is ${shell}`, ...(daemon ? ["sessions may end with this client"] : [])] };
}
