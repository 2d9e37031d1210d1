#include "core/counters/ncu_pages.h"

#include "core/serial/table.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace warpdesk {
namespace {

constexpr auto cellSeparator = R"(",")";

/// ncu quotes every cell, but does not escape the quotes within one. Its own messages are no rows.
QList<QStringList> rowsOf(const QByteArray& page) {
    QList<QStringList> rows;
    for (const QString& line : QString::fromUtf8(page).split('\n'))
        if (const qsizetype end = line.lastIndexOf('"'); line.startsWith('"') && end > 0)
            rows.append(line.sliced(1, end - 1).split(cellSeparator));
    return rows;
}

/// One row, by the titles of its columns.
struct PageRow {
    const QStringList& titles;
    const QStringList& cells;

    [[nodiscard]] QString text(const QString& title) const { return cells.value(titles.indexOf(title)); }

    [[nodiscard]] std::optional<double> number(const QString& title) const {
        // No counter comes near this, and below it sums and products stay finite.
        constexpr double largest = 1e18;
        bool isNumber = false;
        const double value = text(title).remove(',').toDouble(&isNumber);
        return isNumber && value >= 0 && value < largest ? std::optional(value) : std::nullopt;
    }

    [[nodiscard]] qint64 count(const QString& title) const {
        constexpr double largest = 1e13;
        return std::llround(std::min(number(title).value_or(0), largest));
    }
};

QList<CounterFigure> figuresIn(const PageRow& row) {
    using enum CounterFigure::Unit;
    static const QList<TableRow> wanted = readTable(":/tables/counter-figures.tsv");
    static const QHash<QString, std::pair<CounterFigure::Unit, double>> units{
        {"", {Count, 1}}, {"ns", {Seconds, 1e9}}, {"%", {Fraction, 100}}, {"byte/s", {BytesPerSecond, 1}}};
    QList<CounterFigure> figures;
    for (const TableRow& figure : wanted)
        if (const auto value = row.number(figure["metric"])) {
            const auto [unit, divisor] = units[figure["unit"]];
            figures.append({figure["key"], figure["title"], figure["metric"], unit, *value / divisor});
        }
    return figures;
}

/// Per cycle. As in Nsight Compute, an instruction on halves counts for both of a pair.
QList<RooflinePoint> arithmeticIn(const PageRow& row) {
    static const QRegularExpression tensorPath(
        R"(\A(sm__ops_path_tensor_(?:op_\w+_)?src_([a-z]+\d+)\w*)\.sum\.peak_sustained\z)");
    QList<RooflinePoint> points;
    for (const auto& [title, letter, width] : {std::tuple("FP32", "f", 1), {"FP64", "d", 1}, {"FP16", "h", 2}}) {
        const auto rate = [&row, letter = letter](const char* operation) {
            return row
                .number(
                    fill("smsp__sass_thread_inst_executed_op_%1%2_pred_on.sum.per_cycle_elapsed", letter, operation))
                .value_or(0);
        };
        const auto peak = row.number(fill("sm__sass_thread_inst_executed_op_%1fma_pred_on.sum.peak_sustained", letter));
        points.append({title, width * (rate("add") + rate("mul") + 2 * rate("fma")), width * 2 * peak.value_or(0)});
    }
    // A product is counted under its instruction, and again under its types with the peak of sparse products.
    RooflinePoint tensor;
    for (const QString& title : row.titles)
        if (const auto path = tensorPath.match(title); path.hasMatch()) {
            const RooflinePoint point{"Tensor " + path.captured(2).toUpper(),
                                      row.number(path.captured(1) + ".sum.per_cycle_elapsed").value_or(0),
                                      row.number(title).value_or(0)};
            if (point.operationsPerSecond > tensor.operationsPerSecond * 1.01)
                tensor = point;
        }
    return points << tensor;
}

std::optional<Roofline> rooflineIn(const PageRow& row) {
    const double hertz = row.number("sm__cycles_elapsed.avg.per_second").value_or(0);
    Roofline roofline{row.number("dram__bytes.sum.per_second").value_or(0),
                      row.number("dram__bytes.sum.peak_sustained").value_or(0) *
                          row.number("dram__cycles_elapsed.avg.per_second").value_or(0)};
    for (const auto& [title, done, peak] : arithmeticIn(row))
        if (done * hertz >= 1 && peak * hertz >= 1)
            roofline.points.append({title, done * hertz, peak * hertz});
    std::ranges::stable_sort(roofline.points, std::greater(), [](const RooflinePoint& point) {
        return point.operationsPerSecond / point.peakOperationsPerSecond;
    });
    if (roofline.points.isEmpty() || roofline.bytesPerSecond < 1 || roofline.peakBytesPerSecond < 1)
        return std::nullopt;
    return roofline;
}

CountedInstruction instructionIn(const PageRow& row) {
    static const QRegularExpression stallColumn(R"(\Astall_(\w+)\z)");
    CountedInstruction instruction{.text = row.text("Source").trimmed()};
    Counters& counters = instruction.counters;
    counters.instructions = row.count("Instructions Executed");
    counters.activeLanes = row.count("Thread Instructions Executed");
    counters.sectors = row.count("L2 Theoretical Sectors Global");
    counters.idealSectors = row.count("L2 Theoretical Sectors Global Ideal");
    counters.globalRequests = counters.sectors > 0 ? counters.instructions : 0;
    counters.bankConflicts = row.count("L1 Wavefronts Shared Excessive");
    counters.sharedRequests = row.count("L1 Wavefronts Shared") > 0 ? counters.instructions : 0;
    for (const QString& title : row.titles)
        if (const auto stall = title.startsWith("stall_") ? stallColumn.match(title) : QRegularExpressionMatch();
            stall.hasMatch() && row.count(title) > 0)
            instruction.stalls.samples.insert(stall.captured(1), row.count(title));
    return instruction;
}

/// By an instruction's address, as the pages spell it.
QHash<QString, SourceLine> placesIn(const QByteArray& linesPage, HardwareCounters& counters) {
    QHash<QString, SourceLine> places;
    SourceLine current;
    qsizetype columns = 0;
    for (const QStringList& cells : rowsOf(linesPage)) {
        if (cells.first() == "File Path") {
            current = {cells.sliced(1).join(cellSeparator)};
        } else if (cells.first() == "Line No") {
            columns = cells.size();
        } else if (cells.first().toInt() > 0) {
            current.line = cells.first().toInt();
            counters.sourceTexts.insert(
                {current.file, current.line},
                cells.mid(1, std::max<qsizetype>(cells.size() - columns, 0) + 1).join(cellSeparator));
        } else if (cells.first().isEmpty() && current.line > 0 && !places.contains(cells.value(2))) {
            places.insert(cells.value(2), current);
        }
    }
    return places;
}

} // namespace

