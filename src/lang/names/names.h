/* Definitions and the scopes that name them. This stage loads every module, declares its items
 * and resolves its imports. It knows no types and looks inside no expression. */
#pragma once

#include "base/embedded.h"
#include "lang/names/known.h"
#include "lang/project.h"
#include "lang/syntax/ast.h"

typedef struct Def Def;
typedef struct Scope Scope;
typedef struct Type Type;

typedef enum { NAMESPACE_TYPE, NAMESPACE_VALUE, NAMESPACE_COUNT } Namespace;

typedef enum {
    DEF_ERROR, /* Stands for something broken and already reported. */
    DEF_MODULE,
    DEF_STRUCT,
    DEF_ENUM,
    DEF_VARIANT,
    DEF_ALIAS,
    DEF_TRAIT,
    DEF_IMPL,
    DEF_FUNCTION,
    DEF_CONST,
    DEF_STATIC,
    DEF_PRIMITIVE,
} DefKind;

typedef enum {
    ATTRIBUTE_SCENE = 1,
    ATTRIBUTE_ENTRY = 2,
    ATTRIBUTE_MUST_USE = 4,
    ATTRIBUTE_SHADER_ARG = 8,
    ATTRIBUTE_BUILTIN = 16,
    ATTRIBUTE_WORK = 32,
    ATTRIBUTE_SHOWN = 64,
    ATTRIBUTE_COMMAND = 128, /* A screenplay can use it as a staging command. */
    ATTRIBUTE_SIGNAL = 256,
    ATTRIBUTE_TASK = 512,
    ATTRIBUTE_OPAQUE = 1024, /* For std: a struct that games see as they do a builtin one. */
} AttributeFlag;

typedef enum { PROGRESS_NONE, PROGRESS_UNDERWAY, PROGRESS_DONE } Progress;

enum { GENERIC_LIMIT = 64 };

typedef struct {
    Name name;
    uint32_t index;
    const GenericExpr *syntax; /* NULL for a trait's `Self`. */
    /* Filled by the types stage. */
    Type *type, *const_type;
    uint64_t bounds;       /* A bit for each Known trait. */
    bool has_broken_bound; /* Already reported, so whatever is asked of it is granted. */
} Generic;

struct Def {
    DefKind kind;
    Name name;
    uint32_t id;
    bool is_pub, is_std;
    uint16_t attributes;
    Known known;
    const Item *item;
    Def *parent;
    Scope *scope;             /* Where it is declared. */
    Scope *members;           /* Of a module or a trait; an enum's variants. */
    LIST(Generic *) generics; /* An impl's come before those of its functions. */
    LIST(Def *) variants;     /* A struct is its own only variant. */
    const VariantDecl *variant;
    bool has_fields; /* In any variant. */
    uint32_t index;  /* Of a variant, or of a story variable in the program. */
    /* Filled by the types stage: see def_type, lower_constant and variant_fields. */
    Type *type, *constant, **fields;
    Progress type_progress, constant_progress;
};

typedef struct {
    Def *def;
    Symbol name;
    Span span;
    bool is_pub;
    Span rival; /* Another glob import that brings in something else by this name. */
} Binding;

typedef struct {
    Scope *source;
    Span span;
    bool is_pub;
} Glob;

struct Scope {
    Scope *outer; /* Of a block. */
    Def *module;
    Map bindings, through_globs, awaited;
    LIST(Binding *) listed;
    LIST(Glob) globs;
    bool is_incomplete; /* Something failed to load into it, so a missing name is no surprise. */
    uint32_t visit;
    Binding visited; /* What the search numbered `visit` found through its globs. */
};

typedef struct {
    const Import *syntax;
    Scope *scope;
    bool is_pub, resolved[NAMESPACE_COUNT];
} PendingImport;

