// The times of day that lines bear.

const TIME_OF_DAY = /(?<!\d)(\d\d?):(\d\d):(\d\d(?:[.,]\d+)?)(?!:)/;
export const DATE = /\d{4}-\d\d-\d\d/;
const DAY_SECONDS = 86_400;
/** A clock that goes back by less has not passed midnight. */
const OUT_OF_ORDER_SECONDS = 3600;

/** Of the first clock time in `text`, or 0. */
export function secondsOfDay(text: string): number {
  return (TIME_OF_DAY.exec(text) ?? []).slice(1).reduce((sum, part) => sum * 60 + Number(part.replace(",", ".")), 0);
}

/** What follows the clock time, if `text` has one and no more. */
export function afterClock(text: string): string | undefined {
  const [, ...rest] = text.split(TIME_OF_DAY);
  return rest.length === 4 ? rest.at(-1) : undefined;
}

/** The seconds from each line to the next, if they have a clock. One with no date goes on to the next day. */
export function clockSteps(texts: string[]): number[] {
  if (!TIME_OF_DAY.test(texts[0] ?? "")) return [];
  const isDated = DATE.test(texts[0] ?? "");
  const seconds = texts.map(
    (text) => secondsOfDay(text) + (isDated ? Date.parse(DATE.exec(text)?.[0] ?? "") / 1000 : 0),
  );
  return seconds.slice(1).map((second, n) => {
    const step = second - (seconds[n] ?? 0);
    return isDated || step > -OUT_OF_ORDER_SECONDS ? step : step + DAY_SECONDS;
  });
}
