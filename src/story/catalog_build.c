/* Reads a Catalog off a program's bytecode. */
#include <stdlib.h>

#include "base/fields.h"
#include "story/catalog.h"
#include "story/sketch.h"
#include "story/step.h"
#include "story/task_speakers.h"
#include "vm/text.h"

/* Of the search for texts within constants, which may share their parts many times over. */
enum { CONSTANT_DEPTH_LIMIT = 100, CONSTANT_WORK_LIMIT = 50000000 };

typedef struct {
    Catalog *catalog;
    const Program *program;
    Sketcher sketcher;
    const Function *function;
    uint32_t pc;
    Map by_span;       /* The texts of a generic function have a line id in each instance. */
    bool *is_searched; /* Of each constant. */
    Value *speakers;   /* By function, if there are tasks. */
    int64_t work;
    Buffer words;
} Builder;

static Str keep_words(Builder *b) {
    return (Str){str_copy(&b->catalog->arena, buffer_str(&b->words)), b->words.size};
}

static Str words_of(Builder *b, Value text) {
    if (!value_is(text, OBJECT_RECORD)) return value_str(text);
    buffer_truncate(&b->words, 0);
    text_flatten(text, &b->words);
    return keep_words(b);
}

/* Returns its index plus one. */
static uint32_t add_entry(Builder *b, CatalogEntry entry) {
    Catalog *catalog = b->catalog;
    if (!entry.speaker.data) entry.speaker = str_from("");
    if (!entry.voice.data) entry.voice = str_from("");
    entry.fingerprint = catalog_fingerprint(entry.kind, entry.speaker, entry.source);
    entry.scene = catalog->scenes.count - 1;
    entry.function = b->function->index;
    entry.pc = b->pc;
    entry.is_std = b->function->is_std;
    LIST_PUSH(catalog->entries, entry);
    LIST_LAST(catalog->scenes).count++;
    return catalog->entries.count;
}

/* Zero unless the text has a line id that is met here for the first time. */
static uint32_t add_text(Builder *b, Value text, CatalogEntry entry) {
    Catalog *catalog = b->catalog;
    uint32_t line = catalog_line_id(catalog, text);
    if (!line || catalog->by_line[line]) return 0;
    entry.text = text;
    entry.span = b->program->lines.items[line - 1];
    entry.source = words_of(b, text);
    uint32_t twin = (uint32_t)map_get(&b->by_span, entry.span.start);
    if (twin && str_equal(catalog->entries.items[twin - 1].source, entry.source)) {
        catalog->by_line[line] = twin;
        return 0;
    }
    uint64_t blanks = map_get(&b->sketcher.blanks, line);
    entry.first_blank = (uint32_t)(blanks >> 32);
    entry.blank_count = (uint32_t)blanks;
    return catalog->by_line[line] = add_entry(b, entry);
}

static Str add_name(Builder *b, Value name, uint32_t site) {
    Catalog *catalog = b->catalog;
    Str words = words_of(b, name);
    if (!words.size) return words;
    uint32_t line = catalog_line_id(catalog, name);
    CatalogEntry entry = {.kind = CATALOG_NAME, .site = site, .text = name, .source = words};
    /* With a blank, equal words need not be the same name. */
    if (map_get(&b->sketcher.blanks, line)) {
        add_text(b, name, entry);
        return words;
    }
    uint32_t met = line ? catalog->by_line[line] : 0;
    if (met && catalog->entries.items[met - 1].kind == CATALOG_UI)
        catalog->entries.items[met - 1].kind = CATALOG_NAME;
    uint32_t known = (uint32_t)map_get(&catalog->by_name, hash_bytes(words));
    if (!known) {
        entry.span = line ? b->program->lines.items[line - 1] : b->function->spans[b->pc];
        if (!line && site != NO_SITE) entry.span = b->program->sites.items[site].span;
        known = met ? met : add_entry(b, entry);
        map_put(&catalog->by_name, hash_bytes(words), known);
    }
    if (line && !met) catalog->by_line[line] = known;
    return words;
}

