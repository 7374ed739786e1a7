// The table of actions.

import type { Request, RequestOf } from "../../protocol/requests.ts";
import type { Result } from "../../protocol/results.ts";
import type { Context } from "./context.ts";
import { list } from "./list.ts";
import { resize, termSize } from "./resize.ts";
import { start } from "./start.ts";
import { stdin, type } from "./stdin.ts";
import { stdout } from "./stdout.ts";
import { killServer, stop } from "./stop.ts";
import { stream } from "./stream.ts";
import { wait } from "./wait.ts";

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
  "term-size": termSize,
  "kill-server": killServer,
};

export function dispatch(request: Request, context: Context): Promise<Result> {
  return (ACTIONS[request.action] as Action<Request["action"]>)(request, context);
}
