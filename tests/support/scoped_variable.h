#pragma once

#include <QByteArray>

#include <utility>

namespace warpdesk::test {

/// Sets an environment variable for as long as it lives.
class ScopedVariable {
public:
    ScopedVariable(QByteArray name, const QByteArray& value) : name_(std::move(name)), before_(qgetenv(name_)) {
        qputenv(name_, value);
    }
    ~ScopedVariable() { before_.isNull() ? qunsetenv(name_) : qputenv(name_, before_); }
    Q_DISABLE_COPY_MOVE(ScopedVariable)

private:
    QByteArray name_;
    QByteArray before_;
};

} // namespace warpdesk::test
