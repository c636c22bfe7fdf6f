// What the top of townclock.h promises, and reading a town through the game's own files.
#include "expect.h"

// Games that are already built have these sizes. A struct may only grow at its end, and its
// `Growing::FIRST_SIZE` must then stay the size that it had.
#define SIZE(type, bytes) _Static_assert(sizeof(void *) != 8 || sizeof(Townclock##type) == (bytes), #type)
SIZE(Appearance, 56);
SIZE(CheckOptions, 32);
SIZE(Date, 32);
SIZE(Dot, 48);
SIZE(Drift, 32);
SIZE(Event, 176);
_Static_assert(sizeof(void *) != 8 || offsetof(TownclockEvent, hold) == 152, "the first size of Event");
SIZE(Files, 32);
SIZE(Hold, 24);
SIZE(Issue, 96);
_Static_assert(sizeof(void *) != 8 || offsetof(TownclockIssue, mod_id) == 80, "the first size of Issue");
SIZE(LoadNote, 24);
SIZE(LocationInfo, 48);
SIZE(Observer, 48);
SIZE(Options, 40);
SIZE(Override, 48);
SIZE(PlaceInfo, 64);
SIZE(PortalInfo, 112);
SIZE(PortalTimes, 24);
SIZE(Puppet, 120);
_Static_assert(sizeof(void *) != 8 || offsetof(TownclockPuppet, offset) == 96, "the first size of Puppet");
SIZE(Route, 32);
_Static_assert(sizeof(void *) != 8 || offsetof(TownclockRoute, minutes) == 24, "the first size of Route");
SIZE(RoutePoint, 48);
SIZE(Search, 64);
_Static_assert(sizeof(void *) != 8 || offsetof(TownclockSearch, distance) == 56, "the first size of Search");
SIZE(Spell, 40);
SIZE(Status, 200);
_Static_assert(sizeof(void *) != 8 || offsetof(TownclockStatus, portal) == 184, "the first size of Status");
SIZE(Step, 168);
_Static_assert(sizeof(void *) != 8 || offsetof(TownclockStep, portal) == 152, "the first size of Step");
// These never grow.
SIZE(At, 40);
SIZE(Coordinates, 40);
SIZE(Error, 1024);
SIZE(NamedValue, 32);
SIZE(Value, 24);

static bool read_file(void *context, const char *path, TownclockSink *sink) {
    const char *town_file = context;
    if (strcmp(path, "pak://town.json") == 0) {
        OK(townclock_sink_write(sink, town_file, 5));
        OK(townclock_sink_write(sink, town_file + 5, strlen(town_file) - 5));
    } else if (strcmp(path, "pak://worlds/far/isle.json") == 0) {
        const char isle[] = "{\"id\": \"isle\", \"places\": [\"tower\"]}";
        OK(townclock_sink_write(sink, isle, sizeof isle - 1));
    } else if (strcmp(path, "pak://locked.json") == 0) {
        OK(townclock_sink_fail(sink, "the pack is locked"));
    } else {
        return false;
    }
    return true;
}

static bool list_folder(void *context, const char *folder, TownclockSink *sink) {
    (void)context;
    const char *name = strcmp(folder, "pak://worlds/") == 0       ? "far/"
                       : strcmp(folder, "pak://worlds/far/") == 0 ? "isle.json"
                                                                  : NULL;
    return name && townclock_sink_write(sink, name, strlen(name)) == TOWNCLOCK_OK;
}

static bool stop(void *context, const char *stage, size_t done, size_t total) {
    EXPECT(stage[0] && done <= total);
    *(bool *)context = true;
    return false;
}

static void expect_issue(TownclockReport *report, size_t index, uint32_t line, const char *part) {
    TownclockIssue issues[8];
    size_t count;
    OK(townclock_report_issues(report, issues, sizeof *issues, 8, &count, NULL));
    EXPECT(index < count);
    HAS(issues[index].text, part);
    HAS(issues[index].text, issues[index].code);
    SAME(issues[index].file, line > 0 ? "pak://town.json" : "");
    EXPECT(issues[index].line == line && (issues[index].column > 1) == (line > 0));
}

