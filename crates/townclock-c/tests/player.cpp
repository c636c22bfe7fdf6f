// Plays scripts through the typed calls, and prints each answer. Its arguments are TOWN SCRIPT, any number of times.
#include <fstream>
#include <iostream>

#include "answers.hpp"

using namespace townclock;

static Json answer(const Result<> &result, const Json &fields = Json::object()) {
    Json all = result ? fields : Json{{"error", result.message()}};
    all["ok"] = static_cast<bool>(result);
    return all;
}

template <class T, class Convert> static Json answer_with(const Result<T> &result, Convert convert) {
    return result.ok() ? answer(result, convert(result.value())) : answer(result);
}

// One line of a script.
class Line {
public:
    Line(Town &town, const std::string &json) : town_(town), line_(Json::parse(json)), as_json_{town} {}

    Json play() {
        const std::string op = get("op");
        const char *id = get("id"), *npc = get("npc"), *at = get("at");
        if (op == "advance") return answer(town_.advance(moment("to")));
        if (op == "jump") return answer(town_.jump(moment("to")));
        if (op == "where") return answer_with(town_.status(id), as_json_);
        if (op == "day") return listed("steps", town_.day(npc));
        if (op == "route") return route();
        if (op == "why") return why();
        if (op == "find") return find();
        if (op == "get") return id ? answer_with(town_.fields(id), with_values) : facts();
        if (op == "set") return answer(id ? town_.set_fields(id, given()) : town_.set_facts(given()));
        if (op == "override") return set_override();
        if (op == "clear") return field("cleared", town_.clear_override(npc, source()));
        if (op == "bind") return answer(town_.bind(npc, get("name"), at));
        if (op == "interrupt") return interrupt();
        if (op == "release") return answer(at ? town_.release_at(npc, get("hold"), at) : town_.release(npc, get("hold")));
        if (op == "resync") return answer(town_.resync(npc, at));
        if (op == "block") return answer(town_.block(at));
        if (op == "unblock") return answer(town_.unblock(at));
        if (op == "observe") return observe();
        if (op == "unobserve") return answer(town_.unobserve(id));
        if (op == "follow" || op == "unfollow") return answer(town_.follow(npc, op == "follow"));
        if (op == "puppets") return puppets();
        if (op == "create") return create();
        if (op == "remove") return answer(town_.remove(id), {{"id", id}});
        if (op == "give") return answer(town_.give(id, get("to")), {{"id", id}});
        if (op == "place") return place();
        if (op == "save") return save();
        if (op == "load") return load();
        if (op == "hash") return answer({}, {{"hash", hex(town_.hash().value(), 16)}});
        std::abort();
    }

private:
    const char *get(const char *key) const {
        return line_.contains(key) ? line_[key].get_ref<const std::string &>().c_str() : nullptr;
    }

    Moment moment(const char *key) const { return get(key) ? town_.parse_moment(get(key)).value() : 0; }

    TownclockSource source() const {
        uint32_t number = TOWNCLOCK_SOURCE_ROUTINE;
        while (number > 0 && line_["source"] != townclock_source_name(static_cast<TownclockSource>(number))) {
            --number;
        }
        return static_cast<TownclockSource>(number);
    }

    NamedValues given() const {
        NamedValues named;
        for (const auto &[name, value] : line_["values"].get_ref<const Json::object_t &>()) {
            named.push_back({name.c_str(), value.is_boolean()  ? Value(value.get<bool>())
                                           : value.is_number() ? Value(value.get<double>())
                                                               : Value(value.get_ref<const std::string &>())});
        }
        return named;
    }

    Json without(std::initializer_list<const char *> keys) const {
        Json rest = line_;
        for (const char *key : keys) {
            rest.erase(key);
        }
        return rest;
    }

    static Json with_values(const NamedValues &named) { return {{"values", values(named)}}; }

    static std::string hex(unsigned long long number, int digits) {
        char letters[17];
        std::snprintf(letters, sizeof letters, "%0*llx", digits, number);
        return letters;
    }

    template <class T> static Json field(const char *key, const Result<T> &result) {
        return answer(result, {{key, result.ok() ? Json(result.value()) : Json()}});
    }

    template <class T> Json listed(const char *key, const Result<std::vector<T>> &result) const {
        return answer(result, {{key, each(result.value_or({}), as_json_)}});
    }

    Json facts() const {
        Json fields = with_values(town_.facts().value());
        fields.update({{"time", as_json_.moment(town_.now())}, {"story", town_.active_beats().value()}});
        return answer({}, fields);
    }

