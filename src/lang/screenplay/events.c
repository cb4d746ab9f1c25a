/* An event sheet as a module. Its proofs are ordinary ones in disguise: two rows that clash break a
 * `require`, and a row that never runs is an empty scene that nothing reaches. */
#include "lang/screenplay/production.h"

/* Each pair of one character's rows at one time is a question for the checker. */
enum { PAIR_LIMIT = 100000 };

typedef LIST(const EventRow *) RowList;

typedef struct {
    Production *p;
    Output *out;
    const Script *sheet;
    RowList *at_time; /* The rows of each time, in order. */
    uint32_t pairs;
} Events;

static Variant time_of(const Events *e, const EventRow *row) {
    return e->sheet->times.variants.items[row->time];
}

static Variant place_of(const Events *e, const EventRow *row) {
    return e->sheet->places.variants.items[row->place];
}

static const char *condition_of(const Events *e, const EventRow *row) {
    return row->condition_cell.start ? str_format(&e->p->arena, "when::row_%u()", row->number)
                                     : "true";
}

static void write_enum(Events *e, const char *name, const Column *column) {
    output_line(e->out, e->sheet->span, "pub enum %s { ", name);
    LIST_EACH (variant, column->variants) buffer_format(&e->out->text, "%s, ", variant->identifier);
    output_add(e->out, "}");
}

/* They see the names of the module around the sheet, and none of its own. */
static void write_conditions(Events *e) {
    output_line(e->out, e->sheet->span, "mod when {");
    output_line(e->out, e->sheet->span, "use super::super::*;");
    LIST_EACH (row, e->sheet->rows) {
        if (!row->condition_cell.start) continue;
        output_line(e->out, row->condition_cell, "pub pushdown fn row_%u() -> bool { ",
                    row->number);
        write_condition(e->p, e->out, enter_cell(e->p, row->condition_cell));
        output_add(e->out, " }");
    }
    output_line(e->out, e->sheet->span, "}");
}

static void write_clash(Events *e, const EventRow *first, const EventRow *second, uint32_t person) {
    Arena *arena = &e->p->diags->arena;
    if (++e->pairs > PAIR_LIMIT) {
        if (e->pairs == PAIR_LIMIT + 1)
            diag_report(e->p->diags, E8508, second->people_cell,
                        "over %d pairs of rows share a time and a character", PAIR_LIMIT);
        return;
    }
    Str name = e->sheet->people.variants.items[person].name;
    size_t start = e->out->text.size;
    output_line(e->out, second->people_cell, "require(!(%s && %s));", condition_of(e, first),
                condition_of(e, second));
    const char *message =
        str_format(arena, "%.*s can be in two places at %.*s: %.*s and %.*s", STR_ARG(name),
                   STR_ARG(time_of(e, first).name), STR_ARG(place_of(e, first).name),
                   STR_ARG(place_of(e, second).name));
    output_reword(e->out, start,
                  (Rewording){E5012, .new_code = E8504, .message = message,
                              .help = "give the two rows conditions that never hold together",
                              .note = {NOTE_RELATED, first->people_cell,
                                       .message = "this is the other row"}});
}

static void write_apart(Events *e, RowList rows) {
    RowList *by_person = NEW_ARRAY(RowList, e->sheet->people.variants.count);
    LIST_EACH (row, rows) {
        LIST_EACH (person, (*row)->people) {
            LIST_EACH (earlier, by_person[*person]) {
                if (e->pairs > PAIR_LIMIT) break;
                if ((*earlier)->place != (*row)->place) write_clash(e, *earlier, *row, *person);
            }
            LIST_ADD(&e->p->arena, by_person[*person], *row);
        }
    }
    memory_free(by_person);
}

/* Opens `if SUBJECT == TYPE::VARIANT && CONDITION {`. */
static void write_test(Events *e, const EventRow *row, const char *test, const char *variant) {
    output_line(e->out, row->scene_cell.start ? row->scene_cell : row->people_cell,
                "if %s::%s%s%s {", test, variant, row->condition_cell.start ? " && " : "",
                row->condition_cell.start ? condition_of(e, row) : "");
}

static void write_run(Events *e, RowList rows) {
    LIST_EACH (each, rows) {
        const EventRow *row = *each;
        if (!row->scene_cell.start) continue;
        write_test(e, row, "place == Place", place_of(e, row).identifier);
        output_line(e->out, row->scene_cell, "runs_row_%u();", row->number);
        write_passage(e->p, e->out, &e->sheet->run, enter_cell(e->p, row->scene_cell), false);
        write_return(e->p, e->out, &e->sheet->run, row->scene_cell);
        output_line(e->out, (Span){0}, "}");
    }
}

