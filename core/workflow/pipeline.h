#pragma once

#include "core/base/stage_cache.h"
#include "core/compile/assembler.h"
#include "core/inspect/sass.h"
#include "core/workflow/known_kernels.h"

namespace warpdesk {

/// What outlasts a single build: the resident workers, and each stage's recent results.
struct Pipeline {
    explicit Pipeline(const QString& workerProgram = defaultWorkerProgram()) : workers(workerProgram) {}

    WorkerPool workers;
    StageCache<Translation> translations;
    StageCache<Assembly> assemblies;
    StageCache<Disassembly> disassemblies;
    KnownKernels knownKernels;
};

} // namespace warpdesk
