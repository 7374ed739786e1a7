// Which size a session has while people are attached: that of the latest to sit down, and its own again once all have left.
// A person's large window would otherwise make every later screen cost the model more.

import type { Size } from "../terminal/log/history.ts";
import type { Session } from "./session.ts";

interface Room {
  /** The size that a client last gave the session, and the one that a person did. */
  own: Size;
  lent: Size;
  seats: Size[];
  /** Resizes run in the order they were asked for. */
  turn: Promise<void>;
}

const rooms = new WeakMap<Session, Room>();

/** Runs `stay` with the session fitted to `size`. */
export async function whileSeated<T>(session: Session, size: Size, stay: () => Promise<T>): Promise<T> {
  const present = session.terminal.size;
  const room = rooms.get(session) ?? { own: present, lent: present, seats: [], turn: Promise.resolve() };
  rooms.set(session, room);
  const seat = { ...size };
  room.seats.push(seat);
  try {
    await refit(session, room, true);
    return await stay();
  } finally {
    room.seats.splice(room.seats.indexOf(seat), 1);
    await refit(session, room, false);
    if (room.seats.length === 0 && rooms.get(session) === room) rooms.delete(session);
  }
}

export function sameSize(a: Size, b: Size): boolean {
  return a.cols === b.cols && a.rows === b.rows;
}

function refit(session: Session, room: Room, arriving: boolean): Promise<void> {
  const step = async () => {
    const present = session.terminal.size;
    const resizedByClient = !sameSize(present, room.lent);
    if (resizedByClient) room.own = present;
    if (session.ending || (resizedByClient && !arriving)) return;
    room.lent = room.seats.at(-1) ?? room.own;
    await session.resize(room.lent);
  };
  room.turn = room.turn.then(step, step);
  return room.turn;
}
