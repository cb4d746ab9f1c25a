/* What actors put over the picture: speech balloons, a sign over whoever can be talked to, and, for
 * an author, the list of what each is doing. */
#pragma once

#include "draw/canvas.h"
#include "ui/ui.h"

typedef struct Player Player;

typedef struct {
    uint64_t key; /* Of what the two texts were set from. */
    RichText name, words;
    RunColor paper;
    bool is_anchored; /* Otherwise the speaker is not in sight. */
    float x, y;       /* The top of their head. */
} Balloon;

/* A zeroed one is ready. */
typedef struct Balloons {
    LIST(Balloon) kept;
    uint32_t count; /* Of those that are up. */
    bool shows_tasks;
    RichText tasks;
} Balloons;

/* Follows roaming_show. */
void balloons_update(Player *player);
void balloons_paint(const Balloons *balloons, Canvas *canvas, Rect bounds);
void balloons_free(Balloons *balloons);
