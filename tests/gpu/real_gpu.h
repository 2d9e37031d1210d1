#pragma once

#include "tests/support/fixtures.h"

namespace warpdesk::test {

/// This machine with its GPUs and OpenCL devices, surveyed once.
[[nodiscard]] const BuildContext& realMachine();
[[nodiscard]] const Gpu& realGpu();
[[nodiscard]] const Driver& realDriver();

/// Loads any bytes on the GPU, as they are.
[[nodiscard]] Assembly loadOnGpu(const QByteArray& image, const JitOptions& options = {});
/// Builds text through the whole pipeline, with the driver as the assembler.
[[nodiscard]] Build buildByDriver(const QString& path, const QByteArray& text, BuildOptions options = {});

/// A kernel that holds this many values in registers at once.
[[nodiscard]] QByteArray hungryPtx(int values);

} // namespace warpdesk::test

#define WD_REQUIRE_GPU()                                                                                               \
    if (const auto problem = ::warpdesk::test::realMachine().environment.cuda.problem())                               \
    QSKIP(qPrintable("This test needs a GPU. " + problem->message))
