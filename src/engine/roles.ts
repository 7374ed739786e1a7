// What a client is to a session, which decides whether its reads may leave a trace there.

import { Reader } from "../read/position.ts";
import type { Session } from "../session/session.ts";
import type { Client } from "./actions/context.ts";

/** A `driver` started the session or typed last. Another is an `onlooker` while a driver is connected, and then its `successor`. */
export function roleOf(session: Session, { reader }: Client): "driver" | "onlooker" | "successor" {
  const drivers = [(session.owner as Client).reader, session.typedBy];
  if (drivers.includes(reader)) return "driver";
  return drivers.some((driver) => driver instanceof Reader && !driver.hasLeft) ? "onlooker" : "successor";
}