static void a_town_is_read_through_callbacks_and_checked(void) {
    char good[] = "{\"format\": 1, \"include\": [\"worlds/**/*.json\"], \"worlds\": [{\"id\": \"bank\", "
                  "\"places\": [\"hut\"]}], \"npcs\": [{\"id\": \"odo\", \"schedules\": [{\"blocks\": ["
                  "{\"from\": \"06:00\", \"at\": \"isle/tower\"}, {\"from\": \"18:00\", \"at\": \"bank/hut\"}]}]}]}";
    TownclockFiles files = {.size = sizeof files, .context = good, .read = read_file, .list = list_folder};
    TownclockContent *content;
    TownclockReport *report;
    OK(townclock_content_read(&files, "pak://town.json", &content, NULL, NULL));
    OK(townclock_content_check(content, NULL, &report, NULL));
    expect_issue(report, 0, 1, "error[unreachable]");
    townclock_report_free(report);

    bool was_asked = false;
    const TownclockCheckOptions options = {.size = sizeof options, .context = &was_asked, .progress = stop};
    OK(townclock_content_check(content, &options, &report, NULL));
    EXPECT(was_asked);
    expect_issue(report, 0, 0, "[unproved]");
    townclock_report_free(report);
    townclock_content_free(content);

    char bad[] = "{\"format\": 1, \"include\": [\"locked.json\", \"lost.json\", \"worlds/*.json\"]}";
    TownclockError error;
    files.context = bad;
    files.list = NULL;
    EXPECT(townclock_content_read(&files, "pak://town.json", &content, &report, &error) == TOWNCLOCK_BAD_CONTENT);
    EXPECT(content == NULL);
    HAS(error.message, "pak://town.json:1:27: error");
    expect_issue(report, 0, 1, "the pack is locked");
    expect_issue(report, 1, 1, "lost.json");
    expect_issue(report, 2, 1, "have no `list`");
    townclock_report_free(report);
}

static bool list_with_a_nul(void *context, const char *folder, TownclockSink *sink) {
    (void)context, (void)folder;
    return townclock_sink_write(sink, "isle.json", sizeof "isle.json") == TOWNCLOCK_OK;
}

static bool list_a_path(void *context, const char *folder, TownclockSink *sink) {
    (void)context, (void)folder;
    return townclock_sink_write(sink, "far/isle.json", strlen("far/isle.json")) == TOWNCLOCK_OK;
}

static void a_list_that_gives_more_than_names_is_an_error(void) {
    char town_file[] = "{\"format\": 1, \"include\": [\"worlds/far/i*.json\"]}";
    TownclockFiles files = {.size = sizeof files, .context = town_file, .read = read_file, .list = list_with_a_nul};
    TownclockContent *content;
    TownclockError error;
    EXPECT(townclock_content_read(&files, "pak://town.json", &content, NULL, &error) == TOWNCLOCK_BAD_CONTENT);
    HAS(error.message, "has a NUL");
    files.list = list_a_path;
    EXPECT(townclock_content_read(&files, "pak://town.json", &content, NULL, &error) == TOWNCLOCK_BAD_CONTENT);
    HAS(error.message, "is a path");
}

static void texts_outlive_what_they_name(TownclockTown *town) {
    const char *id, *again;
    TownclockStatus status;
    OK(townclock_create(town, "{\"id\": \"caf\xc3\xa9\"}", &id, NULL));
    OK(townclock_status(town, id, &status, sizeof status, NULL));
    EXPECT(status.id == id);
    OK(townclock_remove(town, id, NULL));
    for (int made = 0; made < 200; ++made) {
        OK(townclock_create(town, "{}", &again, NULL));
    }
    SAME(id, "caf\xc3\xa9");
    OK(townclock_create(town, "{\"id\": \"caf\xc3\xa9\"}", &again, NULL));
    EXPECT(again == id);
}

