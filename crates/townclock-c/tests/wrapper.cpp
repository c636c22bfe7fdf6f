// The parts of the C++ wrapper that no script reaches.

// The standard library comes first, as it does in an engine. Then Unreal's and Windows's macros.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define check(...) @
#define checkf(...) @
#define verify(...) @
#define ensure(...) @
#define TEXT(...) @
#define min(...) @
#define max(...) @
#define near @
#define far @
#define small @
#define interface @
#define PI @
#define ERROR @
#include <townclock.hpp>

#include "expect.h"

using namespace townclock;

static_assert(!std::is_copy_constructible_v<Town> && std::is_nothrow_move_constructible_v<Town>);

// A result that holds a yes or a no cannot be tested as if it were that answer.
template <class T> constexpr bool is_testable = std::is_constructible_v<bool, Result<T>>;
static_assert(is_testable<void> && is_testable<Town> && is_testable<Status>);
static_assert(!is_testable<bool> && !is_testable<TownclockValue> && !is_testable<Route>);

// Texts cannot be had from a content or a report that is about to be freed.
#define NEEDS_A_VARIABLE(Type, use) \
    { \
        const auto attempt = [](auto &&it) -> decltype(void(std::forward<decltype(it)>(it) use)) {}; \
        static_assert(std::is_invocable_v<decltype(attempt), Type &> && !std::is_invocable_v<decltype(attempt), Type>); \
    }
[[maybe_unused]] static void texts_do_not_dangle() {
    NEEDS_A_VARIABLE(Result<Report>, ->issues())
    NEEDS_A_VARIABLE(Result<Report>, .value().issues())
    NEEDS_A_VARIABLE(Result<LoadReport>, ->notes())
    NEEDS_A_VARIABLE(Result<LoadReport>, .value().notes())
    NEEDS_A_VARIABLE(Result<Content>, ->name())
    NEEDS_A_VARIABLE(Result<Content>, .value().name())
    NEEDS_A_VARIABLE(Result<Content>, .value().worlds())
    NEEDS_A_VARIABLE(Result<Content>, .value().files())
    NEEDS_A_VARIABLE(Result<Town>, ->npcs())
    NEEDS_A_VARIABLE(Result<Town>, .value().npcs())
    NEEDS_A_VARIABLE(Result<Town>, .value().status("mira"))
    NEEDS_A_VARIABLE(Result<Town>, .value().create("{}"))
    NEEDS_A_VARIABLE(Result<Town>, .value().fact("weather"))
    NEEDS_A_VARIABLE(Result<Town>, .value().day("mira"))
    NEEDS_A_VARIABLE(Result<Town>, .value().find({}))
    NEEDS_A_VARIABLE(Result<Town>, .value().route_points("town/ford", {"town", {1, 2, 0}}))
}

// Too long for a string to hold within itself, so that valgrind sees any use after it is freed.
static std::string long_text(const char *text) {
    std::string made;
    made.reserve(100);
    made += text;
    return made;
}

static void arguments_keep_the_temporaries_that_they_are_made_from(const Content &content) {
    const std::vector<Observer> observers{Observer::of(long_text("town")).within({3, 4, 0}, 50)};
    const std::vector<At> places{long_text("town/ford"), {long_text("mine"), {1.5, -2, 3}}};
    const Hold hold = Hold::named(long_text("chat"));
    const Value rain = long_text("rain");
    const Text mira = long_text("mira");
    Town town = Town::new_game(content).value();
    town.observe("eye", observers[0]).value();
    town.set_fact("weather", rain).value();
    town.interrupt(mira, hold).value();
    town.place(mira, places[0]).value();
    town.place("kite", places[1]).value();
    SAME(town.fact("weather")->text, "rain");
    SAME(town.holds("mira")->at(0), "chat");
    SAME(town.status("kite")->exact.world, "mine");
}

// Gives each call of a town a null handle.
static void an_empty_town_refuses_every_call() {
    Town town;
    const Content content;
    std::vector<Event> events(1);
    std::vector<Puppet> puppets(1);
    std::vector<Dot> dots;
    Bytes bytes;
    const Result<> results[] = {
        town.clone(),           town.advance(1),          town.jump(1),           town.parse_moment("1 09:00"),
        town.format_moment(1),  town.date(1),             town.take_events(events), town.puppets(puppets),
        town.dots(dots),        town.entities(),          town.npcs(),            town.create("{}"),
        town.facts(),           town.active_beats(),      town.speed(),           town.save(bytes),
        town.load("", 0),       town.hash(),              town.snapshot(),        town.restore({}),
        town.start_recording(), town.stop_recording(),    content.name(),         content.worlds(),
        content.files(),        Content().run_check(),    Report().to_json(),     LoadReport().content_changed(),
        Town::new_game({}),     Town::from_save({}, "", 0), town.prepare(1),    town.reload({})};
    for (const Result<> &result : results) {
        EXPECT(!result && result.code() == TOWNCLOCK_NULL_POINTER && !result.message().empty());
    }
    EXPECT(!town && town.now() == 0 && events.empty() && puppets.empty());
}

