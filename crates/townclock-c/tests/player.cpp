// Plays scripts through the typed calls, and prints each answer. Its arguments are TOWN SCRIPT, any number of times.
// The ops here are those that C spells otherwise than scripts do.
#include <fstream>
#include <iostream>
#include <map>

#include "declared.hpp"

using namespace townclock;

static Json drift(const Town &town, const char *id) {
    const Drift found = town.drift(id).value_or({});
    return found.is_known ? axes(found.offset, town.status(id)->exact.dimensions) : Json();
}

static Json where(const Line &line) {
    return answer_with(line.town.status(line.text("id")), [&](const Status &status) {
        Json fields = json(line, status);
        fields.update({{"inventory", line.town.inventory(status.id).value()},
                       {"holds", line.town.holds(status.id).value_or({})},
                       {"drift", drift(line.town, status.id)}});
        return fields;
    });
}

static Json values(const NamedValues &named) {
    Json object = Json::object();
    for (const auto &[name, value] : named) {
        object[name] = value.kind == TOWNCLOCK_VALUE_KIND_BOOLEAN  ? Json(value.boolean)
                       : value.kind == TOWNCLOCK_VALUE_KIND_NUMBER ? Json(value.number)
                                                                   : Json(value.text);
    }
    return object;
}

static Json get(const Line &line) {
    if (line.text("id")) {
        return answer_as("values", line.town.fields(line.text("id")), values);
    }
    return answer({}, {{"values", values(line.town.facts().value())},
                       {"time", line.written(line.town.now())},
                       {"story", line.town.active_beats().value()}});
}

static Json set(const Line &line) {
    NamedValues named;
    for (const auto &[name, value] : line.fields["values"].get_ref<const Json::object_t &>()) {
        named.push_back({name.c_str(), value.is_boolean()  ? Value(value.get<bool>())
                                       : value.is_number() ? Value(value.get<double>())
                                                           : Value(value.get_ref<const std::string &>())});
    }
    return answer(line.text("id") ? line.town.set_fields(line.text("id"), named) : line.town.set_facts(named));
}

static Json route(const Line &line) {
    const char *from = line.text("from"), *to = line.text("to"), *npc = line.text("npc");
    const townclock::Moment leaves = line.moment("time");
    const bool is_now = !line.text("time");
    return answer_with(is_now ? line.town.route(from, to, npc) : line.town.route_at(leaves, from, to, npc), [&](const Route &way) {
        Json legs = Json::array();
        const auto points = is_now ? line.town.route_points(from, to, npc) : line.town.route_points_at(leaves, from, to, npc);
        for (const RoutePoint &point : points.value()) {
            if (point.leg == legs.size()) {
                legs.push_back({{"world", point.at.world}, {"points", Json::array()}});
            }
            if (point.at.dimensions > 0) {
                legs.back()["points"].push_back(axes(point.at.position, point.at.dimensions));
            }
        }
        return way.exists ? Json{{"cost", way.cost}, {"length", way.length}, {"minutes", way.minutes}, {"legs", legs}}
                          : Json{{"legs", legs}};
    });
}

static Json why(const Line &line) {
    const auto format = TOWNCLOCK_FORMAT_JSON;
    return answer_with(line.text("time") ? line.town.why_at(line.text("npc"), line.moment("time"), format)
                                         : line.town.why(line.text("npc"), format),
                       [](const std::string &text) { return Json::parse(text); });
}

static Json find(const Line &line) {
    Search search;
    search.kind = line.text("staffed") ? TOWNCLOCK_SEARCH_KIND_STAFFED
                  : line.text("meets") ? TOWNCLOCK_SEARCH_KIND_NEXT_MEETING
                  : line.text("npc")   ? TOWNCLOCK_SEARCH_KIND_NEXT_VISIT
                                       : TOWNCLOCK_SEARCH_KIND_VISITORS;
    search.at = line.text(line.text("staffed") ? "staffed" : "at");
    search.npc = line.text("npc");
    search.meets = line.text("meets");
    search.distance = line.fields.value("distance", 0.0);
    search.activity = line.text("activity");
    search.from = line.moment("from");
    search.to = line.moment("to");
    return answer_as("found", line.town.find(search), line.each());
}

