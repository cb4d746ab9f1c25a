/* From a writer's name for a picture or a sound to its file. The names sheet comes first, then the
 * files' own names, and last a near miss. */
#include "lang/screenplay/production.h"

enum { OFFERED_LIMIT = 4 };

/* What a name leads to. */
typedef struct {
    const Term *row;
    const Term *file, *rival; /* With a rival, it could be either. */
} Match;

Person *person_find(const Production *p, Str name) {
    return map_get_pointer(&p->people_by_key, name_key(name));
}

Person *person_add(Production *p, Str name) {
    Person *person = person_find(p, name);
    if (person) return person;
    person = ARENA_NEW(&p->arena, Person);
    *person = (Person){name, .folded = fold_name(&p->arena, name)};
    map_put_pointer(&p->people_by_key, name_key(name), person);
    LIST_PUSH(p->people, person);
    return person;
}

static Term *find_row(const Production *p, Str kind, Str name) {
    Term *term = p->sheet_file ? map_get_pointer(&p->terms_by_key, name_key(name)) : NULL;
    while (term && (!term->row || term->kind != word_key(kind))) term = term->namesake;
    return term;
}

Str glossary_value(const Production *p, const char *kind, Str name) {
    const Term *row = find_row(p, str_from(kind), name);
    return row ? row->value : (Str){0};
}

Str glossary_use(Production *p, const char *kind, Str name) {
    Term *row = find_row(p, str_from(kind), name);
    if (!row) return (Str){0};
    row->is_used = true;
    return row->value;
}

void glossary_report_idle_rows(Production *p) {
    LIST_EACH (each, p->terms) {
        const Term *row = *each;
        if (!row->cell.start || row->is_used) continue;
        bool is_lips = row->kind == word_key(str_from("lips"));
        const Person *person = person_find(p, row->name);
        Diagnostic *diag = diag_report(p->diags, W8509, row->cell, "this row has no effect");
        if (is_lips && !(person && person->identifier))
            diag_help(diag, "the script shows nobody named `%.*s`; use the name that `@show` does",
                      STR_ARG(row->name));
        else
            diag_help(diag, "no picture of `%.*s` that the script shows has an .asd file beside it",
                      STR_ARG(row->name));
    }
}

Str real_name(const Production *p, Str name) {
    Str real = glossary_value(p, "alias", name);
    return real.size ? real : name;
}

Str person_shown_name(const Production *p, const Person *person) {
    Str shown = glossary_value(p, "speaker", person->name);
    return shown.size ? shown : person->spoken_as.size ? person->spoken_as : person->name;
}

static Str joined(Production *p, Str first, Str second) {
    return first.size
               ? str_from(str_format(&p->arena, "%.*s %.*s", STR_ARG(first), STR_ARG(second)))
               : second;
}

/* Of files that share a name, the one spelt just so, or in the kind's folder, or at the top. */
static bool find_file(const Production *p, const Wanted *wanted, Str name, Match *match) {
    uint32_t least = UINT32_MAX;
    Key kind = word_key(wanted->kind);
    for (const Term *term = map_get_pointer(&p->terms_by_key, name_key(name)); term;
         term = term->namesake) {
        if (term->row || term->medium != wanted->medium) continue;
        uint32_t cost = 4 * (term->kind != kind) + 2 * term->rank + !str_equal(term->name, name);
        if (str_equal(term->value, name)) cost = 0;
        if (cost > least) continue;
        match->rival = cost == least ? match->file : NULL;
        match->file = term;
        least = cost;
    }
    return match->file != NULL;
}

/* What the character's files are named after. */
static Str file_owner(const Production *p, Str owner) {
    Str value = glossary_value(p, "character", owner);
    return value.size ? value : owner;
}

static Match match_face(Production *p, const Wanted *wanted) {
    Match match = {.row = find_row(p, wanted->kind, joined(p, wanted->owner, wanted->name))};
    if (match.row) {
        find_file(p, wanted, match.row->value, &match);
        return match;
    }
    /* A row for the face alone, such as 笑顔 for smile, serves everybody. */
    match.row = find_row(p, wanted->kind, wanted->name);
    Str name = match.row ? match.row->value : wanted->name;
    if ((match.row && !name.size) ||
        find_file(p, wanted, joined(p, file_owner(p, wanted->owner), name), &match) ||
        find_file(p, wanted, joined(p, wanted->owner, name), &match))
        return match;
    /* `smile` alone must not find somebody else's. */
    if (find_file(p, wanted, name, &match) && match.file->rank) match.file = match.rival = NULL;
    return match;
}

static Match match_name(Production *p, const Wanted *wanted) {
    if (wanted->owner.size) return match_face(p, wanted);
    Match match = {.row = find_row(p, wanted->kind, wanted->name)};
    if (match.row)
        find_file(p, wanted, match.row->value, &match);
    else if (!find_file(p, wanted, joined(p, wanted->kind, wanted->name), &match))
        find_file(p, wanted, wanted->name, &match);
    return match;
}

static const char *path_of(Match match) {
    return match.file && !match.rival ? match.file->value.data : NULL;
}

