// The few paths and URLs that are unlike all the others in their place.

import { addTo } from "../../protocol/objects.ts";
import { MOST_NEAR_MISSES, MOST_OTHER_STEPS, type Parsed, STEADY } from "./outliers.ts";
import { ANY_WORD, literally, withoutNumbers } from "./words.ts";

const PATH = /^(?<folder>.*\/)[^/]+(?<ending>\.\w+)$/;
const ROUTE = /^(?:[a-z]+:\/)?\//;
/** A part of a route that has a digit in it, or is a hash. */
const ID = /(?<![\w-])(?:[a-zA-Z_-]*\d[\w-]*|[a-f]{6,}(?![\w-]))/g;
/** Stands for the files that a server serves beside its routes. */
const ANY_FILE = "";
/** A route with at most this share of the lines is rare. A server has no more than `most` usual ones that are worth a pattern. */
const ROUTES = { rareShare: 0.02, most: 32 };

/** A few paths that have neither the folder nor the ending of all the others: `src/secrets.env` among `build/*.o`. */
export function withoutStrayPaths(lines: Parsed[]): Parsed[] {
  const strays = (lines[0]?.words ?? []).flatMap((word, n) => {
    const { folder, ending } = usualPathKind(lines, n) ?? {};
    if (!folder || !ending) return [];
    const sharing = ({ words }: Parsed) => Number(words[n]?.startsWith(folder)) + Number(words[n]?.endsWith(ending));
    const others = lines.filter((line) => sharing(line) < 2);
    const numbered = lines.filter(({ words }) => withoutNumbers(words[n] ?? "") === withoutNumbers(word));
    const areNumbered = numbered.length + others.length === lines.length;
    const folders = new Set(others.map(({ words }) => PATH.exec(words[n] ?? "")?.groups?.folder ?? words[n]));
    return folders.size > MOST_NEAR_MISSES || others.length > Math.min(MOST_OTHER_STEPS, lines.length * (1 - STEADY))
      ? []
      : others.filter((line) => sharing(line) === 0 || (areNumbered && !line.words[n]?.startsWith(folder)));
  });
  return lines.filter((line) => !strays.includes(line));
}

/** The ending of the first line's word `n`, and its folder if nearly all have that, or else its top folder. */
function usualPathKind(lines: Parsed[], n: number): { folder: string; ending: string } | undefined {
  const { folder, ending } = PATH.exec(lines[0]?.words[n] ?? "")?.groups ?? {};
  if (!folder || !ending) return undefined;
  const isUsual = lines.filter(({ words }) => words[n]?.startsWith(folder)).length >= lines.length * STEADY;
  return { folder: isUsual ? folder : folder.slice(0, folder.indexOf("/", 1) + 1), ending };
}

/** A few requests for a route that no others ask for, whatever their ids: `/admin` or `/items/undefined` among `/items/7`. */
export function withoutRareRoutes(lines: Parsed[]): Parsed[] {
  const strays = (lines[0]?.words ?? []).flatMap((_, n) => {
    const rare = [...routesAt(lines, n).values()].filter((same) => isRare(same, lines));
    const areMany =
      rare.length > MOST_NEAR_MISSES || rare.flat().length > Math.min(MOST_OTHER_STEPS, lines.length * (1 - STEADY));
    return areMany ? [] : rare.flat();
  });
  return lines.filter((line) => !strays.includes(line));
}

const isRare = (same: Parsed[], all: Parsed[]) =>
  same.length <= Math.min(MOST_OTHER_STEPS, Math.max(1, all.length * ROUTES.rareShare));

/** The lines by word `n` with 0 for each id, if most have a URL there, or a path from the root that is no file's. */
function routesAt(lines: Parsed[], n: number): Map<string, Parsed[]> {
  const routes = new Map<string, Parsed[]>();
  if (!lines.slice(0, 2).some(({ words }) => ROUTE.test(words[n] ?? ""))) return routes;
  for (const line of lines) {
    const word = line.words[n] ?? "";
    addTo(routes, PATH.test(word) ? ANY_FILE : word.replace(ID, "0"), line);
  }
  return (routes.get(ANY_FILE)?.length ?? 0) > lines.length / 2 ? new Map() : routes;
}

/** Regex source that holds word `n` of further lines to the usual routes, or to the usual folder or ending. */
export function pathAhead(lines: Parsed[], n: number): string {
  const routes = routesAt(lines, n);
  if (routes.size > 0 && routes.size <= ROUTES.most && ![...routes.values()].some((same) => isRare(same, lines))) {
    const patterns = [...routes.keys()].map((route) =>
      route === ANY_FILE ? String.raw`\S+\.\w+` : literally(route).replaceAll("0", ID.source),
    );
    return `(?=(?:${patterns.join("|")})(?!${ANY_WORD}))`;
  }
  const { folder, ending } = usualPathKind(lines, n) ?? {};
  if (!folder || !ending || !lines.every(({ words }) => words[n]?.startsWith(folder) && words[n].endsWith(ending)))
    return "";
  return String.raw`(?=${literally(folder)}|\S*${literally(ending)}\b)`;
}
