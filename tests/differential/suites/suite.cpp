#include "tests/differential/suites/suite.h"

#include "core/launch/signature/tensor_map_text.h"
#include "tests/differential/suites/form_kernel.h"
#include "tests/differential/suites/values.h"
#include "tests/support/builds.h"

#include <QDir>
#include <QRegularExpression>

#include <cmath>

namespace warpdesk::test::differential {
namespace {

/// A line for each choice of each "<a|b>". "<T:a|b>" also puts its choice wherever "<T>" stands.
QStringList expandChoices(const QString& line) {
    static const QRegularExpression group(R"(<(?:([A-Z]):)?([^<>]*\|[^<>]*)>)");
    const QRegularExpressionMatch match = group.match(line);
    if (!match.hasMatch())
        return {line};
    QStringList lines;
    for (const QString& choice : match.captured(2).split('|')) {
        QString chosen = QString(line).replace(match.capturedStart(), match.capturedLength(), choice);
        lines += expandChoices(chosen.replace('<' + match.captured(1) + '>', choice));
    }
    return lines;
}

/// The lines without comments, and with "<name>" as the line "name = text" defined it.
QStringList readSuiteLines(const QString& name) {
    static const QRegularExpression definition(R"(\A(\w+) = (.*))");
    QString text = toString(readTextFile(dataPath(name + ".txt")).value().text);
    QMap<QString, QString> definitions;
    QStringList lines;
    for (QString line : text.remove('\r').replace("\n    ", " ").split('\n', Qt::SkipEmptyParts)) {
        if (line.startsWith('#'))
            continue;
        for (const auto& [word, meaning] : definitions.asKeyValueRange())
            line.replace('<' + word + '>', meaning);
        if (const QRegularExpressionMatch match = definition.match(line); match.hasMatch())
            definitions[match.captured(1)] = match.captured(2);
        else
            lines += expandChoices(line);
    }
    return lines;
}

QByteArray headerFor(const QString& version, const QString& target) {
    return fill(".version %1\n.target %2\n.address_size 64\n", version, target).toUtf8();
}

/// "absolute 2^-20.5 units 2".
Tolerance parseTolerance(const QString& text) {
    const QStringList words = text.split(' ');
    const auto bound = [&](const char* name) {
        const QString number = words.contains(name) ? words.value(words.indexOf(name) + 1) : "0";
        return number.startsWith("2^") ? std::exp2(number.mid(2).toDouble()) : number.toDouble();
    };
    return {bound("absolute"), bound("relative"), bound("units")};
}

/// "$kind*N" is a buffer of random values, "&kind*N" one of zeros for the results, and "@kind*N" one of random values
/// that are results too.
void addBuffer(Case& tested, QChar role, const QString& kind, int count, std::optional<PointerPlace> pointer = {}) {
    QList<emulator::Launch::Parameter>& parameters = tested.launch.parameters;
    if (role != '$')
        tested.results.append({.kind = kind, .parameter = parameters.size(), .count = count});
    parameters.append({role + kind,
                       role == '&' ? QByteArray(count * bytesOf(kind), 0)
                                   : randomValues(kind, count, static_cast<int>(parameters.size())),
                       true, std::move(pointer)});
}

/// The tensor is as in "$whole_f16[8,64]".
void addTensor(Case& tested, int parameter, const TensorMapText& text) {
    const QString kind = text.tensor.mid(1).section('[', 0, 0);
    const ElementType type = elementTypeNamed(kind.section('_', -1).replace('s', 'i')).value();
    QList<qint64> shape;
    qint64 bytes = sizeOf(type);
    for (const QString& extent : text.tensor.section('[', 1).chopped(1).split(',')) {
        shape.append(extent.toInt());
        bytes *= shape.last();
    }
    tested.launch.tensorMaps.append({.parameter = parameter, .map = tensorMapOf(text, type, shape).value()});
    addBuffer(tested, text.tensor.front(), kind, static_cast<int>(bytes / bytesOf(kind)), PointerPlace{parameter});
}

/// "kernel GRID[/CLUSTER] BLOCK SHARED_BYTES ARGUMENT…", where an argument is a buffer, "tensormap(…)", "null" for a
/// null pointer, or an int.
Case parseLaunch(const QString& line) {
    const QStringList words = line.split(' ');
    Case tested{.launch = {.kernel = words[0],
                           .grid = Dim3::parse(words[1].section('/', 0, 0)).value(),
                           .block = Dim3::parse(words[2]).value(),
                           .dynamicSharedBytes = words[3].toInt()}};
    if (words[1].contains('/'))
        tested.launch.cluster = Dim3::parse(words[1].section('/', 1)).value();
    QList<emulator::Launch::Parameter>& parameters = tested.launch.parameters;
    QMap<int, TensorMapText> maps;
    for (const QString& word : words.mid(4)) {
        const int value = word.toInt();
        if (const auto map = TensorMapText::parse(word)) {
            maps[static_cast<int>(parameters.size())] = *map;
            parameters.append({"map", QByteArray(TensorMap::bytes, 0)});
        } else if (word.contains('*')) {
            addBuffer(tested, word.front(), word.mid(1).section('*', 0, 0), word.section('*', 1).toInt());
        } else {
            parameters.append({word, word == "null" ? QByteArray(8, 0)
                                                    : QByteArray(reinterpret_cast<const char*>(&value), sizeof value)});
        }
    }
    for (const auto& [parameter, map] : maps.asKeyValueRange())
        addTensor(tested, parameter, map);
    return tested;
}

} // namespace

QString dataPath(const QString& relative) {
    return sourcePath("tests/data/differential/" + relative);
}

QStringList suiteNames(const QString& folder) {
    QStringList names;
    for (const QFileInfo& file : QDir(dataPath(folder)).entryInfoList({"*.txt"}))
        names.append(folder + '/' + file.baseName());
    return names;
}

Suite loadSuite(const QString& name) {
    Suite suite{.ptx = headerFor("8.7", "sm_90")};
    int threads = 2048;
    for (const QString& line : readSuiteLines(name)) {
        const QStringList words = line.split(' ');
        if (words.first() == "build") {
            suite.source = dataPath(QFileInfo(name).path() + '/' + words[1]);
            suite.options.compile.extraFlags = words.mid(2);
        } else if (words.first() == "header") {
            suite.ptx = headerFor(words[1], words[2]);
        } else if (words.first() == "arch") {
            suite.options.architectures = {Architecture::parse(words[1]).value()};
        } else if (words.first() == "threads") {
            threads = words[1].toInt();
        } else {
            const QString text = line.section(" ~ ", 0, 0);
            Case tested = suite.source.isEmpty() ? addFormKernel(text, threads, suite.ptx) : parseLaunch(text);
            tested.name = text;
            if (text != line)
                tested.tolerance = parseTolerance(line.section(" ~ ", 1));
            suite.cases.append(std::move(tested));
        }
    }
    return suite;
}

Build buildSuite(const Suite& suite) {
    return suite.source.isEmpty() ? buildText("forms.ptx", suite.ptx, suite.options)
                                  : buildFile(suite.source, suite.options);
}

QByteArray resultsOf(const Case& tested, const QList<QByteArray>& buffers) {
    QByteArray results;
    for (const Column& column : tested.results)
        results += buffers[column.parameter].mid(column.offset, column.count * bytesOf(column.kind));
    return results;
}

} // namespace warpdesk::test::differential
