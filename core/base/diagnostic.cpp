#include "core/base/diagnostic.h"

#include <algorithm>

namespace warpdesk {
namespace {

QString codeOf(ErrorKind kind) {
    switch (kind) {
    case ErrorKind::Rejected: return "rejected";
    case ErrorKind::BadInput: return "bad-input";
    case ErrorKind::Missing: return "missing";
    case ErrorKind::TimedOut: return "timed-out";
    case ErrorKind::Stopped: return "stopped";
    case ErrorKind::Unreachable: return "unreachable";
    case ErrorKind::ToolFailed: break;
    }
    return "tool-failed";
}

} // namespace

QString toString(Severity severity) {
    switch (severity) {
    case Severity::Note: return "note";
    case Severity::Warning: return "warning";
    case Severity::Error: break;
    }
    return "error";
}

Diagnostic toDiagnostic(const Error& error, const QString& file) {
    return {.message = error.message, .file = file, .code = codeOf(error.kind), .hint = error.remedy};
}

bool hasErrors(const Diagnostics& diagnostics) {
    return std::ranges::any_of(diagnostics, [](const Diagnostic& one) { return one.severity == Severity::Error; });
}

QString toString(const Diagnostic& diagnostic) {
    QString text = diagnostic.line > 0 ? fill("%1:%2", diagnostic.file, diagnostic.line) : diagnostic.file;
    if (!text.isEmpty())
        text += ": ";
    text += fill("%1: %2", diagnostic.severity, diagnostic.message);
    return diagnostic.hint.isEmpty() ? text : text + "\n  " + diagnostic.hint;
}

} // namespace warpdesk
