// A running town.
#ifndef TOWNCLOCK_TOWN_HPP
#define TOWNCLOCK_TOWN_HPP

#include "calls.hpp"
#include "content.hpp"

namespace townclock {

using Bytes = std::vector<uint8_t>;
using Snapshot = detail::Handle<TownclockSnapshot, townclock_snapshot_free>;

class LoadReport : public detail::Handle<TownclockLoadReport, townclock_load_report_free> {
public:
    using Handle::Handle;

    Result<bool> content_changed() const { return one<bool>(townclock_load_report_content_changed); }
    Result<std::vector<LoadNote>> notes() const & { return records<LoadNote>(townclock_load_report_notes); }
    // The notes would outlive their texts: keep the report in a variable.
    void notes() const && = delete;
};

// Most of its methods are in calls.hpp.
class Town : public detail::Calls {
public:
    using Calls::Calls;

    // townclock_town_new.
    static Result<Town> new_game(const Content &content, const Options &options = {}) {
        TownclockTown *town = nullptr;
        Result<> outcome = detail::call(townclock_town_new, content.get(), &options, &town);
        return {std::move(outcome), Town(town)};
    }
    static Result<Town> from_save(const Content &content, const void *bytes, size_t length,
                                  const Options &options = {}, LoadReport *report = nullptr) {
        TownclockTown *town = nullptr;
        TownclockLoadReport *found = nullptr;
        Result<> outcome = detail::call(townclock_town_from_save, content.get(), bytes, length, &options, &town,
                                        report ? &found : nullptr);
        if (report) {
            *report = LoadReport(found);
        }
        return {std::move(outcome), Town(town)};
    }
    Result<Town> clone() const { return make<Town, TownclockTown>(townclock_town_clone); }

    // The clock. An empty town's says 0.
    Moment now() const { return Calls::now().value_or(0); }
    Result<bool> prepare(uint32_t budget_micros) { return change_for<bool>(townclock_prepare, budget_micros); }
    Result<Moment> parse_moment(Text text) const { return one<Moment>(townclock_parse_moment, text.chars); }
    Result<std::string> format_moment(Moment moment) const {
        return list<std::string>(townclock_format_moment, moment);
    }
    Result<Date> date(Moment moment) const & { return record<Date>(townclock_date, moment); }

    // Drawing. These replace what the vector holds, and keep its memory for the next frame.
    Result<> take_events(std::vector<Event> &events) & {
        constexpr size_t batch = 32;
        for (size_t taken = 0;;) {
            size_t count = 0;
            events.resize(taken + batch);
            Result<> outcome = change(townclock_take_events, &events[taken], sizeof(Event), batch, &count);
            events.resize(taken += count);
            if (count < batch) {
                return outcome;
            }
        }
    }
    Result<> puppets(std::vector<Puppet> &into) const & { return fill_records(into, townclock_puppets); }
    Result<> dots(std::vector<Dot> &into) const & { return fill_records(into, townclock_dots); }

    Result<Drift> drift(Text npc) const { return record<Drift>(townclock_drift, npc.chars); }

    Result<> set_override(Text npc, TownclockSource source, const Override &what) {
        return change(townclock_set_override, npc.chars, source, &what);
    }

    // Questions.
    Result<std::string> why(Text npc, TownclockFormat format = TOWNCLOCK_FORMAT_TEXT) const {
        return list<std::string>(townclock_why, npc.chars, format);
    }
    Result<std::string> why_at(Text npc, Moment moment, TownclockFormat format = TOWNCLOCK_FORMAT_TEXT) const {
        return list<std::string>(townclock_why_at, npc.chars, moment, format);
    }
    Result<std::vector<Spell>> find(const Search &search) const & { return records<Spell>(townclock_find, &search); }
    Result<Route> route(const At &from, const At &to, Text npc = {}) const {
        return record<Route>(townclock_route, from, to, npc.chars);
    }
    Result<std::vector<RoutePoint>> route_points(const At &from, const At &to, Text npc = {}) const & {
        return records<RoutePoint>(townclock_route_points, from, to, npc.chars);
    }
    Result<Route> route_at(Moment leaves, const At &from, const At &to, Text npc = {}) const {
        return record<Route>(townclock_route_at, leaves, from, to, npc.chars);
    }
    Result<std::vector<RoutePoint>> route_points_at(Moment leaves, const At &from, const At &to, Text npc = {}) const & {
        return records<RoutePoint>(townclock_route_points_at, leaves, from, to, npc.chars);
    }
    Result<std::vector<RoutePoint>> current_route(Text npc) const & {
        return records<RoutePoint>(townclock_current_route, npc.chars);
    }

    // Saves. Keep the vector: a save that does not fit it is made twice.
    Result<> save(Bytes &into) const {
        return fill(into, [this](auto... buffer) { return detail::call(townclock_save, get(), buffer...); });
    }
    Result<LoadReport> load(const void *bytes, size_t length) {
        TownclockLoadReport *report = nullptr;
        Result<> outcome = change(townclock_load, bytes, length, &report);
        return {std::move(outcome), LoadReport(report)};
    }
    Result<LoadReport> reload(const Content &content) {
        TownclockLoadReport *report = nullptr;
        Result<> outcome = change(townclock_reload, content.get(), &report);
        return {std::move(outcome), LoadReport(report)};
    }
    Result<Snapshot> snapshot() const { return make<Snapshot, TownclockSnapshot>(townclock_snapshot); }
    Result<> restore(const Snapshot &earlier) { return change(townclock_restore, earlier.get()); }
    Result<std::string> stop_recording() {
        std::string script;
        Result<> outcome = fill(script, [this](auto... buffer) { return change(townclock_stop_recording, buffer...); });
        return {std::move(outcome), std::move(script)};
    }
    Result<> serve_viewer(uint16_t port = 0) { return change(townclock_serve_viewer, port); }

    // These give texts, which would be freed before they are read: keep the town in a variable.
    void date(Moment) const && = delete;
    void puppets(std::vector<Puppet> &) const && = delete;
    void dots(std::vector<Dot> &) const && = delete;
    void find(const Search &) const && = delete;
    void route_points(const At &, const At &, Text = {}) const && = delete;
    void route_points_at(Moment, const At &, const At &, Text = {}) const && = delete;
    void current_route(Text) const && = delete;

private:
    template <class Kept, class Made, class Function> Result<Kept> make(Function function) const {
        Made *made = nullptr;
        Result<> outcome = detail::call(function, get(), &made);
        return {std::move(outcome), Kept(made)};
    }
};

} // namespace townclock

#endif
