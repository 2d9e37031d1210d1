#include "core/native/guarded_launch.h"

#include "core/launch/protocol/timing_sampler.h"
#include "core/native/output_capture.h"
#include "core/native/repeated_launch.h"

#include <QRandomGenerator>

#include <algorithm>

#include <unistd.h>

namespace warpdesk::native {
namespace {

constexpr qint64 zoneBytes = Accelerator::guardZoneBytes;

/// Each buffer has its own, so that a copy from one zone to another shows. Read as floats of any width, these are
/// numbers of a few units, which arithmetic changes; it would keep a NaN, and a huge number would swallow a sum.
QByteArray guardPattern(qsizetype argument) {
    QRandomGenerator random(static_cast<quint32>(argument));
    QByteArray pattern(zoneBytes, 0x40);
    for (qsizetype at = 0; at < zoneBytes; at += 2)
        pattern[at] = static_cast<char>(random.bounded(0x21, 0xff));
    return pattern;
}

/// One launch, and what it holds on the device.
class GuardedLaunch {
public:
    GuardedLaunch(const LoadedKernel& loaded, const LaunchCall& call, const QList<QByteArray>& inputs,
                  const ProgressObserver& onProgress, LaunchReport& report)
        : loaded_(loaded), call_(call), inputs_(inputs), symbols_(call.symbols), onProgress_(onProgress),
          report_(report),
          margin_(
              loaded.device.accelerator() != nullptr &&
                      std::ranges::none_of(call.arguments, [](const Argument& one) { return one.address.has_value(); })
                  ? zoneBytes
                  : 0),
          buffers_(static_cast<std::size_t>(inputs.size())) {}

    Result<> upload() {
        onProgress_({"Copying to the device"});
        WD_TRY(loaded_.module.restoreVariables());
        for (qsizetype index = 0; index < inputs_.size(); ++index)
            if (isBuffer(index))
                WD_TRY(uploadBuffer(index));
        WD_TRY(makeTensorMaps());
        return setVariables();
    }

    Result<> bind() {
        std::vector<DeviceArgument> arguments;
        for (qsizetype index = 0; index < inputs_.size() && call_.arguments[index].isParameter(); ++index) {
            const Argument& argument = call_.arguments[index];
            arguments.push_back({argument.name, isBuffer(index) ? QByteArray() : inputs_[index], memoryOf(index),
                                 margin_, argument.kind == Argument::Kind::LocalMemory ? argument.size() : 0});
        }
        return loaded_.kernel.bind(call_.shape, arguments);
    }

    [[nodiscard]] LaunchBuffers takeBuffers() { return std::move(buffers_); }

    Result<> run() {
        WD_TRY(bind());
        onProgress_({LaunchCall::running});
        return loaded_.kernel.run(DeviceKernel::Purpose::Results, onProgress_, report_.kernel);
    }

    Result<> download() {
        if (!report_.kernel.isComplete)
            return {};
        onProgress_({"Copying from the device"});
        report_.buffers.resize(inputs_.size());
        for (qsizetype index = 0; index < inputs_.size(); ++index)
            if (isBuffer(index))
                WD_TRY(downloadBuffer(index));
        return {};
    }

    Result<> time() {
        // Caches and launch latency mean nothing to a kernel this long, and nobody wants to wait for it again.
        constexpr double longKernelSeconds = 1;
        Accelerator* const accelerator = loaded_.device.accelerator();
        QList<Finding>& findings = report_.kernel.findings;
        if (accelerator == nullptr || !call_.timing ||
            !std::ranges::all_of(findings, std::identity(), &Finding::isWarning))
            return {};
        timing_.kernel = measurementOf({report_.kernel.seconds});
        if (timing_.kernel.median < longKernelSeconds) {
            WD_TRY(noteChangedVariables());
            const OutputCapture repeatedOutput(STDOUT_FILENO);
            const Result<> timed =
                timeKernel(*accelerator, loaded_.kernel, *call_.timing, changed_, onProgress_, timing_);
            // Only a lack of memory leaves the device and the results as good as they were.
            if (!timed && timed.error().kind == ErrorKind::BadInput) {
                findings.append({.code = "not-timed",
                                 .isWarning = true,
                                 .message = "The kernel was not timed. " + timed.error().message});
                return {};
            }
            WD_TRY(timed);
        }
        report_.timing = timing_;
        return {};
    }

private:
    [[nodiscard]] bool isBuffer(qsizetype index) const { return call_.arguments[index].kind == Argument::Kind::Buffer; }
    [[nodiscard]] DeviceMemory* memoryOf(qsizetype index) const {
        return buffers_[static_cast<std::size_t>(index)].get();
    }

