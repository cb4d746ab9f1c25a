/* The syntax tree. The parser builds it from one file alone and nothing changes it afterwards, so
 * a file's tree can be reused. Where parsing failed it holds error nodes, already reported. */
#pragma once

#include "lang/syntax/lexer.h"
#include "vm/program.h"

typedef struct Expr Expr;
typedef struct TypeExpr TypeExpr;
typedef struct Pattern Pattern;
typedef struct Item Item;
typedef struct Block Block;

typedef LIST(Expr *) ExprList;
typedef LIST(TypeExpr *) TypeExprList;
typedef LIST(Item *) ItemList;

typedef struct {
    Symbol symbol;
    Span span;
} Name;

typedef struct {
    Name name;
    TypeExprList arguments;
} Segment;

typedef struct {
    LIST(Segment) segments;
    Span span;
} Path;

typedef enum {
    TYPE_EXPR_ERROR,
    TYPE_EXPR_INFER,
    TYPE_EXPR_PATH,
    TYPE_EXPR_TUPLE,
    TYPE_EXPR_ARRAY,
    TYPE_EXPR_REFERENCE,
    TYPE_EXPR_POINTER,
    TYPE_EXPR_CLOSURE,
    TYPE_EXPR_CONSTANT, /* A generic argument that is plainly a value. */
} TypeExprKind;

struct TypeExpr {
    TypeExprKind kind;
    Span span;
    Path path;
    TypeExprList parts; /* Of a tuple; a function's parameters. */
    TypeExpr *inner;    /* An element, a target, or a result (NULL for unit). */
    Expr *value;        /* A length or a constant. */
    FunctionKind function_kind;
    bool is_mut;
};

typedef enum {
    PATTERN_ERROR,
    PATTERN_WILD,
    PATTERN_NAME, /* A binding, unless a constant or a unit variant has that name. */
    PATTERN_LITERAL,
    PATTERN_RANGE,
    PATTERN_PATH,
    PATTERN_TUPLE,
    PATTERN_TUPLE_STRUCT,
    PATTERN_STRUCT,
    PATTERN_OR,
    PATTERN_REST, /* `..` among the parts of a tuple. */
} PatternKind;

typedef struct {
    Name field; /* In a struct pattern. */
    Pattern *pattern;
} Subpattern;

struct Pattern {
    PatternKind kind;
    Span span;
    Path path;
    LIST(Subpattern) parts;
    Expr *low, *high; /* A literal is `low`. Either end of a range may be missing. */
    bool is_mut, inclusive;
};

/* The arithmetic ones are in the order of ArithOp. */
typedef enum {
    OPERATOR_ADD,
    OPERATOR_SUB,
    OPERATOR_MUL,
    OPERATOR_DIV,
    OPERATOR_REM,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_SHL,
    OPERATOR_SHR,
    OPERATOR_NEG,
    OPERATOR_NOT,
    OPERATOR_EQ,
    OPERATOR_NE,
    OPERATOR_LT,
    OPERATOR_LE,
    OPERATOR_GT,
    OPERATOR_GE,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_UNTIL,
    OPERATOR_TO,
    OPERATOR_ASSIGN,
    OPERATOR_DEREF,
    OPERATOR_BORROW,
    OPERATOR_BORROW_MUT,
    OPERATOR_TRY,
} Operator;

extern const char *const OPERATOR_SPELLINGS[];

typedef enum {
    EXPR_ERROR,
    EXPR_INTEGER,  /* number */
    EXPR_DECIMAL,  /* number */
    EXPR_BOOL,     /* truth */
    EXPR_STRING,   /* string */
    EXPR_PATH,     /* path */
    EXPR_TUPLE,    /* list */
    EXPR_ARRAY,    /* list */
    EXPR_REPEAT,   /* pair: the item and the count */
    EXPR_STRUCT,   /* record */
    EXPR_UNARY,    /* op, pair.left */
    EXPR_BINARY,   /* op, pair; a range may lack either end */
    EXPR_COMPOUND, /* op, pair: `left op= right` */
    EXPR_CAST,     /* pair.left */
    EXPR_CALL,     /* call */
    EXPR_METHOD,   /* call; the first argument is the receiver */
    EXPR_FIELD,    /* field */
    EXPR_INDEX,    /* pair */
    EXPR_CLOSURE,  /* closure */
    EXPR_BLOCK,    /* block */
    EXPR_LET,      /* let: a statement, or the condition of an `if` or a `while` */
    EXPR_IF,       /* branch */
    EXPR_MATCH,    /* match */
    EXPR_LOOP,     /* loop, with no head */
    EXPR_WHILE,    /* loop */
    EXPR_FOR,      /* loop */
    EXPR_BREAK,    /* jump */
    EXPR_CONTINUE, /* jump */
    EXPR_RETURN,   /* jump */
    EXPR_STEP,     /* step: `s!` or `choice!` */
} ExprKind;

typedef struct {
    Name name;
    Expr *value;
} FieldValue;

typedef struct {
    Pattern *pattern;
    TypeExpr *type; /* NULL only in a closure. */
} Parameter;

typedef LIST(Parameter) ParameterList;

typedef struct {
    Pattern *pattern;
    Expr *guard, *body;
} Arm;

