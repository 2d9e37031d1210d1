#pragma once

#include "core/device/survey.h"

namespace warpdesk {

/// One number that the driver reports for a GPU.
struct GpuAttribute {
    QString key;
    int number = 0; ///< Its CUdevice_attribute.
    QString group;
    QString label; ///< Attributes with the same label are the dimensions of one property.
    QString unit;
};

[[nodiscard]] const QList<GpuAttribute>& gpuAttributes();

/// A fact worded for people, or a group of them.
struct Property {
    QString label;
    QString value;
    QList<Property> children;
};

[[nodiscard]] Property describe(const Gpu& gpu);
[[nodiscard]] Property describe(const Telemetry& telemetry);
[[nodiscard]] Property describe(const OpenClDevice& device);
[[nodiscard]] Property describeEmulator();
[[nodiscard]] Property describeDriver(const CudaSurvey& survey);

/// An indented list, for a terminal or a bug report.
[[nodiscard]] QString toText(const QList<Property>& properties);

} // namespace warpdesk