static void content_is_read_and_checked(const Content &millbrook) {
    SAME(millbrook.name().value(), "Millbrook");
    SAME(millbrook.worlds()->at(0), "archive");
    SAME(millbrook.files()->at(0), MILLBROOK "/town.json");

    Report report;
    EXPECT(Content::from_json(R"({"format": 1, "speed": "fast"})", &report).code() == TOWNCLOCK_BAD_CONTENT);
    const Issue issue = report.issues()->at(0);
    EXPECT(issue.severity == TOWNCLOCK_SEVERITY_ERROR && issue.npc == nullptr);
    SAME(issue.field, "speed");
    HAS(report.to_json()->c_str(), R"("code":"bad-value")");

    Files files;
    files.read = [](void *, const char *, TownclockSink *sink) {
        return townclock_sink_write(sink, R"({"format": 1})", 13) == TOWNCLOCK_OK;
    };
    EXPECT(Content::read(files, "town.json").value().run_check().value().to_json().value() ==
           R"({"issues":[],"schedules":[]})");

    const Content modded = Content::open_with_mods(MILLBROOK, {"examples/millbrook/mods/newcomer"}).value();
    EXPECT(modded.mods().value().size() == 1 && modded.mods().value()[0] == std::string("newcomer"));
    EXPECT(modded.worlds().value().size() == millbrook.worlds().value().size() + 1);
    EXPECT(!Content::open_with_mods(MILLBROOK, {"examples/millbrook/mods/absent"}));

    CheckOptions options;
    options.budget = 1;
    HAS(millbrook.run_check(options).value().to_json()->c_str(), "unproved");
}

static void options_and_values_are_taken(const Content &content) {
    const NamedValue facts[] = {{"weather", Value("rain")}};
    Options options;
    options.facts = facts;
    options.fact_count = 1;
    options.cache_bytes = 1;
    options.threads = 2;
    Town town = Town::new_game(content, options).value();
    SAME(town.fact("weather")->text, "rain");
    options.seed = 8;
    EXPECT(Town::new_game(content, options).code() == TOWNCLOCK_BAD_VALUE);
    options.has_seed = true;
    EXPECT(Town::new_game(content, options).value().hash().value() != town.hash().value());

    town.set_fact("bridge_out", true).value();
    town.set_field("mira", "hearts", 3).value();
    town.set_field("mira", "mood", std::string("glad")).value();
    EXPECT(town.fact("bridge_out")->boolean && town.field("mira", "hearts")->number == 3);
    SAME(town.field("mira", "mood")->text, "glad");
    EXPECT(town.fact("bridge_out").ok() && !town.fact("bridge").ok());
    town.interrupt("pip", Hold::named(std::string("chat"))).value();
    town.release("pip", "chat").value();
    EXPECT(town.npcs()->size() == 13 && town.entities()->size() == 18);

    Override errand;
    errand.at = "town/ford";
    town.set_override("mira", TOWNCLOCK_SOURCE_QUEST, errand).value();
    SAME(town.status("mira")->place, "town/ford");
    errand.activity = "paddle";
    town.set_override("mira", TOWNCLOCK_SOURCE_QUEST, errand).value();
    SAME(town.status("mira")->activity, "paddle");
    const auto walk = town.current_route("mira").value();
    EXPECT(walk.size() == town.route_points("bakery/bed", "town/ford", "mira")->size() && walk.back().leg == 1);
    EXPECT(town.status("mira")->exact.world == walk.front().at.world && town.current_route("pip")->empty());
    EXPECT(town.day("bram")->back().due > 0);

    town.place("kite", {"mine", {1.5, -2, 3}}).value();
    const Coordinates kite = town.status("kite")->exact;
    EXPECT(kite.position[0] == 1.5 && kite.position[1] == -2 && kite.position[2] == 3);

    const Date date = town.date(town.parse_moment("year 2 winter 12 09:40").value()).value();
    EXPECT(date.year == 2 && date.day == 12 && date.game_day == 208 && date.millis_since_midnight == 580 * 60000);
    SAME(date.season, "winter");
    SAME(date.weekday, "Fri");
}

