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
mov.u32 %u, %ntid.x;
mad.lo.u32 %index, %t, %u, %lane;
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

/// Room for a matrix of 256 rows of 128 bytes and one of 64, with some to spare.
constexpr int matrixPoolBytes = 44 * 1024;

constexpr const char* matrixPoolPrologue = R"(.shared .align 1024 .b8 pool[%1];
.reg .b64 %pool;
ld.param.u64 %address, [scratch];
mov.u64 %pool, pool;
shl.b32 %u, %lane, 3;
fill:
mad.wide.u32 %w, %u, 1, %address;
ld.global.b64 %w, [%w];
cvt.u32.u64 %t, %pool;
add.u32 %t, %t, %u;
st.shared.b64 [%t], %w;
add.u32 %u, %u, 1024;
setp.lt.u32 %p, %u, %1;
@%p bra fill;
fence.proxy.async;
bar.sync 0;
shr.u64 %pool, %pool, 4;
and.b64 %pool, %pool, 0x3fff;
)";

/// Collects the code around a form while its operands are named.
class FormFrame {
public:
    explicit FormFrame(int threads) : threads_(threads) {}

    /// `role` is one of "$", "&" and "@".
    QString addRegister(const QString& kind, const QString& role) {
        const QString name = fill("%1%2", role == "$" ? "%in" : "%out", (role == "$" ? operands : results).size());
        const QString type = kind == "pred" ? "pred" : fill("b%1", 8 * bytesOf(kind));
        before += fill(".reg .%1 %2;\n", type, name);
        if (role == "&") {
            before += fill("mov.%1 %2, 0;\n", type, name);
        } else {
            const QString place = addColumn(kind, false, before);
            before += kind == "pred" ? fill("ld.global.b32 %t, %1;\nsetp.ne.b32 %2, %t, 0;\n", place, name)
                                     : fill("ld.global.%1 %2, %3;\n", type, name, place);
        }
        if (role != "$") {
            const QString place = addColumn(kind, true, after);
            after += kind == "pred" ? fill("selp.b32 %t, 1, 0, %1;\nst.global.b32 %2, %t;\n", name, place)
                                    : fill("st.global.%1 %2, %3;\n", type, place, name);
        }
        return name;
    }

    QString addDescriptor(const QString& kind, const QString& bits) {
        const QString name = fill("%matrix%1", before.size());
        before += fill(".reg .b64 %1;\nadd.u64 %1, %pool, 0x%2;\n", name, bits);
        matrixKind = kind;
        return name;
    }

    QString matrixKind;
    QString before;
    QString after;
    QList<Column> operands;
    QList<Column> results;
    qsizetype resultBytes = 0;

private:
    /// Appends to `code` what finds the thread's element, and gives the operand for it.
    QString addColumn(const QString& kind, bool isResult, QString& code) {
        qsizetype& size = isResult ? resultBytes : operandBytes_;
        (isResult ? results : operands).append({kind, isResult ? 1 : 0, size, threads_});
        code += fill("mad.wide.u32 %address, %index, %1, %2;\n", bytesOf(kind), isResult ? "%results" : "%operands");
        return fill("[%address+%1]", std::exchange(size, size + (threads_ * bytesOf(kind))));
    }

    int threads_;
    qsizetype operandBytes_ = 0;
};

} // namespace

Case addFormKernel(const QString& form, int threads, QByteArray& ptx) {
    static const QRegularExpression placeholder(R"(([$&@])(\w+)(?:\*(\d+)(?:/(\d))?)?)");
    static const QRegularExpression descriptor(R"(#(\w+)\+(\w+))");
    static const QRegularExpression memory("%(?:global|shared|local)");
    FormFrame frame(threads);
    QString code = form;
    for (auto match = placeholder.match(code); match.hasMatch(); match = placeholder.match(code)) {
        QStringList names;
        for (int count = std::max(1, match.captured(3).toInt() / std::max(1, match.captured(4).toInt())); count > 0;
             --count)
            names.append(frame.addRegister(match.captured(2), match.captured(1)));
        code.replace(match.capturedStart(), match.capturedLength(),
                     match.hasCaptured(3) ? '{' + names.join(", ") + '}' : names.first());
    }

    for (auto match = descriptor.match(code); match.hasMatch(); match = descriptor.match(code))
        code.replace(match.capturedStart(), match.capturedLength(),
                     frame.addDescriptor(match.captured(1), match.captured(2)));

    const bool hasMatrices = !frame.matrixKind.isEmpty();
    const int blockThreads = hasMatrices ? 128 : 32;
    const QString kernel = fill("form%1", ptx.size());
    const bool usesMemory = form.contains(memory);
    ptx += (".entry " + kernel + formPrologue + (usesMemory ? memoryPrologue : "") +
            (hasMatrices ? fill(matrixPoolPrologue, matrixPoolBytes) : "") + frame.before + code.replace("; ", ";\n") +
            ";\n" + frame.after + "ret;\n}\n")
               .toUtf8();

    QByteArray values;
    for (int place = 0; place < frame.operands.size(); ++place)
        values += operandValues(frame.operands[place].kind, threads, place, frame.operands.size() == 1);
    const QByteArray scratch = hasMatrices ? operandValues(frame.matrixKind, matrixPoolBytes / 4, 999, false)
                                           : QByteArray(usesMemory ? threads * bytesPerThread : 4, 0);
    return {.launch = {.kernel = kernel,
                       .grid = {threads / blockThreads},
                       .block = {blockThreads},
                       .parameters = {{"operands", values.leftJustified(4, 0), true},
                                      {"results", QByteArray(frame.resultBytes, 0), true},
                                      {"scratch", scratch, true}}},
            .operands = frame.operands,
            .results = frame.results};
}

} // namespace warpdesk::test::differential