Result<QList<HardwareCounters>> parseRawPage(const QByteArray& page) {
    const QList<QStringList> rows = rowsOf(page);
    QList<HardwareCounters> launches;
    // The second row has the units.
    for (const QStringList& cells : rows.mid(2)) {
        const PageRow row{rows.first(), cells};
        if (!row.text("Kernel Name").isEmpty())
            launches.append(
                {row.text("Kernel Name"), row.text("device__attribute_display_name"), figuresIn(row), rooflineIn(row)});
    }
    if (launches.isEmpty())
        return fail(ErrorKind::BadInput, "The report of Nsight Compute has no launch of a kernel.");
    return launches;
}

void addSourcePages(const QByteArray& sassPage, const QByteArray& linesPage, HardwareCounters& counters) {
    constexpr quint64 longestFunction = 1 << 30;
    const QHash<QString, SourceLine> places = placesIn(linesPage, counters);
    QString function;
    QStringList titles;
    std::optional<quint64> start;
    // ncu prints each function of a launch twice.
    QSet<QString> seen;
    for (const QStringList& cells : rowsOf(sassPage)) {
        if (cells.first() == "Kernel Name") {
            function = cells.value(1);
            start.reset();
        } else if (cells.first() == "Address") {
            titles = cells;
        } else if (cells.first().startsWith("0x") && !seen.contains(cells.first())) {
            seen.insert(cells.first());
            const quint64 address = cells.first().toULongLong(nullptr, 16);
            start = start.value_or(address);
            CountedInstruction& instruction = counters.instructions.emplace_back(instructionIn({titles, cells}));
            instruction.function = function;
            instruction.address = static_cast<int>((address - *start) % longestFunction);
            instruction.source = places.value(cells.first());
        }
    }
}

} // namespace warpdesk
