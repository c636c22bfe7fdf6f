// A game loop over Millbrook. It prints what an engine would draw.
#include <cstdio>
#include <unordered_map>
#include <unordered_set>

#include "actor.hpp"

// A game minute each real second, at 60 frames a second.
constexpr townclock::Moment millis_per_frame = 1000;
// Real time for the town to work ahead in, so that no one frame pays for a new day.
constexpr uint32_t spare_micros_per_frame = 500;

class Game {
public:
    explicit Game(townclock::Town town) : town_(std::move(town)) {}

    // Moving the one observer despawns the old level's puppets, and spawns the new level's mid-stride.
    void open_level(const char *world) {
        std::printf("-- %s\n", world);
        town_.observe("player", townclock::Observer::of(world)).value();
        draw();
    }

    void sleep_until(const char *moment) { town_.jump(town_.parse_moment(moment).value()).value(); }

    void play_until(const char *moment) {
        for (const townclock::Moment end = town_.parse_moment(moment).value(); town_.now() < end;) {
            town_.advance(town_.now() + millis_per_frame).value();
            draw();
            town_.prepare(spare_micros_per_frame).value();
        }
    }

    // She may refuse, as the mayor does in the archive.
    void talk_to(const char *npc) {
        if (const auto talk = town_.interrupt(npc, townclock::Hold::named("talk")); !talk) {
            std::printf("%s\n", talk.message().c_str());
        }
        draw();
    }

    // The engine may move her while she is held. She walks on from there.
    void end_talk(const char *npc, double stepped_aside) {
        const townclock::Status status = town_.status(npc).value();
        Vector position = actors_.at(status.id).position;
        position.x += stepped_aside;
        town_.release_at(npc, "talk", {status.exact.world, to_town(position, status.exact.dimensions)}).value();
        draw();
    }

    townclock::Bytes save() const {
        townclock::Bytes bytes;
        town_.save(bytes).value();
        return bytes;
    }

private:
    void draw() {
        town_.take_events(events_).value();
        stale_.clear();
        for (const townclock::Event &event : events_) {
            hear(event);
        }
        town_.puppets(puppets_).value();
        for (const townclock::Puppet &puppet : puppets_) {
            Actor &actor = actors_.at(puppet.id);
            actor.position = to_engine(puppet.at);
            if (actor.state != puppet.state || stale_.count(puppet.id) > 0) {
                actor.state = puppet.state;
                if (const Task task = Task::from(town_.status(puppet.id).value()); task != actor.task) {
                    actor.task = task;
                    log(puppet.id, actor);
                }
            }
        }
    }

    void hear(const townclock::Event &event) {
        switch (event.kind) {
        case TOWNCLOCK_EVENT_KIND_SPAWN:
            actors_[event.id] = Actor();
            break;
        case TOWNCLOCK_EVENT_KIND_DESPAWN:
            actors_.erase(event.id);
            break;
        case TOWNCLOCK_EVENT_KIND_BLOCK:
            stale_.insert(event.id);
            break;
        case TOWNCLOCK_EVENT_KIND_HOOK:
            if (event.say) {
                std::printf("%s says \"%s\"\n", event.id, event.say);
            }
            break;
        default:
            break;
        }
    }

    void log(const char *id, const Actor &actor) const {
        const auto [x, y, z] = actor.position;
        std::printf("%-10s  %s at (%.0f, %.0f, %.0f) %s\n", town_.format_moment(town_.now()).value().c_str(), id, x, y,
                    z, actor.task.describe().c_str());
    }

    townclock::Town town_;
    // An id has one address for as long as the town lives, so the address is the key.
    std::unordered_map<const char *, Actor> actors_;
    std::unordered_set<const char *> stale_;
    std::vector<townclock::Event> events_;
    std::vector<townclock::Puppet> puppets_;
};

int main(int argc, char **argv) {
    const auto content = townclock::Content::open(argc > 1 ? argv[1] : "examples/millbrook");
    if (!content) {
        std::fprintf(stderr, "%s\n", content.message().c_str());
        return 1;
    }

    townclock::Bytes save;
    {
        Game game(townclock::Town::new_game(content.value()).value());
        game.sleep_until("1 06:55");
        game.open_level("bakery");
        game.play_until("1 08:01");
        game.talk_to("mira");
        game.play_until("1 08:03");
        game.end_talk("mira", 100);
        game.play_until("1 08:05");
        game.sleep_until("1 12:02");
        game.open_level("mine");
        save = game.save();
    }

    std::printf("-- quit, and load\n");
    Game game(townclock::Town::from_save(content.value(), save.data(), save.size()).value());
    game.open_level("mine");
    game.play_until("1 12:10");
}
