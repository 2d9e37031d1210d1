#include "core/native/output_capture.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace warpdesk::native {

OutputCapture::OutputCapture(int descriptor) : descriptor_(descriptor) {
    std::array ends{-1, -1};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0)
        return;
    std::fflush(nullptr);
    original_ = ::fcntl(descriptor_, F_DUPFD_CLOEXEC, 3);
    ::dup2(ends[1], descriptor_);
    ::close(ends[1]);
    pipe_ = ends[0];
    reader_ = std::jthread([this] { drain(); });
}

OutputCapture::~OutputCapture() {
    finish();
}

void OutputCapture::drain() {
    std::array<char, 65536> buffer;
    for (ssize_t count = 0; (count = ::read(pipe_, buffer.data(), buffer.size())) != 0;) {
        if (count > 0)
            text_.append(buffer.data(), std::min<qsizetype>(count, maxBytes - text_.size()));
        else if (errno != EINTR)
            return;
    }
}

QByteArray OutputCapture::finish() {
    if (reader_.joinable()) {
        std::fflush(nullptr);
        // That closes the pipe's only writing end, which ends the reader.
        ::dup2(original_, descriptor_);
        reader_.join();
        ::close(original_);
        ::close(pipe_);
    }
    return std::exchange(text_, {});
}

} // namespace warpdesk::native