static void write_answer(Events *e, const char *type, const char *variant) {
    output_line(e->out, (Span){0}, type ? "return Some(%s::%s);" : "return true;", type, variant);
    output_line(e->out, (Span){0}, "}");
}

static void write_has_scene(Events *e, RowList rows) {
    LIST_EACH (row, rows) {
        if (!(*row)->scene_cell.start) continue;
        write_test(e, *row, "place == Place", place_of(e, *row).identifier);
        write_answer(e, NULL, NULL);
    }
}

static void write_who_is_at(Events *e, RowList rows) {
    LIST_EACH (row, rows) {
        if (!(*row)->people.count) continue;
        write_test(e, *row, "place == Place", place_of(e, *row).identifier);
        write_answer(e, "Person",
                     e->sheet->people.variants.items[*(*row)->people.items].identifier);
    }
}

static void write_place_of(Events *e, RowList rows) {
    LIST_EACH (row, rows) {
        LIST_EACH (person, (*row)->people) {
            write_test(e, *row, "who == Person",
                       e->sheet->people.variants.items[*person].identifier);
            write_answer(e, "Place", place_of(e, *row).identifier);
        }
    }
}

/* A function that looks at the rows of one time. `last` is its last statement. */
static void write_function(Events *e, const char *head, void (*write_rows)(Events *, RowList),
                           const char *last) {
    Span top = e->sheet->span;
    output_add(e->out, "\n");
    output_line(e->out, top, "%s {", head);
    if (write_rows != write_apart) output_line(e->out, top, "apart(time);");
    output_line(e->out, top, "match time {");
    for (uint32_t time = 0; time < e->sheet->times.variants.count; time++) {
        output_line(e->out, top, "Time::%s => {", e->sheet->times.variants.items[time].identifier);
        write_rows(e, e->at_time[time]);
        output_line(e->out, top, "}");
    }
    output_line(e->out, top, "}");
    if (last) output_line(e->out, top, "%s", last);
    if (write_rows == write_run) write_return(e->p, e->out, &e->sheet->run, top);
    output_line(e->out, top, "}");
}

/* Whether the type is this sheet's `Person`. Among several sheets, its path has to say so. */
static bool is_our_person(const Events *e, const TypeExpr *type) {
    if (!str_is(written_type(e->p, type), "Person")) return false;
    Str module = written_qualifier(e->p, type);
    return module.size ? str_is(module, def_name(e->p->names, e->sheet->module))
                       : production_event_files(e->p).count == 1;
}

/* The game's `stand(s, who, place)`, if it has one. */
static const Def *find_stand(const Events *e) {
    LIST_EACH (each, e->p->names->defs) {
        const Def *def = *each;
        if (def->item && !def->is_std && def->parent->kind == DEF_MODULE &&
            def_function_kind(def) == KIND_CONST &&
            strcmp(def_name(e->p->names, def), "stand") == 0 && def->item->parameters.count == 3 &&
            is_our_person(e, def->item->parameters.items[1].type))
            return def;
    }
    return NULL;
}

static void write_standing(Events *e, const Def *stand, const char *pattern, const char *person,
                           const char *place) {
    output_line(e->out, stand->name.span, "%s => |mut s| { %s(&mut s, Person::%s, %s); s },",
                pattern, path_to(e->p, stand->parent, "stand", stand->is_pub), person, place);
}

/* A render cannot ask where somebody is, so each answer has a render of its own. */
static void write_muster(Events *e) {
    const Def *stand = find_stand(e);
    if (!stand) return;
    const Script *sheet = e->sheet;
    IndexList *haunts = ARENA_ARRAY(&e->p->arena, IndexList, sheet->people.variants.count);
    Map seen = {0};
    LIST_EACH (row, sheet->rows) {
        LIST_EACH (person, row->people) {
            if (map_get(&seen, map_pair(*person, row->place))) continue;
            map_put(&seen, map_pair(*person, row->place), 1);
            LIST_ADD(&e->p->arena, haunts[*person], row->place);
        }
    }
    map_free(&seen);
    size_t start = e->out->text.size;
    output_add(e->out, "\n");
    output_line(e->out, stand->name.span, "#[scene] pub pushdown fn muster(time: Time) {");
    for (uint32_t i = 0; i < sheet->people.variants.count; i++) {
        const char *person = sheet->people.variants.items[i].identifier;
        output_line(e->out, stand->name.span,
                    "std::story::pass_step(match place_of(time, Person::%s) {", person);
        LIST_EACH (place, haunts[i]) {
            const char *there = str_format(&e->p->arena, "Some(Place::%s)",
                                           sheet->places.variants.items[*place].identifier);
            write_standing(e, stand, there, person, there);
        }
        write_standing(e, stand, "_", person, "None");
        output_line(e->out, stand->name.span, "});");
    }
    output_line(e->out, stand->name.span, "}");
    output_reword(e->out, start,
                  (Rewording){W5008, .message = "the story never puts anybody in place with this",
                              .help = "call the event sheet's `muster(time)`"});
}

