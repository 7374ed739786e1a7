// What everyday words at the cursor suggest, whichever program prints them. Words only ever make a guess.

import { kindOfPrompt, LONGEST_PROMPT, PROGRAMS } from "../input/programs.ts";

const PROMPT_END = /([$#%>:?\])=*❯›»➜λ→▶：？] ?|([\])]:|\?)( {2}|\t)|^\| |^\? .* )$/;
/** A line editor's prompt within a statement, which may have indented the line: `...`, Erlang's `..`, irb's `irb(main):002:1*` and `:002:0"`. */
const INDENTS = /^(\.\.\.| *\.\.| +\.\.\.:|\p{L}\S*[>*]|\S+:\d+["'`/\]]) +$/u;
/** Progress that happens to end like a prompt: `42%`, `[3/10]`, `[#####  ]`. */
const PROGRESS = /\d ?% ?$|\[ *\d+ ?\/ ?\d+\] ?$|[#=*]{3,}[ >.-]*\]? ?$|(\.\.\.|…)\)? ?$/;
/** A request in so many words, however it ends; or choices such as `(a)bort (c)ontinue (k)ill`. */
const REQUEST =
  /\b(press|hit|strike) (any |a |the )?(key|\W?(enter|return|space)\b)|^\W*(please )?(enter|type|choose|select) \w|[[(]y(es)?\/no?\b[^\])]*[\])]\W*$|--more--|(\(\w\)[\w-]+ +){2}\(\w\)[\w-]+\W*$/i;
const MENU_ITEM = /^\s*(\(?(\d\d?|[a-z])[).]|\[\d\d?\]|\d\d? ?[-:]) +\p{L}(?!.*(\.\.\.|…)$)/u;
const QUESTION = /[?？]/;
/** A URL's query is no question. */
const SENTENCE_ASKS = /\?(?![\w=&])|？/;
const CONTINUATION = /^(\.{3,}[>:]?|\s*(\w+ )*[\w-]*[-*('"]?>|\w+[-('"]#|\|) *$/;
const DOTS_PROMPT = /^ *\.{2,3}[:>]? +$/;
const SECRET_NAME = /(pass(word|phrase|code)|\bpin)\b/i;
const SECRET = new RegExp(`${SECRET_NAME.source}[^:]*: ?$`, "i");
const COMPLAINT =
  /\b(invalid|incorrect|wrong|sorry|error(?=:)|must|try again|(not|n't) (a |be )?(valid|match|empty|allowed)|too (short|long)|please (enter|answer|choose))\b|^\W*(error\b(?!\.\w)|(\w+ ){1,3}is required)/im;
const SYNTAX_ERROR =
  /(syntax|parse|indentation|tab) ?error|\bconditional \w+ operator\b|\bunexpected (symbol|token)\b|^stdin:\d+: .* near /i;
const LONGEST_COMPLAINT = 300;
/** A line of a web server's log: a method, a path and a status, which may be named fields. */
const SERVED = /^(?=.*\b[1-5]\d\d\b).*\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\W+((url|uri|path)\W+)?\//;
/** As a server says where it is. */
const ADDRESS = /\b(listening|serving)\b|\b(on|at) (port )?(\S*:)?\d{2,5}\b/i;
const BUSY = /\p{L}ing\b.*(\.\.\.|…)|please wait|^\W*waiting for\b|\besc to interrupt|^\s*[\u2801-\u28ff] /iu;
const COUNTS_ERRORS = /\b(no|\d+) (\w+ )?(errors?|issues?|problems?)\b/i;
const TRAILS_OFF = /(\.\.\.|…) *$/;
const WORK = /^\W*(?![Ww]atching\b)\p{L}+ing\b/u;
const UNFINISHED = new RegExp(String.raw`(\.\.\.|…|:) *$|${WORK.source}`, "u");
/** `Resolving deps: `. So is `Billing address: `, which only takes longer for it. */
const WORK_LABEL = /^\W*\p{L}{2,}ing\b[^?[(]*: ?$/u;
/** How watchers close a run. A deployment waits for changes `to propagate`, and a script has `finished running` a step. */
const WATCHING = [
  /\b(waiting|watching( \S+){0,3}) for (\w+ )?files? to change|\bwatching( \S+){0,3} for (\w+ )?(changes|modifications)/i,
  /\bwaiting for (\w+ )?(changes|modifications)(?! to (?!(input|source|src|files?|re(start|build|run|load))\b|\S*[./]\w))/i,
  /^\W*watch(ing)?( usage\b|\W*$| \S*\*\S*$)|\bre\w+ing on (\w+ )?changes?\W*$/i,
  /\b(press|hit|type|save)\b.*\bto (trigger|re-?run)\b/i,
  PROGRAMS.runEnds.prints,
];
/** A watcher may also say this before its first run, and other programs wait for other things in such words. */
const NAMES_WATCHED =
  /\b(watching (\d+ )?(files?|folders?|director(y|ies)|\S+\/)|waiting for edits) ?(\.\.\.|…|\.)?( \W?(press|ctrl)\b.*)?$/i;
/** How they open one: with what they do, with why, or with both. */
const RESTARTS = /\bre-?(start|load|build|compil|runn)ing\b/i;
const CHANGE = /\b(change[sd]?|modified)\b/i;
const SEES_CHANGE = /\bchanges? detected\b|\bdetected (\w+ )?changes?\b|\bfile changed\b|\bhas changed$/i;
/** `tsx watch`, `--watchAll`, `watch.py`, `--reload`; but no folder of that name, and no flag that turns it off. */
const ASKS_TO_WATCH = /((?<!no-)\bwatch\w*|--reload)(?![\w/\\]|[= ]false)/i;
const TIMES = /\d+(:\d\d)+([.,]\d+)?( ?[AP]M)?|\d+([.,]\d+)? ?([mµn]?s|sec\w*)\b/gi;

export function looksLikePrompt(text: string): boolean {
  const end = text.slice(-LONGEST_PROMPT);
  return INDENTS.test(end) || (PROMPT_END.test(end) && !PROGRESS.test(end)) || REQUEST.test(end);
}

export const lettersOf = (text: string) => text.replace(/\P{L}+/gu, "");
export const isShellPrompt = (text: string) => kindOfPrompt(text) === "shell";
export const isRequest = testOfEnd(REQUEST);
export const endsInMenu = (lines: string[]) => lines.length > 1 && lines.slice(-2).every(testOfEnd(MENU_ITEM));
export const isQuestion = testOfEnd(QUESTION);
export const hasQuestion = testOfEnd(SENTENCE_ASKS);
/** It asks for the rest of a statement. */
export const isContinuation = testOfEnd(CONTINUATION);
/** The same beyond doubt, so nothing has been run. */
export const isDotsPrompt = testOfEnd(DOTS_PROMPT);
/** All the prompt that Julia or DuckDB has for the rest of a statement, under the echo of what was `typed`. */
export const isIndentation = (text: string, above: string, typed: string) =>
  /^ {2,40}$/.test(text) && squeeze(above).endsWith(typed);
export const asksForSecret = testOfEnd(SECRET);
/** What stands between an answer and the same question is a short complaint. */
export const turnsDown = (text: string) => text.length <= LONGEST_COMPLAINT && COMPLAINT.test(text);
export const rejectsSyntax = testOfEnd(SYNTAX_ERROR);
export const namesSecret = testOfEnd(new RegExp(`${SECRET_NAME.source}|\\b(token|secret|key)\\b`, "i"));
export const logsRequest = testOfEnd(SERVED);
export const isSplash = (row: string) => PROGRAMS.splash.prints.test(row);
export const saysBusy = testOfEnd(BUSY);
export const saysAgentWorks = testOfEnd(PROGRAMS.agentAtWork.prints);
export const isGauge = testOfEnd(PROGRAMS.gauge.prints);
export const countsErrors = testOfEnd(COUNTS_ERRORS);
export const trailsOff = testOfEnd(TRAILS_OFF);
export const soundsLikeWork = testOfEnd(WORK);
export const soundsUnfinished = testOfEnd(UNFINISHED);
export const labelsWork = (text: string) => testOfEnd(WORK_LABEL)(text) && !isRequest(text) && !asksForSecret(text);
export const saysWatching = (text: string) => WATCHING.some((pattern) => testOfEnd(pattern)(text));
export const namesAddress = testOfEnd(ADDRESS);
export const namesChange = testOfEnd(CHANGE);
export const namesWatched = testOfEnd(NAMES_WATCHED);
export const asksToWatch = testOfEnd(ASKS_TO_WATCH);
export const runsScript = testOfEnd(PROGRAMS.packageManager.command);

/** Without the files that it names, which may be a watcher's tests. */
export function scriptIn(lines: string[]): string | undefined {
  const script = lines
    .flatMap((line) => PROGRAMS.packageManager.prints.exec(line.slice(0, LONGEST_PROMPT))?.[1] ?? [])
    .at(-1);
  return script?.replace(/\S*[./]\S*/g, "");
}

/** `words` tell one watcher's announcements from another's. */
export interface Announcement {
  words: string;
  /** `anywhere`: only a watcher would say it. `opening`: any program might, so it must be a run's first words. */
  counts: "anywhere" | "from a watcher" | "opening";
}

/** A line that may announce a watcher's next run. */
export function announcementOf(line: string): Announcement | undefined {
  // `Waiting for file changes before restarting` ends a run.
  if (saysWatching(line)) return undefined;
  if (PROGRAMS.nodeRestarted.prints.test(line)) return { words: "restarted", counts: "from a watcher" };
  const verb = RESTARTS.exec(line)?.[0].toLowerCase();
  if (verb && (CHANGE.test(line) || PROGRAMS.nodeRestarts.prints.test(line)))
    return { words: verb, counts: "anywhere" };
  const cause = (PROGRAMS.watchexecRuns.prints.exec(line) ?? SEES_CHANGE.exec(line))?.[0]
    .toLowerCase()
    .replace("changes", "change");
  if (cause) return { words: cause, counts: "from a watcher" };
  return verb && RESTARTS.test(firstWords(line)) ? { words: verb, counts: "opening" } : undefined;
}

/** Two words: the rest often names a file. */
export function firstWords(line: string): string {
  return (withoutTimes(line).match(/\p{L}+/gu) ?? []).slice(0, 2).join(" ");
}

/** Without clock times and durations, which differ from run to run. */
export function withoutTimes(text: string): string {
  return text.replace(TIMES, "");
}

/** Programs pad and wrap what they echo, so text is compared without its spaces. */
export function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

function testOfEnd(pattern: RegExp): (text: string) => boolean {
  return (text) => pattern.test(text.slice(-LONGEST_PROMPT));
}
