// The two times by which the page and the server tell a stalled connection from a quiet one.

/** The server sends something at least this often. */
export const BEAT_MS = 1000;
/** Input that was this long on its way is dropped: by now another program may be reading. */
export const LATE_MS = 4000;
