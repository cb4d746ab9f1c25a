#include "check/symbolic/words.h"

#include "vm/number.h"

enum { SIGN = WORD_BITS - 1, FEW_PAIRS = 16 };
_Static_assert(INTERVAL_LIMIT < (int64_t)1 << (SIGN - 1), "a difference must fit in a word");

static Word constant(int64_t number) {
    Word word;
    for (int i = 0; i < WORD_BITS; i++) word.bits[i] = (uint64_t)number >> i & 1;
    return word;
}

static Word add(Bdds *bdds, Word a, Word b, bool subtracts) {
    Bdd carry = subtracts;
    for (int i = 0; i < WORD_BITS; i++) {
        Bdd other = subtracts ? bdd_not(bdds, b.bits[i]) : b.bits[i];
        Bdd differ = bdd_if(bdds, a.bits[i], bdd_not(bdds, other), other);
        a.bits[i] = bdd_if(bdds, differ, bdd_not(bdds, carry), carry);
        carry = bdd_if(bdds, differ, carry, other);
    }
    return a;
}

static Bdd is_less(Bdds *bdds, Word a, Word b) {
    Bdd less = BDD_FALSE;
    for (int i = 0; i < WORD_BITS; i++) {
        Bdd left = i == SIGN ? b.bits[i] : a.bits[i];
        Bdd right = i == SIGN ? a.bits[i] : b.bits[i];
        less = bdd_if(bdds, left, bdd_and(bdds, right, less), bdd_or(bdds, right, less));
    }
    return less;
}

static Word choose(Bdds *bdds, Bdd condition, Word then, Word otherwise) {
    for (int i = 0; i < WORD_BITS; i++)
        then.bits[i] = bdd_if(bdds, condition, then.bits[i], otherwise.bits[i]);
    return then;
}

static Word doubled(Word word, Bdd last) {
    memmove(word.bits + 1, word.bits, SIGN * sizeof(Bdd));
    word.bits[0] = last;
    return word;
}

static Word multiply(Bdds *bdds, Word word, int64_t factor) {
    Word product = constant(0);
    for (int64_t rest = factor; rest; rest /= 2, word = doubled(word, BDD_FALSE)) {
        if (rest % 2) product = add(bdds, product, word, factor < 0);
    }
    return product;
}

static Word negated_if(Bdds *bdds, Bdd condition, Word word) {
    return condition ? choose(bdds, condition, add(bdds, constant(0), word, true), word) : word;
}

/* Long division, which rounds toward zero. */
static Word divide(Bdds *bdds, Word word, int64_t divisor, bool wants_remainder) {
    Bdd is_negative = word.bits[SIGN];
    word = negated_if(bdds, is_negative, word);
    Word rest = constant(0);
    for (int i = WORD_BITS; i-- > 0;) {
        rest = doubled(rest, word.bits[i]);
        word.bits[i] = bdd_not(bdds, is_less(bdds, rest, constant(divisor)));
        rest = choose(bdds, word.bits[i], add(bdds, rest, constant(divisor), true), rest);
    }
    return negated_if(bdds, is_negative, wants_remainder ? rest : word);
}

static Word clamp(Bdds *bdds, Word word, NumberRange bounds) {
    Word low = constant(bounds.low);
    Word high = constant(bounds.high);
    return choose(bdds, is_less(bdds, word, low), low,
                  choose(bdds, is_less(bdds, high, word), high, word));
}

static bool fits(Rep rep, NumberRange interval) {
    return integer_compare(integer_from(interval.low), integer_least(rep)) >= 0 &&
           integer_compare(integer_from(interval.high), integer_most(rep)) <= 0;
}

static bool calculate(Slice *slice, const Term *term, Word *word) {
    Bdds *bdds = &slice->bdds;
    Instruction in = term->instruction;
    NumberRange interval;
    if (!term_interval(&slice->prover->model, term, &interval) || in.rep > REP_INT ||
        !fits(in.rep, interval))
        return false;
    Word immediate = constant(in.x);
    const Word *a = word_of(slice, term->parts[0]);
    const Word *b = term->count > 1 ? word_of(slice, term->parts[1]) : &immediate;
    if (!a || !b) return false;
    *word = in.op == OP_COUNT || in.op == OP_CLAMP   ? clamp(bdds, *a, interval)
            : in.op == OP_DIV_X || in.op == OP_REM_X ? divide(bdds, *a, in.x, in.op == OP_REM_X)
            : in.op == OP_MUL_X                      ? multiply(bdds, *a, in.x)
                                                     : add(bdds, *a, *b, in.op == OP_SUB);
    return true;
}

