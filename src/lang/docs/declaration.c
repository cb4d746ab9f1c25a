#include "lang/docs/declaration.h"

/* A longer value is left out of a constant's signature. */
enum { SHOWN_VALUE_LIMIT = 60 };

static const char *skip_indent(const char *line) {
    return line + strspn(line, " \t");
}

static const char *line_start(const char *text, const char *at) {
    while (at > text && at[-1] != '\n') at--;
    return at;
}

static void add_comment_lines(const char *line, const char *sign, Buffer *out) {
    for (bool is_first = true; strncmp(line = skip_indent(line), sign, 3) == 0; is_first = false) {
        line += 3 + (line[3] == ' ');
        size_t size = strcspn(line, "\n");
        if (!is_first) buffer_add_char(out, '\n');
        buffer_add(out, (Str){line, size});
        line += size + (line[size] == '\n');
    }
}

void add_doc_comment(const Sources *sources, Span span, Buffer *out) {
    const Source *source = sources_find(sources, span);
    if (!source) return;
    const char *text = source->text.data;
    const char *at = text + (span.start - source->base);
    const char *first = line_start(text, at);
    const char *lead = skip_indent(first);
    /* What follows something else on its line does not own the comment. */
    if (lead != at && !(lead + 4 == at && strncmp(lead, "pub ", 4) == 0)) return;
    while (first > text && strncmp(skip_indent(line_start(text, first - 1)), "///", 3) == 0)
        first = line_start(text, first - 1);
    add_comment_lines(first, "///", out);
}

void add_file_comment(const Sources *sources, Span span, Buffer *out) {
    const Source *source = sources_find(sources, span);
    if (source) add_comment_lines(source->text.data, "//!", out);
}

void add_flattened(const Sources *sources, Span span, Buffer *out) {
    Str text = sources_text(sources, span);
    size_t start = out->size;
    bool has_gap = false;
    bool is_quoted = false;
    for (const char *at = text.data, *end = at + text.size; at < end; at++) {
        if (!is_quoted && at[0] == '/' && at[1] == '/') at += strcspn(at, "\n");
        if (at >= end) break;
        if (*at == '\n' || (!is_quoted && (*at == ' ' || *at == '\t'))) {
            has_gap = true;
            continue;
        }
        char last = out->size > start ? out->data[out->size - 1] : '(';
        if (has_gap && last == ',' && (*at == ')' || *at == '}'))
            buffer_truncate(out, out->size - 1);
        if (has_gap && last != '(' && *at != ')') buffer_add_char(out, ' ');
        has_gap = false;
        is_quoted ^= *at == '"' && last != '\\';
        buffer_add_char(out, *at);
    }
}

static void add_variant(const Names *names, const Def *def, Buffer *out) {
    const VariantDecl *variant = def->variant;
    bool is_named = variant->style == FIELDS_NAMED;
    buffer_add(out, str_from(def_name(names, def)));
    LIST_EACH (field, variant->fields) {
        buffer_add(out, str_from(field != variant->fields.items ? ", " : is_named ? " { " : "("));
        if (is_named) buffer_format(out, "%s: ", symbol_text(&names->symbols, field->name.symbol));
        add_flattened(names->diags->sources, field->type->span, out);
    }
    if (variant->fields.count) buffer_add(out, str_from(is_named ? " }" : ")"));
}

void add_signature(const Names *names, const Def *def, Buffer *out) {
    const Item *item = def->item;
    if (def->kind == DEF_VARIANT) {
        add_variant(names, def, out);
        return;
    }
    if (!item || def->kind == DEF_MODULE) {
        buffer_format(out, def->kind == DEF_MODULE ? "mod %s" : "%s", def_name(names, def));
        return;
    }
    const Sources *sources = names->diags->sources;
    Span head = item->span;
    if (item->attributes.count) head.start = LIST_LAST(item->attributes).span.end;
    if (item->body && def->kind == DEF_FUNCTION)
        head.end = item->body->span.start;
    else if (item->body && item->body->span.end - item->body->span.start > SHOWN_VALUE_LIMIT)
        head.end = item->type->span.end;
    if (def_function_kind(def) == KIND_SCENE) buffer_add(out, str_from("#[scene] "));
    if (def_function_kind(def) == KIND_TASK) buffer_add(out, str_from("#[task] "));
    size_t start = out->size;
    if (item->variants.count || item->has_members || def->kind == DEF_ENUM) {
        Str text = sources_text(sources, head);
        const char *brace = memchr(text.data, '{', text.size);
        if (brace) head.end = head.start + (uint32_t)(brace - text.data);
    }
    add_flattened(sources, head, out);
    if (out->size > start && out->data[out->size - 1] == ';') buffer_truncate(out, out->size - 1);
}

/* Some place in the file of a module that has one. */
static Span find_module_file(const Names *names, const Def *module) {
    if (module->item && module->item->has_members) return (Span){0};
    LIST_EACH (def, names->defs) {
        if ((*def)->parent == module && (*def)->item) return (*def)->item->span;
    }
    return (Span){0};
}

void add_docs(const Names *names, const Def *def, Buffer *out) {
    const Sources *sources = names->diags->sources;
    size_t start = out->size;
    add_doc_comment(sources, def->item ? def->item->span : def->name.span, out);
    if (out->size == start && def->kind == DEF_MODULE)
        add_file_comment(sources, find_module_file(names, def), out);
}
