// A puppet, as an engine would have it: a position, and a state machine that walks, works and idles.
#pragma once

#include <string>

#include "units.hpp"

class Actor {
public:
    enum class Task { Idle, Walk, Work };

    // The town has already settled who gets which spot, so a claim never fails. The task follows from
    // the status alone: that is why a new actor needs nothing from a save. Returns whether it changed.
    bool take_up(const townclock::Status &status) {
        const std::string before = describe();
        task_ = status.state == TOWNCLOCK_STATE_WALKING      ? Task::Walk
                : status.state == TOWNCLOCK_STATE_PERFORMING ? Task::Work
                                                             : Task::Idle;
        workstation_ = status.place ? status.place : "";
        workstation_ += status.spot >= 0 ? " #" + std::to_string(status.spot) : "";
        activity_ = status.activity ? status.activity : "wait";
        return describe() != before;
    }

    std::string describe() const {
        switch (task_) {
        case Task::Walk:
            return "walks to " + workstation_;
        case Task::Work:
            return "claims " + workstation_ + " to " + activity_;
        default:
            return "idles";
        }
    }

    Vector position;
    TownclockState state = TOWNCLOCK_STATE_NONE;

private:
    Task task_ = Task::Idle;
    std::string workstation_, activity_;
};
