// Townclock's C API. docs/c.md is its manual. This file is generated from crates/townclock-c/src.
//
// Results.  A call that returns anything but TOWNCLOCK_OK has not changed the town. It says why in `error`,
//           which may be NULL. Any other pointer may be NULL only where its comment says so.
// Text.     All text is UTF-8, and ends with a NUL. The library keeps no pointer that you pass in. A
//           `const char *` that it gives out is NULL for none, and lasts until the handle that it came from
//           is freed. From one handle, equal texts have equal addresses.
// Lists.    You own the buffer. `count` becomes the number of items that there are. If that is more than
//           `capacity`, those that fit are written and the result is TOWNCLOCK_SHORT_BUFFER. A buffer may be
//           NULL if its capacity is 0. Text goes into a buffer whole or not at all, and needs `length` + 1.
// Growth.   In a struct with a `size`, set that to its sizeof and zero the rest: zero is each default. A
//           struct that the library fills is passed with its sizeof. Other structs never change. Enums may
//           gain values.
// Threads.  Calls that take a const handle may run at once. Any other needs that handle to itself.

#ifndef TOWNCLOCK_H
#define TOWNCLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header. `townclock_version` gives that of the library.
#define TOWNCLOCK_VERSION "0.1.0"

// An enum is 32 bits, whatever the compiler.
#ifdef __cplusplus
#define TOWNCLOCK_ENUM(name) enum name : uint32_t
#else
#define TOWNCLOCK_ENUM(name) typedef uint32_t name; enum name
#endif

// How a call ended.
TOWNCLOCK_ENUM(TownclockResult) {
    TOWNCLOCK_OK = 0,
    // A pointer that is needed is NULL.
    TOWNCLOCK_NULL_POINTER = 1,
    // A text is not UTF-8.
    TOWNCLOCK_BAD_UTF8 = 2,
    // The answer does not fit. The count or the length says what would.
    TOWNCLOCK_SHORT_BUFFER = 3,
    // A struct's size is too small, or it sets a field that this version of the library lacks.
    TOWNCLOCK_BAD_SIZE = 4,
    // No entity, world, place, fact, field, hold or observer has that name.
    TOWNCLOCK_UNKNOWN_NAME = 5,
    // An argument is malformed, of the wrong type or out of range.
    TOWNCLOCK_BAD_VALUE = 6,
    // The moment lies before the town's clock, which never runs backwards.
    TOWNCLOCK_PAST = 7,
    // The arguments are fine, but the town's present state does not allow the call.
    TOWNCLOCK_REFUSED = 8,
    // Story beats would set each other off without end.
    TOWNCLOCK_STORY_CYCLE = 9,
    // The bytes are not a whole save that this version can read.
    TOWNCLOCK_BAD_SAVE = 10,
    // The town's files have errors, or cannot be read.
    TOWNCLOCK_BAD_CONTENT = 11,
    // A fault in Townclock: please report it. A town that was being changed can then only be freed.
    TOWNCLOCK_INTERNAL = 12,
};

// Whether an issue must be mended.
TOWNCLOCK_ENUM(TownclockSeverity) {
    TOWNCLOCK_SEVERITY_WARNING = 0,
    TOWNCLOCK_SEVERITY_ERROR = 1,
};

// Which field of a `TownclockValue` holds it.
TOWNCLOCK_ENUM(TownclockValueKind) {
    TOWNCLOCK_VALUE_KIND_BOOLEAN = 1,
    TOWNCLOCK_VALUE_KIND_NUMBER = 2,
    TOWNCLOCK_VALUE_KIND_TEXT = 3,
};

// The kinds of event, each with the fields that it sets.
TOWNCLOCK_ENUM(TownclockEventKind) {
    TOWNCLOCK_EVENT_KIND_NONE = 0,
    // Give the entity a puppet: `name`, `world`, `position`, `state`, `activity`, `facing`, `animation`,
    // `visible`, `meta`.
    TOWNCLOCK_EVENT_KIND_SPAWN = 1,
    // Its puppet is no longer needed.
    TOWNCLOCK_EVENT_KIND_DESPAWN = 2,
    // A block's or a beat's hook fired: any of `on`, `block`, `animation`, `visible`, `say`, `group`, `method`,
    // `catch_up`.
    TOWNCLOCK_EVENT_KIND_HOOK = 3,
    // She set off for a block, arrived at it, or it ended: `on`, `block`, `source`.
    TOWNCLOCK_EVENT_KIND_BLOCK = 4,
    // She has no way to her place: `block`.
    TOWNCLOCK_EVENT_KIND_BLOCKED = 5,
    // She got no spot: `block`.
    TOWNCLOCK_EVENT_KIND_LOST_SEAT = 6,
    // A story beat fired: `say`.
    TOWNCLOCK_EVENT_KIND_STORY = 7,
    // A story beat stopped being active.
    TOWNCLOCK_EVENT_KIND_STORY_ENDED = 8,
    // The clock brought story beats into a cycle, which is a fault in the content: `message`.
    TOWNCLOCK_EVENT_KIND_STORY_CYCLE = 9,
    // An override that had time left was pushed out of its slot: `source`, `until`.
    TOWNCLOCK_EVENT_KIND_OVERRIDE_REPLACED = 10,
    // An override's time ran out, or she gave it up: `source`.
    TOWNCLOCK_EVENT_KIND_OVERRIDE_EXPIRED = 11,
};

