// Wrong calls get status codes and messages, and change nothing.
#include <math.h>

#include "expect.h"

static TownclockError error;
static TownclockContent *content;
static TownclockTown *town;
static size_t count;

#define FAILS(code, function, ...) \
    (error.result = TOWNCLOCK_OK, error.message[0] = 0, \
     EXPECT(townclock_##function(__VA_ARGS__, &error) == (code) && error.result == (code) && error.message[0]), \
     EXPECT(townclock_##function(__VA_ARGS__, NULL) == (code)))
#define SIZED(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})
#define ROOM(type) &(type){0}, sizeof(type)
#define LIST(type) (type[64]){0}, sizeof(type), 64, &count
#define NAMES (const char *[64]){0}, 64, &count
#define TEXT (char[4096]){0}, 4096, &count
#define AT(text) ((TownclockAt){.location = (text)})
#define YES ((TownclockValue){.kind = TOWNCLOCK_VALUE_KIND_BOOLEAN, .boolean = true})
#define QUEST TOWNCLOCK_SOURCE_QUEST

// Every call that looks a name up. The town is `of`, and the name is `bad`.
static void with_a_name(TownclockTown *of, const char *bad, TownclockResult code) {
    FAILS(code, status, of, bad, ROOM(TownclockStatus));
    FAILS(code, observe, of, "eye", SIZED(TownclockObserver, .world = bad));
    FAILS(code, unobserve, of, bad);
    FAILS(code, follow, of, bad, true);
    FAILS(code, drift, of, bad, ROOM(TownclockDrift));
    FAILS(code, inventory, of, bad, NAMES);
    FAILS(code, remove, of, bad);
    FAILS(code, place, of, bad, AT("town/fountain"));
    FAILS(code, place, of, "kite", (TownclockAt){.world = bad});
    FAILS(code, give, of, bad, "mira");
    FAILS(code, give, of, "kite", bad);
    FAILS(code, interrupt, of, bad, NULL);
    FAILS(code, release, of, bad, NULL);
    FAILS(code, release_at, of, bad, NULL, AT("town/fountain"));
    FAILS(code, holds, of, bad, NAMES);
    FAILS(code, resync, of, bad, AT("town/fountain"));
    FAILS(code, set_override, of, bad, QUEST, SIZED(TownclockOverride, .at = "town/fountain"));
    FAILS(code, clear_override, of, bad, QUEST, NULL);
    FAILS(code, bind, of, bad, "bed", AT("town/fountain"));
    FAILS(code, fact, of, bad, &YES);
    FAILS(code, set_fact, of, bad, YES);
    FAILS(code, set_facts, of, (TownclockNamedValue[]){{"bridge_out", YES}, {bad, YES}}, 2);
    FAILS(code, field, of, bad, "met_player", &YES);
    FAILS(code, field, of, "mira", bad, &YES);
    FAILS(code, fields, of, bad, NULL, 0, &count);
    FAILS(code, set_field, of, bad, "met_player", YES);
    FAILS(code, set_field, of, "mira", bad, YES);
    FAILS(code, set_fields, of, bad, &(TownclockNamedValue){"met_player", YES}, 1);
    FAILS(code, day, of, bad, LIST(TownclockStep));
    FAILS(code, why, of, bad, TOWNCLOCK_FORMAT_TEXT, TEXT);
    FAILS(code, why_at, of, bad, 86400000, TOWNCLOCK_FORMAT_JSON, TEXT);
    FAILS(code, find, of, SIZED(TownclockSearch, .at = bad), LIST(TownclockSpell));
    FAILS(code, current_route, of, bad, LIST(TownclockRoutePoint));
    FAILS(code, route, of, (TownclockAt){.world = bad}, AT("town/ford"), NULL, ROOM(TownclockRoute));
    FAILS(code, route_points, of, AT("town/ford"), (TownclockAt){.world = bad}, NULL, LIST(TownclockRoutePoint));
    FAILS(code, block, of, (TownclockAt){.world = bad});
    FAILS(code, unblock, of, (TownclockAt){.world = bad});
}

// Every other call that needs a text.
static void with_a_text(const char *bad, TownclockResult code) {
    TownclockContent *none = content;
    FAILS(code, content_open, bad, &none, NULL);
    FAILS(code, content_from_json, bad, &none, NULL);
    EXPECT(none == NULL);
    FAILS(code, parse_moment, town, bad, &(TownclockMoment){0});
    FAILS(code, observe, town, bad, SIZED(TownclockObserver, .world = "town"));
    FAILS(code, create, town, bad, NULL);
    FAILS(code, bind, town, "mira", bad, AT("town/fountain"));
    FAILS(code, block, town, AT(bad));
    FAILS(code, set_fact, town, "weather", (TownclockValue){.kind = TOWNCLOCK_VALUE_KIND_TEXT, .text = bad});
    FAILS(code, set_override, town, "mira", QUEST, SIZED(TownclockOverride, .json = bad));
}

static void null_pointers(void) {
    const TownclockResult code = TOWNCLOCK_NULL_POINTER;
    TownclockTown *none = town;
    FAILS(code, town_new, NULL, NULL, &none);
    EXPECT(none == NULL);
    FAILS(code, town_new, content, NULL, NULL);
    FAILS(code, town_new, content, SIZED(TownclockOptions, .fact_count = 1), &none);
    FAILS(code, town_from_save, content, NULL, 9, NULL, &none, NULL);
    FAILS(code, town_clone, town, NULL);
    FAILS(code, content_open, MILLBROOK, NULL, NULL);
    FAILS(code, content_read, NULL, "town.json", &(TownclockContent *){0}, NULL);
    FAILS(code, content_read, SIZED(TownclockFiles, .read = NULL), "town.json", &(TownclockContent *){0}, NULL);
    FAILS(code, content_name, content, NULL);
    FAILS(code, content_check, content, NULL, NULL);
    FAILS(code, now, town, NULL);
    FAILS(code, hash, town, NULL);
    FAILS(code, speed, town, NULL, NULL);
    FAILS(code, fact, town, "weather", NULL);
    FAILS(code, status, town, "mira", NULL, sizeof(TownclockStatus));
    FAILS(code, observe, town, "eye", NULL);
    FAILS(code, set_override, town, "mira", QUEST, NULL);
    FAILS(code, find, town, NULL, LIST(TownclockSpell));
    FAILS(code, set_facts, town, NULL, 1);
    FAILS(code, puppets, town, NULL, sizeof(TownclockPuppet), 8, &count);
    FAILS(code, take_events, town, ROOM(TownclockEvent), 1, NULL);
    FAILS(code, save, town, NULL, 8, &count);
    FAILS(code, load, town, NULL, 8, NULL);
    FAILS(code, snapshot, town, NULL);
    FAILS(code, restore, town, NULL);
    SAME(error.message, "`snapshot` is NULL");
    EXPECT(townclock_sink_write(NULL, "x", 1) == code && townclock_sink_fail(NULL, "x") == code);
    townclock_content_free(NULL);
    townclock_report_free(NULL);
    townclock_town_free(NULL);
    townclock_load_report_free(NULL);
    townclock_snapshot_free(NULL);
}

// The buffers are on the heap and of the exact size, so that valgrind sees a byte too many.
static void short_buffers(void) {
    const TownclockResult code = TOWNCLOCK_SHORT_BUFFER;
    TownclockPuppet *one = malloc(sizeof *one);
    FAILS(code, puppets, town, one, sizeof *one, 1, &count);
    EXPECT(count > 1 && one->id != NULL);
    free(one);
    FAILS(code, npcs, town, NULL, 0, &count);
    EXPECT(count == 13);
    FAILS(code, day, town, "mira", NULL, sizeof(TownclockStep), 0, &count);
    FAILS(code, why, town, "mira", TOWNCLOCK_FORMAT_TEXT, NULL, 0, &count);

    char *text = malloc(8);
    FAILS(code, format_moment, town, 0, text, 7, &count);
    EXPECT(count == 7 && text[0] == 0);
    OK(townclock_format_moment(town, 0, text, 8, &count, NULL));
    SAME(text, "1 00:00");
    free(text);

    FAILS(code, save, town, NULL, 0, &count);
    const size_t length = count;
    void *bytes = malloc(length);
    FAILS(code, save, town, bytes, length - 1, &count);
    OK(townclock_save(town, bytes, length, &count, NULL));
    FAILS(TOWNCLOCK_BAD_SAVE, load, town, bytes, length - 1, NULL);
    free(bytes);

    FAILS(TOWNCLOCK_REFUSED, stop_recording, town, TEXT);
    OK(townclock_start_recording(town, NULL));
    FAILS(code, stop_recording, town, NULL, 0, &count);
    char *script = malloc(count + 1);
    OK(townclock_stop_recording(town, script, count + 1, &count, NULL));
    HAS(script, "\"op\":\"observe\"");
    free(script);
    FAILS(TOWNCLOCK_REFUSED, stop_recording, town, TEXT);
}

static void bad_values(void) {
    const TownclockResult code = TOWNCLOCK_BAD_VALUE;
    FAILS(TOWNCLOCK_PAST, advance, town, INT64_MIN);
    FAILS(TOWNCLOCK_PAST, why_at, town, "mira", -1, TOWNCLOCK_FORMAT_TEXT, TEXT);
    FAILS(code, jump, town, INT64_MAX);
    FAILS(code, date, town, -1, ROOM(TownclockDate));
    FAILS(code, find, town, SIZED(TownclockSearch, .at = "town", .from = INT64_MAX), LIST(TownclockSpell));
    FAILS(code, place, town, "kite", (TownclockAt){.world = "town", .position = {NAN}});
    FAILS(code, place, town, "kite", (TownclockAt){.world = "town", .location = "town/ford"});
    FAILS(code, observe, town, "eye", SIZED(TownclockObserver, .world = "town", .has_radius = true, .radius = -1));
    FAILS(code, set_field, town, "mira", "hearts", (TownclockValue){.kind = TOWNCLOCK_VALUE_KIND_NUMBER, .number = NAN});
    FAILS(code, set_fact, town, "weather", YES);
    FAILS(code, set_fact, town, "weather", (TownclockValue){0});
    FAILS(code, clear_override, town, "mira", TOWNCLOCK_SOURCE_NONE, NULL);
    FAILS(code, clear_override, town, "mira", 6, NULL);
    FAILS(code, why, town, "mira", 2, TEXT);
    FAILS(code, find, town, SIZED(TownclockSearch, .kind = 4, .at = "town"), LIST(TownclockSpell));
    FAILS(code, set_override, town, "mira", QUEST, SIZED(TownclockOverride, .at = "town/ford", .json = "{}"));
    FAILS(code, create, town, "{", NULL);
    FAILS(code, load, town, "x", SIZE_MAX, NULL);
    FAILS(code, puppets, town, ROOM(TownclockPuppet), SIZE_MAX / 2, &count);
    FAILS(TOWNCLOCK_REFUSED, release, town, "mira", NULL);
    FAILS(TOWNCLOCK_BAD_SAVE, load, town, NULL, 0, NULL);
    SAME(townclock_state_name(99), "");

    FAILS(TOWNCLOCK_BAD_SIZE, observe, town, "eye", &(TownclockObserver){.world = "town"});
    FAILS(TOWNCLOCK_BAD_SIZE, interrupt, town, "mira", &(TownclockHold){.size = UINT32_MAX});
    FAILS(TOWNCLOCK_BAD_SIZE, status, town, "mira", &(TownclockStatus){0}, sizeof(void *));
    FAILS(TOWNCLOCK_BAD_SIZE, take_events, town, &(TownclockEvent){0}, 0, 1, &count);
}

static void fields_that_would_not_be_read(void) {
    const TownclockResult code = TOWNCLOCK_BAD_VALUE;
    FAILS(code, town_new, content, SIZED(TownclockOptions, .seed = 9), &(TownclockTown *){0});
    SAME(error.message, "`options.seed` is set, but `has_seed` is not");
    FAILS(code, observe, town, "eye", SIZED(TownclockObserver, .world = "town", .radius = 5));
    FAILS(code, interrupt, town, "mira", SIZED(TownclockHold, .priority = 1));
    FAILS(code, place, town, "kite", (TownclockAt){.location = "town/ford", .position = {1, 2}});
    FAILS(code, find, town, SIZED(TownclockSearch, .at = "town", .npc = "mira"), LIST(TownclockSpell));
    SAME(error.message, "`search.npc` is set, but this `kind` of search does not read it");
    FAILS(code, find, town, SIZED(TownclockSearch, .at = "town", .meets = "mira"), LIST(TownclockSpell));
    FAILS(code, find, town, SIZED(TownclockSearch, .at = "town", .activity = "fish"), LIST(TownclockSpell));
    const TownclockSearchKind meeting = TOWNCLOCK_SEARCH_KIND_NEXT_MEETING;
    FAILS(code, find, town, SIZED(TownclockSearch, .kind = meeting, .npc = "mira", .meets = "pip", .at = "town"),
          LIST(TownclockSpell));
}

static void messages(void) {
    FAILS(TOWNCLOCK_NULL_POINTER, npcs, town, NULL, 0, NULL);
    SAME(error.message, "`count` is NULL");
    FAILS(TOWNCLOCK_NULL_POINTER, save, town, NULL, 0, NULL);
    SAME(error.message, "`length` is NULL");
    FAILS(TOWNCLOCK_UNKNOWN_NAME, remove, town, "myra");
    SAME(error.message, "unknown entity `myra`; did you mean `mira`?");
    char name[3001] = {0};
    for (size_t at = 0; at < 3000; at += 3) {
        memcpy(name + at, "\xe2\x82\xac", 3);
    }
    FAILS(TOWNCLOCK_UNKNOWN_NAME, remove, town, name);
    const size_t length = strlen(error.message);
    EXPECT(length > 1000 && error.message[length - 1] == '\xac');
}

int main(void) {
    OK(townclock_content_open(MILLBROOK, &content, NULL, NULL));
    town = busy_town(content);
    const uint64_t before = hash_of(town);

    with_a_name(NULL, "mira", TOWNCLOCK_NULL_POINTER);
    with_a_name(town, NULL, TOWNCLOCK_NULL_POINTER);
    with_a_name(town, "caf\xe9", TOWNCLOCK_BAD_UTF8);
    with_a_name(town, "nobody", TOWNCLOCK_UNKNOWN_NAME);
    with_a_text(NULL, TOWNCLOCK_NULL_POINTER);
    with_a_text("caf\xe9", TOWNCLOCK_BAD_UTF8);
    null_pointers();
    short_buffers();
    bad_values();
    fields_that_would_not_be_read();
    messages();

    EXPECT(hash_of(town) == before);
    TownclockEvent first;
    OK(townclock_take_events(town, &first, sizeof first, 1, &count, NULL));
    EXPECT(count == 1 && first.time == 0);
    townclock_town_free(town);
    townclock_content_free(content);
    return 0;
}
