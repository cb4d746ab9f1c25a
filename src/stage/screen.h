/* The `Screen` value, which renders change and the checker and the player both read.
 *
 * Its logical part is a table of owners (the screen as a whole, then entities by ascending id),
 * each with those of its properties that differ from their defaults, in key order. So equal
 * screens are equal values. The rest belongs to one step and is ignored by equality: the cues that
 * the render scheduled, in the order given, and the entities that it despawned.
 *
 * Property values are Kagari values, laid out as std/screen declares them. */
#pragma once

#include "vm/vm.h"

/* X(name, how people call it). Matches `Property` in std/screen/core.kis. */
/* clang-format off */
#define PROPERTIES(X) \
    /* Set at once. */ \
    X(PLANE, "plane") X(Z, "z") X(ANCHOR, "anchor") X(FLIP, "flip") X(FILL_SIZE, "fill size") \
    X(GATE, "gate") X(LABEL_STYLE, "label style") X(LABEL_WIDTH, "label width") \
    X(TEXT_MODE, "text mode") X(WINDOW_FRAME, "window frame") X(WINDOW_STYLE, "window style") \
    X(FIELD_PROJECTION, "field projection") X(FIELD_LOCK, "field camera lock") \
    X(FIELD_PLAYER, "player") X(FIELD_PARTY, "party") X(WALKER, "sheet, height or speed") \
    /* Timed by a Tween, and interpreted by a FieldPlay. */ \
    X(PLACEMENT, "spot") X(FACING, "facing") X(FIELD_TARGET, "field camera target") \
    /* Animated by a Tween. */ \
    X(POSITION, "position") X(SCALE, "scale") X(ROTATION, "rotation") X(OPACITY, "opacity") \
    X(FILL, "fill") X(STRETCH, "stretch") X(TEXT_WINDOW, "text window") X(QUICK_MENU, "quick menu") \
    X(CAMERA_OFFSET, "camera offset") X(CAMERA_ZOOM, "camera zoom") \
    X(CAMERA_ROTATION, "camera rotation") \
    X(FIELD_YAW, "field camera yaw") X(FIELD_PITCH, "field camera pitch") X(FIELD_VIEW, "field of view") \
    X(SUN_HEADING, "sun heading") X(SUN_ELEVATION, "sun elevation") \
    X(FIELD_DISTANCE, "field camera distance") X(FOG, "fog") \
    X(SUNLIGHT, "sunlight") X(SHADE, "shade") X(SKY, "sky") X(HAZE, "haze") X(VOLUME, "volume") \
    /* The same. Each holds an Option of an effect. */ \
    X(FILTER, "filter") X(MIX, "mix") X(MASK, "mask") X(LOCAL_MOTION, "local motion") \
    /* Animated by a Transition. These hold a ContentKind variant. */ \
    X(IMAGE, "image") X(LABEL, "label") X(MOVIE, "movie") X(FIELD, "field") \
    X(SIDE_IMAGE, "side image") \
    /* Animated by an AudioFade. It holds an Option<Loop>. */ \
    X(TRACK, "track")
/* clang-format on */

#define PROPERTY_ENUMERATOR(name, words) PROPERTY_##name,
typedef enum { PROPERTIES(PROPERTY_ENUMERATOR) PROPERTY_COUNT } Property;
#undef PROPERTY_ENUMERATOR

typedef enum {
    CONTENT_NOTHING,
    CONTENT_IMAGE,
    CONTENT_LABEL,
    CONTENT_MOVIE,
    CONTENT_PAINT,
    CONTENT_MAP
} ContentKind;
typedef enum { PLANE_BACKGROUND, PLANE_STAGE, PLANE_FRONT, PLANE_OVER_WINDOW } Plane;

