#include "lsp/probe.h"

typedef struct {
    Observer observer;
    Request *request;
    uint32_t wanted; /* The start of the name's span. */
    bool is_seen;
    Sighting sighting;
} Prober;

static bool begins_item(const char *line) {
    static const char *const words[] = {"pub ",      "fn ",     "const ", "static ",
                                        "pushdown ", "struct ", "enum ",  "type ",
                                        "impl",      "mod ",    "use ",   "#["};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strncmp(line, words[i], strlen(words[i])) == 0) return true;
    }
    return false;
}

static bool ends_in_comment(Str gap) {
    int depth = 0;
    for (size_t i = 0; i + 1 < gap.size; i++) {
        Str rest = {gap.data + i, gap.size - i};
        if (!depth && str_starts_with(rest, "//")) {
            const char *end = memchr(rest.data, '\n', rest.size);
            if (!end) return true;
            i = (size_t)(end - gap.data);
        } else if (str_starts_with(rest, "/*") || str_starts_with(rest, "*/")) {
            depth += gap.data[i++] == '/' ? 1 : -1;
        }
    }
    return depth > 0;
}

Str token_spelling(const Request *request, const Token *token) {
    return (Str){request->text.data + token->span.start, token->span.end - token->span.start};
}

Surroundings surroundings_of(Request *request) {
    const char *text = request->text.data;
    Surroundings around = {.start = request->offset, .end = request->offset};
    while (around.start && !(text[around.start - 1] == '\n' && around.start < request->offset &&
                             begins_item(text + around.start)))
        around.start--;
    while (around.end < request->text.size &&
           !(text[around.end] == '\n' && begins_item(text + around.end + 1)))
        around.end++;
    Str typed = {text + around.start, request->offset - around.start};
    Source source = {.text = {str_copy(&request->arena, typed), typed.size},
                     .base = (uint32_t)around.start};
    TokenList tokens = {0};
    lex(&source, &request->analysis->names.symbols, NULL, &tokens);
    size_t end = around.start;
    for (uint32_t i = 0; i + 1 < tokens.count; i++) {
        uint8_t kind = tokens.items[i].kind;
        LIST_ADD(&request->arena, around.tokens, tokens.items[i]);
        if (kind == '(' || kind == '[' || kind == '{') LIST_ADD(&request->arena, around.open, i);
        if ((kind == ')' || kind == ']' || kind == '}') && around.open.count) around.open.count--;
        end = tokens.items[i].span.end;
        around.is_in_string = kind == TOKEN_ERROR && text[tokens.items[i].span.start] == '"' &&
                              end == request->offset;
    }
    around.is_in_comment = ends_in_comment((Str){text + end, request->offset - end});
    LIST_FREE(tokens);
    return around;
}

/* NULL unless it is the first sight of the wanted name. */
static Sighting *sight(Observer *observer, const Env *env, Name name) {
    Prober *prober = (Prober *)(void *)observer;
    if (prober->is_seen || name.span.start != prober->wanted) return NULL;
    prober->is_seen = true;
    if (!env) return NULL;
    Sighting *sighting = &prober->sighting;
    sighting->scope = env->scope;
    sighting->owner = env->owner;
    uint32_t symbols = prober->request->analysis->names.symbols.strings.count;
    for (Symbol symbol = 0; env->visible && symbol < symbols; symbol++) {
        const Local *local = env->visible[symbol];
        if (!local) continue;
        const Type *type = env->infer ? infer_resolve(env->infer, local->type) : local->type;
        LIST_ADD(&prober->request->arena, sighting->locals, (VisibleLocal){local->name, type});
    }
    return sighting;
}

static void see_segment(Observer *self, const Env *env, const Path *path, Name name,
                        Resolution parent, Resolution found) {
    Sighting *sighting =
        path->segments.items->name.symbol == SYM_STD_ROOT ? NULL : sight(self, env, name);
    if (!sighting) return;
    sighting->found = found.def;
    sighting->parent = parent.def;
    sighting->subject = found.owner;
}

static void see_local(Observer *self, Name name, const Local *local) {
    (void)local;
    sight(self, NULL, name);
}

static void see_field(Observer *self, const Env *env, Name name, Type *type, const Def *owner) {
    /* A UI form gives a field the span of its value. */
    const Analysis *analysis = ((Prober *)(void *)self)->request->analysis;
    Sighting *sighting = is_spelt_at(analysis, name, name.span) ? sight(self, env, name) : NULL;
    if (!sighting) return;
    sighting->subject = type;
    sighting->fields = owner;
}

static void see_method(Observer *self, const Env *env, Name name, Type *type, const Def *method) {
    Sighting *sighting = sight(self, env, name);
    if (!sighting) return;
    sighting->subject = type;
    sighting->found = method;
}

static Symbol name_of_item(const Item *item) {
    bool is_named_impl = item->kind == ITEM_IMPL && item->type->kind == TYPE_EXPR_PATH;
    return is_named_impl ? LIST_LAST(item->type->path.segments).name.symbol : item->name.symbol;
}

/* What the item was when the Analysis was made; NULL if it is new. */
static Def *find_earlier(const Names *names, const Def *parent, const Item *item) {
    LIST_EACH (each, names->defs) {
        Def *def = *each;
        if (def->parent == parent && def->item && def->item->kind == item->kind &&
            def->name.symbol == name_of_item(item))
            return def;
    }
    return NULL;
}