static void a_game_built_with_a_later_header_is_served(TownclockTown *town) {
    struct {
        TownclockPuppet known;
        uint64_t later;
    } puppets[16];
    size_t count;
    memset(puppets, 0xff, sizeof puppets);
    OK(townclock_puppets(town, &puppets[0].known, sizeof *puppets, 16, &count, NULL));
    EXPECT(count > 1 && puppets[0].later == 0 && puppets[count].later == UINT64_MAX);
    SAME(puppets[count - 1].known.at.world, "town");

    struct {
        TownclockHold known;
        uint64_t later;
    } hold = {{.size = sizeof hold}, 1};
    EXPECT(townclock_interrupt(town, "greta", &hold.known, NULL) == TOWNCLOCK_BAD_SIZE);
    hold.later = 0;
    OK(townclock_interrupt(town, "greta", &hold.known, NULL));
}

static void a_game_built_with_the_first_event_struct_is_still_served(TownclockTown *town) {
    const size_t first_size = offsetof(TownclockEvent, hold);
    TownclockEvent event = {.hold = "untouched"};
    size_t count;
    OK(townclock_take_events(town, &event, first_size, 1, &count, NULL));
    EXPECT(count == 1 && event.kind != TOWNCLOCK_EVENT_KIND_NONE);
    SAME(event.hold, "untouched");
}

static void events_left_over_a_rewind_are_dropped_but_for_effects(TownclockTown *town) {
    TownclockSnapshot *snapshot;
    TownclockEvent event;
    size_t count, spawns = 0, bells = 0;
    OK(townclock_take_events(town, &event, sizeof event, 1, &count, NULL));
    OK(townclock_snapshot(town, &snapshot, NULL));
    OK(townclock_restore(town, snapshot, NULL));
    townclock_snapshot_free(snapshot);
    while (townclock_take_events(town, &event, sizeof event, 1, &count, NULL) == TOWNCLOCK_OK && count > 0) {
        spawns += event.kind == TOWNCLOCK_EVENT_KIND_SPAWN;
        bells += event.once && strcmp(event.method, "ring") == 0;
        EXPECT(event.dimensions == (event.kind == TOWNCLOCK_EVENT_KIND_SPAWN ? 2 : 0));
        EXPECT(event.kind == TOWNCLOCK_EVENT_KIND_SPAWN || event.kind == TOWNCLOCK_EVENT_KIND_DESPAWN ||
               event.kind == TOWNCLOCK_EVENT_KIND_HELD || event.catch_up || event.once);
    }
    EXPECT(spawns > 1 && bells == 1);
}

static void days_are_reported_once_they_are_asked_for(TownclockTown *town) {
    TownclockMoment now;
    TownclockEvent event;
    size_t count, days = 0;
    OK(townclock_now(town, &now, NULL));
    OK(townclock_report_days(town, true, NULL));
    OK(townclock_jump(town, now + 2 * 24 * 60 * 60 * 1000, NULL));
    while (townclock_take_events(town, &event, sizeof event, 1, &count, NULL) == TOWNCLOCK_OK && count > 0) {
        days += event.kind == TOWNCLOCK_EVENT_KIND_DAY_CHANGED;
    }
    EXPECT(days == 2);
    SAME(townclock_event_kind_name(TOWNCLOCK_EVENT_KIND_DAY_CHANGED), "day-changed");
}

int main(void) {
    SAME(townclock_version(), TOWNCLOCK_VERSION);
    a_town_is_read_through_callbacks_and_checked();
    a_list_that_gives_more_than_names_is_an_error();

    TownclockContent *content;
    OK(townclock_content_open(MILLBROOK, &content, NULL, NULL));
    TownclockTown *town = busy_town(content);
    townclock_content_free(content);
    texts_outlive_what_they_name(town);
    a_game_built_with_a_later_header_is_served(town);
    a_game_built_with_the_first_event_struct_is_still_served(town);
    events_left_over_a_rewind_are_dropped_but_for_effects(town);
    days_are_reported_once_they_are_asked_for(town);
    townclock_town_free(town);
    return 0;
}
