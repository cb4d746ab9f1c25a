#include "cli/walkthrough.h"

#include "story/story.h"
#include "vm/describe.h"
#include "vm/text.h"

typedef struct {
    Vm *vm;
    const Sources *sources;
    Arena *arena;
    Walkthrough way;
    Buffer words;
} Teller;

static void end_turn(Teller *t, TurnKind kind, Span span, uint32_t site) {
    LIST_ADD(t->arena, t->way.turns, (Turn){kind, span, site, buffer_finish(&t->words, t->arena)});
}

static void add_quoted(Value text, Buffer *out) {
    buffer_add_char(out, '"');
    text_flatten(text, out);
    buffer_add_char(out, '"');
}

static void tell_start(Teller *t, const Route *route) {
    const Program *program = &t->vm->program;
    const Function *scene = program->functions.items[route->entry->function];
    const ShapeVariant *parameters = route->entry->arguments->variants;
    Value arguments = shape_value(&t->vm->heap, route->entry->arguments, route->arguments);
    buffer_format(&t->words, "start %s", sources_written_name(t->sources, scene->name));
    for (uint32_t i = 0; i < parameters->field_count; i++) {
        buffer_add(&t->words, str_from(i ? ", " : "("));
        describe_value(program, parameters->fields[i].shape, value_field(arguments, i), &t->words);
    }
    if (parameters->field_count) buffer_add_char(&t->words, ')');
    end_turn(t, TURN_START, scene->span, 0);
}

static void tell_choice(Teller *t, const Story *story, uint64_t answer) {
    uint32_t position = 0;
    LIST_EACH (row, story->menu) {
        position += row->is_enabled;
        if (!row->is_enabled || value_tag(row->answer) != answer) continue;
        if (row->is_timeout) {
            buffer_format(&t->words, "let the time run out (choose %u)", position);
        } else {
            buffer_format(&t->words, "choose %u, ", position);
            add_quoted(row->label, &t->words);
        }
        end_turn(t, TURN_CHOICE, story->site->span, story->route.site);
        return;
    }
}

static void tell_draw(Teller *t, Decision draw) {
    const Site *site = &t->vm->program.sites.items[draw.site];
    buffer_add(&t->words, str_from("chance draws "));
    describe_value(&t->vm->program, site->answer,
                   shape_value(&t->vm->heap, site->answer, draw.answer), &t->words);
    end_turn(t, TURN_DRAW, site->span, draw.site);
}

static void tell_arrival(Teller *t, const Story *story) {
    if (story->status == STORY_ENDED) {
        buffer_add(&t->words, str_from("the story ends"));
        end_turn(t, TURN_ARRIVAL, story->site->span, story->route.site);
        return;
    }
    buffer_add(&t->words, str_from("arrive"));
    if (value_is_some(story->step.text)) {
        buffer_add(&t->words, str_from(" at "));
        add_quoted(value_field(story->step.text, 0), &t->words);
    }
    if (story->route.visits > 1) buffer_format(&t->words, " (showing %u)", story->route.visits);
    end_turn(t, TURN_ARRIVAL, story->site->span, story->route.site);
}

Walkthrough walk_through(Game *game, const Route *route, Arena *arena) {
    Teller t = {.vm = game->runtime->vm, .sources = &game->sources, .arena = arena};
    tell_start(&t, route);
    Story *story = story_create(game->runtime, &(StoryDesc){.guide = route, .skips_renders = true});
    uint32_t told = 0;
    do {
        if (story_is_at_step(story)) LIST_ADD(arena, t.way.shown, story->route.site);
        for (; told < story->route.decisions.count; told++) {
            Decision decision = story->route.decisions.items[told];
            if (t.vm->program.sites.items[decision.site].kind == SITE_DRAW) tell_draw(&t, decision);
        }
        if (told < route->decisions.count)
            tell_choice(&t, story, route->decisions.items[told].answer);
    } while (story_follow(story) == GUIDE_ONWARD);
    if (story->site) tell_arrival(&t, story);
    story_destroy(story);
    runtime_discard_writes(game->runtime);
    return t.way;
}
