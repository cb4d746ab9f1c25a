#include "sprite/segment.h"

enum { DEPTH_LIMIT = 64, MACRO_LIMIT = 1024 };

/* One tag as it runs. */
typedef struct {
    Sprite *sprite;
    Segment *segment;
    Guess *guess;
    AsdPlace place;
    const Tag *tag;
    AsdVariable given[2 * ASD_ATTRIBUTE_LIMIT]; /* Its attributes, with their values. */
    uint32_t given_count;
    AsdProblem problem;
} Running;

static const AsdValue UNKNOWN = {.kind = ASD_UNKNOWN};

static void announce(const Running *r, SpriteEvent event) {
    const SpriteHost *host = &r->sprite->host;
    event.ms = r->sprite->now;
    event.place = r->place;
    if (host->observe) host->observe(host->context, &event);
}

/* Those of the innermost macro. */
static const AsdVariable *arguments_of(const Segment *segment, uint32_t *count) {
    uint32_t depth = segment->frames.count;
    while (depth && !segment->frames.items[depth - 1].is_macro) depth--;
    *count = depth ? segment->arguments.count - segment->frames.items[depth - 1].first_argument : 0;
    return *count ? segment->arguments.items + segment->arguments.count - *count : NULL;
}

static const AsdValue *find_value(const AsdVariable *values, uint32_t count, uint64_t name) {
    while (count--)
        if (values[count].key == name) return &values[count].value;
    return NULL;
}

static AsdValue evaluate(Running *r, const Expr *expr) {
    if (r->guess && !expr_is_constant(expr)) return UNKNOWN;
    Sprite *sprite = r->sprite;
    ExprScope scope = {.variables = &sprite->variables,
                       .settings = sprite->host.settings,
                       .random = &sprite->random,
                       .now_ms = sprite->now,
                       .fuel = &sprite->fuel,
                       .problem = &r->problem};
    scope.arguments = arguments_of(r->segment, &scope.argument_count);
    return expr_evaluate(expr, &scope);
}

static AsdValue attribute_value(Running *r, const Attribute *attribute) {
    if (attribute->kind == ATTRIBUTE_COMPUTED) return evaluate(r, attribute->expr);
    if (attribute->kind == ATTRIBUTE_PARAMETER) {
        uint32_t count;
        const AsdVariable *arguments = arguments_of(r->segment, &count);
        const AsdValue *argument = find_value(arguments, count, attribute->parameter);
        if (argument && argument->kind != ASD_VOID) return *argument;
    }
    return attribute->text.data ? asd_literal(attribute->text) : (AsdValue){0};
}

static void give(Running *r, AsdVariable given) {
    AsdValue *earlier = (AsdValue *)find_value(r->given, r->given_count, given.key);
    if (earlier)
        *earlier = given.value;
    else if (r->given_count < COUNT_OF(r->given))
        r->given[r->given_count++] = given;
}

static void gather_attributes(Running *r) {
    for (uint32_t i = 0; i < r->tag->attribute_count; i++) {
        const Attribute *attribute = &r->tag->attributes[i];
        if (attribute->kind != ATTRIBUTE_FORWARD) {
            give(r, (AsdVariable){attribute->name, attribute_value(r, attribute)});
            continue;
        }
        const AsdVariable *arguments = arguments_of(r->segment, &r->given_count);
        for (uint32_t j = 0; j < r->given_count; j++) r->given[j] = arguments[j];
    }
    r->sprite->fuel -= r->given_count / 8;
}

static AsdValue given(const Running *r, const char *name) {
    const AsdValue *value = find_value(r->given, r->given_count, asd_name_hash(str_from(name)));
    return value ? *value : (AsdValue){0};
}

/* By its place among TAG_NUMBER_NAMES. */
static int32_t given_number(const Running *r, uint32_t place) {
    if (r->tag->is_fixed) return r->tag->numbers[place];
    AsdValue value = given(r, TAG_NUMBER_NAMES[r->tag->kind][place]);
    return asd_to_integer(&value);
}

