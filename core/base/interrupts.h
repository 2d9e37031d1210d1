#pragma once

#include <chrono>
#include <future>
#include <stop_token>
#include <thread>

namespace warpdesk {

/// Turns SIGINT, SIGTERM and SIGHUP into a stop request, so that children and scratch folders end in order.
/// Under nohup, SIGHUP stays ignored. A process has one.
class Interrupts {
public:
    /// If this object still lives `patience` after a signal, the program is stuck, and SIGTERM ends it where it is.
    explicit Interrupts(std::chrono::milliseconds patience = std::chrono::seconds(20));
    ~Interrupts();
    Interrupts(const Interrupts&) = delete;
    Interrupts& operator=(const Interrupts&) = delete;

    [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

private:
    std::stop_source source_;
    std::promise<void> ended_;
    std::jthread listener_;
};

} // namespace warpdesk