static void a_town_goes_back_in_time(const Content &content) {
    Town town = Town::new_game(content).value();
    town.observe("eye", Observer::of("town")).value();
    town.advance(town.parse_moment("1 07:40").value()).value();
    std::vector<Puppet> puppets;
    town.puppets(puppets).value();
    int walkers = 0;
    for (const Puppet &puppet : puppets) {
        const double square = puppet.heading[0] * puppet.heading[0] + puppet.heading[1] * puppet.heading[1];
        EXPECT(puppet.state == TOWNCLOCK_STATE_WALKING || square == 0);
        walkers += square > 0.999 && square < 1.001;
    }
    EXPECT(walkers > 0);
    HAS(town.why("bram")->c_str(), "mine/face");

    const uint64_t hash = town.hash().value();
    const Snapshot snapshot = town.snapshot().value();
    Bytes bytes;
    town.save(bytes).value();
    Town ahead = town.clone().value();
    ahead.jump(ahead.now() + 3600000).value();
    EXPECT(town.hash().value() == hash && ahead.hash().value() != hash);
    ahead.restore(snapshot).value();
    EXPECT(ahead.hash().value() == hash);

    LoadReport report;
    Options options;
    options.has_seed = true;
    options.seed = 99;
    options.threads = 2;
    EXPECT(Town::from_save(content, bytes.data(), bytes.size(), options, &report).value().hash().value() == hash);
    EXPECT(!report.content_changed().value() && report.notes()->empty());
    const Content other = Content::from_json(R"({"format": 1, "entities": [{"id": "mug"}]})").value();
    Town patched = Town::from_save(other, bytes.data(), bytes.size(), {}, &report).value();
    EXPECT(report.content_changed().value() && patched.restore(snapshot).code() == TOWNCLOCK_REFUSED);
    int added = 0;
    for (const LoadNote &note : report.notes().value()) {
        added += std::string(note.kind) == "added" && std::string(note.id) == "mug" && note.message[0];
    }
    EXPECT(added == 1);

    town.start_recording().value();
    town.remove("kite").value();
    HAS(town.stop_recording()->c_str(), R"({"op":"remove","id":"kite"})");
}

static void spare_time_changes_no_answer(const Content &content) {
    Town town = Town::new_game(content).value();
    town.jump(town.parse_moment("1 23:50").value()).value();
    Town unprepared = town.clone().value();
    EXPECT(town.prepare(0).value());
    while (town.prepare(500).value()) {
    }
    OK(townclock_prepare(town.get(), 1, nullptr, nullptr));
    const Moment morning = town.parse_moment("2 08:00").value();
    town.advance(morning).value();
    unprepared.advance(morning).value();
    EXPECT(town.hash().value() == unprepared.hash().value());
}

// The library remembers each puppet's line from frame to frame. A status is always read anew.
static void puppets_keep_up_with_every_change(const Content &content) {
    Town town = Town::new_game(content).value();
    town.observe("eye", Observer::of("town")).value();
    town.jump(town.parse_moment("1 07:30").value()).value();
    const Snapshot start = town.snapshot().value();
    Bytes bytes;
    town.save(bytes).value();
    std::vector<Puppet> puppets;
    for (int frame = 0; frame < 120; ++frame) {
        town.advance(town.now() + 20000).value();
        switch (frame) {
        case 20: town.set_fact("weather", "rain").value(); break;
        case 30: town.interrupt("bram").value(); break;
        case 35: town.place("bram", "town/fountain").value(); break;
        case 40: town.release("bram").value(); break;
        case 50: town.place("kite", "town/ford").value(); break;
        case 70: town.restore(start).value(); break;
        case 95: town.load(bytes.data(), bytes.size()).value(); break;
        case 110: town.reload(Content::open("examples/millbrook").value()).value(); break;
        default: break;
        }
        town.puppets(puppets).value();
        size_t drawn = 0;
        for (const char *id : town.entities().value()) {
            drawn += town.status(id)->presence == TOWNCLOCK_PRESENCE_PUPPET;
        }
        EXPECT(drawn > 0 && puppets.size() == drawn);
        for (const Puppet &puppet : puppets) {
            const Status status = town.status(puppet.id).value();
            EXPECT(puppet.state == status.state && puppet.facing == status.facing);
            EXPECT(puppet.at.position[0] == status.exact.position[0] && puppet.at.position[1] == status.exact.position[1]);
        }
    }
}

// The test is its own viewer, on a port that the system has just found free.
static void a_served_town_is_heard_of_even_after_a_recording(const Content &content) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const int finder = socket(AF_INET, SOCK_STREAM, 0), viewer = socket(AF_INET, SOCK_STREAM, 0);
    auto *named = reinterpret_cast<sockaddr *>(&address);
    EXPECT(bind(finder, named, size) == 0 && listen(finder, 1) == 0 && getsockname(finder, named, &size) == 0);
    Town town = Town::new_game(content).value();
    EXPECT(!town.serve_viewer(ntohs(address.sin_port)));
    close(finder);
    town.serve_viewer(ntohs(address.sin_port)).value();

    town.start_recording().value();
    town.stop_recording().value();
    town.remove("kite").value();
    std::string heard = "townclock viewer\n";
    EXPECT(connect(viewer, named, size) == 0 && write(viewer, heard.data(), heard.size()) > 0);
    while (heard.find(R"(call {"op":"remove","id":"kite"})") == std::string::npos) {
        char bytes[1 << 16];
        const ssize_t count = read(viewer, bytes, sizeof bytes);
        EXPECT(count > 0);
        heard.append(bytes, static_cast<size_t>(count));
    }
    close(viewer);
}

int main() {
    const Content content = Content::open(MILLBROOK).value();
    an_empty_town_refuses_every_call();
    content_is_read_and_checked(content);
    options_and_values_are_taken(content);
    arguments_keep_the_temporaries_that_they_are_made_from(content);
    a_town_goes_back_in_time(content);
    spare_time_changes_no_answer(content);
    puppets_keep_up_with_every_change(content);
    a_served_town_is_heard_of_even_after_a_recording(content);
}
