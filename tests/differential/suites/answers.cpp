#include "tests/differential/suites/answers.h"

#include "core/os/files.h"
#include "tests/differential/suites/values.h"

#include <QCryptographicHash>

#include <cmath>

namespace warpdesk::test::differential {
namespace {

constexpr int shownDifferences = 8;

QByteArray digestAnswer(const QByteArray& results) {
    return '#' + QCryptographicHash::hash(results, QCryptographicHash::Md5).left(8).toHex();
}

struct Number {
    double value = 0;
    double lastPlace = 0;
    bool isFinite = false;
};

Number numberOf(quint64 bits, int totalBits, int fractionBits) {
    const int exponents = 1 << (totalBits - fractionBits - 1);
    const int exponent = static_cast<int>(bits >> fractionBits) % exponents;
    const quint64 unit = quint64{1} << fractionBits;
    const double lastPlace = std::ldexp(1.0, std::max(exponent, 1) - (exponents / 2 - 1) - fractionBits);
    const double size = static_cast<double>(bits % unit + (exponent > 0 ? unit : 0)) * lastPlace;
    return {bits >> (totalBits - 1) != 0 ? -size : size, lastPlace, exponent != exponents - 1};
}

bool isWithin(const Tolerance& tolerance, const QString& kind, quint64 ours, quint64 theirs) {
    if (kind.endsWith("x2"))
        return isWithin(tolerance, kind.chopped(2), ours & 0xffff, theirs & 0xffff) &&
               isWithin(tolerance, kind.chopped(2), ours >> 16, theirs >> 16);
    static const QHash<QString, int> fractionBits{{"f16", 10}, {"bf16", 7}, {"f32", 23}, {"f64", 52}};
    if (ours == theirs || !fractionBits.contains(kind))
        return ours == theirs;
    const Number actual = numberOf(ours, 8 * bytesOf(kind), fractionBits[kind]);
    const Number expected = numberOf(theirs, 8 * bytesOf(kind), fractionBits[kind]);
    const double allowed = std::max(
        {tolerance.absolute, tolerance.relative * std::abs(expected.value), tolerance.units * expected.lastPlace});
    return actual.isFinite && expected.isFinite && std::abs(actual.value - expected.value) <= allowed;
}

QString operandsAt(const Case& tested, int index) {
    QString text;
    for (const Column& column : tested.operands.mid(0, 5)) {
        const QByteArray bytes = tested.launch.parameters[column.parameter].bytes.mid(column.offset);
        text += ' ' + QString::number(elementAt(bytes, index, bytesOf(column.kind)), 16);
    }
    return text.isEmpty() ? text : ", from" + text;
}

} // namespace

QByteArray answerLine(const Case& tested, const QByteArray& results, bool wantsValues) {
    return (wantsValues || tested.tolerance ? qCompress(results).toBase64() : digestAnswer(results)) + '\t' +
           tested.name.toUtf8() + '\n';
}

QHash<QString, QByteArray> readAnswers(const QString& path) {
    QHash<QString, QByteArray> answers;
    for (const QByteArray& line : readFile(path).value_or(QByteArray()).split('\n'))
        if (const QByteArrayList fields = line.trimmed().split('\t'); fields.size() == 2)
            answers[toString(fields[1])] = fields[0];
    return answers;
}

QString disagreement(const Case& tested, const QByteArray& results, const QByteArray& answer) {
    if (answer.isEmpty())
        return "No answer is recorded.";
    if (answer.startsWith('#'))
        return digestAnswer(results) == answer ? "" : "The digests differ. Answers recorded with --values show where.";
    const QByteArray recorded = qUncompress(QByteArray::fromBase64(answer));
    if (recorded.size() != results.size())
        return fill("%1 bytes are recorded, not %2.", recorded.size(), results.size());
    if (recorded == results)
        return {};
    QStringList differences;
    qsizetype offset = 0;
    for (qsizetype place = 0; place < tested.results.size(); ++place) {
        const Column& column = tested.results[place];
        const int bytes = bytesOf(column.kind);
        for (int index = 0; index < column.count; ++index) {
            const quint64 ours = elementAt(QByteArrayView(results).sliced(offset), index, bytes);
            const quint64 theirs = elementAt(QByteArrayView(recorded).sliced(offset), index, bytes);
            if (ours == theirs ||
                (tested.tolerance && isWithin(*tested.tolerance, column.kind.section('_', -1), ours, theirs)))
                continue;
            differences.append(fill("  result %1[%2] is %3, on the GPU %4%5", place, index, QString::number(ours, 16),
                                    QString::number(theirs, 16), operandsAt(tested, index)));
        }
        offset += qsizetype{column.count} * bytes;
    }
    if (differences.isEmpty())
        return {};
    QString text = counted(differences.size(), "difference") + ':';
    for (qsizetype index = 0; index < differences.size(); index += differences.size() / shownDifferences + 1)
        text += '\n' + differences[index];
    return text;
}

} // namespace warpdesk::test::differential