static Json set_override(const Line &line) {
    const std::string fields = line.without({"op", "expect", "npc", "source", "from", "until"}).dump();
    Override what;
    what.json = fields.c_str();
    what.from = line.moment("from");
    what.until = line.moment("until");
    return answer(line.town.set_override(line.text("npc"), line.word("source", townclock_source_name), what));
}

static Json interrupt(const Line &line) {
    Hold hold = Hold::named(line.text("hold"));
    hold.has_priority = line.fields.contains("priority");
    hold.priority = line.fields.value("priority", 0U);
    hold.force = line.fields.value("force", false);
    hold.transient = line.fields.value("transient", false);
    hold.minutes = line.fields.value("minutes", 0U);
    return answer(line.town.interrupt(line.text("npc"), hold));
}

static Json release(const Line &line) {
    const char *npc = line.text("npc"), *hold = line.text("hold"), *at = line.text("at");
    return answer(at ? line.town.release_at(npc, hold, at) : line.town.release(npc, hold));
}

static Json face(const Line &line) {
    return answer(line.town.face(line.text("npc"), line.text(line.text("facing") ? "facing" : "toward")));
}

static Json observe(const Line &line) {
    Observer observer = Observer::of(line.text("world"));
    if (line.fields.contains("radius")) {
        const Json &at = line.fields["position"];
        observer = observer.within({at[0], at[1], at.size() > 2 ? at[2].get<double>() : 0}, line.fields["radius"]);
    }
    return answer(line.town.observe(line.text("id"), observer));
}

static Json follow(const Line &line) { return answer(line.town.follow(line.text("npc"), line.op == "follow")); }

static Json puppets(const Line &line) {
    std::vector<Puppet> drawn;
    std::vector<Dot> dots;
    line.town.puppets(drawn).value();
    line.town.dots(dots).value();
    return answer({}, {{"puppets", line.each()(drawn)}, {"dots", line.each()(dots)}});
}

static Json create(const Line &line) {
    Json entity = line.without({"op", "expect", "to"});
    if (line.text("to")) {
        entity["in"] = line.text("to");
    }
    return answer_as("id", line.town.create(entity.dump()), as_it_is);
}

static Json patch(const Line &line) { return answer(line.town.patch(line.text("id"), line.fields["content"].dump())); }

static Json place(const Line &line) {
    Json fields = play_declared(line);
    fields["drift"] = fields["ok"] == true ? drift(line.town, line.text("id")) : Json();
    return fields;
}

static Json save(const Line &line) {
    Bytes bytes;
    line.town.save(bytes).value();
    std::string data;
    for (const uint8_t byte : bytes) {
        data += hex(byte, 2);
    }
    return answer({}, {{"data", data}});
}

static Json load(const Line &line) {
    const std::string data = line.text("data");
    Bytes bytes;
    for (size_t at = 0; at < data.size(); at += 2) {
        bytes.push_back(static_cast<uint8_t>(std::stoul(data.substr(at, 2), nullptr, 16)));
    }
    return answer_with(line.town.load(bytes.data(), bytes.size()), [&](const LoadReport &report) {
        return Json{{"content_changed", report.content_changed().value()}, {"notes", line.each()(report.notes().value())}};
    });
}

static Json play(const Line &line) {
    static const std::map<std::string, Json (*)(const Line &)> by_hand = {
        {"where", where},     {"get", get},         {"set", set},           {"route", route},
        {"why", why},         {"find", find},       {"override", set_override}, {"interrupt", interrupt},
        {"release", release}, {"observe", observe}, {"follow", follow},     {"unfollow", follow},
        {"puppets", puppets}, {"create", create},   {"place", place},       {"save", save},
        {"load", load},       {"patch", patch},     {"face", face}};
    const auto found = by_hand.find(line.op);
    return found == by_hand.end() ? play_declared(line) : found->second(line);
}

int main(int argc, char **argv) {
    for (int arg = 1; arg + 1 < argc; arg += 2) {
        Town town = Town::new_game(Content::open(argv[arg]).value()).value();
        std::ifstream script(argv[arg + 1]);
        std::vector<Event> events;
        for (std::string text; std::getline(script, text);) {
            if (text.empty() || text.rfind("//", 0) == 0) {
                continue;
            }
            const Line line{town, Json::parse(text)};
            Json reply = play(line);
            if (reply["ok"] == true) {
                town.take_events(events).value();
                reply["events"] = line.each()(events);
            }
            std::cout << reply.dump() << '\n';
        }
    }
}