// The points of a block at which hooks fire.
TOWNCLOCK_ENUM(TownclockPhase) {
    TOWNCLOCK_PHASE_NONE = 0,
    TOWNCLOCK_PHASE_START = 1,
    TOWNCLOCK_PHASE_ARRIVE = 2,
    TOWNCLOCK_PHASE_END = 3,
};

// Who decides what an NPC does, highest first.
TOWNCLOCK_ENUM(TownclockSource) {
    TOWNCLOCK_SOURCE_NONE = 0,
    TOWNCLOCK_SOURCE_STORY = 1,
    TOWNCLOCK_SOURCE_QUEST = 2,
    TOWNCLOCK_SOURCE_CALENDAR = 3,
    TOWNCLOCK_SOURCE_WORK = 4,
    TOWNCLOCK_SOURCE_ROUTINE = 5,
};

// What an entity is doing.
TOWNCLOCK_ENUM(TownclockState) {
    TOWNCLOCK_STATE_NONE = 0,
    // On her way, or between two stops of a stroll or a patrol.
    TOWNCLOCK_STATE_WALKING = 1,
    // At her block's place.
    TOWNCLOCK_STATE_PERFORMING = 2,
    // Standing with nothing to do: in a gap, or with no spot.
    TOWNCLOCK_STATE_IDLE = 3,
    // Handed to you.
    TOWNCLOCK_STATE_INTERRUPTED = 4,
    // With no way to her block's place.
    TOWNCLOCK_STATE_BLOCKED = 5,
    // In no world.
    TOWNCLOCK_STATE_ABSENT = 6,
};

// The way that an NPC looks, as seen from above. Up is towards lower y, or lower z in three dimensions.
TOWNCLOCK_ENUM(TownclockFacing) {
    TOWNCLOCK_FACING_NONE = 0,
    TOWNCLOCK_FACING_UP = 1,
    TOWNCLOCK_FACING_DOWN = 2,
    TOWNCLOCK_FACING_LEFT = 3,
    TOWNCLOCK_FACING_RIGHT = 4,
};

// How much of an entity the game should show.
TOWNCLOCK_ENUM(TownclockPresence) {
    TOWNCLOCK_PRESENCE_NONE = 0,
    // An observer covers it.
    TOWNCLOCK_PRESENCE_PUPPET = 1,
    // In an overworld with no puppet: a dot on the map.
    TOWNCLOCK_PRESENCE_DISTANT = 2,
    // In an interior with no puppet: a place and an activity, but no dot.
    TOWNCLOCK_PRESENCE_INSIDE = 3,
    // In no world: absent, or in an inventory.
    TOWNCLOCK_PRESENCE_ABSENT = 4,
};

// The kinds of search, each with the fields that it reads. The other texts must be NULL.
TOWNCLOCK_ENUM(TownclockSearchKind) {
    // Every spell that any NPC spends `at` a place, or in a world.
    TOWNCLOCK_SEARCH_KIND_VISITORS = 0,
    // The first such spell of one `npc`.
    TOWNCLOCK_SEARCH_KIND_NEXT_VISIT = 1,
    // The first spell that `npc` and `meets` spend at one place.
    TOWNCLOCK_SEARCH_KIND_NEXT_MEETING = 2,
    // The spells in which anybody is `at` a place for a block with this `activity`, or if that is NULL, for work.
    TOWNCLOCK_SEARCH_KIND_STAFFED = 3,
};

// The form of an explanation.
TOWNCLOCK_ENUM(TownclockFormat) {
    // A page for people, as `townclock why` prints it.
    TOWNCLOCK_FORMAT_TEXT = 0,
    // One object, as `townclock why --json` prints it.
    TOWNCLOCK_FORMAT_JSON = 1,
};

// A town as its designers wrote it, validated. It never changes, and many running towns can share it.
typedef struct TownclockContent TownclockContent;

// What a load had to change.
typedef struct TownclockLoadReport TownclockLoadReport;

// What reading or checking a town found.
typedef struct TownclockReport TownclockReport;

// Where a callback of `TownclockFiles` puts its answer. It lasts until the callback returns.
typedef struct TownclockSink TownclockSink;

// A town's state at one instant, in memory, for rewind and rollback.
typedef struct TownclockSnapshot TownclockSnapshot;

