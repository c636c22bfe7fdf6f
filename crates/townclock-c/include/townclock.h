// Generated from protocol/ by `cargo protocol`. Do not edit it by hand.
// Townclock's C API. docs/c.md is its manual. 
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

// Who decides what an NPC does. For each minute, the first source here that covers it wins.
TOWNCLOCK_ENUM(TownclockSource) {
    TOWNCLOCK_SOURCE_NONE = 0,
    // Story beats.
    TOWNCLOCK_SOURCE_STORY = 1,
    // The game's quests.
    TOWNCLOCK_SOURCE_QUEST = 2,
    // Festivals and market days.
    TOWNCLOCK_SOURCE_CALENDAR = 3,
    // Her job.
    TOWNCLOCK_SOURCE_WORK = 4,
    // Her ordinary life.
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
    // Handed to the game.
    TOWNCLOCK_STATE_INTERRUPTED = 4,
    // With no way to her block's place.
    TOWNCLOCK_STATE_BLOCKED = 5,
    // In no world.
    TOWNCLOCK_STATE_ABSENT = 6,
    // On her way, but standing until a portal opens or departs.
    TOWNCLOCK_STATE_WAITING = 7,
};

// Where an entity is, as far as the game should show.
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

// The way that an NPC looks, as seen from above.
TOWNCLOCK_ENUM(TownclockFacing) {
    TOWNCLOCK_FACING_NONE = 0,
    // Towards lower y, or lower z in three dimensions.
    TOWNCLOCK_FACING_UP = 1,
    // Towards higher y, or higher z in three dimensions.
    TOWNCLOCK_FACING_DOWN = 2,
    // Towards lower x.
    TOWNCLOCK_FACING_LEFT = 3,
    // Towards higher x.
    TOWNCLOCK_FACING_RIGHT = 4,
};

// The three points of a block at which hooks fire.
TOWNCLOCK_ENUM(TownclockPhase) {
    TOWNCLOCK_PHASE_NONE = 0,
    // She sets off.
    TOWNCLOCK_PHASE_START = 1,
    // She arrives.
    TOWNCLOCK_PHASE_ARRIVE = 2,
    // The block stops being in force.
    TOWNCLOCK_PHASE_END = 3,
};

// The kinds of event.
TOWNCLOCK_ENUM(TownclockEventKind) {
    TOWNCLOCK_EVENT_KIND_NONE = 0,
    // An observer now covers the entity: give it a puppet. It sets `name`, `world`, `position`, `dimensions`,
    // `state`, `activity`, `facing`, `animation`, `visible` and `meta`.
    TOWNCLOCK_EVENT_KIND_SPAWN = 1,
    // The entity's puppet is no longer needed.
    TOWNCLOCK_EVENT_KIND_DESPAWN = 2,
    // A block's or a beat's hook fired. It sets `on`, `block`, `animation`, `visible`, `say`, `group`,
    // `method`, `catch_up` and `once`.
    TOWNCLOCK_EVENT_KIND_HOOK = 3,
    // The NPC set off for a block, arrived at it, or it ended. It sets `on`, `block` and `source`.
    TOWNCLOCK_EVENT_KIND_BLOCK = 4,
    // The NPC has no way to her block's place, and stays put until one opens. It sets `block`.
    TOWNCLOCK_EVENT_KIND_BLOCKED = 5,
    // The NPC got no spot, and goes to the block's `else` or idles where she is. It sets `block`.
    TOWNCLOCK_EVENT_KIND_LOST_SEAT = 6,
    // A story beat fired. It sets `say`.
    TOWNCLOCK_EVENT_KIND_STORY = 7,
    // A story beat stopped being active.
    TOWNCLOCK_EVENT_KIND_STORY_ENDED = 8,
    // The clock brought story beats into a cycle, which is a fault in the content. Each of them fired once,
    // and the town went on. It sets `message`.
    TOWNCLOCK_EVENT_KIND_STORY_CYCLE = 9,
    // An override that had time left was pushed out of its slot by another. It sets `source` and `until`.
    TOWNCLOCK_EVENT_KIND_OVERRIDE_REPLACED = 10,
    // An override's time ran out, or the NPC gave it up after an interruption. It sets `source`.
    TOWNCLOCK_EVENT_KIND_OVERRIDE_EXPIRED = 11,
    // A load or a restore has brought back a hold on the NPC. Whatever was to release it may be gone. It sets
    // `hold`.
    TOWNCLOCK_EVENT_KIND_HELD = 12,
    // A hold's minutes have run out, or `townclock_end_transient_holds` has ended it. It sets `hold`.
    TOWNCLOCK_EVENT_KIND_HOLD_EXPIRED = 13,
    // After a load or a restore, no state call stands for a group that had one: put its nodes back as their
    // scene has them. The event's id is that of whoever had made the call. It sets `group`.
    TOWNCLOCK_EVENT_KIND_GROUP_RESET = 14,
    // A game day has begun, in a town whose game has called `townclock_report_days`, which a script cannot. It
    // comes before the other events of its instant, and its id is the town's name.
    TOWNCLOCK_EVENT_KIND_DAY_CHANGED = 15,
    // A patch has taken away the entity's world, and it is now outside that world's door. An NPC who has a
    // puppet or is followed has it too when her own cell is built on, and she is put beside it. It sets
    // `world`.
    TOWNCLOCK_EVENT_KIND_DISPLACED = 16,
    // An escort who was beside her leader is now far from her: she is too slow, or has had to take another
    // way. It sets `other`.
    TOWNCLOCK_EVENT_KIND_FELL_BEHIND = 17,
    // Two puppets have come within the town's `meet_distance` of each other. A pair has one event, whose id is
    // the NPC's if only one is an NPC, and otherwise the id that sorts first. It sets `other`.
    TOWNCLOCK_EVENT_KIND_MET = 18,
    // Two puppets that had met are now a quarter farther apart than `meet_distance`, or one is about to be
    // despawned. It sets `other`.
    TOWNCLOCK_EVENT_KIND_PARTED = 19,
};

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

