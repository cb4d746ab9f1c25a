/* Gathers the names that a screenplay can give to pictures, sounds and people: the rows of the
 * names sheet, and the asset files. */
#include "base/folder.h"
#include "lang/screenplay/production.h"

enum { FOLDER_DEPTH_LIMIT = 16, SCREEN_SIDE_LIMIT = 16384 };
enum { KIND, NAME, VALUE };

static const TableColumn COLUMNS[] = {
    {"kind|type|種類|種別", true}, {"name|名前|名称", true}, {"value|file|値|ファイル", true}};

static Term *add_term(Production *p, Term term, bool is_offered) {
    Key key = name_key(term.name);
    term.namesake = map_get_pointer(&p->terms_by_key, key);
    if (!term.row && term.namesake && term.namesake->value.data == term.value.data)
        return term.namesake;
    if (is_offered) term.folded = fold_name(&p->arena, term.name);
    Term *kept = arena_copy(&p->arena, &term, sizeof term);
    map_put_pointer(&p->terms_by_key, key, kept);
    LIST_PUSH(p->terms, kept);
    return kept;
}

static void offer_as_face(Production *p, Str owner, const Term *term) {
    Key key = name_key(owner);
    if (key && !map_get(&p->first_faces, key)) map_put_pointer(&p->first_faces, key, term);
}

/* `cast/ren/smile.png` answers to that, `cast ren smile`, `ren smile`, `smile` and `smile.png`. */
static void add_file(Production *p, const char *path, Medium medium) {
    const char *name = path_name(path);
    const char *dot = strrchr(name, '.');
    const char *folder = name > path ? name - 1 : name;
    while (folder > path && folder[-1] != '/') folder--;
    Term term = {.value = str_from(path),
                 .kind = name > path ? word_key((Str){path, strcspn(path, "/")}) : 0,
                 .medium = medium};
    const char *starts[] = {path, folder, name};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        term.rank = starts[i] != path;
        term.name = (Str){starts[i], (size_t)(dot - starts[i])};
        const Term *added = add_term(p, term, true);
        if (medium == MEDIUM_IMAGE && (i == 2 || (i == 1 && folder < name)))
            offer_as_face(p, before(term.name, find_any(term.name, i == 1 ? "/" : "_- ")), added);
        term.name = str_from(starts[i]);
        add_term(p, term, false);
    }
}

static Key stem_key(const char *path) {
    return name_key((Str){path, (size_t)(strrchr(path, '.') - path)});
}

bool glossary_has_animation(const Production *p, const char *path) {
    return map_get(&p->animations, stem_key(path));
}

static void add_folder(Production *p, const char *root, const char *folder, Map *seen, int depth) {
    Arena *arena = &p->arena;
    const char *real = file_real_path(arena, path_join(arena, root, folder));
    if (!real || depth > FOLDER_DEPTH_LIMIT || map_get(seen, hash_bytes(str_from(real)))) return;
    map_put(seen, hash_bytes(str_from(real)), 1);
    /* A language's own files stand in for others, and have no names of their own. */
    bool holds_languages = strcmp(folder, "lang") == 0;
    NameList entries = file_list(arena, real);
    LIST_EACH (entry, entries) {
        if (**entry == '.') continue;
        const char *dot = strrchr(*entry, '.');
        Str extension = str_from(dot ? dot + 1 : "");
        const char *path = path_join(arena, folder, *entry);
        if (is_one_of(extension, "png jpg jpeg webp"))
            add_file(p, path, MEDIUM_IMAGE);
        else if (is_one_of(extension, "ogg oga opus flac mp3 wav"))
            add_file(p, path, MEDIUM_AUDIO);
        else if (is_one_of(extension, "asd"))
            map_put(&p->animations, stem_key(path), 1);
        else if (!holds_languages && file_kind(path_join(arena, real, *entry)) == FILE_DIRECTORY)
            add_folder(p, root, path, seen, depth + 1);
    }
}

bool read_size(Str text, uint32_t *width, uint32_t *height) {
    Str rest = find_any(text, "xX×*, ");
    int64_t x, y;
    bool is_valid = read_integer(before(text, rest), &x);
    while (is_among(first_character(rest), "xX×*, ")) take_character(&rest);
    if (!is_valid || !read_integer(rest, &y) || MIN(x, y) <= 0 || MAX(x, y) > SCREEN_SIDE_LIMIT)
        return false;
    *width = (uint32_t)x;
    *height = (uint32_t)y;
    return true;
}

