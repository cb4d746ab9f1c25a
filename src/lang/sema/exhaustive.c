/* Whether patterns cover every value, and whether each arm can be reached. This follows Luc
 * Maranget's "Warnings for pattern matching": split the values by the first column's constructors
 * and recurse, here answering both questions in one walk. */

#include "base/sort.h"
#include "lang/sema/checker.h"

enum { WORK_LIMIT = 20000000, WITNESS_LIMIT = 4 };

typedef struct Cell {
    const Pat *pat; /* NULL matches anything. */
    Type *type;
    const struct Cell *next;
} Cell;

typedef struct {
    const Cell *cells;
    uint32_t arm;
    bool is_guarded;
    /* False where some other part of the walk will find out whether this row is reached. */
    bool is_relevant;
} Row;

typedef LIST(Row) RowList;

/* A value that nothing matches: the text of each column. */
typedef struct Witness {
    const char *text;
    const struct Witness *next;
} Witness;

typedef LIST(const Witness *) WitnessList;

/* One way that the first column's value can begin. */
typedef struct {
    enum { HEAD_MISSING, HEAD_RECORD, HEAD_RANGE, HEAD_CONSTANT } kind;
    uint32_t tag;
    Interval range;
    const Pat *constant;
} Head;

typedef LIST(Head) HeadList;

typedef struct {
    Checker *c;
    Arena *arena;
    bool *is_reached;
    int64_t work;
    uint32_t depth;
} Coverage;

static const Cell *cell_create(Coverage *v, const Pat *pat, Type *type, const Cell *next) {
    if (pat && (pat->kind == PAT_WILD || pat->kind == PAT_BIND)) pat = NULL;
    v->work -= 4;
    return arena_copy(v->arena, &(Cell){pat, type, next}, sizeof(Cell));
}

static void add_row(Coverage *v, RowList *rows, Row row) {
    const Pat *first = row.cells ? row.cells->pat : NULL;
    v->work -= 4;
    if (!first || first->kind != PAT_OR) {
        LIST_ADD(v->arena, *rows, row);
        return;
    }
    const Cell *rest = row.cells->next;
    for (uint32_t i = 0; i < first->count; i++) {
        row.cells = cell_create(v, first->parts[i], NULL, rest);
        add_row(v, rows, row);
    }
}

static const Def *variant_of(const Type *type, uint32_t tag) {
    return type->kind == TYPE_NAMED ? type->def->variants.items[tag] : NULL;
}

static uint32_t arity_of(const Type *type, Head head) {
    if (head.kind != HEAD_RECORD) return 0;
    return type->kind == TYPE_NAMED ? variant_of(type, head.tag)->variant->fields.count
                                    : type->count;
}

static bool same_constant(const Pat *a, const Pat *b) {
    if (a == b || a->kind != PAT_EQUAL || b->kind != PAT_EQUAL || a->low->kind != b->low->kind)
        return a == b;
    if (a->low->kind == IR_VALUE) return value_equal(a->low->value, b->low->value);
    return a->low->kind == IR_ITEM && a->low->item.def == b->low->item.def &&
           a->low->item.arguments == b->low->item.arguments;
}

static bool covers(const Pat *pat, Head head) {
    switch (head.kind) {
    case HEAD_RECORD:
        return pat->kind == PAT_DEREF || (pat->kind == PAT_RECORD && pat->tag == head.tag);
    case HEAD_RANGE:
        return pat->kind == PAT_RANGE && pat->range.low <= head.range.low &&
               head.range.high <= pat->range.high;
    case HEAD_CONSTANT: return same_constant(pat, head.constant);
    default: return false;
    }
}

static int compare_integers(const void *a, const void *b) {
    return (*(const Int128 *)a > *(const Int128 *)b) - (*(const Int128 *)a < *(const Int128 *)b);
}

