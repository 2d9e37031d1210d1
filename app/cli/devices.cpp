#include "app/cli/commands.h"
#include "core/workflow/device_reports.h"

namespace warpdesk::cli {

Result<> runDevices(const Arguments&, Machine& machine, Outcome& outcome) {
    const Environment& environment = machine.everything();
    QMap<int, Telemetry> telemetry;
    for (const Gpu& gpu : environment.cuda.gpus)
        if (const auto now = readTelemetry(gpu, machine.context().deviceWorkers(), machine.context().stop))
            telemetry.insert(gpu.ordinal, *now);
    outcome.fields = devicesJson(environment, telemetry);
    outcome.text = toText(describe(environment, telemetry)).toUtf8();
    return {};
}

} // namespace warpdesk::cli
