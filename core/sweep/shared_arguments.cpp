#include "core/sweep/shared_arguments.h"

#include "core/base/demangle.h"

#include <algorithm>

namespace warpdesk {
namespace {

/// Whether the kernel takes nothing but numbers, vectors and pointers to them, which its mangled name spells out.
bool isTypedBySymbol(const Build& build, const Kernel& kernel) {
    const Signature signature = quickSignatureOf(build, kernel);
    return signature.symbols.isEmpty() && !kernel.openCl && kernel.name != kernel.demangled &&
           std::ranges::all_of(signature.parameters, &Slot::isTyped);
}

} // namespace

Result<BoundArguments> SharedArguments::boundFor(const DeviceBuild& built, const LaunchSpec& given,
                                                 const BuildContext& context) {
    const Kernel kernel = WD_TRY(kernelToLaunch(*built.build, given.kernel));
    const LaunchSpec launch = WD_TRY(withValuesWorkedOut(given, built.namesFor(given)));
    const std::scoped_lock lock(mutex_);
    const bool isTyped = isTypedBySymbol(*built.build, kernel);
    const QString name = isTyped ? kernel.demangled.sliced(plainName(kernel.name).size()) : kernel.name;
    const QStringList macros = isTyped ? QStringList() : built.prepared.request.options.compile.macros;
    QList<std::pair<QString, qint64>> parameters;
    for (const Parameter& parameter : kernel.parameters)
        parameters.append({parameter.type, parameter.size});
    if (std::tie(name, macros, parameters) != signatureIsOf_) {
        Log log;
        signature_ = WD_TRY(signatureFor(built, launch.kernel, context, log));
        signatureIsOf_ = {name, macros, parameters};
    }
    if (const std::tuple inputs(signature_, launch.arguments, launch.symbols); inputs != boundFor_) {
        bound_ = WD_TRY(bindArguments(built, signature_, launch, folder_));
        boundFor_ = inputs;
    }
    return bound_;
}

} // namespace warpdesk
