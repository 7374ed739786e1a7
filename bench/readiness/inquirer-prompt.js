// An Inquirer question, asked again and again: "N S" is answered with 7 times N after S seconds of silent work.

import { setTimeout as sleep } from "node:timers/promises";
import inquirer from "inquirer";

for (;;) {
  const { line } = await inquirer.prompt([{ type: "input", name: "line", message: "Number:" }]);
  const [n, seconds] = line.split(" ").map(Number);
  if (seconds) await sleep(seconds * 1000);
  console.log(n * 7);
}
