#pragma once

#include <QStringList>

namespace warpdesk {

/// A string literal in a Python script, with what its place tells of its use.
struct PythonString {
    QString text;
    /// From the outside in: the functions that it is defined in, the variable that it is assigned to, and the calls,
    /// keyword arguments and dictionary keys that it stands under.
    QStringList names;
    QList<int> brackets;     ///< Those around it, from the outside in. Each of the script's has its own number.
    QList<int> branches;     ///< The same for the blocks of if, elif and else.
    bool isComputed = false; ///< A part of it is filled in or added at run time.
    bool isChosen = false;   ///< It is one side of a conditional expression.
};

/// In their order, without docstrings and dictionary keys. The script is only read, and need not be valid.
[[nodiscard]] QList<PythonString> pythonStrings(const QString& script);

} // namespace warpdesk