/* A cue is a variant with these fields. All but the last match `Cue` in std/screen/core.kis. */
typedef enum {
    CUE_MOTION,      /* owner (WHOLE_SCREEN for the camera), Motion */
    CUE_PLAY,        /* Sound */
    CUE_STOP_SOUNDS, /* Duration */
    CUE_REPLAY_MUSIC,
    CUE_WAIT, /* Duration */
    CUE_BARRIER,
    CUE_AT_MARK, /* Mark */
    CUE_AT_ENTRY,
    CUE_BEGIN_TEXT,
    CUE_DISABLED_ARM, /* position, Text */
    CUE_ALIGN_MENU,   /* VAlign */
    CUE_PAGE_BREAK,
    CUE_SPRITE, /* A command for a sprite's animation; the timeline only places it in time. */
    CUE_CHANGE, /* owner, PropertyKey, the new value, its Tween, Transition or AudioFade */
} CueKind;

/* An entity's id, or this. */
typedef int64_t OwnerId;
#define WHOLE_SCREEN ((OwnerId)-1)
#define BACKGROUND_ID ((OwnerId)0)
/* The walkers of a field own their properties as entities do, from this id on. */
#define FIRST_WALKER ((OwnerId)0xFFFF0000)

enum {
    CHANNEL_COUNT = 5, /* Music, then the four of ambience. */
    ENTITY_LIMIT = 10000,
    CUE_LIMIT = 100000,
};

static inline bool property_is_angle(Property property) {
    return property == PROPERTY_ROTATION ||
           (property >= PROPERTY_CAMERA_ROTATION && property <= PROPERTY_SUN_ELEVATION);
}

static inline bool property_is_color(Property property) {
    return property == PROPERTY_FILL ||
           (property >= PROPERTY_SUNLIGHT && property <= PROPERTY_HAZE);
}

/* A property and which part or channel it is of. */
typedef uint32_t PropertyKey;

static inline PropertyKey property_key(Property property, uint8_t index) {
    return (PropertyKey)property << 8 | index;
}

static inline Property key_property(PropertyKey key) {
    return (Property)(key >> 8);
}

static inline uint8_t key_index(PropertyKey key) {
    return (uint8_t)key;
}

/* One property of one owner or, with the key PRESENCE, whether the owner is there at all. */
typedef struct {
    OwnerId owner;
    PropertyKey key;
} ScreenPart;

#define PRESENCE UINT32_MAX
/* As the key of a read: the presence and the plane of every entity. */
#define EVERY_ENTITY (UINT32_MAX - 1)

/* A call of `may_vary` that has run during a check. */
typedef struct {
    Span span;
    uint32_t group; /* Those that stand or fall together form a tree; its root names itself. */
    bool is_needed; /* Of a root. */
} Variation;

/* What all screens of one Vm share. */
typedef struct {
    Vm *vm;
    Value defaults[PROPERTY_COUNT];
    Value empty;
    Value poisoned;                                                /* Fails whoever reads it. */
    Value nothing;                                                 /* An empty list. */
    void (*on_read)(void *watcher, Value screen, ScreenPart part); /* See screen_watched. */
    void *watcher;
    bool is_checking; /* Otherwise `may_vary` does nothing. */
    LIST(Variation) variations;
    ScreenPart misread; /* After a fault with the code W5004: the varying part that was read. */
    struct SpriteLibrary *sprites;
} Stage;

/* Registers the builtins of std::screen. The Stage must stay where it is. */
void stage_init(Stage *stage, Vm *vm);
void stage_destroy(Stage *stage);

typedef enum {
    SCREEN_OWNERS,
    SCREEN_CUES,
    SCREEN_DESPAWNED,
    SCREEN_CURSOR,
    SCREEN_HORIZON,
    SCREEN_ON_MARK,
    SCREEN_TOUCHED,
    SCREEN_FIELD_COUNT
} ScreenField;

/* These three give lists. */
static inline Value screen_owners(Value screen) {
    return value_field(screen, SCREEN_OWNERS);
}

static inline Value screen_cues(Value screen) {
    return value_field(screen, SCREEN_CUES);
}

/* As they were when despawned, by ascending id. */
static inline Value screen_despawned(Value screen) {
    return value_field(screen, SCREEN_DESPAWNED);
}