/* Words that tell a place without a line from its neighbours. */
static Str describe_place(Builder *b, const Site *site, Value value, Step step) {
    buffer_truncate(&b->words, 0);
    if (site->kind == SITE_CHOICE && !choice_is_numbered(value)) {
        text_flatten(value_field(value, 0), &b->words);
    } else if (site->kind == SITE_CHOICE) {
        for (uint32_t i = 0; i < value_count(step.arms); i++) {
            if (i) buffer_add(&b->words, str_from(" | "));
            text_flatten(arm_label(value_field(step.arms, i)), &b->words);
        }
    } else if (site->meta) {
        Value handle = b->program->constants.items[site->meta - 1];
        buffer_add(&b->words, path_last_segment(value_str(value_field(handle, 0))));
    } else if (site->kind == SITE_DRAW) {
        buffer_add(&b->words, str_from(site->answer->name));
    } else if (value_is_some(step.text)) {
        text_flatten(value_field(step.text, 0), &b->words);
    } else {
        /* No game's render is function 0, which is also what an unknown one comes out as. */
        uint64_t render = (uint64_t)value_int(value_field(step.render, 0));
        if (render && render < b->program->functions.count)
            buffer_add(&b->words,
                       str_from(function_short_name(b->program->functions.items[render])));
    }
    return keep_words(b);
}

static void add_site(Builder *b, Instruction in) {
    static const CatalogKind kinds[] = {
        [SITE_SAY] = CATALOG_STEP, [SITE_CHOICE] = CATALOG_CHOICE, [SITE_DRAW] = CATALOG_DRAW};
    uint32_t index = (uint32_t)in.x;
    const Site *site = &b->program->sites.items[index];
    Value value = in.op == OP_STEP ? sketch_register(&b->sketcher, b->function, b->pc, in.b) : 0;
    Step step = step_unpack(site, value);
    CatalogEntry entry = {.kind = CATALOG_LINE,
                          .site = index,
                          .speaker = add_name(b, value_field(step.who, 0), index),
                          .voice = value_str(value_field(step.voice, 0)),
                          .is_place = site->kind == SITE_SAY};
    uint32_t place = add_text(b, value_field(step.text, 0), entry);
    if (!place || !entry.is_place) {
        place = add_entry(b, (CatalogEntry){.kind = (uint8_t)kinds[site->kind],
                                            .site = index,
                                            .span = site->span,
                                            .speaker = entry.speaker,
                                            .source = describe_place(b, site, value, step),
                                            .is_place = true});
    }
    b->catalog->by_site[index] = place;
    add_text(b, value_field(step.history, 0),
             (CatalogEntry){.kind = CATALOG_HISTORY, .site = index, .speaker = entry.speaker});
    for (uint32_t i = 0; i < value_count(step.arms); i++) {
        Value label = arm_label(value_field(step.arms, i));
        add_text(b, label, (CatalogEntry){.kind = CATALOG_ARM, .site = index});
        if (!value_is(label, OBJECT_STRING) || value_object(label)->line) continue;
        if (step.minigame) LIST_PUSH(b->catalog->results, label);
        if (site->explores) LIST_PUSH(b->catalog->prompts, label);
    }
}

static void add_call(Builder *b, const Function *callee) {
    uint32_t place =
        add_entry(b, (CatalogEntry){.kind = CATALOG_CALL,
                                    .site = NO_SITE,
                                    .span = b->function->spans[b->pc],
                                    .source = str_from(callee ? function_short_name(callee) : ""),
                                    .is_place = true});
    map_put(&b->catalog->by_call, map_pair(b->function->index, b->pc), place);
}

static void add_places(Builder *b) {
    for (b->pc = 0; b->pc < b->function->code_size; b->pc++) {
        Instruction in = b->function->code[b->pc];
        if (in.op == OP_STEP || in.op == OP_DRAW) add_site(b, in);
        if (in.op == OP_CALL_VALUE) add_call(b, NULL);
        if (in.op == OP_CALL && b->program->functions.items[in.x]->kind == KIND_SCENE)
            add_call(b, b->program->functions.items[in.x]);
    }
}

/* Adds the texts that are written within `extent`, or all of them if that is NULL. */
static void search_value(Builder *b, Value value, const Span *extent, int depth) {
    if (value_is_int(value) || depth > CONSTANT_DEPTH_LIMIT || b->work-- <= 0) return;
    uint32_t line = catalog_line_id(b->catalog, value);
    if (line && !b->catalog->by_line[line]) {
        uint32_t start = b->program->lines.items[line - 1].start;
        CatalogEntry entry = {.kind = CATALOG_UI, .site = NO_SITE};
        /* All that a task can do with words of its own is to say them. */
        Span body = b->function->spans[b->pc];
        if (b->function->kind == KIND_TASK && b->speakers && start >= body.start &&
            start < body.end) {
            entry.kind = CATALOG_LINE;
            entry.speaker = add_name(b, b->speakers[b->function->index], NO_SITE);
        }
        if (!extent || (start >= extent->start && start < extent->end)) add_text(b, value, entry);
    }
    for (uint32_t i = 0; i < value_count(value); i++)
        search_value(b, value_field(value, i), extent, depth + 1);
}

