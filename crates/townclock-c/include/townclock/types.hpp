// Arguments and answers. Those that derive from a C struct set its `size`, and leave its other fields to you.
#ifndef TOWNCLOCK_TYPES_HPP
#define TOWNCLOCK_TYPES_HPP

#include <array>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../townclock.h"

namespace townclock {

using Moment = TownclockMoment;
using Position = std::array<double, 3>;

using Coordinates = TownclockCoordinates;
using Date = TownclockDate;
using Drift = TownclockDrift;
using Event = TownclockEvent;
using Issue = TownclockIssue;
using NamedValue = TownclockNamedValue;
using Route = TownclockRoute;
using RoutePoint = TownclockRoutePoint;

// These texts, like all that a handle gives out, last as long as that handle.
using Names = std::vector<const char *>;
using NamedValues = std::vector<NamedValue>;

// A text argument. It borrows a text that has an owner, and keeps a temporary std::string alive. So does
// every type in this file that is made from one.
class Text {
    std::shared_ptr<const std::string> kept_;

public:
    Text(const char *text = nullptr) : chars(text) {}
    Text(const std::string &text) : chars(text.c_str()) {}
    Text(std::string &&text) : kept_(std::make_shared<const std::string>(std::move(text))), chars(kept_->c_str()) {}
    Text(const std::string &&text) : Text(std::string(text)) {}

    const char *chars;
};

// "town/bench", or {"town", {3, 4, 0}}.
struct At : TownclockAt {
    At(const char *text) : TownclockAt{text, nullptr, {}} {}
    At(const std::string &text) : At(text.c_str()) {}
    At(std::string &&text) : TownclockAt{}, text_(std::move(text)) { location = text_.chars; }
    At(const std::string &&text) : At(std::string(text)) {}
    At(Text id, const Position &point)
        : TownclockAt{nullptr, id.chars, {point[0], point[1], point[2]}}, text_(std::move(id)) {}

private:
    Text text_;
};

// true, 3, 2.5 or "rain".
struct Value : TownclockValue {
    Value(const TownclockValue &value) : TownclockValue(value) {}
    Value(const char *value) : TownclockValue{TOWNCLOCK_VALUE_KIND_TEXT, false, {}, 0, value} {}
    Value(const std::string &value) : Value(value.c_str()) {}
    Value(std::string &&value) : Value("") {
        text_ = std::move(value);
        text = text_.chars;
    }
    Value(const std::string &&value) : Value(std::string(value)) {}
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>> Value(T value) : TownclockValue{} {
        if constexpr (std::is_same_v<T, bool>) {
            kind = TOWNCLOCK_VALUE_KIND_BOOLEAN;
            boolean = value;
        } else {
            kind = TOWNCLOCK_VALUE_KIND_NUMBER;
            number = static_cast<double>(value);
        }
    }

private:
    Text text_;
};

template <class T> struct Sized : T {
    Sized() : T{} { this->size = sizeof(T); }
};

using CheckOptions = Sized<TownclockCheckOptions>;
using Files = Sized<TownclockFiles>;
using Options = Sized<TownclockOptions>;
using Override = Sized<TownclockOverride>;
using Search = Sized<TownclockSearch>;

struct Hold : Sized<TownclockHold> {
    static Hold named(Text text) {
        Hold hold;
        hold.name = text.chars;
        hold.name_ = std::move(text);
        return hold;
    }

private:
    Text name_;
};

struct Observer : Sized<TownclockObserver> {
    static Observer of(Text id) {
        Observer observer;
        observer.world = id.chars;
        observer.world_ = std::move(id);
        return observer;
    }

    Observer within(const Position &centre, double distance) const {
        Observer observer = *this;
        observer.has_radius = true;
        observer.radius = distance;
        for (size_t axis = 0; axis < centre.size(); ++axis) {
            observer.position[axis] = centre[axis];
        }
        return observer;
    }

private:
    Text world_;
};

} // namespace townclock

#endif
