#include "core/native/cuda_driver.h"
#include "core/native/jit_option_list.h"
#include "core/native/services.h"

#include <QScopeGuard>

#include <cstring>

namespace warpdesk::native {
namespace {

/// False if a log filled its buffer, and so may have been cut short.
bool load(const CudaDriver& driver, const JitCall& call, qsizetype logBytes, CUmodule& module, JitReport& report) {
    QByteArray info(logBytes, '\0');
    QByteArray errors(logBytes, '\0');
    JitOptionList options(call.options);
    // Not in JitOptionList, since the linker refuses it.
    options.add(CU_JIT_FALLBACK_STRATEGY,
                call.options.fallback == JitFallback::PreferPtx ? CU_PREFER_PTX : CU_PREFER_BINARY);
    options.add(CU_JIT_LOG_VERBOSE, 1);
    options.addLog(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, info);
    options.addLog(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, errors);
    options.add(CU_JIT_WALL_TIME, 0);

    const CUresult result = driver.cuModuleLoadDataEx(&module, call.image.constData(), options.count(),
                                                      options.keys.data(), options.values.data());
    float milliseconds = 0;
    std::memcpy(&milliseconds, static_cast<const void*>(&options.values.back()), sizeof milliseconds);
    report = {result,       driver.errorName(result), driver.errorText(result),
              milliseconds, info.constData(),         errors.constData()};
    return std::max(qstrlen(info.constData()), qstrlen(errors.constData())) < static_cast<std::size_t>(logBytes) / 2;
}

Result<JitKernel> readKernel(const CudaDriver& driver, CUmodule module, const QString& name) {
    CUfunction function = nullptr;
    WD_TRY(driver.check(driver.cuModuleGetFunction(&function, module, name.toUtf8().constData()), "find a kernel"));
    JitKernel kernel{name};
    for (const auto& [value, attribute] : {std::pair{&kernel.registers, CU_FUNC_ATTRIBUTE_NUM_REGS},
                                           {&kernel.maxThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
                                           {&kernel.sharedBytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES},
                                           {&kernel.constantBytes, CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES},
                                           {&kernel.localBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES},
                                           {&kernel.ptxTarget, CU_FUNC_ATTRIBUTE_PTX_VERSION},
                                           {&kernel.binaryTarget, CU_FUNC_ATTRIBUTE_BINARY_VERSION}})
        WD_TRY(driver.check(driver.cuFuncGetAttribute(value, attribute, function), "read a kernel's attributes"));
    return kernel;
}

/// Nothing for a variable that the JIT has optimised away.
std::optional<JitSymbol> readSymbol(const CudaDriver& driver, CUmodule module, JitSymbol symbol) {
    CUdeviceptr address = 0;
    size_t bytes = 0;
    if (driver.cuModuleGetGlobal(&address, &bytes, module, symbol.name.toUtf8().constData()) != CUDA_SUCCESS)
        return std::nullopt;
    symbol.bytes = static_cast<qint64>(bytes);
    symbol.value.resize(std::min(symbol.bytes, JitSymbol::maxValueBytes));
    if (driver.cuMemcpyDtoH(symbol.value.data(), address, static_cast<size_t>(symbol.value.size())) != CUDA_SUCCESS)
        symbol.value.clear();
    return symbol;
}

/// A loaded module does not give up its machine code. The driver's linker does, but compiles the PTX again.
QByteArray linkCubin(const CudaDriver& driver, const JitCall& call) {
    JitOptionList options(call.options);
    CUlinkState state = nullptr;
    if (driver.cuLinkCreate(options.count(), options.keys.data(), options.values.data(), &state) != CUDA_SUCCESS)
        return {};
    const auto destroy = qScopeGuard([&] { driver.cuLinkDestroy(state); });
    QByteArray text = call.image;
    void* cubin = nullptr;
    size_t size = 0;
    if (driver.cuLinkAddData(state, CU_JIT_INPUT_PTX, text.data(), static_cast<size_t>(text.size()) + 1, "module.ptx",
                             0, nullptr, nullptr) != CUDA_SUCCESS ||
        driver.cuLinkComplete(state, &cubin, &size) != CUDA_SUCCESS)
        return {};
    return {static_cast<const char*>(cubin), static_cast<qsizetype>(size)};
}

/// The linker often allocates registers differently, and such code must not pass for the loaded one.
bool hasSameFigures(const CudaDriver& driver, const QByteArray& cubin, const QList<JitKernel>& loaded) {
    CUmodule module = nullptr;
    if (cubin.isEmpty() || driver.cuModuleLoadDataEx(&module, cubin.constData(), 0, nullptr, nullptr) != CUDA_SUCCESS)
        return false;
    const auto unload = qScopeGuard([&] { driver.cuModuleUnload(module); });
    return std::ranges::all_of(loaded, [&](const JitKernel& kernel) {
        const auto linked = readKernel(driver, module, kernel.name);
        return linked && linked->registers == kernel.registers && linked->localBytes == kernel.localBytes;
    });
}

} // namespace

Result<JitReport> jit(const JitCall& call) {
    const CudaDriver driver = WD_TRY(openCudaDriver());
    WD_TRY(driver.useGpu(call.gpu));
    CUmodule module = nullptr;
    JitReport report;
    for (qsizetype logBytes = 65536 + call.image.size(); !load(driver, call, logBytes, module, report); logBytes *= 8)
        if (report.code == CUDA_SUCCESS)
            driver.cuModuleUnload(module);
    if (report.code != CUDA_SUCCESS)
        return report;
    const auto unload = qScopeGuard([&] { driver.cuModuleUnload(module); });

    for (const QString& name : call.kernels)
        report.kernels.append(WD_TRY(readKernel(driver, module, name)));
    for (const JitSymbol& wanted : call.symbols)
        if (const auto symbol = readSymbol(driver, module, wanted))
            report.symbols.append(*symbol);
    if (call.wantsCubin)
        if (const QByteArray cubin = linkCubin(driver, call); hasSameFigures(driver, cubin, report.kernels))
            report.cubin = cubin;
    return report;
}

} // namespace warpdesk::native
