#include "ui/workspace/workspace.h"

#include "ui/workspace/code_model.h"
#include "ui/workspace/debugging.h"
#include "ui/workspace/profiler.h"
#include "ui/workspace/programs.h"
#include "ui/workspace/runner.h"
#include "ui/workspace/sweeper.h"

namespace warpdesk {

Workspace::Workspace(QSettings& settings)
    : machine(settings), databases(documents, settings), launches(std::make_unique<Launches>(*this, settings)),
      runner(std::make_unique<Runner>(*this)), profiler(std::make_unique<Profiler>(*this)),
      sweeper(std::make_unique<Sweeper>(*this)), programs(std::make_unique<Programs>(*this)),
      debugging(std::make_unique<Debugging>(*this)),
      code(std::make_unique<CodeModel>(documents, databases, builder, machine, settings)) {
    // A problem's remedy is shown with it.
    QObject::connect(code.get(), &CodeModel::fixesChanged, &inspection, &Inspection::diagnosticsChanged);
}

Workspace::~Workspace() = default;

bool Workspace::isIdle() const {
    return !machine.isSurveying() && code->isIdle() && databases.isIdle() && builder.isIdle() &&
           !inspection.isDisassembling() && !launches->signatures().isReading() && !runner->job().isActive() &&
           !profiler->isReading() && !sweeper->job().isActive() && !programs->isActive() && debugging->isIdle();
}

} // namespace warpdesk