// A running town: a clock, and what play has changed.
typedef struct TownclockTown TownclockTown;

// Why a call failed. A call that succeeds leaves it alone.
typedef struct {
    // What the call returned.
    TownclockResult result;
    // The cause, in a sentence, or each error in a town's files on its own line. It is cut to fit, between characters.
    char message[1020];
} TownclockError;

// Where a town's files come from: an engine's pack, an archive, or memory.
//
// Paths have `/` between their parts. They are the town file's path with its last part replaced, so a prefix
// such as "pak://" is kept. Callbacks run on the calling thread, and must not throw or `longjmp`.
typedef struct {
    uint32_t size;
    uint32_t reserved;
    // Passed to the callbacks.
    void *context;
    // Writes the whole of a file to `sink`, in any number of pieces. Returns false if there is no such file.
    bool (*read)(void *context, const char *path, TownclockSink *sink);
    // Writes each name in a folder to `sink`, one piece a name. The names of folders end with `/`, and so does
    // `folder` unless it is empty. Returns false if there is no such folder. Only patterns need it: it may be NULL.
    bool (*list)(void *context, const char *folder, TownclockSink *sink);
} TownclockFiles;

// Options for `townclock_content_check`.
typedef struct {
    uint32_t size;
    uint32_t reserved;
    // The work allowed for each NPC; by default 4,000,000. What is left is reported as "unproved".
    uint64_t budget;
    // Passed to `progress`.
    void *context;
    // Called on the calling thread as the check goes on, if not NULL. Returning false stops the check. `stage`
    // lasts until it returns. It must not throw or `longjmp`.
    bool (*progress)(void *context, const char *stage, size_t done, size_t total);
} TownclockCheckOptions;

// One thing that is wrong with a town, and where.
typedef struct {
    // All of it, for a log: "town.json:12:30: error[unknown-name]: ...".
    const char *text;
    // The kind of issue, such as "unknown-name". Codes do not change between versions.
    const char *code;
    // The cause, in a sentence.
    const char *message;
    // Empty if it is about no one file.
    const char *file;
    // The path to the value within its file, such as "npcs[0].schedules[1]".
    const char *field;
    // The NPC whom it concerns, or NULL.
    const char *npc;
    // How to mend it, or NULL.
    const char *help;
    // A case in which it happens, as JSON, or NULL.
    const char *example;
    // Counts from 1. It is 0 if the file could not be read at all.
    uint32_t line;
    // Counts characters from 1.
    uint32_t column;
    TownclockSeverity severity;
    uint32_t reserved;
} TownclockIssue;

// What a fact or a field holds. Numbers are exact to a millionth.
typedef struct {
    TownclockValueKind kind;
    bool boolean;
    uint8_t reserved[3];
    double number;
    const char *text;
} TownclockValue;

// A fact or a field.
typedef struct {
    const char *name;
    TownclockValue value;
} TownclockNamedValue;

// How a town is started.
typedef struct {
    uint32_t size;
    // Whether `seed` replaces the content's.
    bool has_seed;
    uint8_t reserved[3];
    uint64_t seed;
    // The most memory that route caches may take; by default 64 MiB. It changes speed, never an answer.
    uint64_t cache_bytes;
    // Facts that have other values from the very start.
    const TownclockNamedValue *facts;
    uint32_t fact_count;
    // How many threads, yours included, may share the compile of a large town's day; by default 1. None outlives
    // the call that starts it. It changes speed, never an answer.
    uint32_t threads;
} TownclockOptions;

// An instant of game time, in milliseconds since day 1 began, which it did at the calendar's `day_start`.
typedef int64_t TownclockMoment;

// A moment as the calendar and a clock show it.
typedef struct {
    const char *season;
    const char *weekday;
    // Counts from 1, as do `year` and `day`.
    uint32_t game_day;
    uint32_t year;
    // The day of the season.
    uint32_t day;
    // For the sun and the clock face.
    uint32_t millis_since_midnight;
} TownclockDate;

// Something that happened. Fields that its kind does not set are zero.
typedef struct {
    // When it happened, which may be earlier than the clock.
    TownclockMoment time;
    // When a replaced override would have ended; 0 for never.
    TownclockMoment until;
    double position[3];
    // The entity, or the story beat, that it is about.
    const char *id;
    const char *name;
    const char *world;
    const char *block;
    const char *activity;
    // In a hook, NULL leaves the animation as it is, and "" ends it.
    const char *animation;
    // Your own data about the entity, as JSON.
    const char *meta;
    const char *say;
    // The group to call `method` on.
    const char *group;
    const char *method;
    const char *message;
    TownclockEventKind kind;
    TownclockPhase on;
    TownclockSource source;
    TownclockState state;
    TownclockFacing facing;
    // Whether it sets `visible`.
    bool has_visible;
    bool visible;
    // The call was made earlier, and is repeated so that a fresh scene can catch up.
    bool catch_up;
    // How many numbers of `position` count, as in `TownclockCoordinates`.
    uint8_t dimensions;
} TownclockEvent;

