import type { Command } from "commander";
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

export function addAllCommands(program: Command): void {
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
}
