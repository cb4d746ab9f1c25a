/* A field's live state: where everyone has walked, and how the player has turned the camera. The
 * logical screen says who is there and sends them orders; nothing flows back. Time is the step's,
 * in milliseconds. */
#pragma once

#include "field/view.h"
#include "stage/timeline.h"

typedef struct {
    FieldMap map;
    Surface surface;
    uint64_t hash;
    bool is_sound;
} Terrain;

typedef enum { ORDERS_TO_GO, ORDERS_TO_FACE, ORDER_KIND_COUNT } OrderKind;

typedef struct {
    Body body;
    double level; /* Their height for the camera, which does not jolt on stairs. */
    OwnerId id;
    uint64_t spot; /* The hash of the name of the last that they were sent to. */
    Str sheet;
    float height;
    SheetLayout layout;
    uint32_t figure; /* Which they were in the last picture. */
    bool is_placed;  /* Otherwise they are not on the map yet. */
    /* This step's cues, and how many have been obeyed. */
    const struct Lane *orders[ORDER_KIND_COUNT];
    uint32_t obeyed[ORDER_KIND_COUNT];
} Member;

static inline bool member_is_expected(const Member *member) {
    return member && (member->is_placed || member->orders[ORDERS_TO_GO]);
}

/* What the player adds to the camera's yaw, and to the logarithm of its distance. */
typedef enum { NUDGE_YAW, NUDGE_ZOOM, NUDGE_COUNT } Nudge;

/* Zero it, then set `stage`. */
typedef struct {
    Stage *stage;
    Smoothing smoothing;
    Timeline *timeline;
    Terrain *terrain;     /* NULL without a field. */
    LIST(Member) members; /* By id. */
    double nudges[NUDGE_COUNT];
    bool yields[NUDGE_COUNT]; /* This step's render has yet to take the camera back. */
    bool has_orders;          /* Some of this step's may still be to come. */
    uint32_t pushing;         /* Ticks that the player has been held up by someone. */
    Buffer problem;           /* The first order that could not be carried out. */

    Map terrains;
    LIST(Terrain *) loaded;
    Interner sheets;
    /* The picture as last sampled, and that of the map before, which a transition may still show.
     */
    FieldView views[2];
    LIST(Figure) figures[2];
} FieldPlay;

void field_play_free(FieldPlay *play);
/* Empties the field, for a game that does not follow from the last step. */
void field_play_reset(FieldPlay *play);
/* Begins a step. The timeline must last until the next, or a reset. */
void field_play_enter(FieldPlay *play, Timeline *timeline);
/* Carries out the orders that are due. With `at_once`, walks take no time. */
void field_play_obey(FieldPlay *play, double now, bool at_once);
/* Ends every walk at its goal. */
void field_play_finish(FieldPlay *play, double now);

/* What the player is doing. Each is from -1 to 1; the first two are as the camera sees them. */
typedef struct {
    double right, ahead, turn, zoom;
} Steering;

void field_play_tick(FieldPlay *play, double now, Steering steering);
/* Whether ticks would change anything, without steering. */
bool field_play_is_busy(const FieldPlay *play);

/* NULL if they are not in the cast. */
Member *field_play_member(const FieldPlay *play, OwnerId id);
Member *field_play_player(const FieldPlay *play);
/* Whom a `Trigger` is for talking to, or NULL. */
const Member *field_play_addressed(const FieldPlay *play, Value trigger);
/* Whether what a `Trigger` names is there, or will be once the step's orders are carried out. */
bool field_play_expects(const FieldPlay *play, Value trigger);
/* For a `Trigger`. False, with the reason added to `problem` unless that is NULL, if what it names
 * is not there. */
bool field_play_goal(const FieldPlay *play, Value trigger, Goal *goal, Buffer *problem);

/* field_view.c. `lag` is the fraction of a tick by which bodies are drawn behind. */
FieldCamera field_play_camera(const FieldPlay *play, double now, double lag);
/* Fills in the field layer of a frame that was just sampled. */
void field_play_show(FieldPlay *play, double now, double lag, StageFrame *frame);

/* field_save.c */
/* Appends nothing if there is no field. */
void field_play_write(const FieldPlay *play, Buffer *out);
/* Follows field_play_enter. The bytes are untrusted. */
void field_play_read(FieldPlay *play, Str bytes);