/* Each outcome of a selection's index picks a word. Each of any other term is one. */
static bool gather(Slice *slice, const Term *term, Word *word) {
    bool selects = term->kind == TERM_SELECT;
    const OutcomeList *outcomes = outcomes_of(slice, selects ? term->parts[0] : term);
    if (!outcomes) return false;
    *word = constant(0);
    LIST_EACH (outcome, *outcomes) {
        int64_t number = value_int(outcome->value);
        if (!value_is_int(outcome->value) || number < (selects ? 0 : -INTERVAL_LIMIT) ||
            number > (selects ? term->count - 2 : INTERVAL_LIMIT))
            return false;
        Word plain = constant(number);
        const Word *option = selects ? word_of(slice, term->parts[number + 1]) : &plain;
        if (!option) return false;
        *word = choose(&slice->bdds, outcome->when, *option, *word);
    }
    return true;
}

static Word field_word(Slice *slice, const Field *field) {
    Word word = constant(0);
    for (uint32_t i = 0; i < field->bit_count; i++) {
        word.bits[i] =
            bdd_node(&slice->bdds, field->levels[field->bit_count - 1 - i], BDD_FALSE, BDD_TRUE);
    }
    int64_t low = variable_of(slice, field)->interval.low;
    return low ? add(&slice->bdds, word, constant(low), false) : word;
}

const Word *word_of(Slice *slice, const Term *term) {
    static const Word none = {0};
    const Word *known = map_get_pointer(&slice->words, term->id);
    if (known) return known == &none ? NULL : known;
    const Field *field = term->kind == TERM_VARIABLE ? slice_field(slice, term->number) : NULL;
    bool is_word = field && variable_of(slice, field)->is_interval;
    Word word;
    if (is_word)
        word = field_word(slice, field);
    else
        is_word =
            (is_arithmetic(term) && calculate(slice, term, &word)) || gather(slice, term, &word);
    known = is_word ? arena_copy(&slice->arena, &word, sizeof word) : NULL;
    map_put_pointer(&slice->words, term->id, known ? known : &none);
    return known;
}

/* Whether listing the term's outcomes would take more than a few operations. */
static bool is_wide(const Slice *slice, const Term *term, uint64_t *pairs) {
    const Field *field = term->kind == TERM_VARIABLE ? slice_field(slice, term->number) : NULL;
    if (field && field->bit_count > 1 && variable_of(slice, field)->is_interval)
        *pairs <<= field->bit_count;
    for (uint32_t i = 0; i < term->count && *pairs <= FEW_PAIRS; i++)
        is_wide(slice, term->parts[i], pairs);
    return *pairs > FEW_PAIRS;
}

bool words_compare(Slice *slice, const Term *term, Bdd *when) {
    Bdds *bdds = &slice->bdds;
    Opcode op = term->instruction.op;
    if (term->kind != TERM_APPLY || op < OP_IF_EQ || op > OP_IF_GE_N ||
        !is_wide(slice, term, &(uint64_t){1}))
        return false;
    Word immediate = constant(term->instruction.number);
    const Word *a = word_of(slice, term->parts[0]);
    const Word *b = a && term->count > 1 ? word_of(slice, term->parts[1]) : &immediate;
    if (!a || !b) return false;
    bool minds_less = op != OP_IF_LE;
    bool minds_more = op != OP_IF_LT && op != OP_IF_LT_N && op != OP_IF_GE_N;
    *when = bdd_or(bdds, minds_less ? is_less(bdds, *a, *b) : BDD_FALSE,
                   minds_more ? is_less(bdds, *b, *a) : BDD_FALSE);
    if (op == OP_IF_EQ || op == OP_IF_EQ_N || op == OP_IF_LE || op == OP_IF_GE_N)
        *when = bdd_not(bdds, *when);
    return true;
}

bool words_assign(Slice *slice, const Field *field, const Term *term, Bdd *bits) {
    const Variable *variable = variable_of(slice, field);
    const Word *word =
        variable->is_interval && is_wide(slice, term, &(uint64_t){1}) ? word_of(slice, term) : NULL;
    if (!word) return false;
    Word position = variable->interval.low
                        ? add(&slice->bdds, *word, constant(variable->interval.low), true)
                        : *word;
    for (uint32_t i = 0; i < field->bit_count; i++)
        bits[field->bit_count - 1 - i] = position.bits[i];
    return true;
}
