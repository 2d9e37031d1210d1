#pragma once

#include "ui/editor/code_view.h"
#include "ui/workspace/workspace.h"

namespace warpdesk {

class EditTracker;

/// Edits one document, and shows on it what the build found.
class SourceEditor : public CodeView {
    Q_OBJECT
public:
    SourceEditor(Document& document, Workspace& workspace);

    [[nodiscard]] Document& document() const { return document_; }
    [[nodiscard]] QList<int> linesMarked(Severity severity) const;
    [[nodiscard]] QList<int> spillLines() const;
    [[nodiscard]] QString helpAt(int position) const override;
    void restyle() override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    // Offsets from the first free marker and indicator; those before it are the Severity values.
    static constexpr int spillMark = 3;

    void styleMarks();
    [[nodiscard]] QList<int> linesWith(int marker) const;
    [[nodiscard]] bool isThisFile(const QString& path) const;
    /// This file as the build's line information spells it, which for a header is the path that led to it.
    [[nodiscard]] QString pathIn(const Build& build) const;
    void takeReplacedText();
    [[nodiscard]] Document::Place place() const;
    void takePlace();
    void showDiagnostics();
    void underline(const Diagnostic& diagnostic);
    /// Each line's first error stands below it, as one line that fits the editor's width.
    void annotateErrors();
    void showBands();
    void showPressure();
    void publishFocus();
    [[nodiscard]] QList<int> linesInFocus() const;

    Document& document_;
    Workspace& workspace_;
    EditTracker* edits_;
    Diagnostics diagnostics_;
    bool isReplacing_ = false;
};

} // namespace warpdesk
