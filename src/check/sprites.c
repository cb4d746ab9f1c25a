/* Each file is read tag by tag, explored from each place where a segment can start, and then played
 * for a while, which finds what depends on values. */
#include "check/sprites.h"

#include "sprite/explore.h"
#include "sprite/recipe.h"

enum { TRIAL_MS = 20000, LABELS_EXPLORED = 64 };

typedef struct {
    SpriteHost host;
    Diagnostics *diags;
    Map macros;       /* The names that any file defines. */
    bool is_guessing; /* No render is known to start here. */
    const SpriteUse *use;
} Checking;

static Diagnostic *report_at(Checking *c, AsdPlace place, DiagCode code, const char *message) {
    Span span = asd_span(place.file, &place.file->tags.items[place.tag], c->diags->sources);
    Diagnostic *diag = diag_report(c->diags, code, span, "%s", message);
    if (c->use && c->use->span.start) diag_note(diag, c->use->span, "because of this");
    return diag;
}

static void observe(void *context, const SpriteEvent *event) {
    Checking *c = context;
    if (event->kind != SPRITE_PROBLEM) return;
    const Tag *tag = &event->place.file->tags.items[event->place.tag];
    if (c->is_guessing && !tag->problem) return;
    Diagnostic *diag = sprite_report(event, c->diags);
    if (event->problem->code == E8102 && map_get(&c->macros, tag->name)) {
        diag_help(diag, "a macro exists only for a segment that has passed its definition; define "
                        "it after the label, or `call` the place that does");
    }
}

/* Empty unless it is plain text. */
static Str written(const Tag *tag, const char *name) {
    const Attribute *attribute = tag_attribute(tag, name);
    return attribute && attribute->kind == ATTRIBUTE_TEXT ? attribute->text : (Str){0};
}

static void report_near_miss(Checking *c, AsdPlace place, DiagCode code, const char *what,
                             NearMiss search) {
    Arena arena = {0};
    Diagnostic *diag = report_at(
        c, place, code, str_format(&arena, "there is no %s `%.*s`", what, STR_ARG(search.word)));
    if (search.best.data) diag_help(diag, "did you mean `%.*s`?", STR_ARG(search.best));
    arena_destroy(&arena);
}

static void check_destination(Checking *c, AsdPlace place, const Tag *tag) {
    Str storage = written(tag, "storage");
    NearMiss search = {.word = written(tag, "target")};
    if (!storage.size && tag_attribute(tag, "storage")) return;
    AsdFile *file =
        storage.size ? sprite_library_file(c->host.library, place.file, storage) : place.file;
    if (!file) report_near_miss(c, place, E8103, "file", (NearMiss){.word = storage});
    if (!file || !search.word.size || asd_find_label(file, search.word)) return;
    LIST_EACH (label, file->labels) near_miss_offer(&search, label->name);
    report_near_miss(c, place, E8103, "label", search);
}

static void check_tag(Checking *c, AsdPlace place) {
    const Tag *tag = &place.file->tags.items[place.tag];
    if (tag->problem) {
        /* Stray words do no harm where nothing leads to them, but a file that ends early does. */
        if (tag->kind != TAG_BROKEN || !tag->size)
            observe(c, &(SpriteEvent){SPRITE_PROBLEM, .place = place, .problem = tag->problem});
    } else if (tag->kind == TAG_OTHER && !map_get(&c->macros, tag->name)) {
        NearMiss search = {.word = tag->spelling};
        for (TagKind kind = TAG_LOADCELL; kind < TAG_BROKEN; kind++)
            near_miss_offer(&search, str_from(asd_tag_name(kind)));
        report_near_miss(c, place, E8102, "tag or macro", search);
    } else if (tag->kind == TAG_JUMP || tag->kind == TAG_CALL || tag->kind == TAG_RETURN) {
        check_destination(c, place, tag);
    } else if (tag->kind == TAG_LOADCELL) {
        Str storage = written(tag, "storage");
        if (storage.size && !sprite_library_cell(c->host.library, place.file, storage))
            report_near_miss(c, place, E8104, "cell image", (NearMiss){.word = storage});
    }
}

static void check_files(Checking *c) {
    const SpriteLibrary *library = c->host.library;
    LIST_EACH (file, library->files) {
        LIST_EACH (tag, (*file)->tags)
            if (tag->kind == TAG_MACRO) map_put(&c->macros, asd_name_hash(written(tag, "name")), 1);
    }
    LIST_EACH (file, library->files) {
        for (uint32_t i = 0; i < (*file)->tags.count && !c->diags->overflowed; i++)
            check_tag(c, (AsdPlace){*file, i});
    }
}

/* Returns whether it has a loop with no wait. */
static bool explore(Checking *c, SpriteImage *image, const AsdLabel *label, CelRect window) {
    AsdPlace spin = sprite_explore(&c->host, image, label, window).spin;
    if (spin.file)
        diag_help(report_at(c, spin, E8105, "this loop has no wait, so time would never pass"),
                  "put a `wait` of 1 ms or more in it");
    return spin.file;
}

static void check_start(Checking *c, SpriteImage *image, uint8_t segment, const AsdLabel *label,
                        CelRect window) {
    if (explore(c, image, label, window)) return;
    Sprite sprite;
    SpriteHost host = c->host;
    if (label) host.observe = NULL;
    sprite_init(&sprite, &host, image, 1);
    if (window.width) sprite_set_window(&sprite, window);
    sprite_advance(&sprite, 0);
    sprite.host = c->host;
    /* Segment 0 has had a trial of its own. */
    if (label) sprite.segments.items[0].wake_at = SPRITE_NEVER;
    if (label) sprite_start(&sprite, segment, label);
    sprite_advance(&sprite, TRIAL_MS);
    sprite_free(&sprite);
}

