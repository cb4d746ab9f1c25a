/* A screenplay's text to its lines. Each is known by how it begins; what is not plainly something
 * else is prose. */
#include "base/ascii.h"
#include "base/folder.h"
#include "base/unicode.h"
#include "lang/screenplay/production.h"

/* Finding where an arm's options begin can take a pass for each bracket. */
enum { SYNTAX_LINE_LIMIT = 2048 };

static const char *const COMMAND_NAMES[LINE_KIND_COUNT] = {
    [LINE_IF] = "if",           [LINE_ELIF] = "elif",   [LINE_ELSE] = "else",
    [LINE_SET] = "set",         [LINE_UNSET] = "unset", [LINE_ADD] = "add",
    [LINE_JUMP] = "jump",       [LINE_CALL] = "call",   [LINE_RETURN] = "return",
    [LINE_END] = "end",         [LINE_EVENT] = "event", [LINE_UNLOCK] = "unlock",
    [LINE_REQUIRE] = "require", [LINE_VOICE] = "voice", [LINE_VAR] = "var",
    [LINE_WORK] = "work",       [LINE_NAME] = "name",   [LINE_INCLUDE] = "include",
    [LINE_ALLOW] = "allow",     [LINE_ENTRY] = "entry"};

const char *story_command_name(LineKind kind) {
    return COMMAND_NAMES[kind];
}

/* Text from a word processor also has its own breaks of a line, a paragraph and a page. */
static size_t line_end_size(const char *at) {
    if (*at == '\n' || *at == '\v' || *at == '\f') return 1;
    return strncmp(at, "\u2028", 3) == 0 || strncmp(at, "\u2029", 3) == 0 ? 3 : 0;
}

/* `text` runs to the end of its source, where there is a NUL. */
static Str take_line(Str *text) {
    Str line = {text->data, 0};
    size_t end_size;
    for (;; line.size++) {
        line.size += strcspn(line.data + line.size, "\n\v\f\xE2");
        end_size = line_end_size(line.data + line.size);
        if (end_size || line.size == text->size) break;
    }
    size_t taken = line.size + end_size;
    *text = (Str){text->data + taken, text->size - taken};
    return line;
}

static bool begins_blank(Str text) {
    return first_character(text) == ' ' || unicode_unseen_size(text);
}

/* In columns: a tab is four, and a full-width space two. */
static uint32_t measure_indent(Str line) {
    uint32_t indent = 0;
    for (; begins_blank(line); take_character(&line)) {
        if (unicode_unseen_size(line)) continue;
        indent += *line.data == '\t' ? 4 - indent % 4 : 1u + str_starts_with(line, "　");
    }
    return indent;
}

static Str without_indent(Str text) {
    while (begins_blank(text)) take_character(&text);
    return text;
}

static Str trim_line(Str line) {
    for (line = without_indent(line); line.size; line = without_last(line)) {
        size_t last = without_last(line).size;
        if (!begins_blank((Str){line.data + last, line.size - last})) break;
    }
    return line;
}

bool is_comment(Str text) {
    if (begins(text, "//")) return true;
    /* `;)` and `;_;` are faces. */
    return take(&text, ";") && !is_among(first_character(text), ")_^") && !begins(text, "-)");
}

/* A comment can follow anything that is not shown, outside quotation marks. */
static Str without_comment(Str text) {
    for (Str rest = text; (rest = find_any(rest, ";/\"")).size;) {
        if (begins(rest, ";") || begins(rest, "//")) return trim(before(text, rest));
        if (take_character(&rest) != '"') continue;
        rest = find_any(rest, "\"");
        take_character(&rest);
    }
    return text;
}

static bool take_arrow(Str *text) {
    return take(text, "->") || take(text, "→") || take(text, "ー>") || take(text, "⇒");
}

