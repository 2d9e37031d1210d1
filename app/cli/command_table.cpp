#include "app/cli/command_table.h"

#include "app/cli/commands.h"

namespace warpdesk::cli {

QList<Subcommand> commandTable() {
    QList<Subcommand> commands{compileCommand(), tuneCommand(),       inspectCommand(),      archsCommand(),
                               devicesCommand(), doctorCommand(),     compatCommand(),       occupancyCommand(),
                               diffCommand(),    copyWorkerCommand(), fetchToolkitCommand(), manualCommand(),
                               runCommand(),     sweepCommand(),      debugCommand(),        execCommand(),
                               captureCommand()};
    for (Subcommand& command : commands) {
        CommonArguments& arguments = *command.arguments;
        QList<Flag> common{
            switchFlag("--json", "Print one JSON object", arguments.json),
            switchFlag("-v,--verbose", "Print each tool's command and output to standard error", arguments.verbose)};
        if (command.fileCount != 0)
            common.append(switchFlag("--trust-project",
                                     "Allow a project's or database's options that can start programs",
                                     arguments.trustsProject));
        command.groups.prepend({"Options", common});
    }
    return commands;
}

} // namespace warpdesk::cli
