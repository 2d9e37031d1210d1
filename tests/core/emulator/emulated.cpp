#include "tests/core/emulator/emulated.h"

#include <QRegularExpression>

namespace warpdesk::test {

const ptx::Module& emulatorKernels(const QString& name, const BuildOptions& options) {
    static QMap<QString, std::shared_ptr<const ptx::Module>> built;
    auto& module = built[fill("%1 %2 %3 %4 %5", name, options.architectures.value(0), int{options.compile.debugInfo},
                              options.platforms.first(), options.compile.macros.join(' '))];
    if (!module) {
        const Build build = buildFile(sourcePath("tests/data/emulator/" + name), options);
        if (!build.ok())
            qFatal("%s", describe(build.diagnostics).constData());
        module = build.module;
    }
    return *module;
}

void addMarkedKernelRows(const QString& name) {
    QTest::addColumn<QString>("kernel");
    QTest::addColumn<QString>("code");
    QTest::addColumn<QSet<int>>("lines");
    const QRegularExpression mark(R"(^KERNEL\((\w+)\)|// (?:finds (\S+)|with$))");
    QString kernel;
    QString code;
    QSet<int> lines;
    int number = 0;
    for (const QString& line : toString(readFile(sourcePath("tests/data/emulator/" + name)).value()).split('\n')) {
        ++number;
        const auto match = mark.match(line);
        if (match.hasCaptured(1))
            kernel = match.captured(1);
        else if (match.hasMatch())
            lines.insert(number);
        if (match.hasCaptured(2))
            code = match.captured(2);
        if (line == "}" && !lines.isEmpty())
            QTest::newRow(qPrintable(kernel)) << kernel << code << std::exchange(lines, {});
    }
}

BuildOptions architectureBuild(const char* architecture) {
    return {.architectures = {Architecture::parse(architecture).value()}};
}

BuildOptions debugBuild() {
    return {.compile = {.debugInfo = true}};
}

BuildOptions x86Build() {
    return {.architectures = {{75}}, .platforms = {Platform::X86}, .compiler = Compiler::Clang};
}

ptx::Module kernelAround(const QByteArray& body, const QByteArray& before) {
    return ptx::parse(ptxHeader + before +
                      ".entry k(.param .u64 out) {\n"
                      ".reg .b32 %r<16>; .reg .b64 %rd<16>; .reg .f32 %f<16>; .reg .pred %p<16>;\n"
                      "ld.param.u64 %rd0, [out]; mov.u32 %r0, %tid.x; mad.wide.u32 %rd1, %r0, 4, %rd0;\n" +
                      body + "\n}\n");
}

emulator::Outcome runBody(const QByteArray& body, int threads, const QByteArray& before) {
    return runKernel(kernelAround(body, before),
                     {.kernel = "k", .block = {threads}, .parameters = {bufferOf("out", QList<int>(threads))}});
}

emulator::Outcome runKernel(const ptx::Module& module, emulator::Launch launch) {
    auto outcome = emulator::emulate(module, std::move(launch), {.timeout = std::chrono::seconds(60)});
    if (!outcome)
        return {.findings = {{.code = "error", .message = outcome.error().text()}}};
    for (Finding& finding : outcome->findings) {
        const FindingWords words = wordsFor(finding);
        finding.message = words.message;
        finding.hint = words.hint;
    }
    return *outcome;
}

QByteArray describe(const QList<Finding>& findings) {
    QStringList lines;
    for (const Finding& finding : findings)
        lines.append(fill("%1 on PTX line %2 (%3 times): %4 Line %5: %6", finding.code, finding.ptxLine, finding.count,
                          wordsFor(finding).message, finding.otherPtxLine, wordsFor(finding).otherMessage));
    return lines.join('\n').toUtf8();
}

} // namespace warpdesk::test
