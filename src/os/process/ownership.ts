// Proves which processes of a listing belong to a session, and remembers the proofs from one listing to the next.

import type { Process } from "./process-table.ts";
import { hintFor, tagFor } from "./tag.ts";

const MULTIPLEXER = /^(tmux: server|screen)$/i;
/** Servers that others rely on, by name or command line. */
const SHARED = [
  /^(tmux: server|SCREEN\b|ssh: .*\[mux\]|WindowsTerminal\.exe$)/,
  /^(\S*\/)?(tmux|ssh-agent|gpg-agent)(\.exe)?( |$)/,
  /^(\S*\/)?ssh (.* )?(-[46AaCfgKkNnqTtvXxYy]*M\w*|-o ?[Cc]ontrol[Mm]aster[= ](yes|auto))( |$)/,
  // A daemon or recorder that was started by hand, or on Windows, where no marker can be read.
  /terseterm(\.mjs)?"? (--server|record --foreground)( |$)/,
];
/** The link to a jump host, which an ssh master leaves behind on the terminal when it detaches. */
const SSH_JUMP = /^(\S*\/)?ssh (.* )?-W /;

type Kind = "member" | "spared" | "under spared" | "foreign" | "stranger";

export interface Owned {
  members: Process[];
  spared: Process[];
  /** Very likely members, but with no proof. They are counted and named, and never signalled. */
  suspects: Process[];
}

/** The session's own program, at the time of a listing. */
export interface Root {
  pid: number;
  /** Once it has exited its pid can be anybody's, though not while its session has members. */
  alive: boolean;
  device: string | undefined;
}

export class Ownership {
  readonly #marker: string;
  readonly #tag: string;
  readonly #hint: string;
  /** Start times by pid of those proved ours before, who stay so when their parent dies. */
  #proved = new Map<number, number>();
  /** Ids of the Unix sessions (on macOS, groups) that one of ours founded. One lapses with its last member. */
  #sids = new Set<number | undefined>();
  #terminalSid: number | undefined;
  readonly #lives = new Map<number, { from: number; to: number }>();

  constructor(marker: string) {
    this.#marker = marker;
    this.#tag = tagFor(marker);
    this.#hint = hintFor(marker);
  }

  /** It has left the session's terminal for a Unix session (on macOS, a group) of its own. */
  isDetached({ attached, sid }: Process): boolean {
    return !attached && sid !== undefined && sid !== this.#terminalSid;
  }

  /** For Windows, where an orphan still names its parent: `pid` was one of ours for all of this time. */
  lived(pid: number, from: number, to: number): void {
    this.#lives.set(pid, { from, to });
  }

  /** `remember`: the listing is fresh, so later ones can build on it. */
  among(all: Process[], root: Root | undefined, remember: boolean): Owned {
    const byPid = new Map(all.map((entry) => [entry.pid, entry]));
    const isProved = ({ pid, started }: Process) => this.#proved.get(pid) === started;
    const sids = new Set(all.filter((entry) => isProved(entry) && this.#sids.has(entry.sid)).map(({ sid }) => sid));
    if (root && (root.alive || !byPid.has(root.pid))) {
      this.#terminalSid = root.pid;
      sids.add(root.pid);
    }
    const isTagged = (entry: Process) => entry.tag?.() === this.#tag;
    // A tmux or screen server that was started here hands the tag to whatever anybody starts in it.
    const tagsProve = !all.some((entry) => MULTIPLEXER.test(entry.name) && !entry.attached && isTagged(entry));
    const kinds = new Map<number, Kind>();

    const classify = (entry: Process): Kind => {
      if (entry.pid === process.pid) return "stranger";
      if (root?.alive && entry.pid === root.pid) return "member";
      const above = kindAbove(entry);
      if (above === "spared" || above === "under spared") return "under spared";
      const inSid = sids.has(entry.sid);
      if (inSid && entry.sid === this.#terminalSid)
        return above !== "member" && !isProved(entry) && SSH_JUMP.test(entry.commandLine()) ? "under spared" : "member";
      const marker = entry.marker();
      // A daemon, a window, or a session of another engine that runs inside this one.
      if (marker !== undefined && marker !== this.#marker) return "foreign";
      const inherits = marker !== undefined || above === "member" || inSid || isProved(entry);
      if (!inherits && above === "foreign") return "foreign";
      if (!inherits && !(tagsProve && isTagged(entry)) && !(root?.device && entry.uses(root.device))) return "stranger";
      return isShared(entry) ? "spared" : "member";
    };
    const kindAbove = (entry: Process): Kind => {
      const parent = byPid.get(entry.parent);
      if (parent && parent.started <= entry.started) return kindOf(parent);
      const life = this.#lives.get(entry.parent);
      return life && life.from <= entry.started && entry.started <= life.to ? "member" : "stranger";
    };
    const kindOf = (entry: Process): Kind => {
      const known = kinds.get(entry.pid);
      if (known) return known;
      // Stands while the ancestors are judged, so a loop of reused pids ends.
      kinds.set(entry.pid, "stranger");
      const kind = classify(entry);
      kinds.set(entry.pid, kind);
      return kind;
    };

    let members: Process[];
    let founders: Process[];
    do {
      kinds.clear();
      members = all.filter((entry) => kindOf(entry) === "member");
      // A member that has founded a session vouches for all who are in it.
      founders = members.filter(({ pid, sid }) => sid === pid && !sids.has(pid));
      for (const { pid } of founders) sids.add(pid);
    } while (founders.length > 0);
    const spared = all.filter((entry) => kindOf(entry) === "spared");
    const suspects = all.filter(
      (entry) => tagsProve && kindOf(entry) === "stranger" && entry.hint?.() === this.#hint && !entry.tag?.(),
    );
    if (remember) {
      this.#proved = new Map([...members, ...spared].map(({ pid, started }) => [pid, started]));
      this.#sids = sids;
    }
    return { members, spared, suspects };
  }
}

function isShared(entry: Process): boolean {
  if (entry.attached) return false;
  const commandLine = entry.commandLine();
  return SHARED.some((server) => server.test(entry.name) || server.test(commandLine));
}
