// Tells from its words whether a line reports an error.

/** `sure`: it is worded as tools word errors. `mention`: it only speaks of one. */
export type Wording = "sure" | "mention" | "warning";

/** Only the start of a line is judged, so that a megabyte of it costs no more. */
export const JUDGED_CHARS = 1000;

/** Cheap to look for; every pattern below contains one of these. */
const CANDIDATE =
  /err(?:ors?)?\b|fail(?:s|ed|ures?|ing)?\b|fatal|panic|exception\b|traceback|not ok|[✖✗✘×●⨯❌⚠]|undefined ref|segmentation|abort|denied|no such file|not found|can(?:no|')t|could not|unable to|\*\*\*|critical|assert|killed|refused|timed out|out of memory|uncaught|unhandled|invalid |uninitiali|definitely lost|conflict|severe|warn|^E[ :] ?|^ +expected |\((?:info|style)\):|: [CEFRW]\d{4}: /i;

const SURE = [
  /(^|[\s:\]|])(fatal )?error(\[\w+\]| [A-Z]+\d+)?:|^\s*(\d+:\d+\s+)?error\s|\blevel"?[=:] ?"?(error|fatal)\b|\[error\]|^\(error\) |^ *\^-+\^? \w+ \(error\):/i,
  /(?<![\w./-])(ERROR|ERR!?|FATAL|CRITICAL|SEVERE|PANIC|CONFLICT|FAIL(ED|URE)?)(?![\w/-]|\.\w)/,
  /^\W*([\w$]+\.)*\w*(Error|Exception)\b( \[\w+\])?(:|$)|^(Exception in thread|Uncaught|Unhandled|Traceback \()|\b\w+(Error|Exception): |\(\w*Error\)$/,
  /^\s*(not ok\b|[✖✗✘×●⨯❌] |\d+:\d+ +✖ |\(fail\) )|^npm (error|ERR!)|^(fatal|panic)\b|\bpanicked at\b|^E( {2,}|: )\S|^\S+: \*\*\* |^\w+ Error at /,
  /^\s*(\d+\) )?(Failure|Failed tests):|^(\S+:\d+|unknown file): Failure$|^\S+:\d+:\d+: [EF]\d{4}: |\bfailed (on|at) line \d|^\s*\d+ failing$|^# +Failed test |^ +Expected \S.* to (be|equal|have|contain|match|throw)\b/,
  /undefined reference to|Segmentation fault|^Aborted|^Killed$|Assertion .* failed|: (command )?not found$|: (Permission denied|No such file or directory|syntax error)|^==\d+== (Invalid |.* uninitialised (value|byte)s?(\(s\)| of)|.* definitely lost( in |: [1-9]))/,
];
const MENTION =
  /(?<![\w./-])(errors?|fail(s|ed|ure|ures|ing)?|fatal|can(no|')t|could not|unable to|denied|refused|timed out|out of memory|aborted)(?![\w/-]|\.\w)/i;
const WARNING =
  /(^|[\s:\]])(warning(\[\w+\]| [A-Z]+\d+)?|[A-Z]\w*Warning|Warning):|\bWARN(ING)?\b|^npm warn|^\s*(\d+:\d+\s+)?(warning\s|⚠)|^ *\^-+\^? \w+ \((warning|info|style)\):|^\S+:\d+:\d+: [CRW]\d{4}: /;
/** Counts of nothing, as in "0 errors" and "failed: 0". */
const NONE =
  /\b(0|no|zero|without) (\w+ )?(errors?|fail\w*)(\(s\))?|\b(errors?|fail\w*)"?\s*[:= ]\s*(0|none|null|false)\b(?!\.\d)/gi;
/** A test that passed, or a warning, whatever its name or text says. */
const FINE =
  /^\s*([✔✓√▶]|\(pass\)|ok \d|PASS\b|--- PASS|=== RUN|# Subtest|✖ failing tests:$|\[WARN(ING)?\]|npm (warn|WARN))|(\.\.\. ok( \([\d.]+[mµ]?s\))?| PASSED( +\[ *\d+%\])?)$/;
/** These words count only where no word for an error comes before them. */
const FINE_AFTER_ALL = /^(?:(?!\b(?:[Ee]rror:|ERROR|FAILED)).)*?(\bPASSED\b|\bwarning(\[\w+\])?:)/;
/** Source code as compilers quote it, and their notes on an error or a warning. */
const EXCERPT = /^\s*(\d+ *)?\| |^\S+: note: /;

/** A logger's level, with a time before it or with no source place and no verdict after it. */
const LOGGED = /\d\d:\d\d:\d\d.*\b(ERROR|SEVERE|level=error)\b|^[^\s[]*ERROR\b(?!:)/;

/** A test's name, with the mark of its failure. */
export const VERDICT =
  /^\s*(not ok\b|# +Failed test |[✖✗✘×●⨯❌] |\(fail\) |(--- )?FAIL(ED)?\b)|\bFAIL(ED)?( +\[ *\d+%\])?$/;

export const isVerdict = (line: string) => VERDICT.test(line);

/** In the path of a file of tests. */
export const OF_TESTS = /(^|[ (/._-])(tests?|spec)[/._-]|[a-z]Tests?\./;

/** Regex source for the end of a file's name and a line number. */
export const SOURCE_PLACE = String.raw`\.[a-z]\w*[:(]\[?\d+`;
export const PLACED = new RegExp(SOURCE_PLACE);
/** An exception's message, or a place in a source file. */
const PARTICULAR = new RegExp(String.raw`\w(Error|Exception): |\w${SOURCE_PLACE}`);
const SUMS_UP = /\b(errors|failures|problems)\b/;

/** It says what failed, and not merely that something did. */
export function namesFailure(line: string): boolean {
  const head = line.slice(0, JUDGED_CHARS);
  return classify(head) === "sure" && (PARTICULAR.test(head) || (isVerdict(head) && !SUMS_UP.test(head)));
}

/** A linter's finding need not have a word for an error. It has an arrow to its place `below`, as a compiler's error has. */
export const isFinding = (line: string, below: string) =>
  /^ +--> \S+:\d+:\d+$/.test(below.slice(0, JUDGED_CHARS)) && /^(?!(note|help|info)\b)\S/i.test(line);

/** Two runs of a test never take the same time to so many digits. */
export const isFinelyTimed = (line: string) => /\(\d+\.\d{4,} ?m?s\)$/.test(line);

export const isLogged = (line: string) => LOGGED.test(line) && !/\bFAIL/.test(line);

export function isFine(line: string): boolean {
  return FINE.test(line) || FINE_AFTER_ALL.test(line);
}

export function classify(line: string): Wording | undefined {
  if (!CANDIDATE.test(line) || EXCERPT.test(line)) return undefined;
  const text = line.replace(NONE, "");
  const fine = isFine(line);
  if (!fine && SURE.some((pattern) => pattern.test(text))) return "sure";
  if (WARNING.test(text) && !/^\s*([✔✓√]|ok \d)|(\.\.\. ok| PASSED\b.*)$/.test(text)) return "warning";
  return !fine && MENTION.test(text) ? "mention" : undefined;
}

export const isError = (text: string) => classify(text.slice(0, JUDGED_CHARS)) === "sure";