    Result<> uploadBuffer(qsizetype index) {
        const Argument& argument = call_.arguments[index];
        const QByteArray input = inputs_[index];
        auto& memory = buffers_[static_cast<std::size_t>(index)];
        const bool staysUnwritten = argument.buffer.fill == BufferSpec::Fill::Empty &&
                                    loaded_.device.accelerator() == nullptr && call_.shape.checks == Checks::All;
        memory = WD_TRY(loaded_.device.allocate({argument.name, input.size() + 2 * margin_,
                                                 sizeOf(argument.buffer.type), argument.address, staysUnwritten}));
        if (margin_ > 0) {
            const QByteArray pattern = guardPattern(index);
            for (const qint64 offset : {qint64{0}, margin_ + input.size()})
                WD_TRY(memory->write(offset, pattern));
        }
        QElapsedTimer clock;
        clock.start();
        if (!staysUnwritten)
            WD_TRY(memory->write(margin_, input));
        timing_.uploadSeconds += secondsOf(clock);
        return argument.pointer ? storePointer(*argument.pointer, memory->pointerTo(margin_)) : Result<>();
    }

    /// In pieces, since fresh memory for a copy of a large input costs more than the copying.
    static Result<bool> hasChanged(const DeviceRegion& region) {
        constexpr qint64 pieceBytes = qint64{2} << 20;
        QByteArray piece;
        for (qint64 done = 0; done < region.initial.size(); done += pieceBytes) {
            piece.resize(std::min<qint64>(pieceBytes, region.initial.size() - done));
            WD_TRY(region.memory->read(region.offset + done, piece));
            if (piece != QByteArrayView(region.initial).sliced(done, piece.size()))
                return true;
        }
        return false;
    }

    Result<> downloadBuffer(qsizetype index) {
        const DeviceRegion region{memoryOf(index), margin_, inputs_[index]};
        if (margin_ > 0)
            WD_TRY(checkGuardZones(index, *region.memory));
        if (const auto finding = region.memory->leftUnwritten(); finding && !call_.arguments[index].isReadOnly)
            report_.kernel.findings.append(*finding);
        if (margin_ > 0 && !WD_TRY(hasChanged(region)))
            return {};
        QByteArray bytes(region.initial.size(), 0);
        QElapsedTimer clock;
        clock.start();
        WD_TRY(region.memory->read(margin_, bytes));
        const double seconds = secondsOf(clock);
        if (bytes == region.initial)
            return {};
        timing_.downloadSeconds += seconds;
        changed_.append(region);
        report_.buffers[index] = {.isChanged = true, .bytes = bytes};
        return {};
    }

    Result<> storePointer(const PointerPlace& place, const QByteArray& address) {
        if (address.isEmpty())
            return fail(ErrorKind::BadInput,
                        "This device does not tell its addresses, so a struct cannot point to a buffer.",
                        "Give the buffer a parameter of its own.");
        const bool isInValue = place.argument >= 0 && place.argument < inputs_.size() &&
                               (!isBuffer(place.argument) ||
                                std::ranges::count(call_.tensorMaps, place.argument, &PassedTensorMap::parameter) > 0);
        QByteArray* const holder = !place.symbol.isEmpty() ? &symbols_[place.symbol]
                                   : isInValue             ? &inputs_[place.argument]
                                                           : nullptr;
        if (holder == nullptr || !writeAddress(*holder, place.offset, address))
            return fail(ErrorKind::BadInput, "The launch has no place for the address of one of its buffers.");
        return {};
    }

    Result<> makeTensorMaps() {
        for (const PassedTensorMap& passed : call_.tensorMaps) {
            if (!passed.fits(inputs_))
                continue;
            QByteArray& holder = inputs_[passed.parameter];
            const QByteArray map = WD_TRY(loaded_.device.encode(passed.placedIn(holder)));
            holder.replace(passed.offset, TensorMap::bytes, map);
            if (isBuffer(passed.parameter))
                WD_TRY(memoryOf(passed.parameter)->write(margin_ + passed.offset, map));
        }
        return {};
    }