const char *glossary_match(Production *p, const Wanted *wanted) {
    return path_of(match_name(p, wanted));
}

const char *glossary_usual_face(Production *p, Str owner) {
    static const char *const names[] = {"", "normal", "default", "neutral", "通常"};
    Wanted wanted = {str_from("face"), MEDIUM_IMAGE, .owner = owner};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        wanted.name = str_from(names[i]);
        const char *path = glossary_match(p, &wanted);
        if (path) return path;
    }
    const Term *first = map_get_pointer(&p->first_faces, name_key(file_owner(p, owner)));
    Match match = {0};
    return first && find_file(p, &wanted, first->value, &match) ? path_of(match) : NULL;
}

typedef struct {
    Str names[OFFERED_LIMIT];
    const char *paths[OFFERED_LIMIT];
    uint32_t count;
} Offers;

/* The term's name without the start that folds to `prefix`. */
static Str after_prefix(Str name, Str prefix) {
    Key key = name_key(prefix);
    Str rest = name;
    while (rest.size && name_key(before(name, rest)) != key) take_character(&rest);
    while (is_among(first_character(rest), " _-/")) take_character(&rest);
    return rest;
}

static void find_near_misses(Production *p, const Wanted *wanted, Str prefix, Offers *offers) {
    Folded name = fold_name(&p->arena, joined(p, prefix, wanted->name));
    uint32_t fixed = fold_name(&p->arena, prefix).count;
    LIST_EACH (term, p->terms) {
        if (offers->count == OFFERED_LIMIT || !is_near_miss(name, (*term)->folded, fixed)) continue;
        Wanted other = *wanted;
        other.name = after_prefix((*term)->name, prefix);
        const char *path = glossary_match(p, &other);
        for (uint32_t i = 0; i < offers->count; i++) {
            if (offers->paths[i] == path) path = NULL;
        }
        if (!path) continue;
        offers->names[offers->count] = other.name;
        offers->paths[offers->count++] = path;
    }
}

static void report_bad_row(Production *p, const Wanted *wanted, Str name, const Term *row) {
    Diagnostic *diag = REPORT_AT(p, W8503, wanted->written, "the %.*s `%.*s` has no file yet",
                                 STR_ARG(wanted->kind), STR_ARG(name));
    diag_label(diag, "a placeholder is shown");
    if (!diag) return;
    diag_note(
        diag,
        sources_add_cell(p->diags->sources, p->sheet_file, row->row, p->value_column, row->value),
        row->value.size ? "no %s in the asset folder has this name" : "its value is not decided",
        wanted->medium == MEDIUM_IMAGE ? "picture" : "sound");
}

static const char *report_unknown(Production *p, const Wanted *wanted, Str name) {
    Offers offers = {0};
    if (wanted->name.size) {
        bool is_face = wanted->owner.size;
        find_near_misses(p, wanted, wanted->owner, &offers);
        find_near_misses(p, wanted, is_face ? file_owner(p, wanted->owner) : wanted->kind, &offers);
        if (is_face) find_near_misses(p, wanted, (Str){0}, &offers);
    }
    Diagnostic *diag = REPORT_AT(p, W8503, wanted->written, "no %.*s is named `%.*s`",
                                 STR_ARG(wanted->kind), STR_ARG(name));
    if (offers.count == 1)
        diag_label(diag, "`%.*s` is used instead", STR_ARG(offers.names[0]));
    else
        diag_label(diag, "a placeholder is shown");
    for (uint32_t i = 0; i < offers.count; i++)
        diag_near_miss(diag, span_of(p, wanted->written), &(NearMiss){.best = offers.names[i]});
    if (!offers.count)
        diag_help(diag, "put a file of that name in `%s`, or add the row `%.*s,%.*s,FILE` to `%s`",
                  p->names->project->assets, STR_ARG(wanted->kind), STR_ARG(name),
                  p->sheet_file ? p->sheet_file : "names.csv");
    return offers.count == 1 ? offers.paths[0] : NULL;
}

const char *glossary_resolve(Production *p, const Wanted *wanted) {
    static const char nothing[] = "";
    /* So each spelling is reported once, and a script without its art keeps its other warnings. */
    uint64_t key = hash_mix(hash_mix(hash_bytes(wanted->kind), hash_bytes(wanted->owner)),
                            hash_bytes(wanted->name) + wanted->medium);
    const char *path = map_get_pointer(&p->found_files, key);
    if (path) return *path ? path : NULL;
    Match match = match_name(p, wanted);
    Str name = trim(joined(p, wanted->owner, wanted->name));
    path = path_of(match);
    if (match.rival)
        diag_help(REPORT_AT(p, W8503, wanted->written, "`%.*s` could be `%s` or `%s`",
                            STR_ARG(name), match.file->value.data, match.rival->value.data),
                  "write more of its path, or give it a row in the names sheet");
    else if (!path && match.row)
        report_bad_row(p, wanted, name, match.row);
    else if (!path)
        path = report_unknown(p, wanted, name);
    else
        sources_add_term(p->diags->sources, str_from(path), wanted->name);
    map_put_pointer(&p->found_files, key, path ? path : nothing);
    return path;
}
