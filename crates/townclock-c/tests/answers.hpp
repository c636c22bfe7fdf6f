// The C structs as the JSON of the script protocol.
#pragma once

#include <nlohmann/json.hpp>
#include <townclock.hpp>

using Json = nlohmann::ordered_json;

inline Json text(const char *chars) { return chars ? Json(chars) : Json(); }
inline Json word(const char *name) { return *name ? Json(name) : Json(); }
inline Json parsed(const char *chars) { return chars ? Json::parse(chars) : Json(); }
inline Json spot(int32_t index) { return index >= 0 ? Json(index) : Json(); }
inline Json texts(const char *const *first, size_t count) { return townclock::Names(first, first + count); }
inline Json axes(const double *first, uint32_t count) {
    return count ? Json(std::vector<double>(first, first + count)) : Json();
}

inline Json located(const townclock::Coordinates &at, const Json &others = Json::object()) {
    Json fields = {{"world", text(at.world)}, {"position", axes(at.position, at.dimensions)}};
    fields.update(others);
    return fields;
}

template <class Items, class Convert> Json each(const Items &items, Convert convert) {
    Json list = Json::array();
    for (const auto &item : items) {
        list.push_back(convert(item));
    }
    return list;
}

inline Json values(const townclock::NamedValues &named) {
    Json object = Json::object();
    for (const auto &[name, value] : named) {
        object[name] = value.kind == TOWNCLOCK_VALUE_KIND_BOOLEAN  ? Json(value.boolean)
                       : value.kind == TOWNCLOCK_VALUE_KIND_NUMBER ? Json(value.number)
                                                                   : Json(value.text);
    }
    return object;
}

struct Answers {
    const townclock::Town &town;

    Json moment(townclock::Moment time) const { return town.format_moment(time).value(); }

    Json drift(const std::string &id) const {
        const townclock::Drift found = town.drift(id).value_or({});
        return found.is_known ? axes(found.offset, town.status(id)->exact.dimensions) : Json();
    }

    Json operator()(const townclock::Status &status) const {
        return located(status.exact, {{"id", status.id},
                                      {"name", status.name},
                                      {"state", townclock_state_name(status.state)},
                                      {"presence", townclock_presence_name(status.presence)},
                                      {"source", word(townclock_source_name(status.source))},
                                      {"schedule", text(status.schedule)},
                                      {"block", text(status.block)},
                                      {"place", text(status.place)},
                                      {"spot", spot(status.spot)},
                                      {"activity", text(status.activity)},
                                      {"tag", text(status.tag)},
                                      {"tags", texts(status.tags, status.tag_count)},
                                      {"behavior", text(status.behavior)},
                                      {"interaction", text(status.interaction)},
                                      {"dialogue", text(status.dialogue)},
                                      {"visible", status.visible},
                                      {"animation", text(status.animation)},
                                      {"facing", word(townclock_facing_name(status.facing))},
                                      {"in", text(status.in_inventory_of)},
                                      {"inventory", town.inventory(status.id).value()},
                                      {"holds", town.holds(status.id).value_or({})},
                                      {"drift", drift(status.id)},
                                      {"meta", parsed(status.meta)}});
    }

    Json operator()(const townclock::Step &step) const {
        return {{"start", moment(step.start)},
                {"end", moment(step.end)},
                {"state", townclock_state_name(step.state)},
                {"source", word(townclock_source_name(step.source))},
                {"schedule", text(step.schedule)},
                {"block", text(step.block)},
                {"activity", text(step.activity)},
                {"place", text(step.place)},
                {"spot", spot(step.spot)},
                {"lost_seat", step.lost_seat},
                {"roaming", step.roaming},
                {"from", step.from.world ? located(step.from) : Json()},
                {"to", step.to.world ? located(step.to) : Json()}};
    }

    Json operator()(const townclock::Puppet &puppet) const {
        return located(puppet.at, {{"id", puppet.id},
                                   {"state", townclock_state_name(puppet.state)},
                                   {"facing", word(townclock_facing_name(puppet.facing))},
                                   {"animation", text(puppet.animation)},
                                   {"visible", puppet.visible}});
    }

    Json operator()(const townclock::Dot &dot) const { return located(dot.at, {{"id", dot.id}}); }

    Json operator()(const townclock::Spell &spell) const {
        return {{"from", moment(spell.from)},
                {"to", moment(spell.to)},
                {"at", spell.at},
                {"npcs", texts(spell.npcs, spell.npc_count)}};
    }

    Json operator()(const townclock::LoadNote &note) const {
        return {{"kind", note.kind}, {"id", note.id}, {"message", note.message}};
    }

    Json operator()(const townclock::Event &event) const {
        return {{"type", townclock_event_kind_name(event.kind)},
                {"time", moment(event.time)},
                {"id", event.id},
                {"name", text(event.name)},
                {"world", text(event.world)},
                {"position", axes(event.position, event.world ? 3 : 0)},
                {"state", word(townclock_state_name(event.state))},
                {"activity", text(event.activity)},
                {"facing", word(townclock_facing_name(event.facing))},
                {"animation", text(event.animation)},
                {"visible", event.has_visible ? Json(event.visible) : Json()},
                {"meta", parsed(event.meta)},
                {"on", word(townclock_phase_name(event.on))},
                {"block", text(event.block)},
                {"source", word(townclock_source_name(event.source))},
                {"say", text(event.say)},
                {"group", text(event.group)},
                {"method", text(event.method)},
                {"catch_up", event.kind == TOWNCLOCK_EVENT_KIND_HOOK ? Json(event.catch_up) : Json()},
                {"message", text(event.message)},
                {"until", event.until ? moment(event.until) : Json()}};
    }
};