static bool is_alike(const SpriteUse *other, const SpriteUse *use, SpriteUseKind kind) {
    return other->kind == kind && other->image == use->image && other->segment == use->segment;
}

/* What is wrong with the stop or the wait, for a segment that started there, if `place` is set. */
static const char *judge(Checking *c, const SpriteUse *use, const AsdLabel *label, AsdPlace *place,
                         DiagCode *code) {
    SpriteLibrary *library = c->host.library;
    Exploration found =
        sprite_explore(&(SpriteHost){.library = library}, use->image, label, (CelRect){0});
    bool is_stopping = use->kind == USE_STOP || use->is_stopping;
    /* An earlier step may have stopped one that the logical screen does not hold. */
    LIST_EACH (other, library->uses)
        is_stopping |= (!use->label || !found.declares_loop) && is_alike(other, use, USE_STOP);
    *place = is_stopping ? found.homeless : found.endless;
    *code = use->kind == USE_STOP ? E8106 : found.declares_loop && !is_stopping ? W8111 : E8107;
    if (*code == E8106)
        return "a segment that is to be stopped can never reach `home` from this loop";
    return *code == E8107
               ? "a segment that is waited for never leaves this loop"
               : "a segment that is waited for is still looping here, so the wait ends at once";
}

/* Where the label is unknown, every one that the segment is ever started at must be wrong. */
static void check_ending(Checking *c, const SpriteUse *use) {
    SpriteLibrary *library = c->host.library;
    AsdPlace place = {0};
    DiagCode code = DIAG_NONE;
    const char *message = NULL;
    if (use->label || !use->segment) message = judge(c, use, use->label, &place, &code);
    LIST_EACH (start, library->uses) {
        if (use->label || (message && !place.file) || !is_alike(start, use, USE_START) ||
            (use->segment && sprite_declares_loop(library, start->image, start->label)))
            continue;
        message = judge(c, use, start->label, &place, &code);
    }
    if (!place.file) return;
    diag_help(report_at(c, place, code, message), "%s",
              code == E8106 ? "put `@home` in the loop, where the picture is at rest"
                            : "put `@home` in the loop, and call `anim_stop` before `anim_wait`");
}

static Span first_mention(const Program *program, Str path) {
    LIST_EACH (asset, program->assets)
        if (str_is(path, asset->path)) return asset->span;
    return (Span){0};
}

/* `lip_sync` both starts and stops a segment, and `clipped` is as `set_clip`. */
static void note_recipe(Checking *c, Str path) {
    SpriteLibrary *library = c->host.library;
    SpriteUse use = {.image = sprite_library_find(library, path), .window = recipe_window(path)};
    use.span = first_mention(library->program, recipe_image(path));
    if (use.image && use.window.width) sprite_library_note(library, use);
    Str parts = recipe_parts(path);
    for (RecipePart part; recipe_next_part(&parts, &part);) {
        if (part.kind != RECIPE_TIE) continue;
        use.segment = (uint8_t)part.number;
        use.label = use.image ? asd_find_label(use.image->file, part.label) : NULL;
        if (!use.label) {
            diag_report(c->diags, E8103, use.span,
                        "`lip_sync` needs the label `%.*s` in an .asd file for `%.*s`",
                        STR_ARG(part.label), STR_ARG(recipe_image(path)));
        }
        for (use.kind = USE_START; use.label && use.kind <= USE_STOP; use.kind++)
            sprite_library_note(library, use);
    }
}

static void check_uses(Checking *c, Map *tried) {
    LIST_EACH (use, c->host.library->uses) {
        const uint64_t start[] = {(uintptr_t)use->image, (uintptr_t)use->label, use->window.width,
                                  use->window.height};
        uint64_t key = hash_bytes((Str){(const char *)start, sizeof start});
        c->use = use;
        if (use->kind >= USE_STOP)
            check_ending(c, use);
        else if (!map_get(tried, key))
            check_start(c, use->image, use->segment, use->label, use->window);
        if (use->kind < USE_STOP) map_put(tried, key, 1);
        if (use->kind == USE_CLIP) map_put(tried, (uintptr_t)use->image, 1);
    }
    c->use = NULL;
}

void check_sprites(SpriteLibrary *library, AsdSettings settings, Diagnostics *diags) {
    Checking c = {.host = {library, settings, observe, &c}, .diags = diags};
    Map tried = {0};
    LIST_EACH (path, library->recipes.strings) note_recipe(&c, *path);
    check_files(&c);
    check_uses(&c, &tried);
    LIST_EACH (each, library->images) {
        SpriteImage *image = *each;
        c.is_guessing = false;
        /* One that cannot be read has been reported as an asset. */
        if (!image->file || diags->overflowed || !sprite_library_measure(library, image)) continue;
        if (!map_get(&tried, (uintptr_t)image)) check_start(&c, image, 0, NULL, (CelRect){0});
        c.is_guessing = true;
        for (uint32_t i = 0; i < MIN(image->file->labels.count, LABELS_EXPLORED); i++)
            explore(&c, image, &image->file->labels.items[i], (CelRect){0});
    }
    map_free(&tried);
    map_free(&c.macros);
}
