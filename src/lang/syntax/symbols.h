/* Interned names. Keywords, and the names that the compiler looks for, have fixed numbers. */
#pragma once

#include "base/map.h"

/* clang-format off */
#define KEYWORDS(X) \
    X(FN, "fn") X(CONST, "const") X(STATIC, "static") X(STRUCT, "struct") X(ENUM, "enum") \
    X(TYPE, "type") X(TRAIT, "trait") X(IMPL, "impl") X(MOD, "mod") X(USE, "use") X(PUB, "pub") \
    X(AS, "as") X(CRATE, "crate") X(SUPER, "super") X(SELF, "self") X(SELF_TYPE, "Self") \
    X(LET, "let") X(MUT, "mut") X(IF, "if") X(ELSE, "else") X(MATCH, "match") X(LOOP, "loop") \
    X(WHILE, "while") X(FOR, "for") X(IN, "in") X(BREAK, "break") X(CONTINUE, "continue") \
    X(RETURN, "return") X(TRUE, "true") X(FALSE, "false") X(UNDERSCORE, "_")

/* STD_ROOT cannot be written, so no name can shadow what forms expand to. */
#define KNOWN_NAMES(X) \
    X(PUSHDOWN, "pushdown") X(SCENE, "scene") X(TASK, "task") X(CLOSURE, "Fn") X(STD, "std") X(STD_ROOT, "$std") \
    X(NARRATIVE, "narrative") X(TEXT, "text") X(RUBY, "ruby") X(MONO_RUBY, "mono_ruby") \
    X(EFFECT, "effect") X(TO_TEXT, "to_text") X(CONCAT, "concat") X(OUTPUT, "Output")
/* clang-format on */

typedef uint32_t Symbol;

#define SYMBOL_ENUMERATOR(name, spelling) SYM_##name,
enum { SYM_NONE, KEYWORDS(SYMBOL_ENUMERATOR) KNOWN_NAMES(SYMBOL_ENUMERATOR) };
#undef SYMBOL_ENUMERATOR

static inline bool symbol_is_keyword(Symbol symbol) {
    return symbol >= SYM_FN && symbol <= SYM_UNDERSCORE;
}

static inline const char *symbol_text(const Interner *symbols, Symbol symbol) {
    return symbols->strings.items[symbol].data;
}

/* Gives the names above their numbers. */
void symbols_init(Interner *symbols);