/* Cuts the type's range wherever a pattern begins or ends. */
static void split_range(Coverage *v, Interval whole, const RowList *rows, HeadList *heads) {
    LIST(Int128) starts = {0};
    LIST_ADD(v->arena, starts, whole.low);
    LIST_EACH (row, *rows) {
        const Pat *pat = row->cells->pat;
        if (!pat || pat->kind != PAT_RANGE) continue;
        if (pat->range.low > whole.low && pat->range.low <= whole.high)
            LIST_ADD(v->arena, starts, pat->range.low);
        if (pat->range.high >= whole.low && pat->range.high < whole.high)
            LIST_ADD(v->arena, starts, pat->range.high + 1);
    }
    LIST_SORT(starts, compare_integers);
    for (uint32_t i = 0; i < starts.count; i++) {
        Interval part = {starts.items[i],
                         i + 1 < starts.count ? starts.items[i + 1] - 1 : whole.high};
        if (part.low <= part.high)
            LIST_ADD(v->arena, *heads, (Head){.kind = HEAD_RANGE, .range = part});
    }
}

/* Those that the rows name, and enough of the others to report. An enum may have thousands. */
static void list_variants(Coverage *v, uint32_t count, const RowList *rows, HeadList *heads) {
    bool *is_named = NEW_ARRAY(bool, count + 1);
    LIST_EACH (row, *rows) {
        const Pat *pat = row->cells->pat;
        if (pat && pat->kind == PAT_RECORD && pat->tag < count) is_named[pat->tag] = true;
    }
    for (uint32_t tag = 0, others = 0; tag < count; tag++) {
        if (is_named[tag] || others++ < WITNESS_LIMIT)
            LIST_ADD(v->arena, *heads, (Head){.kind = HEAD_RECORD, .tag = tag});
    }
    v->work -= count / 64;
    memory_free(is_named);
}

static HeadList all_heads(Coverage *v, const Type *type, const RowList *rows) {
    HeadList heads = {0};
    Interval whole = {0, 1};
    if (type->kind == TYPE_BOOL) {
        for (int truth = 0; truth < 2; truth++)
            LIST_ADD(v->arena, heads, (Head){.kind = HEAD_RANGE, .range = {truth, truth}});
    } else if (type_interval(type, &whole)) {
        split_range(v, whole, rows, &heads);
    } else if (type->kind == TYPE_TUPLE || type->kind == TYPE_REFERENCE ||
               (type->kind == TYPE_NAMED && !type_is_opaque(type))) {
        list_variants(v, type->kind == TYPE_NAMED ? type->def->variants.count : 1, rows, &heads);
    } else if (type->kind != TYPE_NEVER) {
        LIST_ADD(v->arena, heads, (Head){.kind = HEAD_MISSING});
    }
    return heads;
}

static void print_record(Checker *c, const Type *type, uint32_t tag, const Witness **parts,
                         Buffer *out) {
    const Def *variant = variant_of(type, tag);
    FieldStyle style = variant                    ? variant->variant->style
                       : type->kind == TYPE_TUPLE ? FIELDS_TUPLE
                                                  : FIELDS_UNIT;
    if (variant && variant->kind == DEF_VARIANT && !variant->is_std)
        buffer_format(out, "%s::", name_text(c, type->def->name));
    buffer_format(out, "%s%s", variant ? name_text(c, variant->name) : "",
                  style == FIELDS_NAMED   ? " { "
                  : style == FIELDS_TUPLE ? "("
                                          : "");
    for (uint32_t i = 0; i < arity_of(type, (Head){.kind = HEAD_RECORD, .tag = tag}); i++) {
        if (i) buffer_add(out, str_from(", "));
        if (variant && style == FIELDS_NAMED)
            buffer_format(out, "%s: ", name_text(c, variant->variant->fields.items[i].name));
        buffer_add(out, str_from(parts ? (*parts)->text : "_"));
        if (parts) *parts = (*parts)->next;
    }
    buffer_add(out, str_from(style == FIELDS_NAMED ? " }" : style == FIELDS_TUPLE ? ")" : ""));
}

