#include "stage/screen_sprite.h"

#include "formats/image.h"
#include "sprite/explore.h"
#include "sprite/recipe.h"
#include "vm/text.h"

/* A list of images is a few dozen. */
enum { RECIPE_SIZE_LIMIT = 1 << 16, CHECKED_RECIPE_LIMIT = 10000 };

static int32_t length_at(Value record, uint32_t field) {
    return (int32_t)MIN((uint64_t)value_int(value_field(record, field)), IMAGE_SIDE_LIMIT);
}

CelRect content_window(Value content) {
    Value window = value_field(content, CONTENT_WINDOW);
    return (CelRect){length_at(window, 0), length_at(window, 1), length_at(window, 2),
                     length_at(window, 3)};
}

Value content_label(Value content, uint8_t segment) {
    for (uint32_t i = CONTENT_SEGMENTS; i < value_count(content); i += 2)
        if (value_int(value_field(content, i)) == segment) return value_field(content, i + 1);
    return VALUE_NONE;
}

ScreenPart sprite_cue_part(Value cue) {
    Value key = value_field(cue, SPRITE_CUE_KEY);
    return (ScreenPart){value_int(value_field(key, 0)),
                        property_key(value_tag(value_field(key, 1)) % PROPERTY_COUNT,
                                     (uint8_t)value_int(value_field(key, 2)))};
}

/* With that window, and with the segment at that label or, given VALUE_NONE, gone. */
static Value rebuild(Heap *heap, Value content, Value window, uint8_t segment, Value label) {
    ValueList fields = {0};
    LIST_PUSH(fields, value_field(content, CONTENT_PATH));
    LIST_PUSH(fields, value_share(window));
    for (uint32_t i = CONTENT_SEGMENTS; i < value_count(content) || value_is_some(label); i += 2) {
        int64_t number = i < value_count(content) ? value_int(value_field(content, i)) : INT64_MAX;
        if (value_is_some(label) && number >= segment) {
            LIST_PUSH(fields, value_from_int(segment));
            LIST_PUSH(fields, label);
            label = VALUE_NONE;
        }
        if (i >= value_count(content) || number == segment) continue;
        LIST_PUSH(fields, value_from_int(number));
        LIST_PUSH(fields, value_field(content, i + 1));
    }
    bool is_plain = fields.count == CONTENT_SEGMENTS && !value_is_some(window);
    Value rebuilt = heap_record(heap, CONTENT_IMAGE, fields.items, is_plain ? 1 : fields.count);
    LIST_FREE(fields);
    return rebuilt;
}

static bool require_image(NativeCall *call, const char *method) {
    return content_path(call->args[0]).size ||
           vm_fail(call->vm, E8110, "`%s` needs an image in the layer; change the image first",
                   method);
}

static bool windowed(NativeCall *call) {
    if (!require_image(call, "set_clip")) return false;
    call->result = rebuild(&call->vm->heap, call->args[0], call->args[1], 0, VALUE_NONE);
    return true;
}

const AsdLabel *sprite_label(const SpriteImage *image, Value text) {
    Buffer name = {0};
    text_flatten(text, &name);
    const AsdLabel *label = name.size ? asd_find_label(image->file, buffer_str(&name)) : NULL;
    buffer_free(&name);
    return label;
}

/* Segment 0 is never kept, since a load always starts it from the top. */
static bool started(NativeCall *call) {
    SpriteLibrary *library = ((Stage *)call->context)->sprites;
    Heap *heap = &call->vm->heap;
    Value content = call->args[0];
    uint8_t segment = (uint8_t)value_int(call->args[1]);
    if (!require_image(call, "anim_start")) return false;
    SpriteImage *image = sprite_library_find(library, content_path(content));
    if (!image) {
        return vm_fail(call->vm, E8110, "`%.*s` has no .asd file to start a segment of",
                       STR_ARG(recipe_image(content_path(content))));
    }
    const AsdLabel *label = sprite_label(image, call->args[2]);
    if (!label) {
        Buffer name = {0};
        text_flatten(call->args[2], &name);
        vm_fail(call->vm, E8103, "`%s` has no label `%s`", image->file->name,
                buffer_str(&name).data);
        buffer_free(&name);
        return false;
    }
    bool is_kept = segment && sprite_declares_loop(library, image, label);
    call->result = rebuild(heap, content, value_field(content, CONTENT_WINDOW), segment,
                           is_kept ? heap_bytes(heap, OBJECT_STRING, label->name) : VALUE_NONE);
    return true;
}

static bool stopped(NativeCall *call) {
    Value content = value_share(call->args[0]);
    call->result = content_path(content).size
                       ? rebuild(&call->vm->heap, content, value_field(content, CONTENT_WINDOW),
                                 (uint8_t)value_int(call->args[1]), VALUE_NONE)
                       : content;
    return true;
}

