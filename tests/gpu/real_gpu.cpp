#include "tests/gpu/real_gpu.h"

namespace warpdesk::test {

const BuildContext& realMachine() {
    static Pipeline pipeline;
    static const Environment environment{realTools().toolchain, surveyCuda(pipeline.workers, {}),
                                         surveyOpenCl(pipeline.workers, {})};
    static const BuildContext context{environment, pipeline};
    return context;
}

const Gpu& realGpu() {
    return realMachine().environment.cuda.gpus.first();
}

const Driver& realDriver() {
    return *realMachine().environment.cuda.driver;
}

Assembly loadOnGpu(const QByteArray& image, const JitOptions& options) {
    Log log;
    const auto assembly = assembleWithDriver(image, options, 0, realMachine().pipeline.workers, {}, log);
    if (!assembly)
        qFatal("%s", qPrintable(assembly.error().text()));
    return *assembly;
}

Build buildByDriver(const QString& path, const QByteArray& text, BuildOptions options) {
    options.assembler = Assembler::Jit;
    return buildAll({{.path = path, .text = text, .options = options}}, realMachine()).first();
}

QByteArray hungryPtx(int values) {
    QString body;
    for (int index = 0; index < values; ++index)
        body += fill("ld.volatile.global.u32 %r%1, [%rd0+%2];\n", index, 4 * index);
    for (int index = values - 1; index >= 0; --index)
        body += fill("st.volatile.global.u32 [%rd0], %r%1;\n", index);
    return fill(".version 7.0\n.target sm_52\n.address_size 64\n.visible .entry hungry(.param .u64 data)\n{\n"
                ".reg .b32 %r<%1>;\n.reg .b64 %rd<1>;\nld.param.u64 %rd0, [data];\n%2ret;\n}\n",
                values, body)
        .toUtf8();
}

} // namespace warpdesk::test