static void write_markers(Events *e) {
    Map first_rows = {0}; /* By time and place: the first that has a scene and no condition. */
    LIST_EACH (row, e->sheet->rows) {
        if (!row->scene_cell.start) continue;
        size_t start = e->out->text.size;
        output_line(e->out, row->scene_cell, "#[scene] pushdown fn runs_row_%u() {}", row->number);
        uint64_t key = map_pair(row->time, row->place);
        const EventRow *earlier = map_get_pointer(&first_rows, key);
        Rewording rewording = {W5008, .new_code = W8505, .message = "this row can never run"};
        rewording.help =
            earlier ? "the first row that holds is the one that runs, so move this one up"
            : row->condition_cell.start
                ? "whenever the story runs this time and place, if it ever does, the "
                  "condition is false or an earlier row holds"
                : "the story never runs this time and place, or an earlier row always holds";
        if (earlier)
            rewording.note =
                (Note){NOTE_RELATED, earlier->scene_cell, .message = "this row always comes first"};
        else if (!row->condition_cell.start)
            map_put_pointer(&first_rows, key, row);
        output_reword(e->out, start, rewording);
    }
    map_free(&first_rows);
}

void write_events(Production *p, Output *out) {
    const Script *sheet = p->script;
    Events e = {p, out, sheet,
                .at_time = ARENA_ARRAY(&p->arena, RowList, sheet->times.variants.count)};
    LIST_EACH (row, sheet->rows) LIST_ADD(&p->arena, e.at_time[row->time], row);
    write_enum(&e, "Time", &sheet->times);
    write_enum(&e, "Place", &sheet->places);
    write_enum(&e, "Person", &sheet->people);
    write_conditions(&e);
    write_function(&e, "pushdown fn apart(time: Time)", write_apart, NULL);
    size_t start = out->text.size;
    write_function(&e,
                   str_format(&p->arena, "#[scene] pub pushdown fn run(time: Time, place: Place)%s",
                              result_of(p, &sheet->run)),
                   write_run, NULL);
    output_reword(out, start,
                  (Rewording){W5008, .message = "the story never runs this event sheet",
                              .help = "call its `run(time, place)`, or write `@event TIME PLACE`"});
    write_function(&e, "pub pushdown fn has_scene(time: Time, place: Place) -> bool",
                   write_has_scene, "false");
    write_function(&e, "pub pushdown fn who_is_at(time: Time, place: Place) -> Option<Person>",
                   write_who_is_at, "None");
    write_function(&e, "pub pushdown fn place_of(time: Time, who: Person) -> Option<Place>",
                   write_place_of, "None");
    write_muster(&e);
    write_markers(&e);
}

/* Either name can be several words. Gives the indexes plus one. */
static bool split_event(const Script *sheet, Str operands, uint32_t *time, uint32_t *place) {
    for (Str rest = operands; take_word(&rest).data;) {
        *time = column_find(&sheet->times, before(operands, rest));
        *place = column_find(&sheet->places, rest);
        if (*time && *place) return true;
    }
    return false;
}

Script *find_event_sheet(Production *p, Str operands) {
    uint32_t time, place;
    LIST_EACH (script, p->scripts) {
        if ((*script)->is_sheet && split_event(*script, operands, &time, &place)) return *script;
    }
    return NULL;
}

void write_event_call(Production *p, Output *out, Str operands) {
    const Script *sheet = find_event_sheet(p, operands);
    uint32_t time, place;
    if (!sheet || !split_event(sheet, operands, &time, &place)) {
        LIST_ADD(&p->arena, p->unplanned_events, operands);
        LIST_EACH (script, p->scripts) {
            if ((*script)->is_broken) return;
        }
        diag_help(REPORT_AT(p, E8507, operands, "no event sheet has this time and place"),
                  "write a time and then a place, as in `@event morning library`; `@include "
                  "events` brings in the sheet");
        return;
    }
    begin_call(out, &sheet->run, span_of(p, operands));
    buffer_format(&out->text, "%s(%s::%s, %s::%s)", path_to(p, sheet->module, "run", true),
                  path_to(p, sheet->module, "Time", true),
                  sheet->times.variants.items[time - 1].identifier,
                  path_to(p, sheet->module, "Place", true),
                  sheet->places.variants.items[place - 1].identifier);
    end_call(p, out, &sheet->run);
}
