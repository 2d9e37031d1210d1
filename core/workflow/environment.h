#pragma once

#include "core/device/properties.h"
#include "core/toolchain/toolchain.h"

namespace warpdesk {

/// What was found on the machine. A part that nobody has looked for yet is empty.
struct Environment {
    Toolchain toolchain;
    CudaSurvey cuda;
    OpenClSurvey openCl;
    std::optional<Remote> remote; ///< Where the driver and the devices are. The tools are always this machine's.

    [[nodiscard]] std::optional<Architecture> installedArchitecture() const;
    [[nodiscard]] std::optional<Version> driverPtx() const;
};

/// Whether the driver can load what the toolkit makes, in a sentence.
[[nodiscard]] QString driverMatch(const Toolkit& toolkit, const std::optional<Driver>& driver);

/// The driver, the devices and the tools, for the Devices panel and `devices`. `telemetry` is by GPU ordinal.
[[nodiscard]] QList<Property> describe(const Environment& environment, const QMap<int, Telemetry>& telemetry);

} // namespace warpdesk
