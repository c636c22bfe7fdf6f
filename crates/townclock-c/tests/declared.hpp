// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.
// The declared structs as JSON, and the ops that are one declared call.
#pragma once

#include "line.hpp"

inline Json json([[maybe_unused]] const Line &line, const TownclockStatus &from) {
    Json object;
    object["id"] = text_or_null(from.id);
    object["name"] = text_or_null(from.name);
    object.update(located(from.exact));
    object["state"] = word_or_null(townclock_state_name(from.state));
    object["presence"] = word_or_null(townclock_presence_name(from.presence));
    object["source"] = word_or_null(townclock_source_name(from.source));
    object["schedule"] = text_or_null(from.schedule);
    object["block"] = text_or_null(from.block);
    object["place"] = text_or_null(from.place);
    object["spot"] = from.spot >= 0 ? Json(from.spot) : Json();
    object["activity"] = text_or_null(from.activity);
    object["tag"] = text_or_null(from.tag);
    object["tags"] = townclock::Names(from.tags, from.tags + from.tag_count);
    object["behavior"] = text_or_null(from.behavior);
    object["interaction"] = text_or_null(from.interaction);
    object["dialogue"] = text_or_null(from.dialogue);
    object["visible"] = from.visible;
    object["animation"] = text_or_null(from.animation);
    object["facing"] = word_or_null(townclock_facing_name(from.facing));
    object["in"] = text_or_null(from.in_inventory_of);
    object["meta"] = from.meta ? Json::parse(from.meta) : Json();
    object["portal"] = text_or_null(from.portal);
    object["leader"] = text_or_null(from.leader);
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockPuppet &from) {
    Json object;
    object["id"] = text_or_null(from.id);
    object.update(located(from.at));
    object["state"] = word_or_null(townclock_state_name(from.state));
    object["facing"] = word_or_null(townclock_facing_name(from.facing));
    object["animation"] = text_or_null(from.animation);
    object["visible"] = from.visible;
    object["offset"] = from.offset[0] || from.offset[1] || from.offset[2] ? axes(from.offset, from.at.dimensions) : Json();
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockDot &from) {
    Json object;
    object["id"] = text_or_null(from.id);
    object.update(located(from.at));
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockAppearance &from) {
    Json object;
    object["id"] = text_or_null(from.id);
    object["time"] = line.written(from.time);
    object.update(located(from.at));
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockStep &from) {
    Json object;
    object["start"] = line.written(from.start);
    object["end"] = line.written(from.end);
    object["state"] = word_or_null(townclock_state_name(from.state));
    object["source"] = word_or_null(townclock_source_name(from.source));
    object["schedule"] = text_or_null(from.schedule);
    object["block"] = text_or_null(from.block);
    object["activity"] = text_or_null(from.activity);
    object["place"] = text_or_null(from.place);
    object["spot"] = from.spot >= 0 ? Json(from.spot) : Json();
    object["lost_seat"] = from.lost_seat;
    object["roaming"] = from.roaming;
    object["from"] = from.from.world ? located(from.from) : Json();
    object["to"] = from.to.world ? located(from.to) : Json();
    object["portal"] = text_or_null(from.portal);
    object["leader"] = text_or_null(from.leader);
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockSpell &from) {
    Json object;
    object["from"] = line.written(from.from);
    object["to"] = line.written(from.to);
    object["at"] = text_or_null(from.at);
    object["npcs"] = townclock::Names(from.npcs, from.npcs + from.npc_count);
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockLoadNote &from) {
    Json object;
    object["kind"] = text_or_null(from.kind);
    object["id"] = text_or_null(from.id);
    object["message"] = text_or_null(from.message);
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockPlaceInfo &from) {
    Json object;
    object["id"] = text_or_null(from.id);
    object["at"] = text_or_null(from.at);
    object.update(located(from.coordinates));
    object["facing"] = word_or_null(townclock_facing_name(from.facing));
    object["spots"] = from.spots;
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockLocationInfo &from) {
    Json object;
    object["at"] = text_or_null(from.at);
    object.update(located(from.coordinates));
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockPortalInfo &from) {
    Json object;
    object["id"] = text_or_null(from.id);
    object["from"] = text_or_null(from.from);
    object["to"] = text_or_null(from.to);
    object["entry"] = from.entry.world ? located(from.entry) : Json();
    object["exit"] = from.exit.world ? located(from.exit) : Json();
    object["one_way"] = from.one_way;
    object["open"] = from.open;
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockPortalTimes &from) {
    Json object;
    object["open"] = from.open;
    object["opens"] = from.opens ? line.written(from.opens) : Json();
    object["shuts"] = from.shuts ? line.written(from.shuts) : Json();
    return object;
}