static void add_other_texts(Builder *b, bool wherever_written) {
    for (b->pc = 0; b->pc < b->function->code_size; b->pc++) {
        Instruction in = b->function->code[b->pc];
        if (in.op == OP_CONSTANT && !b->is_searched[in.x]) {
            b->is_searched[in.x] = true;
            search_value(b, b->program->constants.items[in.x],
                         wherever_written ? NULL : &b->function->spans[b->pc], 0);
        } else if (in.op == OP_LINE && (uint32_t)in.x <= b->program->lines.count &&
                   !b->catalog->by_line[in.x]) {
            search_value(b, sketch_text(&b->sketcher, b->function, b->pc), NULL, 0);
        }
    }
}

static void begin_scene(Builder *b, const char *function_name) {
    Catalog *catalog = b->catalog;
    const char *closure = strstr(function_name, "::{closure}");
    Str name = {function_name, closure ? (size_t)(closure - function_name) : strlen(function_name)};
    if (catalog->scenes.count) {
        CatalogScene *last = &LIST_LAST(catalog->scenes);
        if (str_is(name, last->name)) return;
        if (!last->count) catalog->scenes.count--;
    }
    LIST_PUSH(catalog->scenes,
              (CatalogScene){str_copy(&catalog->arena, name), catalog->entries.count, 0});
}

static int compare_functions(const void *left, const void *right) {
    const Function *a = *(const Function *const *)left, *b = *(const Function *const *)right;
    if (a->is_std != b->is_std) return a->is_std - b->is_std;
    if (a->span.start != b->span.start) return a->span.start < b->span.start ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static void note_spans(Builder *b, uint32_t first) {
    for (uint32_t i = first; i < b->catalog->entries.count; i++) {
        const CatalogEntry *entry = &b->catalog->entries.items[i];
        if (catalog_is_text(entry)) map_put(&b->by_span, entry->span.start, i + 1);
    }
}

static void add_functions(Builder *b, const Function **functions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        b->function = functions[i];
        uint32_t first = b->catalog->entries.count;
        begin_scene(b, b->function->name);
        if (b->function->kind == KIND_SCENE) add_places(b);
        add_other_texts(b, false);
        if (i + 1 < count && functions[i + 1]->span.start == b->function->span.start)
            note_spans(b, first);
    }
    /* What is left reached its instruction through a constant local. */
    uint32_t line = 1;
    while (line <= b->program->lines.count && b->catalog->by_line[line]) line++;
    memset(b->is_searched, 0, b->program->constants.count);
    for (uint32_t i = 0; i < count && line <= b->program->lines.count; i++) {
        b->function = functions[i];
        begin_scene(b, b->function->name);
        add_other_texts(b, true);
    }
}

Catalog *catalog_create(Vm *vm) {
    const Program *program = &vm->program;
    Catalog *catalog = NEW(Catalog);
    catalog->vm = vm;
    catalog->blank = heap_freeze(&vm->heap, heap_bytes(&vm->heap, OBJECT_STRING, str_from("{}")));
    catalog->by_line = ARENA_ARRAY(&catalog->arena, uint32_t, program->lines.count + 1);
    catalog->by_site = ARENA_ARRAY(&catalog->arena, uint32_t, program->sites.count + 1);
    LIST_RESERVE(catalog->entries, program->lines.count + program->lines.count / 8);
    Builder b = {.catalog = catalog,
                 .program = program,
                 .sketcher.catalog = catalog,
                 .is_searched = NEW_ARRAY(bool, program->constants.count + 1),
                 .work = CONSTANT_WORK_LIMIT};
    b.speakers = find_task_speakers(&b.sketcher);
    LIST(const Function *) functions = {0};
    LIST_EACH (function, program->functions) LIST_PUSH(functions, *function);
    if (functions.count)
        qsort(functions.items, functions.count, sizeof(Function *), compare_functions);
    add_functions(&b, functions.items, functions.count);
    if (catalog->scenes.count && !LIST_LAST(catalog->scenes).count) catalog->scenes.count--;
    for (uint32_t i = catalog->scenes.count; i-- > 0;)
        map_put(&catalog->by_scene_name, hash_bytes(str_from(catalog->scenes.items[i].name)),
                i + 1);
    LIST_FREE(functions);
    sketcher_free(&b.sketcher);
    map_free(&b.by_span);
    memory_free(b.is_searched);
    memory_free(b.speakers);
    buffer_free(&b.words);
    return catalog;
}