// A world that you draw, or a part of one. Entities within it get puppets.
typedef struct {
    uint32_t size;
    // Whether it covers only what is within `radius` of `position`.
    bool has_radius;
    uint8_t reserved[3];
    const char *world;
    double position[3];
    double radius;
} TownclockObserver;

// A point in a world.
typedef struct {
    // NULL for nowhere.
    const char *world;
    // On a grid, cell (3, 4) is {3, 4, 0}.
    double position[3];
    // How many of the three mean something: 2 on a grid, 3 in a network, 0 with no geometry.
    uint32_t dimensions;
    uint32_t reserved;
} TownclockCoordinates;

// What you need to draw one entity in one frame.
typedef struct {
    const char *id;
    // The animation that hooks have set, or NULL.
    const char *animation;
    TownclockCoordinates at;
    // The direction in which it walks, of length 1; all zero when it stands.
    double heading[3];
    TownclockState state;
    TownclockFacing facing;
    bool visible;
    uint8_t reserved[7];
} TownclockPuppet;

// An NPC who is in an overworld with no puppet.
typedef struct {
    const char *id;
    TownclockCoordinates at;
} TownclockDot;

// A scheduled NPC's puppet, as last given to `townclock_place`, less her true position.
typedef struct {
    double offset[3];
    // False if the puppet has not written back, or was in another world.
    bool is_known;
    uint8_t reserved[7];
} TownclockDrift;

// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
typedef struct {
    // Exactly where it is, even indoors and unobserved; nowhere if it is absent or in an inventory.
    TownclockCoordinates exact;
    const char *id;
    // Its name, or else its id. The texts from here on may be NULL.
    const char *name;
    // The entity whose inventory holds it.
    const char *in_inventory_of;
    const char *schedule;
    const char *block;
    // Where the block sends her, as a location: "bakery/oven".
    const char *place;
    const char *activity;
    const char *tag;
    const char *behavior;
    const char *interaction;
    const char *dialogue;
    const char *animation;
    // Your own data about it, as JSON.
    const char *meta;
    // The block's tags. The array lasts as long as its texts.
    const char *const *tags;
    uint32_t tag_count;
    // The index of the spot that she has at her place, or -1.
    int32_t spot;
    TownclockState state;
    TownclockPresence presence;
    TownclockSource source;
    TownclockFacing facing;
    bool visible;
    uint8_t reserved[7];
} TownclockStatus;

// A location: either `location`, or `world` and `position`.
typedef struct {
    // As in town files: "town/bench", "town/3,4", or an NPC's "@home".
    const char *location;
    const char *world;
    double position[3];
} TownclockAt;

// A request to interrupt an NPC.
typedef struct {
    uint32_t size;
    uint32_t priority;
    // What `townclock_release` takes to end it; by default "default".
    const char *name;
    // Whether a block of a higher priority than `priority` may refuse.
    bool has_priority;
    // Interrupts her whatever her block's policy and priority.
    bool force;
    uint8_t reserved[6];
} TownclockHold;

// What an NPC does in place of her schedule, and when. It has either `at` or `json`.
typedef struct {
    uint32_t size;
    uint32_t reserved;
    // By default, now.
    TownclockMoment from;
    // By default, until it is cleared.
    TownclockMoment until;
    // The location where she goes and stays.
    const char *at;
    // What she does `at` that location, or NULL.
    const char *activity;
    // An object with any of a block's fields, or with `blocks` that repeat each day.
    const char *json;
} TownclockOverride;

// One walk, stay or absence of a compiled day. Its texts may be NULL.
typedef struct {
    TownclockMoment start;
    TownclockMoment end;
    // When its block is due to start, after jitter. It means nothing where `block` is NULL.
    TownclockMoment due;
    TownclockCoordinates from;
    TownclockCoordinates to;
    const char *schedule;
    const char *block;
    const char *activity;
    const char *place;
    // The index of the spot that she has at that place, or -1.
    int32_t spot;
    TownclockState state;
    TownclockSource source;
    // She got no spot, so that the place is the block's `else`, or none.
    bool lost_seat;
    // She has already arrived, and this is part of wandering or patrolling.
    bool roaming;
    uint8_t reserved[2];
} TownclockStep;

// What `townclock_find` looks for.
typedef struct {
    uint32_t size;
    TownclockSearchKind kind;
    // By default, now.
    TownclockMoment from;
    // By default, a year on for the next of something, and else the rollover.
    TownclockMoment to;
    // A world's id, or a location.
    const char *at;
    const char *npc;
    const char *meets;
    const char *activity;
} TownclockSearch;