/* Works out, as far as this render shows, which label a stop or a wait concerns. */
static void recall(Value cues, Value cue, SpriteUse *use) {
    ScreenPart part = sprite_cue_part(cue);
    use->label =
        sprite_label(use->image, content_label(value_field(cue, SPRITE_CUE_CONTENT), use->segment));
    for (uint32_t i = value_count(cues); !use->label && i-- > 0;) {
        Value earlier = value_field(value_field(cues, i), 0);
        if (value_tag(value_field(cues, i)) != CUE_SPRITE ||
            sprite_cue_part(earlier).owner != part.owner ||
            sprite_cue_part(earlier).key != part.key ||
            value_field(earlier, SPRITE_CUE_SEGMENT) != value_field(cue, SPRITE_CUE_SEGMENT))
            continue;
        Value content = value_field(earlier, SPRITE_CUE_CONTENT);
        if (!str_is(recipe_image(content_path(content)), use->image->path)) return;
        SpriteUseKind action = value_tag(value_field(earlier, SPRITE_CUE_ACTION));
        use->is_stopping |= action == USE_STOP;
        use->label =
            sprite_label(use->image, action == USE_START ? value_field(earlier, SPRITE_CUE_LABEL)
                                                         : content_label(content, use->segment));
    }
}

static bool note(NativeCall *call) {
    Stage *stage = call->context;
    const Value *screen = reference_target(call->args[0]);
    Value cue = call->args[1];
    Value content = value_field(cue, SPRITE_CUE_CONTENT);
    if (!stage->is_checking || !screen) return true;
    SpriteUse use = {.kind = value_tag(value_field(cue, SPRITE_CUE_ACTION)),
                     .image = sprite_library_find(stage->sprites, content_path(content)),
                     .segment = (uint8_t)value_int(value_field(cue, SPRITE_CUE_SEGMENT)),
                     .window = content_window(content),
                     .span = screen_running_call(call->vm)};
    if (!use.image) return true;
    if (!use.window.width) use.window = recipe_window(content_path(content));
    if (use.kind == USE_START)
        use.label = sprite_label(use.image, value_field(cue, SPRITE_CUE_LABEL));
    if (use.kind >= USE_STOP) recall(screen_cues(*screen), cue, &use);
    sprite_library_note(stage->sprites, use);
    return true;
}

/* Adds a part, whose fields are the numbers, texts and images in a tuple and its arrays. */
static void add_fields(Value value, bool is_nested, Buffer *path) {
    for (uint32_t i = 0; i < value_count(value) && path->size <= RECIPE_SIZE_LIMIT; i++) {
        Value field = value_field(value, i);
        bool is_list = !is_nested && value_is(value_field(field, 0), OBJECT_ASSET);
        if (is_list) {
            add_fields(field, true, path);
            continue;
        }
        buffer_add_char(path, RECIPE_FIELD);
        if (value_is_int(field))
            buffer_format(path, "%u", (uint32_t)value_int(field));
        else if (value_is(field, OBJECT_ASSET))
            buffer_add(path, recipe_image(value_str(field)));
        else
            text_flatten(field, path);
    }
}

static bool with_part(NativeCall *call) {
    Buffer path = {0};
    buffer_add(&path, value_str(call->args[0]));
    buffer_format(&path, "%c%u", RECIPE_PART, value_tag(call->args[1]));
    add_fields(call->args[2], false, &path);
    bool fits = path.size <= RECIPE_SIZE_LIMIT;
    if (fits) call->result = heap_bytes(&call->vm->heap, OBJECT_ASSET, buffer_str(&path));
    Interner *recipes = &((Stage *)call->context)->sprites->recipes;
    RecipeKind kind = value_tag(call->args[1]);
    if (fits && (kind == RECIPE_TIE || kind == RECIPE_CLIP) &&
        recipes->strings.count < CHECKED_RECIPE_LIMIT)
        interner_add(recipes, buffer_str(&path));
    buffer_free(&path);
    return fits ||
           vm_fail(call->vm, E8110, "the names of this animation's images take over 64 KiB");
}

void sprites_init(Stage *stage) {
    static const Native natives[] = {
        {"screen::sprite::windowed", 2, windowed, NULL},
        {"screen::sprite::started", 3, started, NULL},
        {"screen::sprite::stopped", 2, stopped, NULL},
        {"screen::sprite::note", 2, note, NULL},
        {"screen::sprite::with_part", 3, with_part, NULL},
    };
    stage->sprites = NEW(SpriteLibrary);
    stage->sprites->program = &stage->vm->program;
    vm_register(stage->vm, natives, COUNT_OF(natives), stage);
}

void sprites_destroy(Stage *stage) {
    sprite_library_free(stage->sprites);
    memory_free(stage->sprites);
}

static void describe_window(CelRect window, Buffer *out) {
    if (window.width)
        buffer_format(out, " clipped to (%d, %d, %d, %d)", window.x, window.y, window.width,
                      window.height);
}

void content_describe_image(Value content, Buffer *out) {
    static const char *const WAYS[] = {"", " in a loop", " blinking", " speaking",
                                       " with lip sync"};
    Str parts = content_path(content);
    buffer_add(out, recipe_take(&parts, RECIPE_PART));
    for (RecipePart part; recipe_next_part(&parts, &part);) {
        buffer_add(out, str_from(WAYS[part.kind]));
        describe_window(part.window, out);
    }
    describe_window(content_window(content), out);
    for (uint32_t i = CONTENT_SEGMENTS; i < value_count(content); i += 2) {
        buffer_format(out, " %s segment %d looping at *%s", i == CONTENT_SEGMENTS ? "with" : "and",
                      (uint8_t)value_int(value_field(content, i)),
                      value_str(value_field(content, i + 1)).data);
    }
}