    Json route() const {
        return answer_with(town_.route(get("from"), get("to"), get("npc")), [this](const Route &way) {
            Json legs = Json::array();
            for (const RoutePoint &point : town_.route_points(get("from"), get("to"), get("npc")).value()) {
                if (point.leg == legs.size()) {
                    legs.push_back({{"world", point.at.world}, {"points", Json::array()}});
                }
                if (point.at.dimensions > 0) {
                    legs.back()["points"].push_back(axes(point.at.position, point.at.dimensions));
                }
            }
            const double minutes = way.length / town_.speed(get("npc")).value();
            return way.exists ? Json{{"cost", way.cost}, {"length", way.length}, {"minutes", minutes}, {"legs", legs}}
                              : Json{{"legs", legs}};
        });
    }

    Json why() const {
        const auto format = TOWNCLOCK_FORMAT_JSON;
        return answer_with(get("time") ? town_.why_at(get("npc"), moment("time"), format)
                                       : town_.why(get("npc"), format),
                           [](const std::string &json) { return Json::parse(json); });
    }

    Json find() const {
        Search search;
        search.kind = get("staffed") ? TOWNCLOCK_SEARCH_KIND_STAFFED
                      : get("meets") ? TOWNCLOCK_SEARCH_KIND_NEXT_MEETING
                      : get("npc")   ? TOWNCLOCK_SEARCH_KIND_NEXT_VISIT
                                     : TOWNCLOCK_SEARCH_KIND_VISITORS;
        search.at = get(get("staffed") ? "staffed" : "at");
        search.npc = get("npc");
        search.meets = get("meets");
        search.activity = get("activity");
        search.from = moment("from");
        search.to = moment("to");
        return listed("found", town_.find(search));
    }

    Json set_override() {
        const std::string json = without({"op", "expect", "npc", "source", "from", "until"}).dump();
        Override what;
        what.json = json.c_str();
        what.from = moment("from");
        what.until = moment("until");
        return answer(town_.set_override(get("npc"), source(), what));
    }

    Json interrupt() {
        Hold hold = Hold::named(get("hold"));
        hold.has_priority = line_.contains("priority");
        hold.priority = line_.value("priority", 0U);
        hold.force = line_.value("force", false);
        return answer(town_.interrupt(get("npc"), hold));
    }

    Json observe() {
        Observer observer = Observer::of(get("world"));
        if (line_.contains("radius")) {
            const Json &at = line_["position"];
            observer = observer.within({at[0], at[1], at.size() > 2 ? at[2].get<double>() : 0}, line_["radius"]);
        }
        return answer(town_.observe(get("id"), observer));
    }

    Json puppets() const {
        std::vector<Puppet> drawn;
        std::vector<Dot> dots;
        town_.puppets(drawn).value();
        town_.dots(dots).value();
        return answer({}, {{"puppets", each(drawn, as_json_)}, {"dots", each(dots, as_json_)}});
    }

    Json create() {
        Json entity = without({"op", "expect", "to"});
        if (get("to")) {
            entity["in"] = get("to");
        }
        return field("id", town_.create(entity.dump()));
    }

    Json place() {
        const Result<> result = town_.place(get("id"), get("at"));
        return answer(result, {{"id", get("id")}, {"drift", as_json_.drift(get("id"))}});
    }

    Json save() const {
        Bytes bytes;
        town_.save(bytes).value();
        std::string data;
        for (const uint8_t byte : bytes) {
            data += hex(byte, 2);
        }
        return answer({}, {{"data", data}});
    }

    Json load() {
        const std::string data = get("data");
        Bytes bytes;
        for (size_t at = 0; at < data.size(); at += 2) {
            bytes.push_back(static_cast<uint8_t>(std::stoul(data.substr(at, 2), nullptr, 16)));
        }
        return answer_with(town_.load(bytes.data(), bytes.size()), [this](const LoadReport &report) {
            return Json{{"content_changed", report.content_changed().value()},
                        {"notes", each(report.notes().value(), as_json_)}};
        });
    }

    Town &town_;
    const Json line_;
    const Answers as_json_;
};

int main(int argc, char **argv) {
    for (int arg = 1; arg + 1 < argc; arg += 2) {
        Town town = Town::new_game(Content::open(argv[arg]).value()).value();
        std::ifstream script(argv[arg + 1]);
        std::vector<Event> events;
        for (std::string line; std::getline(script, line);) {
            if (line.empty() || line.rfind("//", 0) == 0) {
                continue;
            }
            Json reply = Line(town, line).play();
            if (reply["ok"] == true) {
                town.take_events(events).value();
                reply["events"] = each(events, Answers{town});
            }
            std::cout << reply.dump() << '\n';
        }
    }
}
