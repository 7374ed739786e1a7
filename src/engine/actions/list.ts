// list: live sessions, then the last few that ended.

import { LIMITS } from "../../protocol/limits.ts";
import type { Result } from "../../protocol/results.ts";
import { presentStatus } from "../../session/status.ts";
import type { Context } from "./context.ts";

export async function list(_request: unknown, { registry, caller }: Context): Promise<Result> {
  const { live, ended } = registry;
  const sessions = [...live, ...ended.slice(-LIMITS.listedEnded)];
  const infos = sessions.map(async (session) => session.info(await presentStatus(session)));
  return {
    kind: "list",
    sessions: await Promise.all(infos),
    unlisted: Math.max(0, ended.length - LIMITS.listedEnded),
    callerCwd: caller.cwd,
  };
}