/* Code that a macro's argument or `&` supplies can only be parsed now. */
static AsdValue run_code(Running *r, const Attribute *attribute, AsdValue code) {
    if (attribute && attribute->kind == ATTRIBUTE_TEXT && attribute->expr)
        return evaluate(r, attribute->expr);
    if (code.kind != ASD_STRING) return code;
    Arena arena = {0};
    r->sprite->fuel -= code.size / 4;
    const Expr *expr = r->problem.code ? NULL : expr_parse(&arena, asd_text(&code), &r->problem);
    AsdValue value = expr ? evaluate(r, expr) : (AsdValue){0};
    arena_destroy(&arena);
    return value;
}

static AsdValue run_expression(Running *r) {
    const Attribute *attribute = tag_attribute(r->tag, "exp");
    AsdValue code = given(r, "exp");
    if (!attribute && code.kind == ASD_VOID)
        asd_fail(&r->problem, E8108, "`%.*s` needs `exp`", STR_ARG(r->tag->spelling));
    return run_code(r, attribute, code);
}

static bool holds(Running *r, AsdValue value) {
    if (value.kind != ASD_UNKNOWN) return asd_to_number(&value) != 0;
    r->guess->was_asked = true;
    return r->guess->answer;
}

static void stop(Running *r) {
    r->segment->wake_at = SPRITE_NEVER;
}

static bool is_measured(Running *r, SpriteImage *image) {
    return sprite_library_measure(r->sprite->host.library, image) ||
           asd_fail(&r->problem, E8104, "the image `%s` cannot be read", image->path);
}

static void load_cell(Running *r, AsdValue storage) {
    if (storage.kind == ASD_UNKNOWN) return;
    Sprite *sprite = r->sprite;
    Arena arena = {0};
    Str name = asd_text(&storage);
    const AsdFile *from = name.size ? r->place.file : sprite->image->file;
    if (!name.size) name = sprite_default_cell(&arena, sprite->image);
    sprite->cell = sprite_library_cell(sprite->host.library, from, name);
    if (!sprite->cell) asd_fail(&r->problem, E8104, "there is no cell image `%.*s`", STR_ARG(name));
    arena_destroy(&arena);
}

static void copy(Running *r) {
    Sprite *sprite = r->sprite;
    if (!sprite->cell) load_cell(r, (AsdValue){0});
    if (!sprite->cell || !is_measured(r, sprite->cell) || !is_measured(r, sprite->image)) return;
    CelPatch patch = {
        str_from(sprite->cell->path),
        {given_number(r, 0), given_number(r, 1), given_number(r, 2), given_number(r, 3)},
        given_number(r, 4),
        given_number(r, 5)};
    announce(r, (SpriteEvent){.kind = SPRITE_COPIED, .copy = patch});
    CelRect base = {0, 0, (int32_t)sprite->image->width, (int32_t)sprite->image->height};
    if (!patch_trim(&patch, sprite->cell->width, sprite->cell->height, base)) return;
    sprite->has_changed = true;
    sprite->fuel -= sprite->cel.patches.count / 32;
    if (!cel_add_patch(&sprite->cel, patch))
        asd_fail(&r->problem, E8110, "over %d copies would show at once", CEL_PATCH_LIMIT);
}

static void clip(Running *r) {
    Sprite *sprite = r->sprite;
    const SpriteImage *sheet = sprite->image;
    if (!is_measured(r, sprite->image)) return;
    CelRect asked = sprite->cel.window;
    if (!asked.width) asked = (CelRect){0, 0, (int32_t)sheet->width, (int32_t)sheet->height};
    asked.x = given_number(r, 0);
    asked.y = given_number(r, 1);
    if (asked.x < 0 || asked.x + asked.width > (int32_t)sheet->width || asked.y < 0 ||
        asked.y + asked.height > (int32_t)sheet->height) {
        AsdProblem warning = {0};
        asd_fail(
            &warning, W8101,
            "a window of %d by %d at (%d, %d) passes the edge of the %u by %u sheet, and wraps",
            asked.width, asked.height, asked.x, asked.y, sheet->width, sheet->height);
        announce(r, (SpriteEvent){.kind = SPRITE_PROBLEM, .problem = &warning});
    }
    if (r->guess) return;
    sprite_set_window(sprite, asked);
    announce(r, (SpriteEvent){.kind = SPRITE_CLIPPED, .copy.to = sprite->cel.window});
}

static int32_t computed_time(Running *r) {
    AsdValue time = given(r, "time");
    const Attribute *written = tag_attribute(r->tag, "time");
    if (time.kind == ASD_VOID && (!written || written->kind != ATTRIBUTE_COMPUTED))
        asd_fail(&r->problem, E8108, "`wait` needs a `time`");
    return time.kind == ASD_UNKNOWN ? 1 : asd_to_integer(&time);
}