// An unbroken time that a search found.
typedef struct {
    TownclockMoment from;
    // The instant after its last.
    TownclockMoment to;
    // The world or the location.
    const char *at;
    // The visitor, the two who meet, or all who take a turn as staff. The array lasts as long as its texts.
    const char *const *npcs;
    uint32_t npc_count;
    uint32_t reserved;
} TownclockSpell;

// A shortest way between two positions.
typedef struct {
    // Its length, weighted by terrain costs: what is least among all ways.
    double cost;
    // Its length in distance units, which alone sets how long it takes.
    double length;
    // False if there is no way.
    bool exists;
    uint8_t reserved[7];
} TownclockRoute;

// An end or a corner of a route.
typedef struct {
    TownclockCoordinates at;
    // Counts from 0. A portal lies between each leg and the next.
    uint32_t leg;
    uint32_t reserved;
} TownclockRoutePoint;

// One thing that is not as it was saved.
typedef struct {
    // What was done: "added", "carried", "dropped", "moved" or "replanned".
    const char *kind;
    // The entity, fact or beat that it is about.
    const char *id;
    // A sentence for a log.
    const char *message;
} TownclockLoadNote;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, such as "0.1.0".
const char *townclock_version(void);

// Reads a town from the file system: a folder with a town.json, or that file.
//
// `report` may be NULL. Otherwise it gets every error and warning, on TOWNCLOCK_BAD_CONTENT too, and is yours to free.
TownclockResult townclock_content_open(const char *path,
                                       TownclockContent **content,
                                       TownclockReport **report,
                                       TownclockError *error);

// Reads the town file at `path`, which is not its folder, and the files that it names, through `files`. `report`
// is as above.
TownclockResult townclock_content_read(const TownclockFiles *files,
                                       const char *path,
                                       TownclockContent **content,
                                       TownclockReport **report,
                                       TownclockError *error);

// Reads a town that is all in one text. `report` is as above.
TownclockResult townclock_content_from_json(const char *json,
                                            TownclockContent **content,
                                            TownclockReport **report,
                                            TownclockError *error);

// Towns that were made from it go on working. NULL is ignored.
void townclock_content_free(TownclockContent *content);

// The town's name.
TownclockResult townclock_content_name(const TownclockContent *content,
                                       const char **name,
                                       TownclockError *error);

// The id of every world, in authored order.
TownclockResult townclock_content_worlds(const TownclockContent *content,
                                         const char **ids,
                                         size_t capacity,
                                         size_t *count,
                                         TownclockError *error);

// The paths of the files that it was read from, for watching them.
TownclockResult townclock_content_files(const TownclockContent *content,
                                        const char **paths,
                                        size_t capacity,
                                        size_t *count,
                                        TownclockError *error);

// Proves that the town's routines work, on every day and whatever its facts are. What it finds is in the report,
// and does not fail the call. A large town may take seconds. `options` may be NULL.
TownclockResult townclock_content_check(const TownclockContent *content,
                                        const TownclockCheckOptions *options,
                                        TownclockReport **report,
                                        TownclockError *error);

// Copies a piece of a file, or one name without its NUL. If it fails, so does the reading of that file.
TownclockResult townclock_sink_write(TownclockSink *sink, const void *bytes, size_t length);

// Says why a file or a folder that exists cannot be read. That becomes an issue, at the place that names it.
TownclockResult townclock_sink_fail(TownclockSink *sink, const char *cause);

// Its issues, in the order of the files.
TownclockResult townclock_report_issues(const TownclockReport *report,
                                        TownclockIssue *issues,
                                        size_t item_size,
                                        size_t capacity,
                                        size_t *count,
                                        TownclockError *error);

// One JSON object, with `issues` and `schedules`, as `townclock check --json` has them.
TownclockResult townclock_report_to_json(const TownclockReport *report,
                                         char *text,
                                         size_t capacity,
                                         size_t *length,
                                         TownclockError *error);

// NULL is ignored.
void townclock_report_free(TownclockReport *report);

// Starts a new game at the beginning of day 1. `options` may be NULL.
TownclockResult townclock_town_new(const TownclockContent *content,
                                   const TownclockOptions *options,
                                   TownclockTown **town,
                                   TownclockError *error);

// An independent town in the same state. It shares content and route caches: advance it to look ahead.
TownclockResult townclock_town_clone(const TownclockTown *town, TownclockTown **clone, TownclockError *error);

// Ends every text that it gave out, too. NULL is ignored.
void townclock_town_free(TownclockTown *town);

// What the clock says.
TownclockResult townclock_now(const TownclockTown *town, TownclockMoment *now, TownclockError *error);

// Moves the clock, and reports every event on the way. It does not matter how the time is cut into frames.
TownclockResult townclock_advance(TownclockTown *town, TownclockMoment to, TownclockError *error);