/* An owner is a record: its id, then keys and values in turn. */
static inline OwnerId owner_id(Value owner) {
    return value_int(value_field(owner, 0));
}

static inline uint32_t owner_property_count(Value owner) {
    return value_count(owner) ? (value_count(owner) - 1) / 2 : 0;
}

static inline PropertyKey owner_key_at(Value owner, uint32_t index) {
    return (PropertyKey)value_int(value_field(owner, 1 + 2 * index));
}

static inline Value owner_value_at(Value owner, uint32_t index) {
    return value_field(owner, 2 + 2 * index);
}

/* Where the owner is in a list, or would be inserted. */
uint32_t owners_position(Value owners, OwnerId id);
/* VALUE_NONE if it is absent. */
Value owners_find(Value owners, OwnerId id);
/* The property's default if it is not set, or if `owner` is VALUE_NONE. */
Value owner_get(const Stage *stage, Value owner, PropertyKey key);

/* Of the screen as a whole: the Hud, the camera, the filter or the music. */
Value screen_get(const Stage *stage, Value screen, Property property);
/* Whether a step's line begins a new page: its render asked for that, or changed the text mode. */
bool screen_breaks_page(const Stage *stage, Value before, Value screen);

/* Enters a step: forgets all that is not logical, then applies `render`, an Option<Render>.
 * False on a fault. The result is not rooted. */
bool screen_enter_step(Stage *stage, Value before, Value render, Value *after);
/* Whether a render, a function pointer, neither reads its input nor returns any of it. */
bool render_is_keyframe(Stage *stage, Value render);
/* A bool for PRESENCE. With VALUE_NONE for the screen, what the part is while its owner is absent.
 */
Value screen_part_value(const Stage *stage, Value screen, ScreenPart part);
Value screen_with_part(Stage *stage, Value screen, ScreenPart part, Value value);
/* A copy whose reads go to `on_read`, and which lists the parts that are written, as owners and
 * keys in turn, in SCREEN_TOUCHED. Comparing it is a fault. */
Value screen_watched(Stage *stage, Value screen);
bool screen_has_touched(Value screen, ScreenPart part);

/* screen_varying.c. During a check, `may_vary` wraps a property's value together with the number of
 * its Variation. Setting the property replaces the wrapper, and reading it is a fault. */
bool value_is_varying(Value value);
/* For the call of `may_vary` that is running. */
Value varying_wrap(Stage *stage, Value value);
/* Where the render that is running has got to, outside the standard library. */
Span screen_running_call(const Vm *vm);
bool screen_has_varying(Value screen);
/* A screen in which all wrapped values are alike, so that they make no difference. */
Value screen_blur_varying(Stage *stage, Value screen);
/* Notes which variations cover a difference between two screens that one state can show. */
void screens_weigh_varying(Stage *stage, Value a, Value b);
bool variation_is_needed(Stage *stage, uint32_t index);

/* A part in which two unequal screens differ. */
ScreenPart screen_find_difference(const Stage *stage, Value a, Value b);
bool screens_agree_on(const Stage *stage, Value a, Value b, ScreenPart part);
/* Appends words such as "Sora's image" or "entity 1's image". It may run bytecode. */
void screen_name_part(Stage *stage, ScreenPart part, Buffer *out);
/* Appends words such as "smile.png". */
void screen_describe_value(const Stage *stage, Value screen, ScreenPart part, Buffer *out);

/* screen_source.c. These append source code for a render whose screen is `s`, and may run bytecode.
 */

/* The game's constant for an entity, such as `SORA`; NULL if it has none. */
const Function *find_entity_constant(Stage *stage, OwnerId id);
/* A statement that gives a part the value that it has in `screen`, or that removes its entity. */
void screen_spell_setting(Stage *stage, Value screen, ScreenPart part, Buffer *out);
/* A statement that lets a part vary. False if there is none. */
bool screen_spell_waiver(Stage *stage, ScreenPart part, Buffer *out);
