import { Command } from "commander";
import { version } from "../../package.json";
import { addApplyCommand } from "./apply-command.js";
import { addCompleteCommand } from "./complete-command.js";
import { addDiffCommand, addHistoryCommands } from "./history-commands.js";
import { addHostCommands } from "./host-commands.js";
import { addFleetCommands } from "./fleet-commands.js";
import { addLookCommands } from "./look-commands.js";
import { addMcpCommand } from "./mcp-command.js";
import { addListCommand, addMemoryCommands } from "./memory-commands.js";
import { addPrCommands } from "./pr-commands.js";
import { addPromptCommand } from "./prompt-command.js";
import { addProveCommands } from "./prove-commands.js";
import { addReportCommands } from "./report-commands.js";
import { addRunCommands } from "./run-commands.js";
import { addSetupCommands } from "./setup-commands.js";
import { addTaskCommands } from "./task-commands.js";

export function makeProgram(): Command {
  const program = new Command("longrun")
    .description("Sees long jobs through with coding agents, and checks the work itself.")
    .usage('"<mission>" [options], or longrun <command> [options]')
    .version(version)
    .option("--json", "print one JSON value")
    .enablePositionalOptions()
    .configureOutput({ outputError: () => {} })
    .hook("preAction", (_, action) => void (action.optsWithGlobals().json && action.setOptionValue("json", true)));

  program.commandsGroup("Run:");
  addRunCommands(program);
  addPromptCommand(program);
  addPrCommands(program);

  program.commandsGroup("Look:");
  addLookCommands(program);
  addListCommand(program);
  addDiffCommand(program);
  addReportCommands(program);

  program.commandsGroup("Work by hand:");
  addMemoryCommands(program);
  addTaskCommands(program);

  program.commandsGroup("Prove:");
  addProveCommands(program);

  program.commandsGroup("History:");
  addHistoryCommands(program);
  addApplyCommand(program);

  program.commandsGroup("Set up:");
  addSetupCommands(program);
  addMcpCommand(program);
  addHostCommands(program);
  addFleetCommands(program);
  addCompleteCommand(program);

  return program;
}
