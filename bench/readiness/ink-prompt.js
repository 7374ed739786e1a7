// An Ink input box, like a terminal agent's: "N S" is answered with 7 times N after S seconds of silent work.

import { Box, render, Text, useInput } from "ink";
import { createElement as h, useState } from "react";

function App() {
  const [line, setLine] = useState("");
  const [answer, setAnswer] = useState("none yet");
  useInput((input, key) => {
    if (!key.return) return setLine((before) => before + input);
    const [n, seconds] = line.split(" ").map(Number);
    setLine("");
    if (!seconds) return setAnswer(n * 7);
    setAnswer("thinking…");
    setTimeout(() => setAnswer(n * 7), seconds * 1000);
  });
  return h(Box, { flexDirection: "column" }, h(Text, null, `answer: ${answer}`), h(Text, null, `> ${line}`));
}

render(h(App));