/* A block's own items and imports are as they were. */
static void reuse_block_scopes(Names *names, const Item *item, const Item *earlier) {
    LIST_EACH (block, item->item_blocks) {
        LIST_EACH (old, earlier->item_blocks) {
            Scope *scope = scope_of_block(names, *old, NULL);
            if (scope && (*old)->items.items[0]->span.start - earlier->name.span.start ==
                             (*block)->items.items[0]->span.start - item->name.span.start)
                map_put_pointer(&names->block_scopes, (uintptr_t)*block, scope);
        }
    }
}

static void check_item(Prober *prober, Def *parent, Scope *scope, const Item *item) {
    Analysis *analysis = prober->request->analysis;
    Names *names = &analysis->names;
    Def *earlier = find_earlier(names, parent, item);
    Def *def = ARENA_NEW(&names->arena, Def);
    *def = (Def){.kind = item->kind == ITEM_FUNCTION ? DEF_FUNCTION : DEF_CONST,
                 .name = item->name,
                 .id = names->defs.count,
                 .item = item,
                 .parent = parent,
                 .scope = scope,
                 .attributes = earlier ? earlier->attributes : 0,
                 .generics = (earlier ? earlier : parent)->generics};
    Env env = env_of(def);
    if (item->has_members) {
        Def *inner = earlier ? earlier : parent;
        LIST_EACH (member, item->members) {
            if (span_holds((*member)->span, prober->wanted))
                check_item(prober, inner, inner->members ? inner->members : scope, *member);
        }
    }
    LIST_EACH (import, item->imports) observe_import(names, &prober->observer, scope, import);
    LIST_EACH (variant, item->variants) {
        LIST_EACH (field, variant->fields) lower_type(&analysis->types, &env, field->type);
    }
    LIST_EACH (parameter, item->parameters) {
        if (parameter->type) lower_type(&analysis->types, &env, parameter->type);
    }
    if (item->type) lower_type(&analysis->types, &env, item->type);
    LIST_EACH (block, item->item_blocks) {
        LIST_EACH (inner, (*block)->items) {
            if (span_holds((*inner)->span, prober->wanted))
                check_item(prober, scope->module, scope, *inner);
        }
    }
    if (!item->body || prober->is_seen) return;
    if (earlier) reuse_block_scopes(names, item, earlier->item);
    Body body = {0};
    sema_check(&analysis->sema, def, NULL, &body);
    arena_destroy(&body.arena);
}

static void try_text(Prober *prober, Def *module, Str text, size_t name_start) {
    Analysis *analysis = prober->request->analysis;
    Names *names = &analysis->names;
    const Source *source = sources_add(&analysis->sources, "typed.kix", text);
    if (!source) return;
    prober->wanted = source->base + (uint32_t)name_start;
    ItemList items = parse_file(source, &names->symbols, names->diags, &names->arena);
    /* The text may have brought new symbols. */
    memory_free(analysis->sema.visible);
    analysis->sema.visible = NEW_ARRAY(Local *, names->symbols.strings.count);
    LIST_EACH (item, items) {
        if (span_holds((*item)->span, prober->wanted))
            check_item(prober, module, module->members, *item);
    }
}

/* Ends the text at the cursor, with `ending` after that many of the closing brackets. */
static void add_closers(const Surroundings *around, const char *ending, uint32_t after,
                        Buffer *text) {
    for (uint32_t closed = 0; closed <= around->open.count; closed++) {
        if (closed == after) buffer_add(text, str_from(ending));
        if (closed == around->open.count) break;
        uint8_t open =
            around->tokens.items[around->open.items[around->open.count - closed - 1]].kind;
        buffer_add_char(text, (char)(open == '(' ? ')' : open == '[' ? ']' : '}'));
    }
}

Sighting probe(Request *request, const Surroundings *around, size_t name_start,
               const char *insertion) {
    static const char *const endings[] = {"", ";", " {}", " => 0,", ", t![] => 0", " = 0;"};
    enum { DEEPEST_ENDING = 2 };
    Analysis *analysis = request->analysis;
    Span file = {request->source->base, request->source->base};
    Def *module = analysis_module(analysis, analysis_file(analysis, file));
    Prober prober = {{see_segment, see_local, see_field, see_method},
                     request,
                     .sighting.scope = module->members};
    Diagnostics ignored = {.sources = &analysis->sources};
    analysis->names.diags = analysis->types.diags = &ignored;
    analysis->types.observer = &prober.observer;
    Buffer text = {0};
    buffer_add(&text, (Str){request->text.data + around->start, request->offset - around->start});
    buffer_add(&text, str_from(insertion));
    size_t typed = text.size;
    /* First with the rest of the item, since an editor closes brackets as they are opened. */
    for (int cut = -1; cut <= DEEPEST_ENDING; cut++) {
        for (size_t i = 0; i < COUNT_OF(endings) && !prober.is_seen; i++) {
            buffer_truncate(&text, typed);
            if (cut >= 0) {
                add_closers(around, endings[i], (uint32_t)cut, &text);
            } else {
                buffer_add(&text, str_from(endings[i]));
                buffer_add(&text, (Str){request->text.data + request->offset,
                                        around->end - request->offset});
            }
            try_text(&prober, module, buffer_str(&text), name_start - around->start);
        }
    }
    buffer_free(&text);
    analysis->types.observer = &analysis->recorder;
    analysis->names.diags = analysis->types.diags = &analysis->diags;
    diag_destroy(&ignored);
    return prober.sighting;
}
