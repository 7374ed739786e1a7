// The texts of `terseterm help`. A model reads them to find all that the tool's definition leaves out, so they are terse.

/** At most 350 tokens. */
export const OVERVIEW = `More arguments of the terminal tool:
start: env {K:V}; args [..] runs a binary with no shell
stream: context N (around grep); column N (with from: go on in a cut line); since_last false (all); strip_ansi false; grep with no id searches all sessions
stop: signal NAME sends only that; no id stops all yours

Commands (terseterm ...; run them with start):
browse [URL]: drive a web page, a command per line
web: address where a person can watch and type
window ID: open a desktop terminal on it
attach ID: for a person's terminal, e.g. to type a password
export ID FILE: .cast .gif .mp4 .png, after the fact
record ID [FILE], --stop: a cast of any length
wait ID [REGEX] [--still S] [--exit]
start NAME CMD, stdin ID TEXT ::Key, stdout, stream, search, ls, stop, signal, resize, term-size
mcp, doctor, version, completion, kill-server

help COMMAND, or help keys|replies|settings|limits`;

export const TOPICS: Record<string, string> = {
  keys: `keys: names split by spaces, any case; Down*3 repeats; a single character types itself.
Enter Tab BTab Escape Space Backspace Delete Insert Up Down Left Right Home End PgUp PgDn F1-F12 KP0-KP9 KPEnter
Modifiers: C-c Ctrl+C ^C, M-x Alt+Enter, S-Tab, C-Left, C-M-a. ArrowUp and ::Enter work too.
data: \\n, \\r and \\r\\n are Enter. Multi-line text reaches a line editor as written.
A backslash is text, except in a trailing \\r or \\n, or data made only of escapes (\\x03).`,
  replies: `The last line is [state, notes].
ready: it waits for input. quiet: it looks finished, without proof. matched: until matched. running: still at work; wait with stream and timeout or until. exit N, killed SIG, stopped: ended; the log stays.
status N: the shell's last command failed. hidden input: echo is off, as for a password. N still running: children outlived it; stop ends them.
Your echo and an unchanged prompt are left out. text [x3]: three such lines.
[lines A-B omitted]: get them with stream from A, or grep. [line N cut at column C of L]: stream from N, column C. [lines A-B gone]: no longer kept.
Screens: N|text is row N; if every row has a number, only those changed. [scrolled up N] comes first. «» marks what stands out.`,
  settings: `Environment variables, of the MCP server or the command:
TERSETERM_HOME: state folder (~/.terseterm)
TERSETERM_DAEMON=off: sessions live in the server, and end with it
TERSETERM_MAX_WAIT: longest wait over MCP (55 s)
TERSETERM_BUFFER: output kept per session (8 MiB)
TERSETERM_IDLE: stop sessions left waiting this many seconds (off)
TERSETERM_LINGER: seconds an unused daemon stays (1800)
TERSETERM_PROBE=off: never ask the kernel whether a program waits
TERSETERM_WEB=on: serve the web view from the first start
TERSETERM_VISIBLE=on: open a window on each new session
TERSETERM_DETACH_KEY: for attach (C-b)
TERSETERM_BROWSER: for browse, the path of Chrome or Chromium`,
  limits: `One wait 55 s. data 1 MiB, command 100 KiB, pattern 1,000 characters and 250 ms, keys 1,000.
2-1000 columns, 1-500 rows, 1,000 rows of scrollback. 256 live sessions.
8 MiB of output a session; ended sessions share 64 MiB.
Output over 6,000 bytes comes as a digest; no reply passes 8,000.`,
};
