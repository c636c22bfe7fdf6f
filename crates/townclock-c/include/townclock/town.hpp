// A running town.
#ifndef TOWNCLOCK_TOWN_HPP
#define TOWNCLOCK_TOWN_HPP

#include "content.hpp"

namespace townclock {

using Bytes = std::vector<uint8_t>;
using NamedValues = std::vector<NamedValue>;
using Snapshot = detail::Handle<TownclockSnapshot, townclock_snapshot_free>;

class LoadReport : public detail::Handle<TownclockLoadReport, townclock_load_report_free> {
public:
    using Handle::Handle;

    Result<bool> content_changed() const { return one<bool>(townclock_load_report_content_changed); }
    Result<std::vector<LoadNote>> notes() const & { return records<LoadNote>(townclock_load_report_notes); }
    // The notes would outlive their texts: keep the report in a variable.
    void notes() && = delete;
};

class Town : public detail::Handle<TownclockTown, townclock_town_free> {
public:
    using Handle::Handle;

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
    Moment now() const { return one<Moment>(townclock_now).value_or(0); }
    Result<> advance(Moment to) { return change(townclock_advance, to); }
    Result<> jump(Moment to) { return change(townclock_jump, to); }
    Result<bool> prepare(uint32_t budget_micros) {
        bool is_work_left = false;
        Result<> outcome = change(townclock_prepare, budget_micros, &is_work_left);
        return {std::move(outcome), is_work_left};
    }
    Result<Moment> parse_moment(Text text) const { return one<Moment>(townclock_parse_moment, text.chars); }
    Result<std::string> format_moment(Moment moment) const {
        return list<std::string>(townclock_format_moment, moment);
    }
    Result<Date> date(Moment moment) const { return record<Date>(townclock_date, moment); }