// Reaches the same state, but reports only story, spawns, despawns and catch-up. For sleep and fast travel.
TownclockResult townclock_jump(TownclockTown *town, TownclockMoment to, TownclockError *error);

// Spends about so many microseconds of real time on work that would otherwise fall in one later frame: tomorrow's
// days, the ways round a door that has shut, and the routes that puppets are about to walk. Call it once a frame.
// It changes no position and no hash. `is_work_left` may be NULL.
TownclockResult townclock_prepare(TownclockTown *town,
                                  uint32_t budget_micros,
                                  bool *is_work_left,
                                  TownclockError *error);

// Reads "3 09:40", "3 09:40:30.5" or "winter 12 09:40".
TownclockResult townclock_parse_moment(const TownclockTown *town,
                                       const char *text,
                                       TownclockMoment *moment,
                                       TownclockError *error);

// Writes a moment as "3 09:40". A capacity of 32 always does.
TownclockResult townclock_format_moment(const TownclockTown *town,
                                        TownclockMoment moment,
                                        char *text,
                                        size_t capacity,
                                        size_t *length,
                                        TownclockError *error);

// The date and the time of day of a moment.
TownclockResult townclock_date(const TownclockTown *town,
                               TownclockMoment moment,
                               TownclockDate *date,
                               size_t date_size,
                               TownclockError *error);

// Takes the oldest events, at most `capacity` of them. `count` is how many it took: call again until that is 0.
// Events pile up until they are taken.
TownclockResult townclock_take_events(TownclockTown *town,
                                      TownclockEvent *events,
                                      size_t item_size,
                                      size_t capacity,
                                      size_t *count,
                                      TownclockError *error);

// Declares an observer, or moves the one of that id. Moving one each frame is cheap.
TownclockResult townclock_observe(TownclockTown *town,
                                  const char *id,
                                  const TownclockObserver *observer,
                                  TownclockError *error);

// Ends an observer.
TownclockResult townclock_unobserve(TownclockTown *town, const char *id, TownclockError *error);

// Has an NPC yield all her events even with no puppet, or stops that.
TownclockResult townclock_follow(TownclockTown *town,
                                 const char *npc,
                                 bool is_followed,
                                 TownclockError *error);

// Every puppet as it is now: the one question that a frame needs.
TownclockResult townclock_puppets(const TownclockTown *town,
                                  TownclockPuppet *puppets,
                                  size_t item_size,
                                  size_t capacity,
                                  size_t *count,
                                  TownclockError *error);

// The dots for a map.
TownclockResult townclock_dots(const TownclockTown *town,
                               TownclockDot *dots,
                               size_t item_size,
                               size_t capacity,
                               size_t *count,
                               TownclockError *error);

// How far an NPC's puppet has strayed.
TownclockResult townclock_drift(const TownclockTown *town,
                                const char *npc,
                                TownclockDrift *drift,
                                size_t drift_size,
                                TownclockError *error);

// Where an NPC or another entity is now, and doing what.
TownclockResult townclock_status(const TownclockTown *town,
                                 const char *id,
                                 TownclockStatus *status,
                                 size_t status_size,
                                 TownclockError *error);

// The id of every entity, NPCs included: the authored ones, then those created since.
TownclockResult townclock_entities(const TownclockTown *town,
                                   const char **ids,
                                   size_t capacity,
                                   size_t *count,
                                   TownclockError *error);

// The id of every NPC, in the same order.
TownclockResult townclock_npcs(const TownclockTown *town,
                               const char **ids,
                               size_t capacity,
                               size_t *count,
                               TownclockError *error);

// The ids of the entities that this one holds, in the order given.
TownclockResult townclock_inventory(const TownclockTown *town,
                                    const char *id,
                                    const char **ids,
                                    size_t capacity,
                                    size_t *count,
                                    TownclockError *error);

// Creates an entity from an object as in a town file's `entities`, or an NPC if it has `schedules` or a
// `routine`. An NPC starts `at` a location if it names one, and else where her day has her. One with no id gets a
// UUID made from the seed. `id` may be NULL.
TownclockResult townclock_create(TownclockTown *town,
                                 const char *json,
                                 const char **id,
                                 TownclockError *error);

// Removes an entity or an NPC. What it held is left where it was.
TownclockResult townclock_remove(TownclockTown *town, const char *id, TownclockError *error);

// Moves a free entity or an interrupted NPC. A scheduled NPC is not moved: this only sets her drift.
TownclockResult townclock_place(TownclockTown *town, const char *id, TownclockAt at, TownclockError *error);

// Puts an entity in another's inventory, taking it from wherever it was.
TownclockResult townclock_give(TownclockTown *town, const char *id, const char *to, TownclockError *error);

// Hands an NPC to you, for a talk or a fight, until every hold on her is released. `hold` may be NULL.
TownclockResult townclock_interrupt(TownclockTown *town,
                                    const char *npc,
                                    const TownclockHold *hold,
                                    TownclockError *error);

