#pragma once

#include <QByteArray>

#include <thread>

namespace warpdesk::native {

/// Takes what the process writes to one of its standard streams, which is where drivers put a kernel's printf.
class OutputCapture {
public:
    static constexpr qsizetype maxBytes = qsizetype{16} << 20;

    explicit OutputCapture(int descriptor);
    ~OutputCapture();
    Q_DISABLE_COPY_MOVE(OutputCapture)

    /// Gives the stream back, and returns the first `maxBytes` that were written.
    QByteArray finish();

private:
    void drain();

    int descriptor_;
    int original_ = -1;
    int pipe_ = -1;
    QByteArray text_;
    std::jthread reader_;
};

} // namespace warpdesk::native
