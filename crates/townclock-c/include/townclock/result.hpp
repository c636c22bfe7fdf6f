// What a call gives back.
#ifndef TOWNCLOCK_RESULT_HPP
#define TOWNCLOCK_RESULT_HPP

#include <cstdio>
#include <cstdlib>
#include <string>
#include <type_traits>
#include <utility>

#include "../townclock.h"

namespace townclock {

template <class T = void> class Result;

// Success, or why a call failed.
template <> class [[nodiscard]] Result<void> {
public:
    Result() = default;
    explicit Result(const TownclockError &error) : code_(error.result), message_(error.message) {}

    bool ok() const { return code_ == TOWNCLOCK_OK; }
    explicit operator bool() const { return ok(); }
    TownclockResult code() const { return code_; }
    const std::string &message() const { return message_; }

    // For a call that must not fail: if it did, prints the cause and ends the program.
    void value() const {
        if (code_ != TOWNCLOCK_OK) {
            std::fprintf(stderr, "townclock: %s\n", message_.c_str());
            std::abort();
        }
    }

private:
    TownclockResult code_ = TOWNCLOCK_OK;
    std::string message_;
};

namespace detail {

// `if (town.fact("raining"))` would read as a test of the answer, and be one of the call.
class YesOrNo : public Result<void> {
public:
    explicit YesOrNo(Result<void> outcome) : Result<void>(std::move(outcome)) {}

    explicit operator bool() const = delete; // Use ok() for the call, or value() for its answer.
};

template <class T>
using BaseOf = std::conditional_t<
    std::is_same_v<T, bool> || std::is_same_v<T, TownclockValue> || std::is_same_v<T, TownclockRoute>, YesOrNo,
    Result<void>>;

// The base of all that owns a handle.
struct Owner {};

} // namespace detail

// A value, or why there is none. To ask a failed result for its value ends the program, as above.
template <class T> class [[nodiscard]] Result : public detail::BaseOf<T> {
    template <class U> using IfOwner = std::enable_if_t<std::is_base_of_v<detail::Owner, U>>;

public:
    Result(Result<void> outcome, T made) : detail::BaseOf<T>(std::move(outcome)), value_(std::move(made)) {}

    const T &value() const & { return Result<void>::value(), value_; }
    T &value() & { return Result<void>::value(), value_; }
    // By value, so that `for (auto id : town.npcs().value())` is safe.
    T value() && { return Result<void>::value(), std::move(value_); }
    T value_or(T otherwise) const { return this->ok() ? value_ : otherwise; }

    const T *operator->() const & { return Result<void>::value(), &value_; }
    T *operator->() & { return Result<void>::value(), &value_; }
    // A handle in a temporary would be freed before the texts that it gave out are read.
    template <class U = T, class = IfOwner<U>> T *operator->() && = delete; // Keep the result in a variable.

private:
    T value_;
};

} // namespace townclock

#endif