static void add_row(Production *p, const Table *table, const SheetRow *row) {
    Str kind = table_text(table, row, KIND);
    Term term = {str_from(str_copy(&p->arena, table_text(table, row, NAME))),
                 str_from(str_copy(&p->arena, table_text(table, row, VALUE))),
                 .kind = word_key(kind), .row = row->line};
    uint32_t unused;
    if (word_is(kind, "screen") && !read_size(term.value, &p->screen_width, &p->screen_height))
        diag_report(p->diags, E8508, cell_span(p, p->sheet_file, table, row, VALUE),
                    "a screen's size looks like `1920x1080`");
    if (word_is(kind, "clip") && term.name.size && !read_size(term.value, &unused, &unused))
        diag_report(p->diags, E8508, cell_span(p, p->sheet_file, table, row, VALUE),
                    "a cel's size looks like `50x70`");
    /* A row with one cell filled is a heading among the others. */
    if (word_is(kind, "screen") || (!term.value.size && (!kind.size || !term.name.size))) return;
    if (!kind.size || !name_key(term.name)) {
        diag_report(p->diags, E8508,
                    cell_span(p, p->sheet_file, table, row, kind.size ? NAME : KIND),
                    "this row needs a %s", kind.size ? "name" : "kind, such as `bg` or `music`");
        return;
    }
    for (const Term *other = map_get_pointer(&p->terms_by_key, name_key(term.name)); other;
         other = other->namesake) {
        if (!other->row || other->kind != term.kind) continue;
        if (!str_equal(other->value, term.value))
            diag_report(p->diags, E8508, cell_span(p, p->sheet_file, table, row, NAME),
                        "row %u already gives `%.*s` another value", other->row,
                        STR_ARG(other->name));
        return;
    }
    if (term.value.size && (word_is(kind, "lips") || word_is(kind, "clip")))
        term.cell = cell_span(p, p->sheet_file, table, row, NAME);
    const Term *added = add_term(p, term, true);
    if (word_is(kind, "speaker") || word_is(kind, "character") || word_is(kind, "alias"))
        person_add(p, term.name);
    if (word_is(kind, "alias") && term.value.size) {
        Person *real = person_add(p, term.value);
        LIST_ADD(&p->arena, real->aliases, term.name);
    }
    Str face = term.name;
    Str owner = take_word(&face);
    if (!word_is(kind, "face") || !face.size || !owner.data) return;
    person_add(p, owner);
    offer_as_face(p, owner, added);
}

static void read_sheet(Production *p) {
    static const char *const files[] = {"names.xlsx", "names.csv"};
    /* Often the original that one of those was saved from. */
    static const char *const unread_files[] = {"names.ods", "names.xls", "names.tsv"};
    const char *folder = p->names->project->folder;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *file = folder_find(&p->arena, folder, files[i]);
        if (file && p->sheet_file)
            diag_report(p->diags, E8508, file_span(p, file),
                        "there are two names sheets, `%s` and `%s`; keep one", p->sheet_file, file);
        else if (file)
            p->sheet_file = file;
    }
    for (size_t i = 0; i < COUNT_OF(unread_files) && !p->sheet_file; i++) {
        const char *file = folder_find(&p->arena, folder, unread_files[i]);
        if (file)
            diag_report(p->diags, W8509, file_span(p, file),
                        "this file is not read; save it as `names.xlsx` or `names.csv`");
    }
    Workbook book = {0};
    Table table = {.columns = COLUMNS, .count = COUNT_OF(COLUMNS)};
    if (p->sheet_file && open_table(p, p->sheet_file, &book, &table)) {
        p->value_column = table.at[VALUE] + 1;
        for (SheetRow *row = NULL; (row = table_next(&table, row)) != NULL;)
            add_row(p, &table, row);
    }
    workbook_destroy(&book);
}

void glossary_load(Production *p) {
    const Project *project = p->names->project;
    p->screen_width = 1280;
    p->screen_height = 720;
    read_sheet(p);
    Map seen = {0};
    add_folder(p, path_join(&p->arena, project->folder, project->assets), "", &seen, 0);
    map_free(&seen);
}
