/* In most games every line has the same window, and the first few steps show all that there is to
 * see. Only a game whose renders change the window is played along routes that cover every step. */
#include "check/rooms.h"

#include "check/probe.h"
#include "ui/system/system.h"

enum {
    FIRST_STEPS = 2000,
    /* Each takes about a millisecond to measure. A step in any other is not checked. */
    WINDOW_LIMIT = 256,
};

typedef enum { USE_LINE, USE_LINE_WITH_MENU, USE_ARM, USE_COUNT } Use;

/* What the game view offers at a step. Either is NULL if it shows no such text. */
typedef struct {
    const Room *line, *arm;
} View;

struct Rooms {
    const Program *program;
    bool windows_vary;
    const Room *usual[USE_COUNT][2]; /* Without and with a speaker, if they do not. */
    LIST(const View *) * by_site;    /* If they do. */
    Map views;                       /* By view_key. */
    Str game_font;
    Arena arena;
};

typedef struct {
    Rooms *rooms;
    GameSystem system;
    bool is_wanted[USE_COUNT][2];
} Survey;

/* A function of std is in a program only if the game uses it. */
static bool can_change_window(const Program *program) {
    static const char *const CHANGERS[] = {"Hud::side_image", "Hud::set_text_mode",
                                           "Hud::set_window_frame", "Hud::set_window_style"};
    LIST_EACH (function, program->functions) {
        for (size_t i = 0; (*function)->is_std && i < COUNT_OF(CHANGERS); i++) {
            if (str_ends_with(str_from((*function)->name), CHANGERS[i])) return true;
        }
    }
    return false;
}

/* A row that is a plain button. VALUE_NONE if there is none. */
static Value first_plain_label(const Story *story) {
    for (uint32_t i = 0; story->status == STORY_AT_CHOICE && i < story->menu.count; i++) {
        const MenuRow *row = &story->menu.items[i];
        if (row->is_enabled && !row->is_timeout && !arm_hotspot(row->arm)) return row->label;
    }
    return VALUE_NONE;
}

/* Equal for two steps whose views are taken to have the same shape. */
static uint64_t view_key(const Story *story) {
    static const Property PARTS[] = {PROPERTY_TEXT_MODE, PROPERTY_WINDOW_FRAME,
                                     PROPERTY_WINDOW_STYLE, PROPERTY_TEXT_WINDOW};
    const Stage *stage = &story->runtime->stage;
    uint64_t key = (story->status == STORY_AT_CHOICE) | value_is_some(story->step.who) << 1 |
                   value_is_some(story->step.text) << 2 |
                   value_is_some(first_plain_label(story)) << 3 |
                   value_tag(screen_get(stage, story->screen, PROPERTY_SIDE_IMAGE)) << 4;
    key = hash_mix(0, key); /* Or its bits would cancel those of the first part. */
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        key = hash_mix(key, value_hash(screen_get(stage, story->screen, PARTS[i])));
    return key;
}

/* A view may show the line as a message, or in a plain label. */
static Element *find_shower(Element *element, Value text, bool is_line) {
    if ((is_line && element->kind == ELEMENT_MESSAGE) ||
        (element->kind == ELEMENT_LABEL && element->words == text))
        return element;
    Element *found = NULL;
    for (uint32_t i = 0; i < element->children.count && !found; i++)
        found = find_shower(element->children.items[i], text, is_line);
    return found;
}

static const Room *measure(Survey *survey, const Story *story, Value text, bool is_line) {
    GameSystem *system = &survey->system;
    if (!value_is_some(text) || system->reactor.has_failed) return NULL;
    system_show_step(system, story);
    system_push(system, MODE_GAME, system_field(system, SYSTEM_GAME));
    system_update(system);
    Ui *ui = &system_top(system)->ui;
    Element *element = system->reactor.has_failed ? NULL : find_shower(ui->root, text, is_line);
    Room *room = NULL;
    if (element) {
        /* A long menu may scroll, so an arm has only its own button to fit. */
        const Element *outermost = element;
        while (outermost->parent && (is_line || outermost->kind != ELEMENT_BUTTON))
            outermost = outermost->parent;
        room = ARENA_NEW(&survey->rooms->arena, Room);
        *room = probe_room(ui, element, outermost);
    }
    system_pop_to(system, 0);
    system_show_step(system, NULL);
    return room && room->width >= 1 && room->height >= 1 ? room : NULL;
}

static void note_usual(Survey *survey, Use use, bool has_speaker, const Room *room) {
    survey->rooms->usual[use][has_speaker] = room;
    survey->is_wanted[use][has_speaker] = false;
}