static void wait(Running *r) {
    int32_t ms = r->tag->is_fixed ? given_number(r, 0) : computed_time(r);
    r->segment->wake_at = ms < 0 ? SPRITE_NEVER : r->sprite->now + ms;
}

static void leave_frame(Segment *segment) {
    SegmentFrame frame = LIST_POP(segment->frames);
    segment->arguments.count = frame.first_argument;
    segment->place = frame.back;
}

static void leave_macros(Segment *segment) {
    while (segment->frames.count && LIST_LAST(segment->frames).is_macro) leave_frame(segment);
}

static void enter_frame(Running *r, bool is_macro) {
    Segment *segment = r->segment;
    SegmentFrame *frames = segment->frames.items;
    /* Some files loop with `call`, and never return. */
    if (segment->frames.count == DEPTH_LIMIT && !frames->is_macro && !is_macro)
        memmove(frames, frames + 1, --segment->frames.count * sizeof *frames);
    if (segment->frames.count == DEPTH_LIMIT)
        asd_fail(&r->problem, E8105, "macros and calls nest over %d deep here", DEPTH_LIMIT);
    LIST_PUSH(segment->frames, (SegmentFrame){segment->place, is_macro, segment->arguments.count});
}

/* With neither a `storage` nor a `target`, it stays where it is. */
static void go(Running *r) {
    AsdValue storage = given(r, "storage");
    AsdValue target = given(r, "target");
    if (storage.kind == ASD_UNKNOWN || target.kind == ASD_UNKNOWN) {
        r->guess->is_lost = true;
        return;
    }
    Str file_name = asd_text(&storage);
    Str label_name = asd_text(&target);
    AsdFile *file = file_name.size
                        ? sprite_library_file(r->sprite->host.library, r->place.file, file_name)
                        : r->place.file;
    const AsdLabel *label = file && label_name.size ? asd_find_label(file, label_name) : NULL;
    if (!file)
        asd_fail(&r->problem, E8103, "there is no file `%.*s`", STR_ARG(file_name));
    else if (!label && label_name.size)
        asd_fail(&r->problem, E8103, "there is no label `%.*s`", STR_ARG(label_name));
    else if (label || file_name.size)
        r->segment->place = (AsdPlace){file, label ? label->tag : 0};
}

static void go_back(Running *r) {
    leave_macros(r->segment);
    if (r->segment->frames.count)
        leave_frame(r->segment);
    else
        asd_fail(&r->problem, E8110, "this `return` has no `call` to go back to");
    go(r);
}

static SegmentMacro *find_macro(const Segment *segment, uint64_t name) {
    LIST_EACH (macro, segment->macros)
        if (macro->name == name) return macro;
    return NULL;
}

static void define_macro(Running *r, bool erases) {
    Segment *segment = r->segment;
    AsdValue name = given(r, "name");
    if (name.kind == ASD_UNKNOWN) r->guess->is_lost = true;
    if (name.kind == ASD_VOID) asd_fail(&r->problem, E8108, "a macro needs a `name`");
    SegmentMacro defined = {asd_name_hash(asd_text(&name)), segment->place};
    SegmentMacro *earlier = find_macro(segment, defined.name);
    if (earlier) {
        uint32_t after = --segment->macros.count - (uint32_t)(earlier - segment->macros.items);
        memmove(earlier, earlier + 1, after * sizeof *earlier);
    }
    if (erases) return;
    if (segment->macros.count == MACRO_LIMIT)
        asd_fail(&r->problem, E8110, "the segment has over %d macros", MACRO_LIMIT);
    LIST_PUSH(segment->macros, defined);
    segment->place.tag = r->tag->end + 1;
}

static void call_macro(Running *r, AsdPlace body) {
    enter_frame(r, true);
    for (uint32_t i = 0; i < r->given_count; i++) LIST_PUSH(r->segment->arguments, r->given[i]);
    r->segment->place = body;
}

