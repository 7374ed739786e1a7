// stdout: the whole visible screen, never a diff.

import { patternOf } from "../../protocol/pattern.ts";
import type { RequestOf } from "../../protocol/requests.ts";
import type { Part } from "../../protocol/results.ts";
import { hasMatches, searchScreen } from "../../read/search.ts";
import { isPainted, takesKeys } from "../../read/unread.ts";
import type { Context } from "./context.ts";
import { type SessionResult, tell, waitAsAsked } from "./deliver.ts";

export async function stdout(request: RequestOf<"stdout">, context: Context): Promise<SessionResult> {
  const session = context.registry.get(request.id);
  const { output } = session.terminal;
  const { from, lines } = request;
  await session.terminal.catchUp();
  const since = { bookmark: { line: output.transcript.tail().first, seen: [] }, echoes: [], anyRow: true };
  const { status, waiting } = await waitAsAsked(session, request, context, { since, needsNews: true });

  const place = context.client.reader.placeIn(session);
  const raw = await takesKeys(session, place, waiting);
  const painted = isPainted(output, output.transcript.tail(), raw) || (raw && place.screen !== undefined);
  const screen = output.camera.take(painted);
  const pattern = patternOf(request.grep);
  let part: Part = { kind: "screen", screen };
  if (pattern) part = { kind: "screen-matches", matches: searchScreen(screen, pattern, from) };
  else if (from !== undefined) part = { ...part, from, last: lines };
  else if (lines !== undefined) {
    const history = output.camera.history(lines);
    const older = output.camera.scrollbackFull && history.filter(({ wrapped }) => !wrapped).length < lines;
    part = { ...part, last: lines, history, older };
  }
  const whole = !pattern && from === undefined && lines === undefined;
  const result = tell(session, status, [part], context, whole && painted ? { screen } : {});
  if (pattern && !hasMatches([part])) result.session.noMatch = true;
  return pattern ? result : { ...result, show: "size" };
}