    // Drawing. These replace what the vector holds, and keep its memory for the next frame.
    Result<> take_events(std::vector<Event> &events) {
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
    Result<> puppets(std::vector<Puppet> &into) const { return fill_records(into, townclock_puppets); }
    Result<> dots(std::vector<Dot> &into) const { return fill_records(into, townclock_dots); }

    Result<> observe(Text id, const Observer &observer) { return change(townclock_observe, id.chars, &observer); }
    Result<> unobserve(Text id) { return change(townclock_unobserve, id.chars); }
    Result<> follow(Text npc, bool is_followed = true) { return change(townclock_follow, npc.chars, is_followed); }
    Result<Drift> drift(Text npc) const { return record<Drift>(townclock_drift, npc.chars); }

    // Entities.
    Result<Status> status(Text id) const { return record<Status>(townclock_status, id.chars); }
    Result<Names> entities() const { return list<Names>(townclock_entities); }
    Result<Names> npcs() const { return list<Names>(townclock_npcs); }
    Result<Names> inventory(Text id) const { return list<Names>(townclock_inventory, id.chars); }
    Result<const char *> create(Text json) {
        const char *id = nullptr;
        Result<> outcome = change(townclock_create, json.chars, &id);
        return {std::move(outcome), id};
    }
    Result<> remove(Text id) { return change(townclock_remove, id.chars); }
    Result<> place(Text id, const At &at) { return change(townclock_place, id.chars, at); }
    Result<> give(Text id, Text to) { return change(townclock_give, id.chars, to.chars); }

    // Taking an NPC over.
    Result<> interrupt(Text npc, const Hold &hold = {}) { return change(townclock_interrupt, npc.chars, &hold); }
    Result<> release(Text npc, Text hold = {}) { return change(townclock_release, npc.chars, hold.chars); }
    Result<> release_at(Text npc, Text hold, const At &at) { return change(townclock_release_at, npc.chars, hold.chars, at); }
    Result<Names> holds(Text npc) const { return list<Names>(townclock_holds, npc.chars); }
    Result<> resync(Text npc, const At &at) { return change(townclock_resync, npc.chars, at); }

    // Changing what NPCs do.
    Result<> set_override(Text npc, TownclockSource source, const Override &what) {
        return change(townclock_set_override, npc.chars, source, &what);
    }
    Result<bool> clear_override(Text npc, TownclockSource source) {
        bool cleared = false;
        Result<> outcome = change(townclock_clear_override, npc.chars, source, &cleared);
        return {std::move(outcome), cleared};
    }
    Result<> bind(Text npc, Text name, const At &at) { return change(townclock_bind, npc.chars, name.chars, at); }
    Result<> block(const At &at) { return change(townclock_block, at); }
    Result<> unblock(const At &at) { return change(townclock_unblock, at); }

    // Facts and fields.
    Result<TownclockValue> fact(Text name) const { return one<TownclockValue>(townclock_fact, name.chars); }
    Result<NamedValues> facts() const { return list<NamedValues>(townclock_facts); }
    Result<> set_fact(Text name, const Value &value) { return change(townclock_set_fact, name.chars, value); }
    Result<> set_facts(const NamedValues &values) { return change(townclock_set_facts, values.data(), values.size()); }
    Result<TownclockValue> field(Text id, Text name) const {
        return one<TownclockValue>(townclock_field, id.chars, name.chars);
    }
    Result<NamedValues> fields(Text id) const { return list<NamedValues>(townclock_fields, id.chars); }
    Result<> set_field(Text id, Text name, const Value &value) {
        return change(townclock_set_field, id.chars, name.chars, value);
    }
    Result<> set_fields(Text id, const NamedValues &values) {
        return change(townclock_set_fields, id.chars, values.data(), values.size());
    }
    Result<Names> active_beats() const { return list<Names>(townclock_active_beats); }

    // Questions.
    Result<std::vector<Step>> day(Text npc) const { return records<Step>(townclock_day, npc.chars); }
    Result<std::string> why(Text npc, TownclockFormat format = TOWNCLOCK_FORMAT_TEXT) const {
        return list<std::string>(townclock_why, npc.chars, format);
    }
    Result<std::string> why_at(Text npc, Moment moment, TownclockFormat format = TOWNCLOCK_FORMAT_TEXT) const {
        return list<std::string>(townclock_why_at, npc.chars, moment, format);
    }
    Result<std::vector<Spell>> find(const Search &search) const { return records<Spell>(townclock_find, &search); }
    Result<Route> route(const At &from, const At &to, Text npc = {}) const {
        return record<Route>(townclock_route, from, to, npc.chars);
    }
    Result<std::vector<RoutePoint>> route_points(const At &from, const At &to, Text npc = {}) const {
        return records<RoutePoint>(townclock_route_points, from, to, npc.chars);
    }
    Result<std::vector<RoutePoint>> current_route(Text npc) const {
        return records<RoutePoint>(townclock_current_route, npc.chars);
    }
    Result<double> speed(Text npc = {}) const { return one<double>(townclock_speed, npc.chars); }

    // Saves. Keep the vector: a save that does not fit it is made twice.
    Result<> save(Bytes &into) const {
        return fill(into, [this](auto... buffer) { return detail::call(townclock_save, get(), buffer...); });
    }
    Result<LoadReport> load(const void *bytes, size_t length) {
        TownclockLoadReport *report = nullptr;
        Result<> outcome = change(townclock_load, bytes, length, &report);
        return {std::move(outcome), LoadReport(report)};
    }
    Result<uint64_t> hash() const { return one<uint64_t>(townclock_hash); }
    Result<Snapshot> snapshot() const { return make<Snapshot, TownclockSnapshot>(townclock_snapshot); }
    Result<> restore(const Snapshot &earlier) { return change(townclock_restore, earlier.get()); }
    Result<> start_recording() { return change(townclock_start_recording); }
    Result<std::string> stop_recording() {
        std::string script;
        Result<> outcome = fill(script, [this](auto... buffer) { return change(townclock_stop_recording, buffer...); });
        return {std::move(outcome), std::move(script)};
    }

private:
    template <class Kept, class Made, class Function> Result<Kept> make(Function function) const {
        Made *made = nullptr;
        Result<> outcome = detail::call(function, get(), &made);
        return {std::move(outcome), Kept(made)};
    }
};

} // namespace townclock

#endif
