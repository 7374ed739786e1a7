// watch and press: what `attach` needs to show a session to a person and pass their keys on.

import * as v from "valibot";
import { LIMITS } from "../../protocol/limits.ts";
import { follow, typeAsPerson, type ViewEvent } from "../../session/viewer.ts";
import { type MethodContext, method } from "../method.ts";

const id = v.string();

export const watch = method(v.object({ id }), (params, context: MethodContext<ViewEvent>) =>
  follow(context.host.registry.get(params.id), context, LIMITS.scrollbackRows, context.signal),
);

export const press = method(
  v.object({ id, text: v.pipe(v.string(), v.maxLength(LIMITS.dataBytes)) }),
  async (params, { host }) => typeAsPerson(host.registry.get(params.id), params.text),
);
