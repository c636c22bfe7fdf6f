// What a call gives back.
#ifndef TOWNCLOCK_RESULT_HPP
#define TOWNCLOCK_RESULT_HPP

#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

#include "../townclock.h"

namespace townclock {

template <class T = void> class Result;

// Success, or why a call failed.
template <> class [[nodiscard]] Result<void> {
public:
    Result() = default;
    explicit Result(const TownclockError &error) : code_(error.result), message_(error.message) {}

    explicit operator bool() const { return code_ == TOWNCLOCK_OK; }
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

// A value, or why there is none. To ask a failed result for its value ends the program, as above.
template <class T> class [[nodiscard]] Result : public Result<void> {
public:
    Result(Result<void> outcome, T made) : Result<void>(std::move(outcome)), value_(std::move(made)) {}

    const T &value() const & { return Result<void>::value(), value_; }
    T &value() & { return Result<void>::value(), value_; }
    // By value, so that `for (auto id : town.npcs().value())` is safe.
    T value() && { return Result<void>::value(), std::move(value_); }
    T value_or(T otherwise) const { return *this ? value_ : otherwise; }

    const T *operator->() const { return Result<void>::value(), &value_; }
    T *operator->() { return Result<void>::value(), &value_; }

private:
    T value_;
};

} // namespace townclock

#endif
