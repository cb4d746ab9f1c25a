/* What an event sheet's drop-down lists offer. They are suggestions, gathered from wherever the
 * game mentions such a thing, even while it does not compile. */
#include "lang/screenplay/production.h"

typedef struct {
    Production *p;
    StrList list;
    Map seen;
} Lister;

static void add(Lister *l, Str name) {
    if (!name.size || map_get(&l->seen, name_key(name))) return;
    map_put(&l->seen, name_key(name), 1);
    LIST_ADD(&l->p->arena, l->list, name);
}

/* What follows `lead` in the game's Kagari files: a name, or else the inside of a string. */
static void add_mentions(Lister *l, const char *lead) {
    LIST_EACH (each, l->p->diags->sources->files) {
        Str file = str_from((*each)->name);
        if ((*each)->links.count || str_starts_with(file, "std/") ||
            !(str_ends_with(file, ".kix") || str_ends_with(file, ".kis")))
            continue;
        Str text = (*each)->text;
        for (const char *at = text.data; (at = strstr(at, lead)) != NULL;) {
            at += strlen(lead);
            Str rest = {at, text.size - (size_t)(at - text.data)};
            add(l, at[-1] == '"' ? before(rest, find_any(rest, "\"")) : take_name(&rest));
        }
    }
}

static void add_variants(Lister *l, EventColumn column) {
    LIST_EACH (script, l->p->scripts) {
        const Column *columns[] = {&(*script)->times, &(*script)->places, &(*script)->people};
        LIST_EACH (variant, columns[column]->variants) add(l, variant->name);
    }
}

static void add_times_or_places(Lister *l, EventColumn column) {
    const char *type = column == EVENT_TIME ? "Time" : "Place";
    LIST_EACH (term, l->p->terms) {
        if ((*term)->row && (*term)->kind == name_key(str_from(type))) add(l, (*term)->name);
    }
    LIST_EACH (operands, l->p->unplanned_events) {
        Str rest = *operands;
        Str time = take_word(&rest);
        add(l, column == EVENT_TIME ? time : trim(rest));
    }
    bool is_taken = kagari_has_enum(l->p, type);
    add_mentions(l, str_format(&l->p->arena, is_taken ? "events::%s::" : "%s::", type));
}

static void add_roles(Lister *l, EventColumn column) {
    Arena *arena = &l->p->arena;
    LIST_EACH (each, l->p->roles) {
        const Role *role = *each;
        if (column == EVENT_SCENE && role->kind == ROLE_SCENE && !role->is_entry)
            add(l, role->written);
        if (column != EVENT_CONDITION || role->kind != ROLE_VARIABLE || role->is_work) continue;
        if (role->holds == HOLDS_NUMBER)
            add(l, str_from(str_format(arena, "%.*s >= 1", STR_ARG(role->written))));
        if (role->holds != HOLDS_FLAG) continue;
        add(l, role->written);
        add(l, str_from(str_format(arena, "!%.*s", STR_ARG(role->written))));
    }
}

StrList production_list(Production *p, EventColumn column) {
    Lister l = {.p = p};
    if (column <= EVENT_PEOPLE) add_variants(&l, column);
    if (column <= EVENT_PLACE) add_times_or_places(&l, column);
    if (column == EVENT_PEOPLE) {
        LIST_EACH (person, p->people) add(&l, (*person)->name);
        add_mentions(&l, "who = \"");
    }
    add_roles(&l, column);
    map_free(&l.seen);
    return l.list;
}