/* Puts `head` before a witness, taking its fields from the front of it unless `is_bare`. */
static const Witness *prepend(Coverage *v, const Type *type, Head head, bool is_bare,
                              const Witness *rest) {
    Buffer text = {0};
    if (head.kind == HEAD_RECORD) {
        print_record(v->c, type, head.tag, is_bare ? NULL : &rest, &text);
    } else if (head.kind != HEAD_RANGE) {
        buffer_add_char(&text, '_');
    } else if (type->kind == TYPE_BOOL) {
        buffer_add(&text, str_from(head.range.low ? "true" : "false"));
    } else {
        buffer_add(&text, str_from(int128_text(v->arena, head.range.low)));
        if (head.range.high > head.range.low)
            buffer_format(&text, "..=%s", int128_text(v->arena, head.range.high));
    }
    return arena_copy(v->arena, &(Witness){buffer_finish(&text, v->arena), rest}, sizeof(Witness));
}

static WitnessList explore(Coverage *v, const RowList *rows, const Cell *columns,
                           bool wants_witnesses);

/* Explores the values that begin with `head`. */
static WitnessList specialize(Coverage *v, const RowList *rows, const Cell *columns, Head head,
                              bool is_decisive, bool wants_witnesses) {
    Type *type = columns->type;
    uint32_t arity = arity_of(type, head);
    RowList kept = {0};
    LIST_EACH (each, *rows) {
        Row row = *each;
        const Pat *pat = row.cells->pat;
        if (pat && !covers(pat, head)) continue;
        row.is_relevant &= pat || is_decisive;
        row.cells = row.cells->next;
        for (uint32_t i = arity; i-- > 0;)
            row.cells = cell_create(v, pat ? pat->parts[i] : NULL, NULL, row.cells);
        add_row(v, &kept, row);
    }
    columns = columns->next;
    for (uint32_t i = arity; i-- > 0;) {
        columns =
            cell_create(v, NULL,
                        type->kind == TYPE_REFERENCE ? type->parts[0]
                                                     : type_field(v->c->types, type, head.tag, i),
                        columns);
    }
    v->work -= rows->count / 8;
    return explore(v, &kept, columns, wants_witnesses && is_decisive);
}

static bool is_mentioned(Coverage *v, const RowList *rows, Head head, uint32_t row_count) {
    v->work -= row_count / (head.kind == HEAD_CONSTANT ? 2 : 8);
    for (uint32_t i = 0; i < row_count; i++) {
        if (rows->items[i].cells->pat && covers(rows->items[i].cells->pat, head)) return true;
    }
    return false;
}

/* By tag, the rows that a variant may match, so that a long `match` is not searched again for each.
 * NULL unless the rows name variants and nothing else. */
static RowList *sort_by_variant(Coverage *v, const RowList *rows, HeadList heads) {
    if (heads.count < 2 || heads.items[0].kind != HEAD_RECORD) return NULL;
    uint32_t count = LIST_LAST(heads).tag + 1;
    if (count > 2 * rows->count) return NULL;
    LIST_EACH (row, *rows) {
        const Pat *pat = row->cells->pat;
        if (pat && (pat->kind != PAT_RECORD || pat->tag >= count)) return NULL;
    }
    RowList *by_tag = ARENA_ARRAY(v->arena, RowList, count);
    LIST_EACH (row, *rows) {
        const Pat *pat = row->cells->pat;
        if (pat) LIST_ADD(v->arena, by_tag[pat->tag], *row);
        if (pat || (v->work -= heads.count) < 0) continue;
        LIST_EACH (head, heads) LIST_ADD(v->arena, by_tag[head->tag], *row);
    }
    return by_tag;
}

