// Four Inquirer questions in a row, as a project generator asks them.

import inquirer from "inquirer";

const answers = await inquirer.prompt([
  { type: "input", name: "name", message: "Project name?" },
  { type: "select", name: "language", message: "Language?", choices: ["JavaScript", "TypeScript", "Elm"] },
  { type: "checkbox", name: "tools", message: "Tools?", choices: ["lint", "test", "format"] },
  { type: "confirm", name: "git", message: "Use git?" },
]);
console.log(JSON.stringify(answers));