    Result<> setVariables() {
        for (const auto& [symbol, value] : symbols_.asKeyValueRange()) {
            const std::unique_ptr<DeviceMemory> memory = WD_TRY(loaded_.module.variable(symbol));
            WD_TRY(memory->write(0, value.left(memory->size())));
        }
        for (const QString& symbol : call_.timing ? loaded_.variables : QStringList()) {
            auto memory = loaded_.module.variable(symbol);
            // The assembler drops what no kernel uses.
            if (!memory)
                continue;
            QByteArray initial((*memory)->size(), Qt::Uninitialized);
            WD_TRY((*memory)->read(0, initial));
            variables_.emplace_back(std::move(*memory), initial);
        }
        return {};
    }

    Result<> noteChangedVariables() {
        for (const auto& [memory, initial] : variables_) {
            QByteArray bytes(initial.size(), Qt::Uninitialized);
            WD_TRY(memory->read(0, bytes));
            if (bytes != initial)
                changed_.append({memory.get(), 0, initial});
        }
        return {};
    }

    Result<> checkGuardZones(qsizetype index, DeviceMemory& memory) {
        const Argument& argument = call_.arguments[index];
        const qint64 size = inputs_[index].size();
        const QByteArray pattern = guardPattern(index);
        QByteArray zone(zoneBytes, Qt::Uninitialized);
        for (const qint64 start : {-zoneBytes, size}) {
            WD_TRY(memory.read(zoneBytes + start, zone));
            if (zone == pattern)
                continue;
            const qint64 first = std::ranges::mismatch(zone, pattern).in1 - zone.begin();
            const qint64 last = zone.rend() - std::mismatch(zone.rbegin(), zone.rend(), pattern.rbegin()).first - 1;
            const qint64 width = sizeOf(argument.buffer.type);
            const auto element = [&](qint64 offset) { return start / width + offset / width; };
            const QString elements = element(first) == element(last)
                                         ? fill("element %1", element(first))
                                         : fill("elements %1 to %2", element(first), element(last));
            report_.kernel.findings.append(
                {.code = "out-of-bounds",
                 .message = fill("The kernel wrote %1 of %2 (argument %3), which has %4: %5.",
                                 start < 0 ? "before the start" : "past the end", argument.name, argument.number,
                                 counted(size / width, "element"), elements),
                 .hint = "Check the kernel's bounds against the buffer's length."});
        }
        return {};
    }

    const LoadedKernel& loaded_;
    const LaunchCall& call_;
    // The values among these get the addresses of the buffers that they point to.
    QList<QByteArray> inputs_;
    QMap<QString, QByteArray> symbols_;
    const ProgressObserver& onProgress_;
    LaunchReport& report_;
    qint64 margin_; ///< The size of each guard zone. Buffers at given addresses leave no room for those.
    LaunchBuffers buffers_;
    std::vector<std::pair<std::unique_ptr<DeviceMemory>, QByteArray>> variables_; ///< With their first values.
    QList<DeviceRegion> changed_;
    Timing timing_;
};

} // namespace

Result<LaunchBuffers> setUpLaunch(const LoadedKernel& loaded, const LaunchCall& call, const QList<QByteArray>& inputs) {
    const ProgressObserver ignore = [](const Progress&) {};
    LaunchReport report;
    GuardedLaunch launch(loaded, call, inputs, ignore, report);
    WD_TRY(launch.upload());
    WD_TRY(launch.bind());
    return launch.takeBuffers();
}

Result<> launchGuarded(const LoadedKernel& loaded, const LaunchCall& call, const QList<QByteArray>& inputs,
                       const ProgressObserver& onProgress, LaunchReport& report) {
    auto launch = std::make_unique<GuardedLaunch>(loaded, call, inputs, onProgress, report);
    Result<> done;
    for (const auto step : {&GuardedLaunch::upload, &GuardedLaunch::run, &GuardedLaunch::download}) {
        QElapsedTimer clock;
        clock.start();
        done = (launch.get()->*step)();
        if (!done)
            break;
        report.stepSeconds.append(secondsOf(clock));
    }
    if (done)
        done = launch->time();
    // Freeing memory would wait for a kernel that is still running. The parent ends this process instead.
    if (!done)
        std::ignore = launch.release();
    return done;
}

} // namespace warpdesk::native
