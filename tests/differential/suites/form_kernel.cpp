#include "tests/differential/suites/form_kernel.h"

#include "tests/differential/suites/values.h"

#include <QRegularExpression>

namespace warpdesk::test::differential {
namespace {

constexpr int bytesPerThread = 32;

constexpr const char* formPrologue = R"((.param .u64 operands, .param .u64 results, .param .u64 scratch)
{
.reg .pred %p;
.reg .b32 %index, %lane, %t, %u;
.reg .b64 %operands, %results, %address, %w;
ld.param.u64 %operands, [operands];
ld.param.u64 %results, [results];
mov.u32 %lane, %tid.x;
mov.u32 %t, %ctaid.x;
mad.lo.u32 %index, %t, 32, %lane;
)";

constexpr const char* memoryPrologue = R"(.shared .align 128 .b8 tile[1024];
.local .align 16 .b8 frame[32];
.reg .b64 %global, %shared, %local, %globalTile, %sharedTile;
ld.param.u64 %global, [scratch];
mad.wide.u32 %globalTile, %t, 1024, %global;
mad.wide.u32 %global, %lane, 32, %globalTile;
mov.u64 %sharedTile, tile;
mad.wide.u32 %shared, %lane, 32, %sharedTile;
mov.u64 %local, frame;
)";

/// Collects the code around a form while its operands are named.
class FormFrame {
public:
    explicit FormFrame(int threads) : threads_(threads) {}

    QString addRegister(const QString& kind, bool isResult) {
        QList<Column>& columns = isResult ? results : operands;
        qsizetype& size = isResult ? resultBytes : operandBytes_;
        const QString name = fill("%1%2", isResult ? "%out" : "%in", columns.size());
        const QString type = kind == "pred" ? "pred" : fill("b%1", 8 * bytesOf(kind));
        const QString address =
            fill("mad.wide.u32 %address, %index, %1, %2;\n", bytesOf(kind), isResult ? "%results" : "%operands");
        const QString place = fill("[%address+%1]", size);
        before += fill(".reg .%1 %2;\n", type, name);
        if (!isResult) {
            before += address + (kind == "pred" ? fill("ld.global.b32 %t, %1;\nsetp.ne.b32 %2, %t, 0;\n", place, name)
                                                : fill("ld.global.%1 %2, %3;\n", type, name, place));
        } else {
            before += fill("mov.%1 %2, 0;\n", type, name);
            after += address + (kind == "pred" ? fill("selp.b32 %t, 1, 0, %1;\nst.global.b32 %2, %t;\n", name, place)
                                               : fill("st.global.%1 %2, %3;\n", type, place, name));
        }
        columns.append({.kind = kind, .parameter = isResult ? 1 : 0, .offset = size, .count = threads_});
        size += threads_ * bytesOf(kind);
        return name;
    }

    QString before;
    QString after;
    QList<Column> operands;
    QList<Column> results;
    qsizetype resultBytes = 0;

private:
    int threads_;
    qsizetype operandBytes_ = 0;
};

} // namespace

Case addFormKernel(const QString& form, int threads, QByteArray& ptx) {
    static const QRegularExpression placeholder(R"(([$&])(\w+)(?:\*(\d+))?)");
    static const QRegularExpression memory("%(?:global|shared|local)");
    FormFrame frame(threads);
    QString code = form;
    for (auto match = placeholder.match(code); match.hasMatch(); match = placeholder.match(code)) {
        QStringList names;
        for (int count = std::max(1, match.captured(3).toInt()); count > 0; --count)
            names.append(frame.addRegister(match.captured(2), match.captured(1) == "&"));
        code.replace(match.capturedStart(), match.capturedLength(),
                     match.hasCaptured(3) ? '{' + names.join(", ") + '}' : names.first());
    }

    const QString kernel = fill("form%1", ptx.size());
    const bool usesMemory = form.contains(memory);
    ptx += (".entry " + kernel + formPrologue + (usesMemory ? memoryPrologue : "") + frame.before +
            code.replace("; ", ";\n") + ";\n" + frame.after + "ret;\n}\n")
               .toUtf8();

    QByteArray values;
    for (int place = 0; place < frame.operands.size(); ++place)
        values += operandValues(frame.operands[place].kind, threads, place, frame.operands.size() == 1);
    return {.launch = {.kernel = kernel,
                       .grid = {threads / 32},
                       .block = {32},
                       .parameters = {{"operands", values.leftJustified(4, 0), true},
                                      {"results", QByteArray(frame.resultBytes, 0), true},
                                      {"scratch", QByteArray(usesMemory ? threads * bytesPerThread : 4, 0), true}}},
            .operands = frame.operands,
            .results = frame.results};
}

} // namespace warpdesk::test::differential
