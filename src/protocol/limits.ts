// Every limit a caller can meet, each with its reason.

const KiB = 1024;
const MiB = 1024 * KiB;

export const LIMITS = {
  /** Long enough for most commands, short enough that a wrong guess about a prompt costs little. */
  defaultWaitSeconds: 10,
  /** For a model, that wait goes on up to this long while the program gets on. A job that spins for ever costs as much. */
  overtimeSeconds: 55,
  /** MCP clients give up on a call at 60 s. `TERSETERM_MAX_WAIT` raises it. */
  mcpWaitSeconds: 55,
  /** A day: far below the 24.8 days at which Node's timers overflow and fire at once. */
  waitSeconds: 86_400,
  /** More than a model writes in one call; larger input belongs in a file. */
  dataBytes: MiB,
  /** Input that a program has not read yet: a few full calls, then it is plainly not reading. */
  queuedInputBytes: 4 * MiB,
  /** Keys are sent one at a time, each after the last was read. */
  keys: 1000,
  /** Each is tried on every question. */
  answers: 50,
  /** Calls in one `then`. Each gets a reply of its own, and all share one page. */
  steps: 30,
  /** Linux refuses a single argument above 128 KiB. */
  commandBytes: 100 * KiB,
  /** A name stands in every call and status line. */
  nameChars: 64,
  patternChars: 1000,
  /** A pattern runs on the thread that serves every session. */
  patternMs: 250,
  /** More context than this fills a page with one match. */
  contextLines: 100,
  /** The emulator needs two columns for a wide character; the largest screen costs it 6 MB. */
  cols: { min: 2, max: 1000, usual: 80 },
  rows: { min: 1, max: 500, usual: 24 },
  /** Each costs two descriptors and a thread; 1,024 descriptors is a common ceiling. */
  liveSessions: 256,
  /** Raw output kept per session, and as much again of log text. `TERSETERM_BUFFER` changes it. */
  ringBytes: 8 * MiB,
  /** What all ended sessions may hold together; the oldest go first. */
  endedBytes: 64 * MiB,
  /** Ended sessions that printed little still cost objects. */
  endedSessions: 500,
  /** Ended sessions that `list` shows. */
  listedEnded: 5,
  /** Rows that `stdout` can look back; 10,000 would cost 14 MB a session. Older text is in the log. */
  scrollbackRows: 1000,
  /** A line that never ends is broken here, so that old output can still be dropped. */
  lineChars: MiB,
  /** Output up to this size comes whole; beyond it comes a digest. */
  wholeBytes: 6000,
  /** No reply is longer, except a page that the caller asks for. */
  replyBytes: 8000,
  /** `TERSETERM_REPLY`. The least holds a digest and its marks; agents' clients cut a result at about 40 KB. */
  pageBytes: { min: 3000, max: MiB, condensed: 32_000 },
  /** A request on the socket: the largest `data`, even if JSON spends six bytes on each of its bytes. */
  requestFrameBytes: 8 * MiB,
  /** A reply on the socket: an uncut log from the largest ring. */
  replyFrameBytes: 256 * MiB,
  /** The daemon leaves after this long with no live session and no client. `TERSETERM_LINGER` changes it. */
  lingerSeconds: 30 * 60,
} as const;
