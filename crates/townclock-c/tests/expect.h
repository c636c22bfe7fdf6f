// What the tests share. They run in the workspace's folder.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <townclock.h>

#define MILLBROOK "examples/millbrook"

#define EXPECT(condition) expect((condition), #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == TOWNCLOCK_OK)
#define SAME(text, wanted) EXPECT((text) && strcmp((text), (wanted)) == 0)
#define HAS(text, part) EXPECT(strstr((text), (part)) != NULL)

static inline void expect(bool holds, const char *condition, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
        exit(1);
    }
}

#ifndef __cplusplus
// It is 09:40, the village is observed, and no event has been taken.
static inline TownclockTown *busy_town(const TownclockContent *content) {
    TownclockTown *busy;
    OK(townclock_town_new(content, NULL, &busy, NULL));
    OK(townclock_observe(busy, "eye", &(TownclockObserver){.size = sizeof(TownclockObserver), .world = "town"}, NULL));
    OK(townclock_advance(busy, (9 * 60 + 40) * 60000, NULL));
    return busy;
}

static inline uint64_t hash_of(const TownclockTown *town) {
    uint64_t hash;
    OK(townclock_hash(town, &hash, NULL));
    return hash;
}
#endif
