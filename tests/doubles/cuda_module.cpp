// The double's JIT: the recorded answer for PTX and options that gpu-tests loaded, and an error for any other.
#include "tests/doubles/answer_key.h"
#include "tests/doubles/recording.h"

#include <QSet>

#include <cstring>
#include <map>

#include <cuda.h>

using namespace warpdesk;
using namespace warpdesk::test;

struct CUmod_st {
    QJsonObject answer;
    QByteArray symbol;
    std::map<QString, QJsonObject> kernels;
};

struct CUlinkState_st {
    JitOptions options;
    QByteArray cubin;
};

namespace {

struct DriverOptions {
    std::map<CUjit_option, void**> values;

    DriverOptions(unsigned count, const CUjit_option* keys, void** given) {
        for (unsigned index = 0; index < count; ++index)
            values[keys[index]] = &given[index];
    }

    [[nodiscard]] std::optional<int> number(CUjit_option key) const {
        return values.contains(key) ? std::optional(static_cast<int>(reinterpret_cast<qintptr>(*values.at(key))))
                                    : std::nullopt;
    }

    [[nodiscard]] JitOptions decoded() const {
        JitOptions options{number(CU_JIT_OPTIMIZATION_LEVEL).value_or(4), number(CU_JIT_MAX_REGISTERS),
                           number(CU_JIT_THREADS_PER_BLOCK)};
        if (const auto target = number(CU_JIT_TARGET))
            options.target = {*target & 0xffff, static_cast<Architecture::Variant>(*target >> 16)};
        if (number(CU_JIT_FALLBACK_STRATEGY) == CU_PREFER_BINARY)
            options.fallback = JitFallback::PreferBinary;
        return options;
    }

    void answerLog(CUjit_option buffer, CUjit_option size, const QJsonValue& text) const {
        if (values.contains(buffer))
            copyText(static_cast<char*>(*values.at(buffer)), text, static_cast<std::size_t>(*number(size)));
    }
};

QJsonObject justLinked;

QJsonObject answerFor(const QString& key) {
    const QJsonObject unknown{{"code", CUDA_ERROR_UNKNOWN}, {"errorLog", "error   : No recorded answer for " + key}};
    return recording()["loads"][key].toObject(unknown);
}

} // namespace

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count, CUjit_option* keys, void** values) {
    // Only cubins come without options: the one that was just linked, or the self-test's, which no recording can know.
    if (count == 0) {
        const QJsonObject attributes{{QString::number(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 1024}};
        const QJsonObject addition{{"kernels", QJsonObject{{"add", attributes}}}};
        *module = new CUmod_st{justLinked.isEmpty() ? addition : std::exchange(justLinked, {})};
        return CUDA_SUCCESS;
    }
    const DriverOptions options(count, keys, values);
    const QString key = answerKey(static_cast<const char*>(image), options.decoded());
    const QJsonObject answer = answerFor(key);
    const auto result = static_cast<CUresult>(answer["code"].toInt());

    // As in the real driver, a hit in the cache comes with no log and no time.
    static QSet<QString> cache;
    if (!cache.contains(key) || qEnvironmentVariableIntValue("CUDA_CACHE_DISABLE") == 1) {
        options.answerLog(CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, answer["infoLog"]);
        options.answerLog(CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, answer["errorLog"]);
        const auto milliseconds = static_cast<float>(answer["wallMilliseconds"].toDouble());
        std::memcpy(static_cast<void*>(options.values.at(CU_JIT_WALL_TIME)), &milliseconds, sizeof milliseconds);
    }
    if (result == CUDA_SUCCESS) {
        cache.insert(key);
        *module = new CUmod_st{answer};
    }
    return result;
}

CUresult cuModuleUnload(CUmodule module) {
    delete module;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
    const QJsonValue kernel = module->answer.value("kernels")[name];
    *function = reinterpret_cast<CUfunction>(&(module->kernels[name] = kernel.toObject()));
    return kernel.isObject() ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
    const QJsonValue found = reinterpret_cast<const QJsonObject*>(function)->value(QString::number(attribute));
    *value = found.toInt();
    return found.isDouble() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* name) {
    const QJsonValue symbol = module->answer.value("symbols")[name];
    module->symbol = QByteArray::fromHex(symbol["value"].toString().toLatin1());
    *address = reinterpret_cast<CUdeviceptr>(module->symbol.constData());
    *bytes = static_cast<size_t>(symbol["bytes"].toInteger());
    return symbol.isObject() ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuLinkCreate(unsigned count, CUjit_option* keys, void** values, CUlinkState* state) {
    *state = new CUlinkState_st{DriverOptions(count, keys, values).decoded()};
    return CUDA_SUCCESS;
}

CUresult cuLinkAddData(CUlinkState state, CUjitInputType, void* text, size_t, const char*, unsigned, CUjit_option*,
                       void**) {
    const QJsonObject answer = answerFor(answerKey(static_cast<const char*>(text), state->options));
    if (!answer.contains("cubin"))
        return CUDA_ERROR_UNKNOWN;
    state->cubin = qUncompress(QByteArray::fromBase64(answer["cubin"].toString().toLatin1()));
    justLinked = answer;
    return CUDA_SUCCESS;
}

CUresult cuLinkComplete(CUlinkState state, void** cubin, size_t* size) {
    *cubin = state->cubin.data();
    *size = static_cast<size_t>(state->cubin.size());
    return CUDA_SUCCESS;
}

CUresult cuLinkDestroy(CUlinkState state) {
    delete state;
    return CUDA_SUCCESS;
}
