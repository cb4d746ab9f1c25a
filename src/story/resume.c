/* Places, variables and the screen. Locals are in resume_locals.c. */
#include "story/resume.h"

#include "story/named_values.h"

void resume_write_places(const Story *story, Buffer *out) {
    const Catalog *catalog = runtime_identify(story->runtime);
    wire_add_number(out, story->fiber->frames.count);
    LIST_EACH (frame, story->fiber->frames) {
        const CatalogEntry *place = catalog_frame(catalog, frame);
        Anchor anchor = place ? anchor_of(catalog, place) : (Anchor){0};
        anchor_write(&anchor, out);
    }
}

bool resume_read_places(Runtime *runtime, Str bytes, SavedPlaces *places) {
    Wire wire = {.rest = bytes};
    uint64_t count = wire_number(&wire, runtime->vm->depth_limit);
    for (uint64_t i = 0; i < count && !wire.failed; i++) {
        LIST_PUSH(places->anchors, anchor_read(&wire));
        const Anchor *anchor = &LIST_LAST(places->anchors);
        if (i + 1 < count ? anchor->kind != CATALOG_CALL : anchor->kind > CATALOG_CHOICE)
            return false;
        const CatalogEntry *place = anchor_find(runtime_identify(runtime), anchor);
        LIST_PUSH(places->found, place && place->kind == anchor->kind ? place : NULL);
    }
    return count && !wire.failed;
}

void saved_places_free(SavedPlaces *places) {
    LIST_FREE(places->anchors);
    LIST_FREE(places->found);
}

bool story_has_callers(const Story *story, const SavedPlaces *places) {
    const Fiber *fiber = story->fiber;
    if (fiber->frames.count != places->found.count) return false;
    for (uint32_t i = 0; i + 1 < fiber->frames.count; i++) {
        if (catalog_frame(story->runtime->catalog, &fiber->frames.items[i]) !=
            places->found.items[i])
            return false;
    }
    return true;
}

void resume_write_variables(Runtime *runtime, Buffer *out) {
    const Program *program = &runtime->vm->program;
    Buffer scratch = {0};
    for (uint32_t i = 0; i < program->globals.count; i++) {
        const Global *global = &program->globals.items[i];
        named_value_write(runtime, global->name, global->shape,
                          value_field(*vm_globals(runtime->vm), i), &scratch, out);
    }
    buffer_free(&scratch);
}

void resume_read_variables(Runtime *runtime, Str bytes, IndexList *lost) {
    Vm *vm = runtime->vm;
    NamedValues saved = {0};
    named_values_read(&saved, bytes);
    LIST_EACH (global, vm->program.globals) named_values_expect(&saved, str_from(global->name));
    vm_reset_globals(vm);
    Value *values = value_object(*vm_globals(vm))->items;
    for (uint32_t i = 0; i < vm->program.globals.count; i++) {
        const Global *global = &vm->program.globals.items[i];
        const NamedValue *named = named_values_find(&saved, str_from(global->name));
        Value value;
        if (!named) continue;
        Ported ported = portable_read(runtime, named->bytes, global->shape, &values[i], &value);
        if (ported != PORTED_NOT) values[i] = value;
        if (ported != PORTED_WHOLE && lost) LIST_PUSH(*lost, i);
    }
    named_values_free(&saved);
}

#define PROPERTY_NAME(name, words) #name,
static const char *const PROPERTY_NAMES[] = {PROPERTIES(PROPERTY_NAME)};

/* Properties go by name, since a later engine may have more of them. */
void resume_write_screen(const Story *story, Buffer *out) {
    Value owners = screen_owners(story->unrendered);
    Buffer bytes = {0};
    for (uint32_t i = 0; i < value_count(owners); i++) {
        Value owner = value_field(owners, i);
        wire_add_signed(out, owner_id(owner));
        wire_add_number(out, owner_property_count(owner));
        for (uint32_t p = 0; p < owner_property_count(owner); p++) {
            PropertyKey key = owner_key_at(owner, p);
            wire_add_str(out, str_from(key_property(key) < PROPERTY_COUNT
                                           ? PROPERTY_NAMES[key_property(key)]
                                           : ""));
            wire_add_number(out, key_index(key));
            buffer_truncate(&bytes, 0);
            portable_write_loose(story->runtime, owner_value_at(owner, p), &bytes);
            wire_add_str(out, buffer_str(&bytes));
        }
    }
    buffer_free(&bytes);
}

Value resume_read_screen(Runtime *runtime, Str bytes) {
    Stage *stage = &runtime->stage;
    Value screen = stage->empty;
    Wire wire = {.rest = bytes};
    for (uint32_t owners = 0; wire.rest.size && owners <= 2 * ENTITY_LIMIT; owners++) {
        OwnerId id = wire_signed(&wire);
        if (id < WHOLE_SCREEN || id > UINT32_MAX) break;
        /* The background does not begin with every property at its default. */
        Value initial = owners_find(screen_owners(stage->empty), id);
        screen = screen_with_part(stage, screen, (ScreenPart){id, PRESENCE}, value_from_int(true));
        for (uint32_t p = 0; p < owner_property_count(initial); p++) {
            PropertyKey key = owner_key_at(initial, p);
            screen = screen_with_part(stage, screen, (ScreenPart){id, key},
                                      owner_get(stage, VALUE_NONE, key));
        }
        for (uint32_t count = wire_count(&wire); count && !wire.failed; count--) {
            Str name = wire_str(&wire);
            uint8_t index = (uint8_t)wire_number(&wire, UINT8_MAX);
            Property property = 0;
            while (property < PROPERTY_COUNT && !str_is(name, PROPERTY_NAMES[property])) property++;
            Value value;
            if (portable_read_loose(runtime, wire_str(&wire), &value) && property < PROPERTY_COUNT)
                screen = screen_with_part(stage, screen,
                                          (ScreenPart){id, property_key(property, index)}, value);
        }
    }
    return screen;
}