/* Zero it, then set the first three fields. */
typedef struct {
    const Project *project;
    const EmbeddedFile *std_files;
    Diagnostics *diags;
    Arena arena;
    Interner symbols;
    Def *root, *std, *error;
    Def *known[KNOWN_COUNT];
    Scope *primitives;
    LIST(Def *) defs;
    LIST(Scope *) scopes;
    LIST(PendingImport) imports;
    Map block_scopes, loaded_files;
    struct Production *production; /* NULL in a game without screenplays or event sheets. */
    LIST(struct Home) awaiting_expansion;
    const char
        *missing_events; /* Where a module named `events` lacks its file, without the ending. */
    bool is_for_editor;  /* Then screenplays keep their lines, and note what they mention. */
    bool imports_resolved;
    bool has_lost_impl; /* One could not be parsed, so a missing method is no surprise. */
    uint32_t visit;
} Names;

/* Loads std and the game. False if either is too broken to go on with. */
bool names_load(Names *names);
void names_destroy(Names *names);
/* Reads a file of the project, unless it has been read before. NULL after a report. */
Source *names_read_file(Names *names, const char *file, Span named_at);

Def *def_create(Names *names, DefKind kind, Name name, Scope *scope);
const char *def_name(const Names *names, const Def *def);
/* From its crate's root, such as `tower::Night`. */
const char *def_path(Names *names, const Def *def);
/* "struct", "scene" and so on. */
const char *def_noun(const Def *def);
FunctionKind def_function_kind(const Def *def);
/* The struct or enum that a variant belongs to. */
static inline Def *variant_owner(Def *variant) {
    return variant->kind == DEF_VARIANT ? variant->parent : variant;
}
/* How many of its generic parameters are those of its impl or trait. */
static inline uint32_t def_inherited_generics(const Def *def) {
    const Def *parent = def->parent;
    return parent && (parent->kind == DEF_IMPL || parent->kind == DEF_TRAIT)
               ? parent->generics.count
               : 0;
}
/* Reads an item's attributes into `def`, and reports those that are misused. */
void def_apply_attributes(Names *names, Def *def);
/* The names of those that a game can use, and then NULL. */
const char *attribute_offered(size_t index);
bool attribute_is_allow(const Names *names, const Attribute *attribute);
void apply_allow(Names *names, const Def *def, const Attribute *attribute);
/* Makes the waivers on a module, and on those around it, cover the module's own file. */
void extend_waivers(Names *names, const Def *module, const Source *file);

Scope *scope_create(Names *names, Def *module, Scope *outer);
/* Reports a name that is already taken. */
void scope_bind(Names *names, Scope *scope, Namespace space, Binding binding);
/* The scope of a block's own items, or `outer` if it has none. */
Scope *scope_of_block(const Names *names, const Block *block, Scope *outer);
/* What `scope` itself declares or imports; NULL if nothing. */
const Binding *scope_find(Names *names, Scope *scope, Namespace space, Symbol name);
/* What a bare name means when written in `scope`; NULL if nothing. */
const Binding *scope_lookup(Names *names, Scope *scope, Namespace space, Symbol name);
/* Whether code in `scope` may see what is private to `module`. */
bool scope_is_within(const Scope *scope, const Def *module);

/* How a path's segments resolve. When they report a failure they return the error definition;
 * with `quiet`, they return NULL. */
typedef struct {
    Scope *scope;
    Namespace space;
    bool quiet;
    DiagCode code;         /* For a name that is not found. */
    const NearMiss *local; /* The best of the local names, for suggestions. */
} Lookup;

Def *resolve_head(Names *names, Lookup lookup, Name name);
/* `parent` is a module, an enum or a trait. */
Def *resolve_member(Names *names, Lookup lookup, Def *parent, Name name);
void resolve_imports(Names *names);

/* Each search for a suggestion may read every name in the game, so only the first reports get one.
 */
enum { SEARCHED_REPORTS = 100 };

/* Adds to a "not found" report: a near miss, or an import that would help. */
void suggest_name(Names *names, Diagnostic *diag, Lookup lookup, const Scope *within, Name name);
