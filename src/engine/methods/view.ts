// watch and press: what `attach` needs to show a session to a person and pass their keys on.

import * as v from "valibot";
import { CallError, quote } from "../../protocol/errors.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { whileSeated } from "../../session/attached-size.ts";
import { typeAsPerson } from "../../session/person.ts";
import { Presence } from "../../session/presence.ts";
import { follow, type ViewEvent } from "../../session/viewer.ts";
import { type MethodContext, method } from "../method.ts";

/** A client is a person for as long as it watches. */
const viewers = new Presence<object>();

const id = v.string();
const within = ({ min, max }: { min: number; max: number }) =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));

const Watch = v.object({
  id,
  /** The person's window, if the session is to fit it for as long as they watch. */
  size: v.optional(v.object({ cols: within(LIMITS.cols), rows: within(LIMITS.rows) })),
  scrollback: v.optional(v.boolean(), true),
  /** The marker of the session that the viewer itself runs in. */
  inside: v.optional(v.string()),
});

export const watch = method(Watch, async ({ id, size, scrollback, inside }, context: MethodContext<ViewEvent>) => {
  const session = context.host.registry.get(id);
  if (session.marker === inside)
    throw new CallError(`this terminal is session ${quote(id)} itself; attach from another one`);
  const show = () => follow(session, context, scrollback ? LIMITS.scrollbackRows : 0, context.signal);
  const { leave } = viewers.enter(context.client);
  return (size ? whileSeated(session, size, show) : show()).finally(leave);
});

export const press = method(
  v.object({ id, text: v.pipe(v.string(), v.maxLength(LIMITS.dataBytes)) }),
  async (params, { host, client }) => typeAsPerson(host.registry.get(params.id), params.text, viewers.get(client)),
);
