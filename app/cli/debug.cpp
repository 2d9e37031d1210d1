#include "app/cli/commands.h"
#include "app/cli/launch_arguments.h"
#include "app/cli/machine.h"
#include "app/cli/outcome.h"
#include "core/debug/debug_session.h"
#include "core/run/findings.h"
#include "core/run/place_words.h"

#include <QRegularExpression>

#include <numeric>

namespace warpdesk::cli {
namespace {

using Coordinates = std::array<qint64, 3>;

struct DebugArguments : LaunchArguments {
    std::optional<CodeLine> line;
    Coordinates block{};
    Coordinates thread{};
    QStringList printed;
    std::optional<std::pair<QString, QList<qint64>>> element; ///< An array and its indices.
};

Result<CodeLine> readCodeLine(const QString& text) {
    if (const int line = text.section(':', -1).toInt(); line > 0)
        return CodeLine{text.section(':', 0, -2), line};
    return fail(ErrorKind::BadInput, fill("\"%1\" is not a line, such as 12 or tile.cuh:12.", text));
}

Result<Coordinates> readCoordinates(const QString& text) {
    static const QRegularExpression form(R"(\A\s*(\d{1,10})(?:\s*[,x]\s*(\d{1,10}))?(?:\s*[,x]\s*(\d{1,10}))?\s*\z)");
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return fail(ErrorKind::BadInput, fill("\"%1\" is not an index, such as 0 or 3,1.", text));
    return Coordinates{match.captured(1).toLongLong(), match.captured(2).toLongLong(), match.captured(3).toLongLong()};
}

Result<std::pair<QString, QList<qint64>>> readElement(const QString& text) {
    static const QRegularExpression form(
        R"(\A\s*([^\[]*[^\[\s])\s*\[\s*(\d{1,18}(?:\s*(?:,|\]\s*\[)\s*\d{1,18})*)\s*\]\s*\z)");
    static const QRegularExpression separator(R"(\D+)");
    const QRegularExpressionMatch match = form.match(text);
    if (!match.hasMatch())
        return fail(ErrorKind::BadInput,
                    fill("\"%1\" is not an element, such as 'out[5]', '2[5]' or 'C[3][4]'.", text));
    QList<qint64> indices;
    for (const QString& index : match.captured(2).split(separator))
        indices.append(index.toLongLong());
    return std::pair(match.captured(1), indices);
}

QList<FlagGroup> debugFlags(DebugArguments& arguments) {
    const QList<Flag> own{
        {"--break", "[FILE:]LINE", "Report each time that the thread is about to execute this line",
         store(arguments.line, readCodeLine)},
        {"--at-block", "X[,Y[,Z]]", "The thread's block; default: 0", store(arguments.block, readCoordinates)},
        {"--at-thread", "X[,Y[,Z]]", "The thread; default: 0", store(arguments.thread, readCoordinates)},
        {"--print", "NAME", "A variable or an expression to report there; repeatable",
         collect(arguments.printed, readText)},
        {"--who-wrote", "ARG[INDEX]", "List the writes to one element, the oldest first",
         store(arguments.element, readElement)}};
    return arguments.withLaunchFlags(own) << remoteFlagGroup(arguments.remotes);
}

Result<qint64> numberAt(const Coordinates& at, const Dim3& size, const char* what, const char* whole) {
    if (at[0] >= size.x || at[1] >= size.y || at[2] >= size.z)
        return fail(ErrorKind::BadInput, fill("There is no %1 %2,%3,%4: the %5 is %6, and indices count from 0.", what,
                                              at[0], at[1], at[2], whole, size));
    return (((at[2] * size.y) + at[1]) * size.x) + at[0];
}

/// One launch under the debugger, and what the command says of it.
class DebugReport {
public:
    DebugReport(const DebugSession::Opening& opening, std::stop_token stop, Outcome& outcome)
        : run_(opening.run), geometry_(opening.run.geometry.value_or(Geometry())), session_(*opening.session),
          stop_(std::move(stop)), outcome_(outcome) {}

    Result<> addStops(const DebugArguments& arguments, CodeLine line) {
        line.file = WD_TRY(session_.fileNamed(line.file.isEmpty() ? run_.build->file : line.file));
        const DebugPlace place{
            {},
            WD_TRY(numberAt(arguments.block, geometry_.grid, "block", "grid")),
            static_cast<int>(WD_TRY(numberAt(arguments.thread, geometry_.block, "thread", "block")))};
        const DebugTraceCall::Reply reply =
            WD_TRY(session_.trace({line, place.block, place.thread, arguments.printed}, stop_));
        QJsonArray stops;
        for (const QStringList& visit : reply.visits) {
            QJsonObject values;
            QStringList words;
            for (qsizetype index = 0; index < arguments.printed.size(); ++index) {
                values.insert(arguments.printed[index], visit.value(index));
                words.append(fill("%1 = %2", arguments.printed[index], visit.value(index)));
            }
            addEntry(stops, line, place, "values", values, words.join(", "));
        }
        outcome_.fields.insert("stops", stops);
        if (stops.isEmpty())
            outcome_.addLine("%1 never comes to %2.", whoIs(place), shortPlace(line.file, line.line));
        finish(reply.findings, reply.count, stops.size(), "stop");
        return {};
    }