/* option = "[" ("if" condition | "once" | "after" time | "at" picture x y | "id" name) "]" */
static bool take_option(Str *text, Options *options) {
    Str rest = *text;
    if (!is_among(take_character(&rest), "[【")) return false;
    Str end = rest;
    for (int depth = 1; (end = find_any(end, "[]【】")).size; take_character(&end)) {
        depth += is_among(first_character(end), "[【") ? 1 : -1;
        if (!depth) break;
    }
    Str inside = trim(before(rest, end));
    Str word = take_word(&inside);
    inside = trim(inside);
    if (!take_character(&end) || !word.data) return false;
    Str *slot = word_is(word, "if")      ? &options->guard
                : word_is(word, "after") ? &options->after
                : word_is(word, "at")    ? &options->hotspot
                : word_is(word, "id")    ? &options->id
                                         : NULL;
    if (slot && inside.size && !slot->data)
        *slot = inside;
    else if (word_is(word, "once") && !inside.size)
        options->is_once = true;
    else
        return false;
    *text = trim(end);
    return true;
}

static Str take_target(Str *text) {
    Str start = trim(*text);
    *text = start;
    for (Options ignored = {0}; (*text = find_any(*text, "[【;/")).size; take_character(text)) {
        Str rest = *text;
        if (is_comment(rest) || take_option(&rest, &ignored)) break;
    }
    return trim(before(start, *text));
}

/* tail = (option | arrow target)* [comment]. False unless that is the whole of the text. */
static bool read_tail(Str text, Options *options) {
    while (text.size && !is_comment(text)) {
        if (!options->target.data && take_arrow(&text))
            options->target = take_target(&text);
        else if (!take_option(&text, options))
            return false;
    }
    return true;
}

/* arm = "*" label tail */
static void read_arm(Production *p, Line *line, Str text) {
    Options *options = ARENA_NEW(&p->arena, Options);
    Str tail = text;
    for (; (tail = find_any(tail, "\\[【-→ー⇒")).size; take_character(&tail)) {
        if (begins(tail, "\\")) {
            take_character(&tail);
            continue;
        }
        if (read_tail(tail, options)) break;
        *options = (Options){0};
    }
    line->kind = LINE_ARM;
    line->text = trim(before(text, tail));
    line->options = options;
    /* `* [if met] Wave` has its options first. */
    while (take_option(&line->text, options)) continue;
    if (!line->text.size && !options->after.data)
        REPORT_AT(p, E8506, line->all, "this choice has no words for the player to pick");
    Str bracket = find_any(line->text, "[");
    if (begins(bracket, "[if ") && !(bracket.data > line->text.data && bracket.data[-1] == '\\'))
        diag_help(REPORT_AT(p, W8509, bracket, "this is shown as part of the choice"),
                  "a condition is closed by `]`, and goes before or after all the words");
}

static void read_jump(Production *p, Line *line, Str text) {
    Options *options = ARENA_NEW(&p->arena, Options);
    options->target = take_target(&text);
    line->options = options;
    if (!read_tail(text, options) || options->is_once || options->after.data ||
        options->hotspot.data || options->id.data) {
        REPORT_AT(p, E8506, text, "only `[if …]` can follow the name of the scene");
        line->kind = LINE_BROKEN;
    }
}

/* command = ("@" | "■") name operands [comment] */
static void read_command(Production *p, Line *line, Str text) {
    text = without_comment(text);
    Str rest = find_any(text, " (:「");
    line->name = before(text, rest);
    take(&rest, ":");
    line->text = trim(rest);
    if (!line->is_doubtful)
        line->all = spanning(line->all, line->text.size ? line->text : line->name);
    Str meaning = word_meaning(line->name);
    line->kind = LINE_STAGING;
    for (LineKind kind = LINE_IF; kind < LINE_KIND_COUNT; kind++) {
        if (str_is(meaning, COMMAND_NAMES[kind])) line->kind = kind;
    }
    rest = line->text;
    Str word = take_word(&rest);
    if (line->kind == LINE_ELSE && word.data && word_is(word, "if")) {
        line->kind = LINE_ELIF;
        line->text = trim(rest);
    }
    /* Python's and Ren'Py's habit. */
    bool opens_block = line->kind == LINE_IF || line->kind == LINE_ELIF;
    if (opens_block && str_ends_with(line->text, ":")) line->text.size--;
    if (line->kind == LINE_JUMP || line->kind == LINE_CALL) read_jump(p, line, line->text);
    bool takes_nothing =
        line->kind == LINE_ELSE || line->kind == LINE_RETURN || line->kind == LINE_ENTRY;
    bool needs_something = !takes_nothing && line->kind != LINE_STAGING && line->kind != LINE_END;
    if (takes_nothing && line->text.size)
        REPORT_AT(p, E8506, line->text, "nothing can follow `%.*s`", STR_ARG(line->name));
    if (needs_something && !line->text.size) {
        REPORT_AT(p, E8506, line->all, "something must follow `%.*s`", STR_ARG(line->name));
        if (!opens_block) line->kind = LINE_BROKEN;
    }
}

