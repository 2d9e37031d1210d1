#pragma once

#include "core/run/run_build.h"
#include "core/sweep/sweep.h"

/// Axes and lets that stand in the arguments of an instantiation, as in "k<BM,TM>". They cannot be macros, since the
/// template's parameters usually have the same names.
namespace warpdesk {

/// Where axes are named as parameters of the kernel's template, puts those names into its instance. So it does with a
/// let that is named as one and comes to the instance's own value. `build` is of the request as it stands.
[[nodiscard]] SweepRequest withTemplateParameters(SweepRequest request, const Build& build);

/// Fills `templateNames`, if the request does not build as it stands, with the names in its instantiations that the
/// source does not use as macros. An axis among them becomes a let, with its value in `first` unless it has one.
[[nodiscard]] SweepRequest withTemplateNames(const SweepRequest& request, const Trial& first,
                                             const std::function<DeviceBuild(const BuildRequest&)>& build);

/// Puts the values of the launch's lets for the names, in the instantiations and in the kernel's name.
void fillTemplateArguments(const QStringList& names, BuildOptions& options, LaunchSpec& launch);

} // namespace warpdesk