static void branch(Running *r) {
    Segment *segment = r->segment;
    const Tag *tag = r->tag;
    bool is_open = tag->kind <= TAG_IGNORE || segment->is_seeking;
    segment->is_seeking = false;
    if (!is_open) segment->place.tag = tag->end;
    if (!is_open || tag->kind >= TAG_ELSE) return;
    gather_attributes(r);
    if (holds(r, run_expression(r)) != (tag->kind == TAG_IGNORE)) return;
    segment->place.tag = tag->branch;
    TagKind next = tag->branch < r->place.file->tags.count
                       ? r->place.file->tags.items[tag->branch].kind
                       : TAG_OTHER;
    segment->is_seeking = next == TAG_ELSIF || next == TAG_ELSE;
}

static void perform(Running *r) {
    Segment *segment = r->segment;
    switch (r->tag->kind) {
    case TAG_LOADCELL: load_cell(r, given(r, "storage")); break;
    case TAG_COPY:
        if (!r->guess) copy(r);
        break;
    case TAG_CLIP: clip(r); break;
    case TAG_WAIT: wait(r); break;
    case TAG_LOOP: segment->loops = true; break;
    case TAG_HOME:
        if (segment->is_stopping) stop(r);
        break;
    case TAG_STOP: stop(r); break;
    case TAG_EVAL:
    case TAG_SCRIPT: run_expression(r); break;
    case TAG_JUMP:
        leave_macros(segment);
        go(r);
        break;
    case TAG_CALL:
        enter_frame(r, false);
        go(r);
        break;
    case TAG_RETURN: go_back(r); break;
    case TAG_MACRO:
    case TAG_ERASEMACRO: define_macro(r, r->tag->kind == TAG_ERASEMACRO); break;
    case TAG_ENDMACRO:
        if (segment->frames.count && LIST_LAST(segment->frames).is_macro) leave_frame(segment);
        break;
    default:
        asd_fail(&r->problem, E8102, "there is no tag `%.*s`, and this segment has no such macro",
                 STR_ARG(r->tag->spelling));
    }
}

static TagKind run_tag(Running *r) {
    const Tag *tag = r->tag;
    if (tag->kind >= TAG_IF) {
        branch(r);
        return tag->kind;
    }
    const Attribute *condition = tag->condition;
    if (condition && !holds(r, run_code(r, condition, attribute_value(r, condition)))) {
        if (tag->kind == TAG_MACRO) r->segment->place.tag = tag->end + 1;
        return TAG_OTHER;
    }
    const SegmentMacro *macro = tag->kind < TAG_SCRIPT ? find_macro(r->segment, tag->name) : NULL;
    if (macro || !tag->is_fixed) gather_attributes(r);
    if (r->problem.code) return TAG_OTHER;
    if (macro)
        call_macro(r, macro->body);
    else
        perform(r);
    return macro ? TAG_OTHER : tag->kind;
}

TagKind segment_step(Sprite *sprite, Segment *segment, Guess *guess) {
    if (segment->place.tag >= segment->place.file->tags.count) {
        segment->wake_at = SPRITE_NEVER;
        return TAG_STOP;
    }
    /* Not initialised as a whole, since `given` is large. */
    Running r;
    r.sprite = sprite;
    r.segment = segment;
    r.guess = guess;
    r.place = segment->place;
    r.tag = &r.place.file->tags.items[segment->place.tag++];
    r.given_count = 0;
    r.problem.code = DIAG_NONE;
    sprite->fuel -= 1 + segment->macros.count / 32;
    TagKind kind = r.tag->problem ? TAG_BROKEN : run_tag(&r);
    if (r.tag->problem) r.problem = *r.tag->problem;
    bool may_loop = kind == TAG_OTHER || (kind >= TAG_JUMP && kind <= TAG_RETURN);
    if (may_loop && sprite->fuel < 0)
        asd_fail(&r.problem, E8105, "the animation runs on and on here without a wait");
    if (!r.problem.code) return kind;
    stop(&r);
    announce(&r, (SpriteEvent){.kind = SPRITE_PROBLEM, .problem = &r.problem});
    return TAG_BROKEN;
}

Segment segment_copy(const Segment *segment) {
    Segment copy = *segment;
    LIST_UNSHARE(copy.frames);
    LIST_UNSHARE(copy.arguments);
    LIST_UNSHARE(copy.macros);
    return copy;
}

void segment_free(Segment *segment) {
    LIST_FREE(segment->frames);
    LIST_FREE(segment->arguments);
    LIST_FREE(segment->macros);
}