/* `#1 fan` and `#blessed day` are prose. */
static bool is_heading(Str text, Str *name) {
    bool is_wide = *text.data != '#';
    if (!take(&text, "#")) return false;
    while (take(&text, "#")) continue;
    *name = trim(without_comment(text));
    if (!name_key(*name)) return false;
    return is_wide || first_character(text) == ' ' ||
           (!ascii_is_digit(first_character(text)) && !find_any(*name, " ").size);
}

/* `*sigh*` and `* * *` are prose. */
static bool is_arm(Str text, Str *label) {
    if (!take(&text, "*")) return false;
    *label = trim(text);
    if (begins(*label, "*")) return false;
    return label->size && (first_character(text) == ' ' || !find_any(text, "*").size);
}

/* `？？？「…」` is speech. */
static bool is_caption(Str text, Str *rest) {
    if (!take(&text, "?") || is_among(first_character(text), "?!「")) return false;
    *rest = trim(text);
    return true;
}

/* A quotation in Japanese brackets runs on to the line that closes it. */
static void read_prose(Production *p, Line *line, Str *rest) {
    enum { LINE_LIMIT = 32 };
    if (split_speech(p, line)) return;
    Str ahead = *rest;
    Line whole = *line;
    for (int i = 0; i < LINE_LIMIT; i++) {
        Str more = trim_line(take_line(&ahead));
        Line alone = {.text = more};
        if (!more.size || is_among(first_character(more), "#@■*") ||
            (split_speech(p, &alone) && alone.name.size && !alone.is_doubtful))
            break;
        whole = (Line){line->kind, line->indent, line->source, spanning(line->all, more),
                       .text = spanning(line->text, more)};
        if (!split_speech(p, &whole)) continue;
        *line = whole;
        *rest = ahead;
        return;
    }
    if (!line->name.size || line->is_doubtful) return;
    diag_help(REPORT_AT(p, E8506, line->all, "this speech is never closed"),
              "end it with `」` or, to show the line as it is, begin it with `\\`");
}

static void read_line(Production *p, Line *line, Str *rest) {
    Str text = line->all;
    Str after = text;
    uint32_t first = take_character(&after);
    Str part;
    line->kind = LINE_TEXT;
    line->text = text;
    if (text.size > SYNTAX_LINE_LIMIT &&
        (is_among(first, "@■*→⇒") || take_arrow(&(Str){text.data, text.size}))) {
        REPORT_AT(p, E8506, text, "a command or an arm can be at most %d bytes long",
                  SYNTAX_LINE_LIMIT);
        line->kind = LINE_BROKEN;
    } else if ((first == '\\' || first == U'¥' || first == U'￥') && after.size) {
        /* `¥100` and `\(^o^)/` are prose already. */
        bool is_escape = first == '\\' ? !is_among(first_character(after), "(\\{<|/")
                                       : is_among(first_character(after), "#@■*?;/-→");
        if (is_escape) line->text = after;
    } else if (first == '#' && is_heading(text, &part)) {
        line->kind = LINE_SCENE;
        line->name = part;
    } else if ((first == '@' || first == U'■') && is_letter(first_character(trim(after)))) {
        line->is_doubtful = first_character(after) == ' ';
        read_command(p, line, trim(after));
    } else if (first == '*' && is_arm(text, &part)) {
        read_arm(p, line, part);
    } else if (is_among(first, "-→ー⇒") && take_arrow(&text)) {
        line->kind = LINE_JUMP;
        read_jump(p, line, text);
    } else {
        if (first == '?' && is_caption(text, &line->text)) line->kind = LINE_CAPTION;
        read_prose(p, line, rest);
    }
}

/* It looks no further than the comment, since one line may hold any number of them. */
static bool skip_block_comment(Production *p, Str *rest) {
    Str start = without_indent(*rest), text = start;
    if (!take(&text, "/*")) return false;
    Str opening = before(start, text);
    while ((text = find_any(text, "*")).size && !begins(text, "*/")) take_character(&text);
    if (!take(&text, "*/")) REPORT_AT(p, E8506, opening, "this comment is never closed by `*/`");
    *rest = text;
    return true;
}