// Ends a hold. When it was the last, she walks on from where she is. `hold` may be NULL, for "default".
TownclockResult townclock_release(TownclockTown *town,
                                  const char *npc,
                                  const char *hold,
                                  TownclockError *error);

// Ends a hold, and says where you have left her. `hold` may be NULL.
TownclockResult townclock_release_at(TownclockTown *town,
                                     const char *npc,
                                     const char *hold,
                                     TownclockAt at,
                                     TownclockError *error);

// The names of the holds on an NPC, oldest first.
TownclockResult townclock_holds(const TownclockTown *town,
                                const char *npc,
                                const char **names,
                                size_t capacity,
                                size_t *count,
                                TownclockError *error);

// Replans her walk from where her puppet really stands, when it has been held up.
TownclockResult townclock_resync(TownclockTown *town, const char *npc, TownclockAt at, TownclockError *error);

// Puts an override in one of an NPC's five slots, ahead of that source's own schedule. It replaces any that is there.
TownclockResult townclock_set_override(TownclockTown *town,
                                       const char *npc,
                                       TownclockSource source,
                                       const TownclockOverride *what,
                                       TownclockError *error);

// Empties one of an NPC's slots. `cleared` says whether it held an override, and may be NULL.
TownclockResult townclock_clear_override(TownclockTown *town,
                                         const char *npc,
                                         TownclockSource source,
                                         bool *cleared,
                                         TownclockError *error);

// Points one of an NPC's bindings, such as "home", at a place. A new name makes a new binding.
TownclockResult townclock_bind(TownclockTown *town,
                               const char *npc,
                               const char *name,
                               TownclockAt at,
                               TownclockError *error);

// A fact's value.
TownclockResult townclock_fact(const TownclockTown *town,
                               const char *name,
                               TownclockValue *value,
                               TownclockError *error);

// Every fact, by name.
TownclockResult townclock_facts(const TownclockTown *town,
                                TownclockNamedValue *values,
                                size_t capacity,
                                size_t *count,
                                TownclockError *error);

// Sets a fact. Story beats may fire, and the NPCs whom it affects replan from now.
TownclockResult townclock_set_fact(TownclockTown *town,
                                   const char *name,
                                   TownclockValue value,
                                   TownclockError *error);

// Sets several facts at once, so that nothing sees some set and others not.
TownclockResult townclock_set_facts(TownclockTown *town,
                                    const TownclockNamedValue *values,
                                    size_t count,
                                    TownclockError *error);

// The value of an entity's field.
TownclockResult townclock_field(const TownclockTown *town,
                                const char *id,
                                const char *name,
                                TownclockValue *value,
                                TownclockError *error);

// Every field of an entity, by name.
TownclockResult townclock_fields(const TownclockTown *town,
                                 const char *id,
                                 TownclockNamedValue *values,
                                 size_t capacity,
                                 size_t *count,
                                 TownclockError *error);

// Sets an entity's field. Story beats may fire, and the NPCs whom it affects replan from now.
TownclockResult townclock_set_field(TownclockTown *town,
                                    const char *id,
                                    const char *name,
                                    TownclockValue value,
                                    TownclockError *error);

// Sets several of an entity's fields at once.
TownclockResult townclock_set_fields(TownclockTown *town,
                                     const char *id,
                                     const TownclockNamedValue *values,
                                     size_t count,
                                     TownclockError *error);

// The ids of the story beats that are active, in authored order.
TownclockResult townclock_active_beats(const TownclockTown *town,
                                       const char **ids,
                                       size_t capacity,
                                       size_t *count,
                                       TownclockError *error);

// An NPC's steps from the start of today to the rollover. Those to come are what will happen if nothing else does.
TownclockResult townclock_day(const TownclockTown *town,
                              const char *npc,
                              TownclockStep *steps,
                              size_t item_size,
                              size_t capacity,
                              size_t *count,
                              TownclockError *error);

// Searches a time to come, as it will be if you do nothing until then. It costs a jump through that time.
TownclockResult townclock_find(const TownclockTown *town,
                               const TownclockSearch *search,
                               TownclockSpell *spells,
                               size_t item_size,
                               size_t capacity,
                               size_t *count,
                               TownclockError *error);

// Measures the shortest way as doors and blocked cells now stand. `npc` gives her rights at doors and her
// bindings; NULL is a walker with none.
TownclockResult townclock_route(const TownclockTown *town,
                                TownclockAt from,
                                TownclockAt to,
                                const char *npc,
                                TownclockRoute *route,
                                size_t route_size,
                                TownclockError *error);

// The points of that same way. There are none if there is no way.
TownclockResult townclock_route_points(const TownclockTown *town,
                                       TownclockAt from,
                                       TownclockAt to,
                                       const char *npc,
                                       TownclockRoutePoint *points,
                                       size_t item_size,
                                       size_t capacity,
                                       size_t *count,
                                       TownclockError *error);

