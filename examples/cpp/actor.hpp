// A puppet, as an engine would have it: a position, and a state machine that walks, works and idles.
#pragma once

#include <string>
#include <tuple>

#include "units.hpp"

struct Task {
    enum class Kind { None, Idle, Walk, Work };

    Kind kind = Kind::None;
    const char *workstation = nullptr;
    int32_t spot = -1;
    const char *activity = nullptr;

    // It follows from the status alone, which is why a new actor needs nothing from a save.
    // The town has already settled who gets which spot, so a claim never fails.
    static Task from(const townclock::Status &status) {
        switch (status.state) {
        case TOWNCLOCK_STATE_WALKING:
            return {Kind::Walk, status.place, status.spot, nullptr};
        case TOWNCLOCK_STATE_PERFORMING:
            return {Kind::Work, status.place, status.spot, status.activity};
        default:
            return {Kind::Idle, nullptr, -1, nullptr};
        }
    }

    // Equal texts have equal addresses.
    bool operator!=(const Task &other) const {
        return std::tie(kind, workstation, spot, activity) !=
               std::tie(other.kind, other.workstation, other.spot, other.activity);
    }

    std::string describe() const {
        const std::string where = (workstation ? workstation : "") + (spot >= 0 ? " #" + std::to_string(spot) : "");
        return kind == Kind::Walk   ? "walks to " + where
               : kind == Kind::Work ? "claims " + where + " to " + (activity ? activity : "wait")
                                    : "idles";
    }
};

struct Actor {
    Vector position;
    Task task;
    // As of the last frame.
    TownclockState state = TOWNCLOCK_STATE_NONE;
};