// The kinds of search, each with the fields that it reads. The other texts must be NULL.
TOWNCLOCK_ENUM(TownclockSearchKind) {
    // Every spell that any NPC spends `at` a place, or in a world.
    TOWNCLOCK_SEARCH_KIND_VISITORS = 0,
    // The first such spell of one `npc`.
    TOWNCLOCK_SEARCH_KIND_NEXT_VISIT = 1,
    // The first spell that `npc` and `meets` spend at one place, or within a `distance` of each other.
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
    // The id of the mod that it comes from, or NULL.
    const char *mod_id;
    // Whether the town would not have it without its mods.
    bool is_brought_by_mods;
    uint8_t reserved_after_mods[7];
} TownclockIssue;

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

// An entity at the present instant. While an NPC walks, the block is the one that she is going to.
typedef struct {
    // Exactly where it is, even indoors and unobserved; none if it is absent or in an inventory.
    TownclockCoordinates exact;
    // Its id.
    const char *id;
    // Its name, or else its id.
    const char *name;
    // The entity whose inventory holds it. It may be NULL.
    const char *in_inventory_of;
    // The id of the schedule or event that the block is from; none for an override's. It may be NULL.
    const char *schedule;
    // The block's id. It may be NULL.
    const char *block;
    // Where the block sends her, as a location: `bakery/oven`. It may be NULL.
    const char *place;
    // The block's `activity`. It may be NULL.
    const char *activity;
    // The block's `tag`. It may be NULL.
    const char *tag;
    // The block's `behavior`. It may be NULL.
    const char *behavior;
    // The block's `interaction`. It may be NULL.
    const char *interaction;
    // The block's pool of dialogue. It may be NULL.
    const char *dialogue;
    // The animation that hooks have set. It may be NULL.
    const char *animation;
    // The game's own data about it. It is JSON. It may be NULL.
    const char *meta;
    // The block's `tags`. The array lasts as long as its texts.
    const char *const *tags;
    // How many `tags` there are.
    uint32_t tag_count;
    // The index of the spot that she has at that place, if the block reserves one. It is -1 for none.
    int32_t spot;
    // What it is doing. An entity that no schedule moves is idle, or absent if it has no position.
    TownclockState state;
    // As much of where it is as a player could know.
    TownclockPresence presence;
    // The source of the block in force; none in a gap.
    TownclockSource source;
    // The way she walks; at her place the block's or the place's facing; else the way she last walked.
    TownclockFacing facing;
    // Whether she is seen. Hooks may hide her, and so does a ride.
    bool visible;
    uint8_t reserved[7];
    // The id of the portal that she waits for, or rides for its `minutes`. It may be NULL.
    const char *portal;
    // The id of the NPC or the entity that her block has her follow. It may be NULL.
    const char *leader;
} TownclockStatus;