static void visit_step(Survey *survey, const Story *story) {
    Rooms *rooms = survey->rooms;
    uint64_t key = view_key(story);
    View *view = map_get_pointer(&rooms->views, key);
    if (!view && rooms->views.count < WINDOW_LIMIT) {
        Value line = value_field(story->step.text, 0), label = first_plain_label(story);
        view = ARENA_NEW(&rooms->arena, View);
        *view = (View){measure(survey, story, line, true), measure(survey, story, label, false)};
        map_put_pointer(&rooms->views, key, view);
        if (value_is_some(line))
            note_usual(survey, story->status == STORY_AT_CHOICE ? USE_LINE_WITH_MENU : USE_LINE,
                       value_is_some(story->step.who), view->line);
        if (value_is_some(label)) note_usual(survey, USE_ARM, false, view->arm);
    }
    if (!view || !rooms->windows_vary) return;
    __typeof__(rooms->by_site) known = &rooms->by_site[story->route.site];
    LIST_EACH (other, *known) {
        if (*other == view) return;
    }
    LIST_ADD(&rooms->arena, *known, view);
}

static bool wants_more(const Survey *survey) {
    return survey->rooms->windows_vary || memchr(survey->is_wanted, true, sizeof survey->is_wanted);
}

/* Along the guide, if there is one, and otherwise through the first steps, taking arms in turn. */
static void play(Survey *survey, Runtime *runtime, StoryDesc desc) {
    desc.skips_renders = !survey->rooms->windows_vary;
    Story *story = story_create(runtime, &desc);
    while (story->status <= STORY_AT_CHOICE && wants_more(survey)) {
        visit_step(survey, story);
        if (desc.guide ? story_follow(story) != GUIDE_ONWARD : story->steps_shown > FIRST_STEPS)
            break;
        if (desc.guide) continue;
        if (story->status == STORY_AT_LINE)
            story_advance(story);
        else
            story_choose(story, story->route.decisions.count % story->menu.count);
    }
    story_destroy(story);
    runtime_discard_writes(runtime);
}

static Use use_of(const Program *program, const CatalogEntry *entry) {
    if (entry->kind == CATALOG_ARM) return USE_ARM;
    return program->sites.items[entry->site].kind == SITE_CHOICE ? USE_LINE_WITH_MENU : USE_LINE;
}

static bool has_room(const CatalogEntry *entry) {
    return (entry->kind == CATALOG_LINE || entry->kind == CATALOG_ARM) && entry->site != NO_SITE;
}

static void survey_story(Survey *survey, const RouteSearch *search) {
    Runtime *runtime = search->runtime;
    const Program *program = &runtime->vm->program;
    LIST_EACH (entry, runtime_catalog(runtime)->entries) {
        if (has_room(entry))
            survey->is_wanted[use_of(program, entry)][entry->speaker.size > 0] = true;
    }
    const Entry *entry = story_find_entry(program, NULL);
    if (entry && entry->arguments->size == 1 && !survey->rooms->windows_vary) {
        play(survey, runtime,
             (StoryDesc){entry, .arguments = shape_value(&runtime->vm->heap, entry->arguments, 0)});
    }
    /* A speaker seldom changes the room, so the other case will do rather than a search. */
    for (Use use = 0; use < USE_COUNT; use++) {
        if (survey->rooms->usual[use][0] || survey->rooms->usual[use][1])
            survey->is_wanted[use][0] = survey->is_wanted[use][1] = false;
    }
    if (!wants_more(survey)) return;
    Cover cover = find_cover(search);
    LIST_EACH (route, cover.routes) play(survey, runtime, (StoryDesc){.guide = route});
    cover_free(&cover);
}

Rooms *rooms_find(const RouteSearch *search, UiHost *host) {
    Rooms *rooms = NEW(Rooms);
    rooms->program = &search->runtime->vm->program;
    rooms->windows_vary = can_change_window(rooms->program);
    if (rooms->windows_vary)
        rooms->by_site =
            arena_alloc(&rooms->arena, rooms->program->sites.count * sizeof *rooms->by_site);
    Survey survey = {.rooms = rooms};
    system_init(&survey.system, &(SystemDesc){.runtime = search->runtime, .host = host});
    if (!survey.system.reactor.has_failed) {
        rooms->game_font =
            str_from(str_copy(&rooms->arena, value_str(system_field(&survey.system, SYSTEM_FONT))));
        survey_story(&survey, search);
    }
    system_destroy(&survey.system);
    return rooms;
}

void rooms_destroy(Rooms *rooms) {
    map_free(&rooms->views);
    arena_destroy(&rooms->arena);
    memory_free(rooms);
}

const Room *rooms_get(const Rooms *rooms, const CatalogEntry *entry, uint32_t index) {
    if (!has_room(entry)) return NULL;
    if (!rooms->windows_vary) {
        const Room *const *usual = rooms->usual[use_of(rooms->program, entry)];
        bool has_speaker = entry->speaker.size > 0;
        return index ? NULL : usual[has_speaker] ? usual[has_speaker] : usual[!has_speaker];
    }
    LIST_EACH (view, rooms->by_site[entry->site]) {
        const Room *room = entry->kind == CATALOG_ARM ? (*view)->arm : (*view)->line;
        if (room && index-- == 0) return room;
    }
    return NULL;
}

Str rooms_game_font(const Rooms *rooms) {
    return rooms->game_font;
}
