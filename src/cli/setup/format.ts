// A kind of configuration file, which can be changed in one place while every other byte stays as it is.

export type Table = Record<string, unknown>;

/** A server's entry is `name` in the top-level table `section`. The edits may be wrong for an odd file: check them. */
export interface Format {
  /** Throws an error that names the line at fault. */
  parse(text: string): Table;
  /** It holds nothing that a program would lose by writing it anew: no comment, and no layout of a person's. */
  isPlain(text: string): boolean;
  add(text: string, section: string, name: string, entry: Table): string;
  remove(text: string, section: string, name: string): string;
  /** Replaces each string in the entry that is a key of `changes`. */
  replace(text: string, section: string, name: string, changes: Map<string, string>): string;
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}