// One step of an NPC's compiled day: a walk, a wait, a stay or an absence.
typedef struct {
    // When it begins, or when the day does if it began the night before.
    TownclockMoment start;
    // When the next step begins, or the rollover.
    TownclockMoment end;
    // When its block is due to start, after jitter. It means nothing where there is no block. It is 0 for
    // none.
    TownclockMoment due;
    // Where she is as it begins; none if she is absent.
    TownclockCoordinates from;
    // Where she is as it ends; none if she is absent.
    TownclockCoordinates to;
    // The id of the schedule or event that its block is from; none for an override's. It may be NULL.
    const char *schedule;
    // Its block's id. It may be NULL.
    const char *block;
    // Its block's activity. It may be NULL.
    const char *activity;
    // Where its block sends her, as a location. It may be NULL.
    const char *place;
    // The index of the spot that she has at that place, if the block reserves one. It is -1 for none.
    int32_t spot;
    // What she is doing during it.
    TownclockState state;
    // The source of its block; none in a gap.
    TownclockSource source;
    // Whether she got no spot, so that the place is the block's `else`, or none.
    bool lost_seat;
    // Whether she has already arrived, and this is part of wandering or patrolling.
    bool roaming;
    uint8_t reserved[2];
    // The id of the portal that she waits for, or rides for its `minutes`. It may be NULL.
    const char *portal;
    // The id of the NPC or the entity that her block has her follow. It may be NULL.
    const char *leader;
} TownclockStep;

// A named place.
typedef struct {
    // Its name within its world: `oven`.
    const char *id;
    // Its location, as calls take it: `bakery/oven`.
    const char *at;
    // Where it is.
    TownclockCoordinates coordinates;
    // The way that an NPC looks there, unless her block says otherwise.
    TownclockFacing facing;
    // How many spots blocks can reserve there. It is at least 1.
    uint32_t spots;
} TownclockPlaceInfo;

// A location: either `location`, or `world` and `position`.
typedef struct {
    // As in town files: "town/bench", "town/3,4", or an NPC's "@home".
    const char *location;
    const char *world;
    double position[3];
} TownclockAt;

// A spot, a cell or a node.
typedef struct {
    // Its location, as calls take it: `town/3,4`. In a world with no geometry, a spot has that of its place.
    const char *at;
    // Where it is.
    TownclockCoordinates coordinates;
} TownclockLocationInfo;

// A door or another link between two positions.
typedef struct {
    // Its id. One that was given none has an id made from its ends.
    const char *id;
    // The location of one end.
    const char *from;
    // The location of the other end.
    const char *to;
    // Where `from` is.
    TownclockCoordinates entry;
    // Where `to` is.
    TownclockCoordinates exit;
    // Whether it can be crossed only from `from` to `to`.
    bool one_way;
    // Whether the walker may start through it now, from `from` to `to`.
    bool open;
    uint8_t reserved[6];
} TownclockPortalInfo;

// Whether a portal lets a walker start from its `from` to its `to`, and when that next changes. The future
// is judged by the facts as they are now, and for a year.
typedef struct {
    // Whether she may start through it now.
    bool open;
    uint8_t reserved[7];
    // When it next opens or departs. If it is open, that is after it has shut. It is 0 for none.
    TownclockMoment opens;
    // When it next shuts. If it is shut, that is after it has opened. A departure shuts in the instant that it
    // opens. It is 0 for none.
    TownclockMoment shuts;
} TownclockPortalTimes;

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
    // Marks it as one that `townclock_end_transient_holds` ends, such as a talk.
    bool transient;
    uint8_t reserved;
    // The game minutes after which it ends by itself; 0 for never.
    uint32_t minutes;
} TownclockHold;

// An NPC who is about to turn up with no walk.
typedef struct {
    // Her id.
    const char *id;
    // When she will.
    TownclockMoment time;
    // Where she will.
    TownclockCoordinates at;
} TownclockAppearance;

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
    // For a meeting: how near counts, in cells or units, walking or standing. With 0 they must be at one place.
    double distance;
} TownclockSearch;

