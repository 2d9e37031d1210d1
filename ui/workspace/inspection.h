#pragma once

#include "core/inspect/sass/sass_flow.h"
#include "ui/workspace/builder.h"
#include "ui/workspace/kernel_finder.h"
#include "ui/workspace/origin.h"

#include <QPointer>

namespace warpdesk {

/// The machine code of one build, with what it says about the source.
struct SassState {
    Snapshot of;
    QString only; ///< The one function that was disassembled, in a module of many.
    Disassembly code;
    QHash<QString, QList<int>> spillLines;        ///< By function, indexes into its lines.
    QHash<QString, QString> reallocatedRegisters; ///< By kernel.
    QHash<QString, QList<Loop>> loops;            ///< By the symbol of a kernel.
    Diagnostics advisories;
    Log log;
    std::optional<Error> problem;
};

/// Where the cursor is, in the terms that the source, the PTX and the SASS share.
struct Focus {
    enum class Pane { None, Source, Ptx, Sass, Flow };

    Pane from = Pane::None;
    std::optional<SourceLine> source;
    int ptxLine = 0;      ///< In the module; 0 where unknown.
    QList<int> ptxLines;  ///< Sorted, for a block or a loop.
    QList<int> sassLines; ///< Indexes into the selected kernel's SASS.
};

/// What the user is looking at in the selected target: the kernel, its machine code and the linked line.
class Inspection : public QObject {
    Q_OBJECT
public:
    Inspection(Builder& builder, Machine& machine);

    /// The demangled name, which unlike the symbol is the same in every build. Empty where there is no kernel.
    [[nodiscard]] QString kernelName() const { return builder_.kernelName(); }
    /// The kernels to choose from: those of the last whole build, and any that only a newer preview has.
    [[nodiscard]] const QStringList& kernelNames() const { return kernelNames_; }
    /// The selected kernel in that build, or null.
    [[nodiscard]] const Kernel* kernelIn(const Snapshot& snapshot) const { return snapshot.kernel(kernelName()); }
    /// The build that lists the kernels: the last whole build, or a preview if only that has the selected kernel.
    [[nodiscard]] Snapshot listed() const;
    void selectKernel(const QString& demangled);

    [[nodiscard]] bool showsWholeModule() const { return showsWholeModule_; }
    void setShowsWholeModule(bool whole);

    /// Null until a build of the subject has been disassembled. It stays, stale, while the next one is on its way.
    [[nodiscard]] const std::shared_ptr<const SassState>& sass() const { return sass_; }
    /// The selected kernel in that, or null.
    [[nodiscard]] const SassFunction* selectedSass() const;
    /// What `setmaxnreg` makes of its registers there, as in "40 or 232". Empty for most kernels.
    [[nodiscard]] QString reallocatedRegisters() const;
    [[nodiscard]] bool isDisassembling() const { return job_.isRunning(); }
    void stop() { job_.stop(); }
    /// The latest build's findings, with those of the last run and the SASS advisories if they are of that build.
    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    void setRunFindings(const Origin& origin, const Diagnostics& findings);

    [[nodiscard]] const Focus& focus() const { return focus_; }
    void setFocus(const Focus& focus);
    /// The source's line numbers mean nothing to a build from before the last edit.
    [[nodiscard]] bool focusAppliesTo(const Snapshot& snapshot) const {
        return snapshot && (focus_.from != Focus::Pane::Source || !builder_.isStale(snapshot));
    }

Q_SIGNALS:
    /// What the panels of code and figures show may have changed: the build, its staleness, or the part selected.
    void resultsChanged();
    void kernelNamesChanged();
    void selectedKernelChanged();
    void showsWholeModuleChanged();
    void sassChanged();
    void disassemblingChanged();
    void diagnosticsChanged();
    void focusChanged();

private:
    void update();
    [[nodiscard]] QStringList listKernelNames() const;
    void updateDiagnostics();
    void disassemble();
    void setSass(std::shared_ptr<const SassState> sass);
    void followCursorIntoKernel();

    Builder& builder_;
    Machine& machine_;
    KernelFinder finder_;
    QStringList kernelNames_;
    QString announcedKernel_; ///< `kernelName` as of the last `selectedKernelChanged`.
    /// The cursor moved while the build was stale, so the kernel under it must be looked up again in the next build.
    bool cursorAwaitsBuild_ = false;
    bool showsWholeModule_ = false;
    std::shared_ptr<const SassState> sass_;
    std::pair<std::shared_ptr<const Build>, QString> requested_;
    Focus focus_;
    Origin ran_;
    Diagnostics runFindings_;
    Diagnostics diagnostics_;
    LatestJob job_;
};

} // namespace warpdesk