static bool is_declaration(const Line *line) {
    return line->kind >= LINE_VAR || line->kind == LINE_BROKEN;
}

/* Lines before any heading are a scene too, but only in the first file. */
static void open_scene(Production *p, const Line *first, bool is_included) {
    if (is_included)
        diag_help(REPORT_AT(p, E8506, first->all, "this line is in no scene"),
                  "an included screenplay begins with a heading, such as `# Morning`");
    LIST_PUSH(p->script->lines, (Line){LINE_SCENE, .source = p->source, .all = first->all,
                                       .is_doubtful = is_included});
}

void read_lines(Production *p, Source *source, bool is_included) {
    p->source = source;
    bool is_in_scene = false;
    for (Str rest = source->text; rest.size;) {
        if (skip_block_comment(p, &rest)) continue;
        Str raw = take_line(&rest);
        Line line = {.indent = measure_indent(raw), .source = source, .all = trim_line(raw)};
        bool may_be_comment = is_among(first_character(line.all), "/;");
        if (!line.all.size || (may_be_comment && is_comment(line.all))) continue;
        read_line(p, &line, &rest);
        if (!is_in_scene && line.kind != LINE_SCENE && !is_declaration(&line))
            open_scene(p, &line, is_included);
        is_in_scene |= !is_declaration(&line);
        LIST_PUSH(p->script->lines, line);
    }
}

/* As the folder spells it. NULL if there is none of that kind. */
static const char *find_file(Production *p, const char *path, FileKind kind) {
    const char *folder = p->names->project->folder;
    if (file_kind(path_join(&p->arena, folder, path)) == kind) return path;
    path = folder_find(&p->arena, folder, path);
    return path && file_kind(path_join(&p->arena, folder, path)) == kind ? path : NULL;
}

static void include_file(Production *p, const char *file, Span named_at) {
    Source *source = names_read_file(p->names, file, named_at);
    if (source) read_lines(p, source, true);
}

/* A screenplay, or a folder of them, joins this module. Anything else is a module of its own. */
static void include(Production *p, Line line, Output *modules) {
    Arena *arena = &p->arena;
    Span span = span_in(line.source, line.text);
    Str name = line.text;
    if (is_among(first_character(name), "\"“「")) name = take_word(&name);
    const char *folder = path_parent(arena, line.source->name);
    const char *path =
        path_normalize(arena, str_from(path_join(arena, folder, str_copy(arena, name))));
    if (!path || path_is_absolute(name)) {
        diag_report(p->diags, E1002, span, "a screenplay can include only files of the project");
        return;
    }
    bool names_screenplay = path_has_extension(path, ".play");
    const char *file = names_screenplay ? path : str_format(arena, "%s.play", path);
    const char *found = find_file(p, file, FILE_REGULAR);
    if (found) {
        include_file(p, found, span);
        return;
    }
    bool has_any = false;
    NameList entries = {0};
    found = find_file(p, path, FILE_DIRECTORY);
    if (found) entries = file_list(arena, path_join(arena, p->names->project->folder, found));
    LIST_EACH (entry, entries) {
        if (**entry == '.' || !path_has_extension(*entry, ".play")) continue;
        include_file(p, path_join(arena, found, *entry), span);
        has_any = true;
    }
    if (has_any) return;
    const char *stem = str_copy(arena, before(name, find_any(name, ".")));
    if (strcmp(identifier_for(arena, str_from(stem)), stem) != 0 || names_screenplay) {
        diag_report(p->diags, E1002, span, "there is no screenplay `%s`", file);
        return;
    }
    output_line(modules, span, "pub mod %s; use self::%s::*;", stem, stem);
    output_reword(modules, 0,
                  (Rewording){E1002, .help = "`@include` takes a screenplay, a folder of them, a "
                                             "Kagari module or an event sheet"});
}

void read_screenplay(Production *p, Source *source, Output *modules) {
    read_lines(p, source, false);
    /* The list grows meanwhile. */
    for (uint32_t i = 0; i < p->script->lines.count; i++) {
        if (p->script->lines.items[i].kind == LINE_INCLUDE)
            include(p, p->script->lines.items[i], modules);
    }
}