inline Json json([[maybe_unused]] const Line &line, const TownclockEvent &from) {
    const std::string type = townclock_event_kind_name(from.kind);
    Json object = {{"type", type}, {"time", line.written(from.time)}, {"id", from.id}};
    if (type == "spawn") {
        object["name"] = text_or_null(from.name);
        object["world"] = text_or_null(from.world);
        object["position"] = axes(from.position, from.dimensions);
        object["state"] = word_or_null(townclock_state_name(from.state));
        object["activity"] = text_or_null(from.activity);
        object["facing"] = word_or_null(townclock_facing_name(from.facing));
        object["animation"] = text_or_null(from.animation);
        object["visible"] = from.visible;
        object["meta"] = from.meta ? Json::parse(from.meta) : Json();
    }
    if (type == "hook") {
        object["on"] = word_or_null(townclock_phase_name(from.on));
        object["block"] = text_or_null(from.block);
        object["animation"] = text_or_null(from.animation);
        object["visible"] = from.has_visible ? Json(from.visible) : Json();
        object["say"] = text_or_null(from.say);
        object["group"] = text_or_null(from.group);
        object["method"] = text_or_null(from.method);
        object["catch_up"] = from.catch_up;
        object["once"] = from.once ? Json(true) : Json();
    }
    if (type == "block") {
        object["on"] = word_or_null(townclock_phase_name(from.on));
        object["block"] = text_or_null(from.block);
        object["source"] = word_or_null(townclock_source_name(from.source));
    }
    if (type == "blocked") {
        object["block"] = text_or_null(from.block);
    }
    if (type == "lost-seat") {
        object["block"] = text_or_null(from.block);
    }
    if (type == "story") {
        object["say"] = text_or_null(from.say);
    }
    if (type == "story-cycle") {
        object["message"] = text_or_null(from.message);
    }
    if (type == "override-replaced") {
        object["source"] = word_or_null(townclock_source_name(from.source));
        object["until"] = from.until ? line.written(from.until) : Json();
    }
    if (type == "override-expired") {
        object["source"] = word_or_null(townclock_source_name(from.source));
    }
    if (type == "held") {
        object["hold"] = text_or_null(from.hold);
    }
    if (type == "hold-expired") {
        object["hold"] = text_or_null(from.hold);
    }
    if (type == "group-reset") {
        object["group"] = text_or_null(from.group);
    }
    if (type == "displaced") {
        object["world"] = text_or_null(from.world);
    }
    if (type == "fell-behind") {
        object["other"] = text_or_null(from.other);
    }
    if (type == "met") {
        object["other"] = text_or_null(from.other);
    }
    if (type == "parted") {
        object["other"] = text_or_null(from.other);
    }
    return object;
}

// Null for any other op.
inline Json play_declared(const Line &line) {
    if (line.op == "advance") return answer(line.town.advance(line.moment("to")), Json::object({}));
    if (line.op == "jump") return answer(line.town.jump(line.moment("to")), Json::object({}));
    if (line.op == "day") return answer_as("steps", line.town.day(line.text("npc")), line.each());
    if (line.op == "tags") return answer_as("tags", line.town.tags(line.text("id")), as_it_is);
    if (line.op == "tagged") return answer_as("tagged", line.town.tagged(line.text("tag")), as_it_is);
    if (line.op == "worlds") return answer_as("worlds", line.town.worlds(), as_it_is);
    if (line.op == "places") return answer_as("places", line.town.places(line.text("world")), line.each());
    if (line.op == "spots") return answer_as("spots", line.town.spots(line.text("at")), line.each());
    if (line.op == "portals") return answer_as("portals", line.town.portals(line.text("world"), line.text("npc")), line.each());
    if (line.op == "portal") return answer_with(line.town.portal(line.text("id"), line.text("npc")), line.one());
    if (line.op == "blocked_cells") return answer_as("blocked_cells", line.town.blocked_cells(line.text("world")), line.each());
    if (line.op == "can_stand") return answer_as("can_stand", line.town.can_stand(line.text("at")), as_it_is);
    if (line.op == "clear") return answer_as("cleared", line.town.clear_override(line.text("npc"), line.word("source", townclock_source_name)), as_it_is);
    if (line.op == "bind") return answer(line.town.bind(line.text("npc"), line.text("name"), line.text("at")), Json::object({}));
    if (line.op == "appearances") return answer_as("appearances", line.town.appearances(line.fields["minutes"]), line.each());
    if (line.op == "end_transient_holds") return answer(line.town.end_transient_holds(), Json::object({}));
    if (line.op == "resync") return answer(line.town.resync(line.text("npc"), line.text("at")), Json::object({}));
    if (line.op == "block") return answer(line.town.block(line.text("at")), Json::object({}));
    if (line.op == "unblock") return answer(line.town.unblock(line.text("at")), Json::object({}));
    if (line.op == "unpatch") return answer(line.town.unpatch(line.text("id")), Json::object({}));
    if (line.op == "patches") return answer_as("patches", line.town.patches(), as_it_is);
    if (line.op == "patch_content") return answer_as("content", line.town.patch_content(line.text("id")), as_it_is);
    if (line.op == "remove") return answer(line.town.remove(line.text("id")), Json::object({{"id", line.text("id")}}));
    if (line.op == "place") return answer(line.town.place(line.text("id"), line.text("at")), Json::object({{"id", line.text("id")}}));
    if (line.op == "give") return answer(line.town.give(line.text("id"), line.text("to")), Json::object({{"id", line.text("id")}}));
    if (line.op == "unobserve") return answer(line.town.unobserve(line.text("id")), Json::object({}));
    if (line.op == "space_puppets") return answer(line.town.space_puppets(line.fields.value("is_spaced", true)), Json::object({}));
    if (line.op == "hash") return answer_as("hash", line.town.hash(), hash_text);
    return nullptr;
}
