// The texts of `terseterm help`. A model reads them to find all that the tool's definition leaves out, so they are terse.

/** At most 350 tokens. */
export const OVERVIEW = `More arguments of the terminal tool:
start, stdin: answers {REGEX:DATA}, first fit for each prompt
then [CALL,..]: in order; an unmatched until stops it
start: env {K:V}; args [..] runs a binary with no shell; id: then awaits that session (edit, and see the watcher)
stream: context N (around grep); column N (with from: go on in a cut line); since_last false (all); strip_ansi false; grep with no id searches all sessions
stream with timeout or until and no id waits on all yours
keys: Click:ROW:COL Click:TEXT WheelDown*3
stop: signal NAME sends only that; no id stops all yours

Commands (terseterm ...; run them with start):
browse [URL]: drive a web page, a command per line
web: address where a person can watch and type
history ID: its calls, replies and what people did
window ID: open a desktop terminal on it
attach ID: for a person's terminal, e.g. to type a password
export ID FILE: .cast .gif .mp4 .png, after the fact
record ID [FILE], --stop: a cast of any length
wait ID[,ID] [REGEX] [--still S] [--exit]
start NAME CMD, stdin ID TEXT ::Key, stdout, stream, search, ls, stop, signal, resize, term-size
mcp, setup, doctor, trace, version, completion, kill-server

help COMMAND, or help keys|replies|settings|limits`;

export const TOPICS: Record<string, string> = {
  keys: `keys: names split by spaces, any case; Down*3 repeats; a single character types itself.
Enter Tab BTab Escape Space Backspace Delete Insert Up Down Left Right Home End PgUp PgDn F1-F12 KP0-KP9 KPEnter
Modifiers: C-c Ctrl+C ^C, M-x Alt+Enter, S-Tab, C-Left, C-M-a. ArrowUp and ::Enter work too.
Mouse, if the program asked for it: Click:ROW:COL, Click:TEXT (on the screen once; give keys as an array for spaces), RightClick:, DoubleClick:, WheelUp and WheelDown with *N and an optional :ROW:COL.
data: \\n, \\r and \\r\\n are Enter. Multi-line text reaches a line editor as written.
A backslash is text, except in a trailing \\r or \\n, or data made only of escapes (\\x03).`,
  replies: `The last line is [state, notes].
ready: it waits for input. quiet: it looks finished, without proof. matched: until matched. running: still at work; wait with stream and timeout or until. exit N, killed SIG, stopped: ended; the log stays.
status N: the shell's last command failed. hidden input: echo is off, as for a password. N still running: children outlived it; stop ends them.
in NAME: the shell's command has not ended, and NAME reads what you type. unfinished command: the shell wants the rest of a quote or block. no status: this shell's failures cannot be known. watching: it waits for files to change. ID: exit 1: news of another session. held by a person: your input was not typed.
[lines A-B alike]: nothing there differs in form from a line shown. [lines A-B as before]: as in the last run, but for times.
Your echo and an unchanged prompt are left out. text [x3]: three such lines.
[lines A-B omitted]: get them with stream from A, or grep. [line N cut at column C of L]: stream from N, column C. [lines A-B gone]: no longer kept.
Screens: N|text is row N; if every row has a number, only those changed. [scrolled up N] comes first. «» marks what stands out.`,
  settings: `Environment variables, of the MCP server or the command:
TERSETERM_HOME: state folder (~/.terseterm)
TERSETERM_DAEMON=off: sessions live in the server, and end with it
TERSETERM_MAX_WAIT: longest wait over MCP (what the client allows, or 55 s)
TERSETERM_CONDENSE=auto|on|off: mark routine and repeated lines instead of showing them (auto: for clients that are agents)
TERSETERM_REPLY: bytes in a page asked for with from or lines (32,000 condensed, else 8,000)
TERSETERM_LOGIN=off: the MCP server does not ask your login shell for its environment
TERSETERM_TRACE: folder for each session's events, with all that is typed; see trace
TERSETERM_BUFFER: output kept per session (8 MiB)
TERSETERM_IDLE: stop sessions left waiting this many seconds (off)
TERSETERM_LINGER: seconds an unused daemon stays (1800)
TERSETERM_PROBE=off: never ask the kernel whether a program waits
TERSETERM_WEB=on: serve the web view from the first start
TERSETERM_VISIBLE=on: open a window on each new session
TERSETERM_DETACH_KEY: for attach (C-b)
TERSETERM_BROWSER: for browse, the path of Chrome or Chromium`,
  limits: `One wait: what the client allows, or 55 s. data 1 MiB, command 100 KiB, pattern 1,000 characters and 250 ms, keys 1,000.
2-1000 columns, 1-500 rows, 1,000 rows of scrollback. 256 live sessions.
8 MiB of output a session; ended sessions share 64 MiB.
A reply is at most 8,000 bytes; a condensed page asked for with from or lines, 32,000. Uncondensed, output over 6,000 bytes comes as a digest.`,
};
