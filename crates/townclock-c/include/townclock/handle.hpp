// How the wrapper owns a handle, and calls with it. Games need nothing from here but `get`.
#ifndef TOWNCLOCK_HANDLE_HPP
#define TOWNCLOCK_HANDLE_HPP

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "result.hpp"

namespace townclock::detail {

template <class Function, class... Args> Result<> call(Function function, Args... args) {
    TownclockError error;
    return function(args..., &error) == TOWNCLOCK_OK ? Result<>() : Result<>(error);
}

// It can be moved but not copied. Every call on an empty one fails with TOWNCLOCK_NULL_POINTER.
template <class Raw, void (*Free)(Raw *)> class Handle : public Owner {
public:
    Handle() = default;
    // Takes over a handle that C made.
    explicit Handle(Raw *raw) : raw_(raw) {}

    explicit operator bool() const { return raw_ != nullptr; }
    Raw *get() { return raw_.get(); }
    const Raw *get() const { return raw_.get(); }

protected:
    template <class Function, class... Args> Result<> change(Function function, Args... args) {
        return call(function, get(), args...);
    }

    template <class T, class Function, class... Args> Result<T> change_for(Function function, Args... args) {
        T made{};
        Result<> outcome = change(function, args..., &made);
        return {std::move(outcome), made};
    }

    template <class T, class Function, class... Args> Result<T> one(Function function, Args... args) const {
        T made{};
        Result<> outcome = call(function, get(), args..., &made);
        return {std::move(outcome), made};
    }

    template <class T, class Function, class... Args> Result<T> record(Function function, Args... args) const {
        T made{};
        Result<> outcome = call(function, get(), args..., &made, sizeof made);
        return {std::move(outcome), made};
    }

    template <class T, class Function, class... Args>
    Result<std::optional<T>> optional_record(Function function, Args... args) const {
        T made{};
        bool exists = false;
        Result<> outcome = call(function, get(), args..., &made, sizeof made, &exists);
        return {std::move(outcome), exists ? std::optional<T>(made) : std::nullopt};
    }

    // Grows `items` if it must. Passing the same one again saves both allocating and asking twice.
    template <class Items, class Ask> static Result<> fill(Items &items, Ask ask) {
        items.resize(items.capacity() < 64 ? 64 : items.capacity());
        size_t count = 0;
        Result<> outcome = ask(items.data(), items.size(), &count);
        if (outcome.code() == TOWNCLOCK_SHORT_BUFFER) {
            items.resize(count + 1); // text needs its NUL
            outcome = ask(items.data(), items.size(), &count);
        }
        items.resize(outcome ? count : 0);
        return outcome;
    }

    template <class T, class Function, class... Args>
    Result<> fill_records(std::vector<T> &items, Function function, Args... args) const {
        return fill(items, [&](T *data, size_t capacity, size_t *count) {
            return call(function, get(), args..., data, sizeof(T), capacity, count);
        });
    }

    template <class T, class Function, class... Args>
    Result<std::vector<T>> records(Function function, Args... args) const {
        std::vector<T> items;
        Result<> outcome = fill_records(items, function, args...);
        return {std::move(outcome), std::move(items)};
    }

    template <class Items, class Function, class... Args> Result<Items> list(Function function, Args... args) const {
        Items items;
        Result<> outcome = fill(items, [&](auto... buffer) { return call(function, get(), args..., buffer...); });
        return {std::move(outcome), std::move(items)};
    }

private:
    struct Deleter {
        void operator()(Raw *raw) const { Free(raw); }
    };
    std::unique_ptr<Raw, Deleter> raw_;
};

} // namespace townclock::detail

#endif