typedef struct {
    Expr *label, *guard, *value;
    Expr *hotspot, *time_limit; /* NULL unless written. */
} ChoiceArm;

typedef enum {
    STEP_WHO,
    STEP_VOICE,
    STEP_RENDER,
    STEP_TEXT,
    STEP_HISTORY,
    STEP_ID,
    STEP_PART_COUNT
} StepPart;

typedef struct {
    Expr *parts[STEP_PART_COUNT];
    LIST(ChoiceArm) arms; /* None in `s!`. */
    bool is_exploration;
} StepForm;

typedef struct {
    Name label;
    Pattern *pattern;
    Expr *head, *body;
} LoopExpr;

struct Expr {
    uint8_t kind, op;
    bool is_text_form;  /* Written `t![...]`, so it has a line id. */
    bool has_semicolon; /* As a statement. */
    bool parenthesized;
    Span span;
    union {
        const NumberLiteral *number;
        bool truth;
        Str string;
        Path path;
        ExprList list;
        struct {
            Expr *left, *right;
        } pair;
        struct {
            const Path *path;
            LIST(FieldValue) fields;
        } record;
        struct {
            union {
                Expr *callee;
                const Segment *method;
            };
            ExprList arguments;
        } call;
        struct {
            Expr *base;
            Name name;
        } field;
        struct {
            const ParameterList *parameters;
            TypeExpr *result;
            Expr *body;
        } closure;
        Block *block;
        struct {
            Pattern *pattern;
            TypeExpr *type;
            Expr *value;
        } let;
        struct {
            Expr *condition, *then, *otherwise;
        } branch;
        struct {
            Expr *subject;
            LIST(Arm) arms;
        } match;
        const LoopExpr *loop;
        struct {
            Name label;
            Expr *value;
        } jump;
        const StepForm *step;
    };
};

struct Block {
    ExprList statements;
    Expr *tail;
    ItemList items;
    const Block *outer; /* The enclosing block of the same item. */
    bool is_rec;        /* Written `rec { let ...; }`. */
};

typedef enum {
    ITEM_ERROR, /* Keeps its name, if it had one, so that uses stay quiet. */
    ITEM_FUNCTION,
    ITEM_CONST,
    ITEM_STATIC,
    ITEM_STRUCT,
    ITEM_ENUM,
    ITEM_ALIAS,
    ITEM_TRAIT,
    ITEM_IMPL,
    ITEM_MODULE,
    ITEM_USE,
} ItemKind;

typedef struct {
    Name name;
    Span span;
    bool has_arguments;
    /* If the arguments begin with a name, and if they are just `(name, "string")`. */
    Name subject;
    Str reason;
} Attribute;

typedef struct {
    Name name;
    TypeExprList bounds;
    TypeExpr *const_type; /* NULL for a type parameter. */
} GenericExpr;

typedef enum { FIELDS_UNIT, FIELDS_TUPLE, FIELDS_NAMED } FieldStyle;

typedef struct {
    Name name; /* Its position, in a tuple struct. */
    TypeExpr *type;
} FieldDecl;

typedef struct {
    Name name;
    FieldStyle style;
    LIST(FieldDecl) fields;
} VariantDecl;

/* One leaf of a `use` tree. */
typedef struct {
    Path path;
    Name binding;
    bool is_glob;
} Import;

typedef enum { RECEIVER_NONE, RECEIVER_VALUE, RECEIVER_REFERENCE, RECEIVER_MUT_REFERENCE } Receiver;

struct Item {
    ItemKind kind;
    Span span;
    Name name;
    bool is_pub, is_mut;
    bool has_members;  /* A module with braces. */
    ItemKind intended; /* What an ITEM_ERROR began as, if anything. */
    FunctionKind function_kind;
    Receiver receiver; /* If there is one, it is also the first parameter. */
    LIST(Attribute) attributes;
    LIST(GenericExpr) generics;
    ParameterList parameters;
    TypeExpr *type;  /* A result, a declared type, an alias's meaning, or an impl's subject. */
    TypeExpr *trait; /* In `impl Trait for Type`. */
    Expr *body;      /* Or an initializer. */
    LIST(VariantDecl) variants; /* A struct has one. */
    ItemList members;
    LIST(Import) imports;
    LIST(const Block *) item_blocks; /* The blocks within it that hold items, inner ones first. */
};

/* The deepest that anything may nest, chains of operators and of `else if` included. It keeps
 * every recursive pass within the C stack. */
enum { NESTING_LIMIT = 1000 };
/* The most fields in a struct or a variant, names bound by a pattern, or variables captured by a
 * closure. Each of these lists is searched once for every entry. */
enum { MEMBER_LIMIT = 1000 };

ItemList parse_file(const Source *source, Interner *symbols, Diagnostics *diags, Arena *arena);

/* What only the grammar can tell of a punctuation token. */
typedef enum {
    MARK_NONE,
    MARK_INFIX,
    MARK_INFIX_REST,
    MARK_CLOSURE_OPEN,
    MARK_CLOSURE_CLOSE
} TokenMark;

/* Also fills `marks`, by the start of each token's span. */
ItemList parse_file_marking(const Source *source, Interner *symbols, Diagnostics *diags,
                            Arena *arena, Map *marks);
