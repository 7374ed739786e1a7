// Stands in for zod where the MCP SDK declares the protocol's schemas, and has zod build each one when it is first used.
// A server of one tool uses a third of them. Whatever is not named here is zod's own, and is built at once.
// A stand-in parses as its schema does, but cannot be turned into JSON Schema, which the bundle never asks for.

import * as z from "zod/v4";

export * from "zod/v4";

const BUILD = Symbol("build");

/** Methods that make one schema from another, and so need neither of them yet. */
const DERIVING = "catchall default describe extend int loose max merge min optional or refine strict".split(" ");

/** Asked for anything else, a stand-in builds its schema. From then on it inherits from that, with no proxy between. */
const UNBUILT = Object.create(
  new Proxy({}, { get: (_, key, standIn) => Object.setPrototypeOf(standIn, standIn[BUILD]())[key] }),
);

for (const name of DERIVING) {
  UNBUILT[name] = function (...args) {
    return standInFor(() => schemaOf(this)[name](...args));
  };
}

function standInFor(build) {
  return { __proto__: UNBUILT, [BUILD]: build };
}

function schemaOf(standIn) {
  return standIn._zod && Object.getPrototypeOf(standIn);
}

function lazy(make) {
  return (...args) => standInFor(() => make(...args));
}

export const boolean = lazy(z.boolean);
export const discriminatedUnion = lazy(z.discriminatedUnion);
export const intersection = lazy(z.intersection);
export const literal = lazy(z.literal);
export const looseObject = lazy(z.looseObject);
export const number = lazy(z.number);
export const object = lazy(z.object);
export const optional = lazy(z.optional);
export const preprocess = lazy(z.preprocess);
export const record = lazy(z.record);
export const string = lazy(z.string);
export const union = lazy(z.union);
export const unknown = lazy(z.unknown);
const oneOf = lazy(z.enum);

export { oneOf as enum };
