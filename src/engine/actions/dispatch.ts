// The table of actions.

import { extended } from "../../protocol/objects.ts";
import type { Request, RequestOf } from "../../protocol/requests.ts";
import { type Result, withNotes } from "../../protocol/results.ts";
import { mentionsAfter } from "../mentions.ts";
import type { Context } from "./context.ts";
import { list } from "./list.ts";
import { resize, termSize } from "./resize.ts";
import { start } from "./start.ts";
import { stdin, type } from "./stdin.ts";
import { stdout } from "./stdout.ts";
import { killServer, stop } from "./stop.ts";
import { stream } from "./stream.ts";
import { wait, waitAny } from "./wait.ts";

type Action<A extends Request["action"]> = (request: RequestOf<A>, context: Context) => Promise<Result>;

const ACTIONS: { [A in Request["action"]]: Action<A> } = {
  start,
  stdin,
  stdout,
  stream,
  list,
  stop,
  resize,
  type,
  wait,
  "wait-any": waitAny,
  "term-size": termSize,
  "kill-server": killServer,
};

export async function dispatch(request: Request, given: Omit<Context, "forModel">): Promise<Result> {
  const context = extended(given, { forModel: !given.uncut && !given.client.operator });
  const result = await (ACTIONS[request.action] as Action<Request["action"]>)(request, context);
  return withNotes(result, context.forModel ? await mentionsAfter(result, context) : []);
}