// An unbroken time that a search found, cut to the time that was searched.
typedef struct {
    // Its first instant.
    TownclockMoment from;
    // The instant after its last.
    TownclockMoment to;
    // The world or the location.
    const char *at;
    // The visitor, the two who meet, or all who take a turn as staff. The array lasts as long as its texts.
    const char *const *npcs;
    // How many `npcs` there are.
    uint32_t npc_count;
    uint8_t reserved[4];
} TownclockSpell;

// Something that happened. Fields that its kind does not set are zero.
typedef struct {
    // When it happened, which may be earlier than the clock.
    TownclockMoment time;
    // In `override-replaced`: When the old one would have ended, if ever. It is 0 for none.
    TownclockMoment until;
    // In `spawn`: Where it is in that world, at the event's time.
    double position[3];
    // The entity, or the story beat, that it is about.
    const char *id;
    // In `spawn`: The entity's name, or else its id.
    const char *name;
    // In `spawn`: The world that it is in. In `displaced`: The world that it was in.
    const char *world;
    // The block's id.
    const char *block;
    // In `spawn`: Its block's activity. It may be NULL.
    const char *activity;
    // In `spawn`: The animation that hooks have set. It may be NULL. In `hook`: The animation to play from now
    // on. None leaves it as it is, and an empty name ends it. It may be NULL.
    const char *animation;
    // In `spawn`: The game's own data about it, such as which scene to make. It is JSON. It may be NULL.
    const char *meta;
    // In `hook`: A line for the NPC to say. It may be NULL. In `story`: The line of the beat's hook. It may be
    // NULL.
    const char *say;
    // In `hook`: The group to call `method` on. It may be NULL. In `group-reset`: The group.
    const char *group;
    // In `hook`: The method to call on `group`. It may be NULL.
    const char *method;
    // In `story-cycle`: Names the beats.
    const char *message;
    // Its comment says which other fields are set.
    TownclockEventKind kind;
    // In `hook`: Which of a block's hooks it is; none for a beat's, in catch-up, and for a look with no hook.
    // In `block`: Which of the three.
    TownclockPhase on;
    // The slot.
    TownclockSource source;
    // In `spawn`: What it is doing.
    TownclockState state;
    // In `spawn`: The way that it looks.
    TownclockFacing facing;
    // In `hook`: Whether it sets `visible`.
    bool has_visible;
    // In `spawn`: Whether hooks have left it visible. In `hook`: Whether the NPC is to be visible from now on.
    bool visible;
    // In `hook`: The call was made earlier, and is repeated so that a fresh scene can catch up.
    bool catch_up;
    // In `spawn`: How many numbers of `position` mean something: 2 on a grid, 3 in a network, either on a
    // mesh, 0 with no geometry.
    uint8_t dimensions;
    // The hold's name.
    const char *hold;
    // In `hook`: The call is an effect, which is delivered exactly once. Any other is state, and may be
    // repeated.
    bool once;
    uint8_t reserved[7];
    // The other one's id.
    const char *other;
} TownclockEvent;

// What a game needs to draw one entity in one frame.
typedef struct {
    // The entity's id.
    const char *id;
    // The animation that hooks have set. It may be NULL.
    const char *animation;
    // Where it is.
    TownclockCoordinates at;
    // The direction in which it walks, of length 1; all zero when it stands.
    double heading[3];
    // What it is doing.
    TownclockState state;
    // The way that it looks.
    TownclockFacing facing;
    // Whether it is seen. Hooks may hide it, and so does a ride.
    bool visible;
    uint8_t reserved[7];
    // What to add to its position when drawing it, so that it is not inside another. It is zero unless the
    // game has called `townclock_space_puppets`. A script leaves out one that is zero.
    double offset[3];
} TownclockPuppet;

// A visible NPC who is in an overworld with no puppet.
typedef struct {
    // Her id.
    const char *id;
    // Where she is.
    TownclockCoordinates at;
} TownclockDot;

// A scheduled NPC's puppet, as last given to `townclock_place`, less her true position.
typedef struct {
    double offset[3];
    // False if the puppet has not written back, or was in another world.
    bool is_known;
    uint8_t reserved[7];
} TownclockDrift;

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

