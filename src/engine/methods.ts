// The table of methods. Clients import only its type.

import { call } from "./methods/call.ts";
import { history, record, recordable, recorderSays, stopRecording } from "./methods/recording.ts";
import { amendReply, timeline } from "./methods/timeline.ts";
import { press, watch } from "./methods/view.ts";
import { closeWeb, web } from "./methods/web.ts";

export const METHODS = {
  call,
  watch,
  press,
  timeline,
  amendReply,
  history,
  recordable,
  record,
  recorderSays,
  stopRecording,
  web,
  closeWeb,
};
