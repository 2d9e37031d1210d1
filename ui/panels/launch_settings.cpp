#include "ui/panels/launch_settings.h"
#include "core/launch/grouping.h"

#include <QLocale>

#include <cmath>

namespace warpdesk {
namespace {

using Section = LaunchSetting::Section;

LaunchSetting shownWith(const QList<Grouping>& groupings, LaunchSetting setting) {
    setting.groupings = groupings;
    return setting;
}

LaunchSetting dimensionSetting(LaunchSetting setting, std::optional<Dim3> LaunchSpec::* member) {
    setting.help += " Write X, X,Y or X,Y,Z, each above zero.";
    setting.text = [member](const LaunchSpec& launch) {
        return launch.*member ? toString(*(launch.*member)) : QString();
    };
    setting.store = [member](LaunchSpec& launch, const QString& text) {
        const std::optional<Dim3> dim = Dim3::parse(text);
        if (dim || text.isEmpty())
            launch.*member = dim;
        return dim || text.isEmpty();
    };
    return setting;
}

/// `field` leads from a launch to a number of zero or more, which may be optional.
template <typename Number, typename Field>
LaunchSetting numberSetting(LaunchSetting setting, Field field) {
    setting.text = [field](LaunchSpec launch) {
        LaunchSpec defaults;
        const std::optional<Number> value = field(launch);
        return value == std::optional<Number>(field(defaults))
                   ? QString()
                   : QString::number(static_cast<double>(*value), 'g', std::integral<Number> ? 18 : 12);
    };
    setting.store = [field](LaunchSpec& launch, const QString& text) {
        LaunchSpec defaults;
        bool isNumber = false;
        const double value = text.toDouble(&isNumber);
        const bool isValid =
            isNumber && value >= 0 && value < 1e15 && (!std::integral<Number> || value == std::floor(value));
        if (isValid)
            field(launch) = static_cast<Number>(value);
        else if (text.isEmpty())
            field(launch) = field(defaults);
        return isValid || text.isEmpty();
    };
    return setting;
}

} // namespace

Grouping groupingOf(const LaunchSpec& launch) {
    return launch.grid ? Grouping::Explicit : launch.block ? Grouping::Implicit : Grouping::Automatic;
}

void regroup(LaunchSpec& launch, Grouping grouping, const BuildRequest& build) {
    const Dim3 extent = launch.grid.value_or(launch.size.value_or(Dim3()));
    const Dim3 block = launch.block.value_or(extent.y > 1 ? Dim3{16, 16} : Dim3{256});
    const auto times = [](int a, int b) { return static_cast<int>(std::min<qint64>(qint64{a} * b, INT_MAX)); };
    const Dim3 size =
        launch.grid ? Dim3{times(extent.x, block.x), times(extent.y, block.y), times(extent.z, block.z)} : extent;
    launch.block = grouping == Grouping::Automatic ? std::nullopt : std::optional(block);
    launch.size = size;
    launch.grid.reset();
    if (grouping == Grouping::Explicit) {
        const Dim3 threads = threadsFor(launch, build.options.compile.macros, {build.text}).value_or(size);
        launch.grid = gridCovering(threads, block).value_or(Dim3());
        launch.size.reset();
        launch.guard = false;
        launch.perThread.clear();
    }
}

QList<LaunchSetting> launchSettings() {
    using enum Grouping;
    return {
        shownWith(
            {Automatic, Implicit},
            dimensionSetting({Section::Grouping, "Size", {}, "The problem's size; the grid is rounded up to cover it."},
                             &LaunchSpec::size)),
        shownWith({Explicit}, dimensionSetting({Section::Grouping, "Grid", {}, "Blocks."}, &LaunchSpec::grid)),
        shownWith({Implicit, Explicit},
                  dimensionSetting({Section::Grouping, "Block", {}, "Threads in a block."}, &LaunchSpec::block)),
        {Section::Grouping,
         "Per thread",
         "1",
         "How many elements one thread takes in each dimension: numbers or the names of macros, such as WORK,WORK.",
         [](const LaunchSpec& launch) { return launch.perThread.join(','); },
         [](LaunchSpec& launch, const QString& text) {
             launch.perThread = QString(text).remove(' ').split(',', Qt::SkipEmptyParts);
             return true;
         },
         {Automatic, Implicit}},
        numberSetting<double>({Section::Verify, "Relative error", "by type",
                               "The error allowed, as a fraction of the expected value, such as 1e-5."},
                              [](LaunchSpec& launch) -> auto& { return launch.tolerance.relative; }),
        numberSetting<double>({Section::Verify, "Absolute error", "by type",
                               "The error allowed on top of the relative one, such as 1e-8."},
                              [](LaunchSpec& launch) -> auto& { return launch.tolerance.absolute; }),
        numberSetting<qint64>({Section::More, "Dynamic shared", "0", "A number of bytes for each block."},
                              [](LaunchSpec& launch) -> auto& { return launch.dynamicSharedBytes; }),
        dimensionSetting({Section::More, "Cluster", "none", "Blocks in a cluster, from sm_90."}, &LaunchSpec::cluster),
        numberSetting<qint64>({Section::More, "Bytes moved", "from the buffers",
                               "The number of bytes that the kernel reads and writes, for its bandwidth."},
                              [](LaunchSpec& launch) -> auto& { return launch.bytesMoved; }),
        numberSetting<double>({Section::More, "Time-out", QString::number(LaunchSpec().timeoutSeconds),
                               "The number of seconds after which the kernel is ended."},
                              [](LaunchSpec& launch) -> auto& { return launch.timeoutSeconds; }),
    };
}

} // namespace warpdesk