// The points of the whole walk that an NPC is on. There are none if she is not walking.
TownclockResult townclock_current_route(const TownclockTown *town,
                                        const char *npc,
                                        TownclockRoutePoint *points,
                                        size_t item_size,
                                        size_t capacity,
                                        size_t *count,
                                        TownclockError *error);

// An NPC's pace, or with NULL the town's, in distance a game minute. A block may set another.
TownclockResult townclock_speed(const TownclockTown *town,
                                const char *npc,
                                double *speed,
                                TownclockError *error);

// Blocks a cell or a node: it can be left, but not entered. Walkers who needed it replan.
TownclockResult townclock_block(TownclockTown *town, TownclockAt at, TownclockError *error);

// Opens a cell or a node again.
TownclockResult townclock_unblock(TownclockTown *town, TownclockAt at, TownclockError *error);

// Why an NPC is doing what she is now: what each of her five slots holds, which won, and why the rest lost.
TownclockResult townclock_why(const TownclockTown *town,
                              const char *npc,
                              TownclockFormat format,
                              char *text,
                              size_t capacity,
                              size_t *length,
                              TownclockError *error);

// The same, at a moment to come if you do nothing until then.
TownclockResult townclock_why_at(const TownclockTown *town,
                                 const char *npc,
                                 TownclockMoment moment,
                                 TownclockFormat format,
                                 char *text,
                                 size_t capacity,
                                 size_t *length,
                                 TownclockError *error);

// The town's state as bytes, whole or not at all. The same state gives the same bytes, on every CPU.
TownclockResult townclock_save(const TownclockTown *town,
                               void *bytes,
                               size_t capacity,
                               size_t *length,
                               TownclockError *error);

// Replaces the town's state with a save's. Observers stay, puppets come and go as they must, and catch-up
// follows. `report` may be NULL; otherwise it is yours to free.
TownclockResult townclock_load(TownclockTown *town,
                               const void *bytes,
                               size_t length,
                               TownclockLoadReport **report,
                               TownclockError *error);

// Starts a town from a save, with no new game compiled first. A save has its own seed and facts, so those of
// `options` are not used. `options` and `report` may be NULL.
TownclockResult townclock_town_from_save(const TownclockContent *content,
                                         const void *bytes,
                                         size_t length,
                                         const TownclockOptions *options,
                                         TownclockTown **town,
                                         TownclockLoadReport **report,
                                         TownclockError *error);

// Whether the save was made with other content, or under another version of the routing or random rules.
TownclockResult townclock_load_report_content_changed(const TownclockLoadReport *report,
                                                      bool *content_changed,
                                                      TownclockError *error);

// Each thing that is not as it was saved.
TownclockResult townclock_load_report_notes(const TownclockLoadReport *report,
                                            TownclockLoadNote *notes,
                                            size_t item_size,
                                            size_t capacity,
                                            size_t *count,
                                            TownclockError *error);

// NULL is ignored.
void townclock_load_report_free(TownclockLoadReport *report);

// A digest of what a save holds. Peers that have applied the same inputs at the same game times agree on it.
TownclockResult townclock_hash(const TownclockTown *town, uint64_t *hash, TownclockError *error);

// Takes a snapshot of all that a save would hold, and of unsaved fields too. It may outlive the town.
TownclockResult townclock_snapshot(const TownclockTown *town,
                                   TownclockSnapshot **snapshot,
                                   TownclockError *error);

// Goes back, or forward, to a snapshot of a town that was made from the same content handle.
TownclockResult townclock_restore(TownclockTown *town,
                                  const TownclockSnapshot *snapshot,
                                  TownclockError *error);

// NULL is ignored.
void townclock_snapshot_free(TownclockSnapshot *snapshot);

// Begins logging every input as a script for `townclock run`, in place of any log so far.
TownclockResult townclock_start_recording(TownclockTown *town, TownclockError *error);

// Ends the log, and writes it. If it does not fit, the recording goes on.
TownclockResult townclock_stop_recording(TownclockTown *town,
                                         char *text,
                                         size_t capacity,
                                         size_t *length,
                                         TownclockError *error);

// The word for it in scripts, such as "walking". Here and below, it lasts for ever, and is "" for none.
const char *townclock_state_name(TownclockState state);

// Such as "distant".
const char *townclock_presence_name(TownclockPresence presence);

// Such as "routine".
const char *townclock_source_name(TownclockSource source);

// Such as "left".
const char *townclock_facing_name(TownclockFacing facing);

// Such as "arrive".
const char *townclock_phase_name(TownclockPhase phase);

// Such as "lost-seat".
const char *townclock_event_kind_name(TownclockEventKind kind);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TOWNCLOCK_H */