// A way between two positions.
typedef struct {
    // Its length, weighted by terrain costs: what is least among all ways.
    double cost;
    // Its length in distance units.
    double length;
    // False if there is no way.
    bool exists;
    uint8_t reserved[7];
    // The game minutes that it takes, with any waits.
    double minutes;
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
    // What was done. It is one of `added`, `carried`, `dropped`, `moved` and `replanned`.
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

// The word for it in scripts, such as "story". It lasts for ever, and is "" for none.
const char *townclock_source_name(TownclockSource value);

// The word for it in scripts, such as "walking". It lasts for ever, and is "" for none.
const char *townclock_state_name(TownclockState value);

// The word for it in scripts, such as "puppet". It lasts for ever, and is "" for none.
const char *townclock_presence_name(TownclockPresence value);

// The word for it in scripts, such as "up". It lasts for ever, and is "" for none.
const char *townclock_facing_name(TownclockFacing value);

// The word for it in scripts, such as "start". It lasts for ever, and is "" for none.
const char *townclock_phase_name(TownclockPhase value);

// The word for it in scripts, such as "spawn". It lasts for ever, and is "" for none.
const char *townclock_event_kind_name(TownclockEventKind value);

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

// Reads a town from the file system: a folder with a town.json, or that file.
//
// `report` may be NULL. Otherwise it gets every error and warning, on TOWNCLOCK_BAD_CONTENT too, and is yours to free.
TownclockResult townclock_content_open(const char *path,
                                       TownclockContent **content,
                                       TownclockReport **report,
                                       TownclockError *error);

// As `townclock_content_open`, with the mods in `mod_count` folders. They apply in that order, but for what their
// `needs` and `after` require.
TownclockResult townclock_content_open_with_mods(const char *path,
                                                 const char *const *mods,
                                                 size_t mod_count,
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

// As `townclock_content_read`, with the mods in `mod_count` folders, which are read through `files` too.
TownclockResult townclock_content_read_with_mods(const TownclockFiles *files,
                                                 const char *path,
                                                 const char *const *mods,
                                                 size_t mod_count,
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

// The ids of its mods, in the order in which they apply.
TownclockResult townclock_content_mods(const TownclockContent *content,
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

// Starts a new game at the beginning of day 1. `options` may be NULL.
TownclockResult townclock_town_new(const TownclockContent *content,
                                   const TownclockOptions *options,
                                   TownclockTown **town,
                                   TownclockError *error);

// An independent town in the same state. It shares content and route caches: advance it to look ahead.
TownclockResult townclock_town_clone(const TownclockTown *town, TownclockTown **clone, TownclockError *error);

// Ends every text that it gave out, too. NULL is ignored.
void townclock_town_free(TownclockTown *town);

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

// What the clock says.
TownclockResult townclock_now(const TownclockTown *town, TownclockMoment *now, TownclockError *error);

// Moves the clock, and reports every event up to and including that instant, once and in order. The result
// does not depend on how the time is cut into frames.
TownclockResult townclock_advance(TownclockTown *town, TownclockMoment to, TownclockError *error);

// Reaches the same state as `townclock_advance`, but reports only story beats, effects, holds that run
// out, the puppets that come and go, and catch-up. Use it for sleep and fast travel.
TownclockResult townclock_jump(TownclockTown *town, TownclockMoment to, TownclockError *error);

// Has each rollover from now on reported as an event, or stops that. It is off at first.
//
// The event comes once for each day that passes, in a jump too, and never for a new game or a load. One
// that has not been taken is kept in a save, as an effect is, so crops that grow by it miss no day.
TownclockResult townclock_report_days(TownclockTown *town, bool is_reported, TownclockError *error);

// Where an NPC or another entity is now, and doing what.
TownclockResult townclock_status(const TownclockTown *town,
                                 const char *id,
                                 TownclockStatus *status,
                                 size_t status_size,
                                 TownclockError *error);

// An NPC's steps from the start of today to the rollover, each beginning where the last ends. After more
// than 50 changes of plan in one day, they begin with the fiftieth last.
//
// Those before now have been played and never change. The rest are what will happen if nothing else does.
// A step lasts no time if she arrives, or is blocked, and leaves for her next block at once.
TownclockResult townclock_day(const TownclockTown *town,
                              const char *npc,
                              TownclockStep *steps,
                              size_t item_size,
                              size_t capacity,
                              size_t *count,
                              TownclockError *error);

// An NPC's pace, or with none the town's, in distance a game minute. A block may set another. `npc` may be
// NULL.
TownclockResult townclock_speed(const TownclockTown *town,
                                const char *npc,
                                double *speed,
                                TownclockError *error);

// The id of every entity, NPCs included: the authored ones, then those created since.
TownclockResult townclock_entities(const TownclockTown *town,
                                   const char **ids,
                                   size_t capacity,
                                   size_t *count,
                                   TownclockError *error);

// The id of every NPC: the authored ones, then those created since.
TownclockResult townclock_npcs(const TownclockTown *town,
                               const char **ids,
                               size_t capacity,
                               size_t *count,
                               TownclockError *error);

// An entity's tags, or with no `id` every tag that anyone has. They are sorted, and each comes once. `id`
// may be NULL.
TownclockResult townclock_tags(const TownclockTown *town,
                               const char *id,
                               const char **tags,
                               size_t capacity,
                               size_t *count,
                               TownclockError *error);

// The ids of the entities that have a tag: the authored ones, then those created since.
TownclockResult townclock_tagged(const TownclockTown *town,
                                 const char *tag,
                                 const char **tagged,
                                 size_t capacity,
                                 size_t *count,
                                 TownclockError *error);

// The id of every world, in authored order.
TownclockResult townclock_worlds(const TownclockTown *town,
                                 const char **worlds,
                                 size_t capacity,
                                 size_t *count,
                                 TownclockError *error);

// The named places of one world, or of all, by world and then by name. A network's nodes are places too.
// `world` may be NULL.
TownclockResult townclock_places(const TownclockTown *town,
                                 const char *world,
                                 TownclockPlaceInfo *places,
                                 size_t item_size,
                                 size_t capacity,
                                 size_t *count,
                                 TownclockError *error);

// The spots that blocks can reserve at a place. The `spot` of a status is an index into these.
TownclockResult townclock_spots(const TownclockTown *town,
                                TownclockAt at,
                                TownclockLocationInfo *spots,
                                size_t item_size,
                                size_t capacity,
                                size_t *count,
                                TownclockError *error);

// The portals that have an end in one world, or all of them. Each is `open` or not for `npc`, or else for
// a walker with no tags. `world` and `npc` may be NULL.
TownclockResult townclock_portals(const TownclockTown *town,
                                  const char *world,
                                  const char *npc,
                                  TownclockPortalInfo *portals,
                                  size_t item_size,
                                  size_t capacity,
                                  size_t *count,
                                  TownclockError *error);

// Whether one portal is `open` for `npc`, or else for a walker with no tags, and when it next `opens` and
// `shuts`. `id` may be the location of its `from` instead. `npc` may be any entity, so the player's doors
// can obey the same hours. `npc` may be NULL.
TownclockResult townclock_portal(const TownclockTown *town,
                                 const char *id,
                                 const char *npc,
                                 TownclockPortalTimes *portal,
                                 size_t portal_size,
                                 TownclockError *error);

// The cells and nodes that `townclock_block` has closed, in one world or in all. `world` may be NULL.
TownclockResult townclock_blocked_cells(const TownclockTown *town,
                                        const char *world,
                                        TownclockLocationInfo *blocked_cells,
                                        size_t item_size,
                                        size_t capacity,
                                        size_t *count,
                                        TownclockError *error);

// Whether a location exists, is walkable, and is not closed by `townclock_block` or by a wall. It is
// false, and no error, for one that is misspelt. In a network any point can be stood on, and counts as its
// nearest node.
TownclockResult townclock_can_stand(const TownclockTown *town,
                                    TownclockAt at,
                                    bool *can_stand,
                                    TownclockError *error);

// A fact's value: true or false, a number or a text.
TownclockResult townclock_fact(const TownclockTown *town,
                               const char *name,
                               TownclockValue *value,
                               TownclockError *error);

// Every fact and its value, by name.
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

// The value of one of the fields in an entity's `state`.
TownclockResult townclock_field(const TownclockTown *town,
                                const char *id,
                                const char *name,
                                TownclockValue *value,
                                TownclockError *error);

// Every field of an entity and its value, by name.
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

// Ends the overrides that the game has put in one of an NPC's slots, in force or booked, so that a beat
// which had given way fills it again. If there are none, it ends the beat's that is in force. The answer
// says whether it ended any. `cleared` may be NULL.
TownclockResult townclock_clear_override(TownclockTown *town,
                                         const char *npc,
                                         TownclockSource source,
                                         bool *cleared,
                                         TownclockError *error);

// Points one of an NPC's bindings, such as `home`, at a place. A new name makes a new binding.
TownclockResult townclock_bind(TownclockTown *town,
                               const char *npc,
                               const char *name,
                               TownclockAt at,
                               TownclockError *error);

// Hands an NPC to the game, for a talk or a fight. She stays where she is, whatever her schedule says,
// until every hold on her is released. `hold` may be NULL.
TownclockResult townclock_interrupt(TownclockTown *town,
                                    const char *npc,
                                    const TownclockHold *hold,
                                    TownclockError *error);

// Ends a hold. When it was the last, the NPC walks on from where she is. `hold` may be NULL.
TownclockResult townclock_release(TownclockTown *town,
                                  const char *npc,
                                  const char *hold,
                                  TownclockError *error);

// Ends a hold, and says where the game has left the NPC. `hold` may be NULL.
TownclockResult townclock_release_at(TownclockTown *town,
                                     const char *npc,
                                     const char *hold,
                                     TownclockAt at,
                                     TownclockError *error);

// Turns a held NPC until her last hold ends. `toward` is a location, one of `up`, `down`, `left` and
// `right`, or the id of an entity, which she goes on facing as it moves.
TownclockResult townclock_face(TownclockTown *town,
                               const char *npc,
                               const char *toward,
                               TownclockError *error);

// The NPCs who will turn up with no walk in the next so many minutes of today, the soonest first. To keep
// one from [appearing in plain view](together.md#appearing-unseen), hold her until nobody looks.
TownclockResult townclock_appearances(const TownclockTown *town,
                                      uint32_t minutes,
                                      TownclockAppearance *appearances,
                                      size_t item_size,
                                      size_t capacity,
                                      size_t *count,
                                      TownclockError *error);

// Releases every hold that is marked `transient`, and reports each as expired.
//
// Call it when the player loads a game. A load does not do it, since a hot reload and a replay are loads
// too, and there the release is still to come.
TownclockResult townclock_end_transient_holds(TownclockTown *town, TownclockError *error);

// The names of the holds on an NPC, oldest first.
TownclockResult townclock_holds(const TownclockTown *town,
                                const char *npc,
                                const char **names,
                                size_t capacity,
                                size_t *count,
                                TownclockError *error);

// Replans an NPC's walk from where her puppet really stands, when it has been held up.
TownclockResult townclock_resync(TownclockTown *town, const char *npc, TownclockAt at, TownclockError *error);

// Blocks a cell, a node or a mesh's polygon: it can be left, but not entered. Walkers who needed it
// replan. In a network, a point stands for its nearest node.
TownclockResult townclock_block(TownclockTown *town, TownclockAt at, TownclockError *error);

// Opens a cell or a node that `townclock_block` closed. Those who were blocked by it set off.
TownclockResult townclock_unblock(TownclockTown *town, TownclockAt at, TownclockError *error);

// Builds or demolishes: adds and removes worlds, portals and places, opens and closes cells, or changes
// anything else that a mod can. `content` is a mod's body with no files. It replaces any patch that has
// this `id`.
//
// A patch is part of the game, and is saved with it. Steps that have been played stay as they were, and
// walkers replan from where they are.
TownclockResult townclock_patch(TownclockTown *town,
                                const char *id,
                                const char *content,
                                TownclockError *error);

// Takes a patch back. Whoever is in a world that goes with it is put out at its door.
TownclockResult townclock_unpatch(TownclockTown *town, const char *id, TownclockError *error);

// The id of every patch, in the order in which they apply.
TownclockResult townclock_patches(const TownclockTown *town,
                                  const char **patches,
                                  size_t capacity,
                                  size_t *count,
                                  TownclockError *error);

// The `content` that a patch was given, as JSON text with its keys sorted.
TownclockResult townclock_patch_content(const TownclockTown *town,
                                        const char *id,
                                        const char **content,
                                        TownclockError *error);

// Creates an entity from an object as in a town file's `entities`, or an NPC if it has `schedules` or a
// `routine`, and gives its id. An NPC with an `at` walks from there, and any other stands where her day
// has her. One with no id gets a UUID made from the seed. `id` may be NULL.
TownclockResult townclock_create(TownclockTown *town,
                                 const char *entity,
                                 const char **id,
                                 TownclockError *error);

// Removes an entity or an NPC. What it held is left where it was. An NPC's block ends, and her spots go to
// others.
TownclockResult townclock_remove(TownclockTown *town, const char *id, TownclockError *error);

// Says where an entity is: a puppet's write-back, or dropping a thing that is held. That moves a free
// entity, to any point, or an interrupted NPC. A scheduled NPC is not moved: the position is only compared
// with hers, to give her `drift`.
TownclockResult townclock_place(TownclockTown *town, const char *id, TownclockAt at, TownclockError *error);

// Puts an entity in another's inventory, taking it from wherever it was.
TownclockResult townclock_give(TownclockTown *town, const char *id, const char *to, TownclockError *error);

// The ids of the entities that this one holds, in the order given.
TownclockResult townclock_inventory(const TownclockTown *town,
                                    const char *id,
                                    const char **ids,
                                    size_t capacity,
                                    size_t *count,
                                    TownclockError *error);

// Declares an observer, or moves the one of that id. Moving one each frame is cheap.
//
// Puppets come and go as spawn and despawn events. When a world comes under observation, catch-up follows.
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

// Has each puppet come with an `offset` that keeps it out of the others. `is_spaced` is true unless it is
// given.
//
// Offsets are zero until this is called. They change no position and no hash.
TownclockResult townclock_space_puppets(TownclockTown *town, bool is_spaced, TownclockError *error);

// A digest of the town's state. Peers that have made the same calls at the same game times agree on it. It
// costs only as much as has changed since the last.
TownclockResult townclock_hash(const TownclockTown *town, uint64_t *hash, TownclockError *error);

// Begins logging every command as a script that `townclock run` replays, in place of any log so far. The
// script opens with a save of the present state, so it replays on its own.
TownclockResult townclock_start_recording(TownclockTown *town, TownclockError *error);

// Searches a time to come, as it will be if you do nothing until then. It costs a jump through that time.
TownclockResult townclock_find(const TownclockTown *town,
                               const TownclockSearch *search,
                               TownclockSpell *spells,
                               size_t item_size,
                               size_t capacity,
                               size_t *count,
                               TownclockError *error);

// Takes the oldest events, at most `capacity` of them. `count` is how many it took: call again until that is 0.
// Events pile up until they are taken.
TownclockResult townclock_take_events(TownclockTown *town,
                                      TownclockEvent *events,
                                      size_t item_size,
                                      size_t capacity,
                                      size_t *count,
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

// Spends about so many microseconds of real time on work that would otherwise fall in one later frame: tomorrow's
// days, the ways round a door that has shut, and the routes that puppets are about to walk. Call it once a frame.
// It changes no position and no hash. `is_work_left` may be NULL.
TownclockResult townclock_prepare(TownclockTown *town,
                                  uint32_t budget_micros,
                                  bool *is_work_left,
                                  TownclockError *error);

// Puts an override in one of an NPC's five slots, ahead of that source's own schedule. When it begins, it replaces
// the one that is in force.
TownclockResult townclock_set_override(TownclockTown *town,
                                       const char *npc,
                                       TownclockSource source,
                                       const TownclockOverride *what,
                                       TownclockError *error);

// Ends the log, and writes it. If it does not fit, the recording goes on.
TownclockResult townclock_stop_recording(TownclockTown *town,
                                         char *text,
                                         size_t capacity,
                                         size_t *length,
                                         TownclockError *error);

// Lets `townclock view --attach` watch this town until it is freed. It listens on 127.0.0.1, at `port` or with 0 at
// 7413. Call it again for each new town. The release library has no server, and answers TOWNCLOCK_REFUSED.
TownclockResult townclock_serve_viewer(TownclockTown *town,
                                       uint16_t port,
                                       TownclockError *error);

// Measures the way that a walker would take who left now. `npc` gives her pace, her rights at doors and her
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

// As `townclock_route`, for one who leaves at a moment to come.
TownclockResult townclock_route_at(const TownclockTown *town,
                                   TownclockMoment leaves,
                                   TownclockAt from,
                                   TownclockAt to,
                                   const char *npc,
                                   TownclockRoute *route,
                                   size_t route_size,
                                   TownclockError *error);

// The points of that same way. There are none if there is no way.
TownclockResult townclock_route_points_at(const TownclockTown *town,
                                          TownclockMoment leaves,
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

// Plays on in other content, as an editor does when a file has been saved. It is a load of the present state into
// that content. Observers stay, and every puppet is despawned and spawned again. `report` may be NULL.
TownclockResult townclock_reload(TownclockTown *town,
                                 const TownclockContent *content,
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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TOWNCLOCK_H */