static WitnessList explore_column(Coverage *v, const RowList *rows, const Cell *columns,
                                  bool wants_witnesses) {
    HeadList mentioned = {0};
    HeadList missing = {0};
    HeadList heads = all_heads(v, columns->type, rows);
    const RowList *by_tag = sort_by_variant(v, rows, heads);
    LIST_EACH (head, heads) {
        if (v->work < 0) break;
        const RowList *own = by_tag ? &by_tag[head->tag] : rows;
        if (is_mentioned(v, own, *head, own->count))
            LIST_ADD(v->arena, mentioned, *head);
        else if (missing.count < WITNESS_LIMIT)
            LIST_ADD(v->arena, missing, *head);
    }
    WitnessList witnesses = {0};
    LIST_EACH (head, mentioned) {
        WitnessList inner =
            specialize(v, by_tag ? &by_tag[head->tag] : rows, columns, *head, !missing.count,
                       wants_witnesses && witnesses.count < WITNESS_LIMIT);
        LIST_EACH (witness, inner)
            LIST_ADD(v->arena, witnesses, prepend(v, columns->type, *head, false, *witness));
    }
    for (uint32_t i = 0; i < rows->count && v->work >= 0; i++) {
        Head constant = {.kind = HEAD_CONSTANT, .constant = rows->items[i].cells->pat};
        if (constant.constant && constant.constant->kind >= PAT_EQUAL &&
            !is_mentioned(v, rows, constant, i))
            specialize(v, rows, columns, constant, false, false);
    }
    if (!missing.count && heads.count) return witnesses;
    /* For a type with no values, this only marks the wildcards as reached. */
    WitnessList rest = specialize(v, rows, columns, (Head){.kind = HEAD_MISSING}, true,
                                  wants_witnesses && heads.count);
    if (!mentioned.count && (rows->count || v->depth > 1) && missing.count) {
        missing.items[0].kind = HEAD_MISSING;
        missing.count = 1;
    }
    for (uint32_t i = 0; i < missing.count && rest.count; i++) {
        LIST_ADD(v->arena, witnesses,
                 prepend(v, columns->type, missing.items[i], true, rest.items[0]));
    }
    return witnesses;
}

static WitnessList explore(Coverage *v, const RowList *rows, const Cell *columns,
                           bool wants_witnesses) {
    WitnessList witnesses = {0};
    bool is_worthwhile = wants_witnesses;
    LIST_EACH (row, *rows) is_worthwhile |= row->is_relevant && !v->is_reached[row->arm];
    if (v->depth > NESTING_LIMIT) v->work = -1;
    if (!is_worthwhile || v->work < 0) return witnesses;
    if (columns) {
        v->depth++;
        witnesses = explore_column(v, rows, columns, wants_witnesses);
        v->depth--;
        return witnesses;
    }
    LIST_EACH (row, *rows) {
        v->is_reached[row->arm] = true;
        if (!row->is_guarded) return witnesses;
    }
    if (wants_witnesses) LIST_ADD(v->arena, witnesses, NULL);
    return witnesses;
}

static bool is_checkable(const Pat *pat) {
    for (uint32_t i = 0; i < pat->count; i++) {
        if (!is_checkable(pat->parts[i])) return false;
    }
    /* With a parameter in a bound, each instance of the function decides. */
    return !(pat->type->flags & TYPE_HAS_ERROR) &&
           (pat->type->kind != TYPE_INT || type_is_known_int(pat->type));
}

/* Returns a list of what is not covered, or NULL. */
static const char *find_gaps(Coverage *v, const RowList *rows, Type *type, Span span) {
    WitnessList witnesses = explore(v, rows, cell_create(v, NULL, type, NULL), true);
    if (v->work < 0) {
        diag_help(REPORT(v->c, E2040, span, "these patterns are too intricate to check"),
                  "split them into nested `match`es");
        return NULL;
    }
    Buffer list = {0};
    for (uint32_t i = 0; i < MIN(witnesses.count, WITNESS_LIMIT - 1); i++) {
        buffer_format(&list, "%s`%s`",
                      !i                         ? ""
                      : i + 1 == witnesses.count ? " and "
                                                 : ", ",
                      witnesses.items[i]->text);
    }
    if (witnesses.count >= WITNESS_LIMIT) buffer_add(&list, str_from(" and more"));
    return list.size ? buffer_finish(&list, v->arena) : NULL;
}

