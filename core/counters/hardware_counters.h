#pragma once

#include "core/launch/protocol/profile.h"
#include "core/ptx/source_map.h"

#include <QMap>

/// What Nsight Compute measured of one launch.
namespace warpdesk {

/// How often warps were sampled in each state, by the keys of resources/tables/stall-reasons.tsv.
struct Stalls {
    struct Reason {
        QString key;
        QString title;
        QString meaning;
        qint64 samples = 0;
    };

    QMap<QString, qint64> samples;

    Stalls& operator+=(const Stalls& more);
    [[nodiscard]] qint64 total() const;
    /// The commonest first.
    [[nodiscard]] QList<Reason> reasons() const;
};

struct CountedInstruction {
    QString function; ///< Mangled.
    int address = 0;  ///< From the function's start.
    QString text;
    SourceLine source; ///< Line 0 where it is unknown.
    Counters counters;
    Stalls stalls;
};

struct CountedLine {
    SourceLine source;
    Counters counters;
    Stalls stalls;
    QList<qsizetype> instructions; ///< Indexes into the launch's.
};

/// One row of resources/tables/counter-figures.tsv.
struct CounterFigure {
    enum class Unit { Count, Seconds, Fraction, BytesPerSecond };

    QString key;
    QString title;
    QString metric; ///< Nsight Compute's name for it.
    Unit unit = Unit::Count;
    double value = 0;
};

/// One kind of arithmetic on the roofline.
struct RooflinePoint {
    QString title; ///< "FP32".
    double operationsPerSecond = 0;
    double peakOperationsPerSecond = 0;
};

struct Roofline {
    double bytesPerSecond = 0; ///< Of the DRAM, as is the next.
    double peakBytesPerSecond = 0;
    QList<RooflinePoint> points; ///< The kinds that the kernel used, the busiest first.

    /// Operations per byte.
    [[nodiscard]] double intensityOf(const RooflinePoint& point) const {
        return point.operationsPerSecond / bytesPerSecond;
    }
};

struct HardwareCounters {
    QString kernel; ///< Mangled.
    QString device;
    QList<CounterFigure> figures; ///< Those that the report has.
    std::optional<Roofline> roofline;
    QList<CountedInstruction> instructions;             ///< None unless the report has source counters.
    QMap<std::pair<QString, int>, QString> sourceTexts; ///< By file and line, where the report has them.

    /// Null if the report lacks it.
    [[nodiscard]] const CounterFigure* figure(const QString& key) const;
    [[nodiscard]] Stalls stalls() const;
    /// By file and line. The instructions that have no line share one entry.
    [[nodiscard]] QList<CountedLine> lines() const;
};

} // namespace warpdesk