    Result<> addWrites(const DebugArguments& arguments, const QString& array, const QList<qint64>& indices) {
        const qint64 block = WD_TRY(numberAt(arguments.block, geometry_.grid, "block", "grid"));
        const qint64 index = indices.size() == 1 ? indices.first() : WD_TRY(flatIndexOf(array, indices));
        const DebugHistoryCall::Reply reply = WD_TRY(session_.history({array, index, block}, stop_));
        QJsonArray writes;
        for (const ElementAccess& write : reply.writes)
            addEntry(writes, write.at, write.place, "value", write.value,
                     fill("%1 = %2", reply.array.nameOf(index), write.value));
        outcome_.fields.insert("writes", writes);
        if (writes.isEmpty())
            outcome_.addLine("Nothing writes %1.", reply.array.nameOf(index));
        finish(reply.findings, reply.count, writes.size(), "write");
        return {};
    }

private:
    Result<qint64> flatIndexOf(const QString& name, const QList<qint64>& indices) {
        const DebugArray array = WD_TRY(session_.arrayNamed(name, stop_));
        if (!std::ranges::equal(indices, array.shape, std::less()))
            return fail(ErrorKind::BadInput, fill("Those indices do not fit %1, whose last element is %2.", array.name,
                                                  array.nameOf(std::reduce(array.shape.begin(), array.shape.end(),
                                                                           qint64{1}, std::multiplies()) -
                                                               1)));
        qint64 index = 0;
        for (qsizetype axis = 0; axis < indices.size(); ++axis)
            index = (index * array.shape[axis]) + indices[axis];
        return index;
    }

    [[nodiscard]] QString whoIs(const DebugPlace& place) const {
        return fill("Thread %1 of block %2", coordinateWords(place.thread, geometry_.block),
                    coordinateWords(place.block, geometry_.grid));
    }

    void addEntry(QJsonArray& entries, const CodeLine& at, const DebugPlace& place, const char* key,
                  const QJsonValue& value, const QString& words) {
        const auto listed = [](const Coordinates& three) { return QJsonArray{three[0], three[1], three[2]}; };
        entries.append(QJsonObject{{"file", at.file},
                                   {"line", at.line},
                                   {"block", listed(coordinatesOf(place.block, geometry_.grid))},
                                   {"thread", listed(coordinatesOf(place.thread, geometry_.block))},
                                   {key, value}});
        outcome_.addLine("%1: %2%3", shortPlace(at.file, at.line), whoIs(place),
                         words.isEmpty() ? words : ": " + words);
    }

    void finish(const QList<Finding>& findings, qint64 count, qint64 listed, const char* noun) {
        const Diagnostics placed = placeFindings(findings, *run_.build);
        outcome_.take(placed, {}, hasErrors(placed) ? std::optional(ErrorKind::Rejected) : std::nullopt);
        if (count > listed)
            outcome_.diagnostics.append(
                {Severity::Warning, fill("Of %1, only the first %2 are listed.", counted(count, noun), listed)});
    }

    const Run& run_;
    Geometry geometry_;
    DebugSession& session_;
    std::stop_token stop_;
    Outcome& outcome_;
};

Result<> executeDebug(const DebugArguments& arguments, Machine& machine, Outcome& outcome) {
    if (!arguments.line && (!arguments.element || !arguments.printed.isEmpty()))
        return fail(ErrorKind::BadInput, "There is no line to stop at.",
                    "Give --break LINE, or ask --who-wrote 'ARG[INDEX]' alone.");
    if (arguments.wantsAllDevices || (arguments.device && arguments.device->kind != DeviceKind::Emulator))
        return fail(ErrorKind::BadInput, "The debugger runs on the emulator alone.", "Leave --device out.");
    const LaunchInput input = WD_TRY(loadLaunch(arguments, machine, outcome));
    const RunRequest request = WD_TRY(runRequestOf(input, DeviceId{DeviceKind::Emulator}, machine));
    const BuildContext context = contextsFor(languageOf(request.build.path), machine.survey, machine.pipeline).first();
    const DebugSession::Opening opening = DebugSession::open(request, context);
    const Run& run = opening.run;
    outcome.take((run.build && run.build->ok() ? run.build->diagnostics : Diagnostics()) + run.diagnostics, run.log,
                 run.failure);
    if (!opening.session)
        return {};
    DebugReport report(opening, context.stop, outcome);
    if (arguments.line)
        WD_TRY(report.addStops(arguments, *arguments.line));
    if (arguments.element)
        WD_TRY(report.addWrites(arguments, arguments.element->first, arguments.element->second));
    outcome.diagnostics += compareDebugBuild(request, context);
    return {};
}

} // namespace

Subcommand debugCommand() {
    return makeCommand({"debug", "Report a thread's variables at a line, or who wrote an element, on the emulator", 1},
                       debugFlags, executeDebug);
}

} // namespace warpdesk::cli
