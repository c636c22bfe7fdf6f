// Arguments and answers. Those that derive from a C struct set its `size`, and leave its other fields to you.
#ifndef TOWNCLOCK_TYPES_HPP
#define TOWNCLOCK_TYPES_HPP

#include <array>
#include <string>
#include <type_traits>

#include "../townclock.h"

namespace townclock {

using Moment = TownclockMoment;
using Position = std::array<double, 3>;

using Coordinates = TownclockCoordinates;
using Date = TownclockDate;
using Dot = TownclockDot;
using Drift = TownclockDrift;
using Event = TownclockEvent;
using Issue = TownclockIssue;
using LoadNote = TownclockLoadNote;
using NamedValue = TownclockNamedValue;
using Puppet = TownclockPuppet;
using Route = TownclockRoute;
using RoutePoint = TownclockRoutePoint;
using Spell = TownclockSpell;
using Status = TownclockStatus;
using Step = TownclockStep;

// A text argument. Like every type in this file, it borrows its text.
struct Text {
    Text(const char *text = nullptr) : chars(text) {}
    Text(const std::string &text) : chars(text.c_str()) {}

    const char *chars;
};

// "town/bench", or {"town", {3, 4, 0}}.
struct At : TownclockAt {
    At(const char *text) : TownclockAt{text, nullptr, {}} {}
    At(const std::string &text) : At(text.c_str()) {}
    At(Text id, const Position &point) : TownclockAt{nullptr, id.chars, {point[0], point[1], point[2]}} {}
};

// true, 3, 2.5 or "rain".
struct Value : TownclockValue {
    Value(const TownclockValue &value) : TownclockValue(value) {}
    Value(const char *value) : TownclockValue{TOWNCLOCK_VALUE_KIND_TEXT, false, {}, 0, value} {}
    Value(const std::string &value) : Value(value.c_str()) {}
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>> Value(T value) : TownclockValue{} {
        if constexpr (std::is_same_v<T, bool>) {
            kind = TOWNCLOCK_VALUE_KIND_BOOLEAN;
            boolean = value;
        } else {
            kind = TOWNCLOCK_VALUE_KIND_NUMBER;
            number = static_cast<double>(value);
        }
    }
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
        return hold;
    }
};

struct Observer : Sized<TownclockObserver> {
    static Observer of(Text id) {
        Observer observer;
        observer.world = id.chars;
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
};

} // namespace townclock

#endif