/* A variant that is not imported is taken for a new variable. */
static void suggest_variant(Checker *c, Diagnostic *diag, const Pat *binding) {
    const Type *type = binding->type;
    Name name = binding->local->name;
    if (type->kind != TYPE_NAMED || !type->def->members ||
        !scope_find(c->types->names, type->def->members, NAMESPACE_VALUE, name.symbol))
        return;
    diag_suggest(diag, name.span,
                 str_format(c->arena, "%s::%s", name_text(c, type->def->name), name_text(c, name)),
                 "to match the variant, write its path");
}

/* After `let n = 3`, the arm `0 => ...` is not taken, but no other arm is to blame. */
static bool misses_a_literal(const Pat *pat) {
    Interval range;
    for (uint32_t i = 0; i < pat->count; i++) {
        if (misses_a_literal(pat->parts[i])) return true;
    }
    return pat->kind == PAT_RANGE && pat->is_on_literal && type_interval(pat->type, &range) &&
           (pat->range.high < range.low || pat->range.low > range.high);
}

static void report_unreached(Checker *c, const Ir *match, uint32_t arm) {
    if (misses_a_literal(match->operands[arm]->pattern)) return;
    Diagnostic *diag = REPORT(c, W2039, match->operands[arm]->span, "this arm can never be taken");
    for (uint32_t i = 1; i < arm && diag; i++) {
        const Pat *earlier = match->operands[i]->pattern;
        if (earlier->kind > PAT_BIND || match->operands[i]->count > 1) continue;
        diag_note(diag, earlier->span,
                  earlier->kind == PAT_BIND ? "this is a new variable, so it matches everything"
                                            : "this matches everything");
        if (earlier->kind == PAT_BIND) suggest_variant(c, diag, earlier);
        return;
    }
    diag_label(diag, "the arms above match all that it does");
}

void check_match_coverage(Checker *c, Ir *match) {
    Type *type = match->operands[0]->type;
    Coverage coverage = {c, c->arena, ARENA_ARRAY(c->arena, bool, match->count), WORK_LIMIT, 0};
    RowList rows = {0};
    if (type->flags & TYPE_HAS_ERROR || type->kind == TYPE_NEVER) return;
    for (uint32_t i = 1; i < match->count; i++) {
        const Ir *arm = match->operands[i];
        if (!is_checkable(arm->pattern)) return;
        add_row(&coverage, &rows,
                (Row){cell_create(&coverage, arm->pattern, NULL, NULL), i, arm->count > 1, true});
    }
    const char *gaps = find_gaps(&coverage, &rows, type, match->span);
    if (gaps) {
        Diagnostic *diag = REPORT(c, E2037, (Span){match->span.start, match->operands[0]->span.end},
                                  "this `match` does not cover %s", gaps);
        diag_label(diag, "the value has type `%s`", describe(c, type));
        diag_help(diag, "add an arm for each, or end with `_ => ...`");
    }
    /* An arm that one instance of a generic function cannot take may be there for another. */
    for (uint32_t i = 1; i < match->count && coverage.work >= 0 && !c->env.arguments; i++) {
        if (!coverage.is_reached[i]) report_unreached(c, match, i);
    }
}

void check_irrefutable(Checker *c, Pat *pattern, const char *role) {
    if (pattern->kind <= PAT_BIND || !is_checkable(pattern) || pattern->type->kind == TYPE_NEVER)
        return;
    Coverage coverage = {c, c->arena, &(bool){false}, WORK_LIMIT, 0};
    RowList rows = {0};
    add_row(&coverage, &rows, (Row){cell_create(&coverage, pattern, NULL, NULL), 0, false, true});
    const char *gaps = find_gaps(&coverage, &rows, pattern->type, pattern->span);
    if (gaps)
        diag_help(REPORT(c, E2038, pattern->span,
                         "the pattern of %s must match every value, but misses %s", role, gaps),
                  "use `if let` or `match`");
}
