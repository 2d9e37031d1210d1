#pragma once

#include "core/emulator/debug/debugged_kernel.h"

namespace warpdesk::emulator {

/// An object in memory, or else bytes.
struct Value {
    TypeId type = debuginfo::voidType;
    std::optional<quint64> address; ///< A generic one.
    QByteArray bytes;
    bool pointsToType = false;       ///< It is a pointer that an expression made, and `type` is its target.
    std::optional<std::size_t> slot; ///< Of the register that holds it.
};

/// The variables and the memory of one thread. An Error that is Rejected says in a few words why a value is not to be
/// had at this moment; one that is BadInput holds at any.
class ThreadValues {
public:
    /// The frame may be another thread's, which is in the same calls.
    ThreadValues(const DebuggedKernel& kernel, const ThreadState& thread, const StackFrame& frame)
        : kernel_(kernel), thread_(thread), frame_(frame) {}

    [[nodiscard]] const ValueTypes& types() const { return kernel_.types; }
    /// A variable, a member of `this`, a register, or one of CUDA's built-in names.
    [[nodiscard]] Result<Value> named(const QString& name) const;
    [[nodiscard]] Result<QByteArray> bytesOf(const Value& value) const;
    [[nodiscard]] Result<Value> memberOf(const Value& whole, const debuginfo::Member& member) const;
    [[nodiscard]] Result<Value> partOf(const Value& whole, TypeId type, qint64 offset) const;
    /// What a pointer points to, or an array's first element.
    [[nodiscard]] Result<Value> targetOf(const Value& value) const;
    /// From there to the end of its variable; empty for an address that is in none.
    [[nodiscard]] std::span<const std::byte> memoryAt(quint64 address) const;
    [[nodiscard]] const ThreadState& thread() const { return thread_; }

private:
    [[nodiscard]] std::optional<Value> builtIn(const QString& name) const;
    [[nodiscard]] Result<Value> variable(const debuginfo::ScopeVariable& variable) const;
    [[nodiscard]] Result<Value> located(const debuginfo::Location& location,
                                        const debuginfo::ScopeVariable& variable) const;
    [[nodiscard]] Result<Value> inRegister(QByteArrayView name, TypeId type, bool isKnownToBeSet) const;
    [[nodiscard]] Result<Value> referentOf(const Value& value) const;
    [[nodiscard]] int ptxLine() const { return kernel_.program.code[thread_.instructionIn(frame_.depth)].line; }

    const DebuggedKernel& kernel_;
    ThreadState thread_;
    StackFrame frame_;
};

[[nodiscard]] QByteArray bytesOfBits(quint64 bits, qint64 size);
/// Of the first 8.
[[nodiscard]] quint64 bitsOfBytes(QByteArrayView bytes);

} // namespace warpdesk::emulator
