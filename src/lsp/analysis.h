/* A game as the compiler's front end sees it at one moment, with what each name in it refers to.
 * It shares nothing, so one can be made on another thread while an older one answers questions. */
#pragma once

#include "base/file.h"
#include "lang/screenplay/production.h"
#include "lang/sema/sema.h"
#include "lang/types/observer.h"
#include "lsp/protocol.h"
#include "story/runtime.h"

typedef enum { USE_DEF, USE_ROLE, USE_LOCAL, USE_FIELD, USE_GENERIC } UseKind;

/* A name as a person wrote it, in a declaration or elsewhere. */
typedef struct {
    UseKind kind;
    Span span;
    Span target;        /* The name in the declaration. */
    const Def *def;     /* For a field, its struct or variant. */
    const Role *role;   /* If a screenplay declares it, or this is a screenplay's mention of it. */
    const Type *type;   /* Of a local or a field, if it is known. */
    const Local *local; /* Only while its body is being checked. */
} Use;

typedef struct {
    Source *source;
    const char *path;
} GameFile;

/* Zero it, set `root` and add the drafts. It must stay where it is. */
typedef struct {
    const char *root; /* The manifest, or a lone source file. */
    DraftList drafts;
    IndexList edited_at; /* An offset in each draft. */
    Arena arena;
    Sources sources;
    Diagnostics diags;
    Project project;
    Runtime *runtime;
    bool is_loaded; /* Otherwise the fields from here to `sema` are not set. */
    Names names;
    Types types;
    Sema sema;
    LIST(GameFile) files;
    json_t *reports; /* See reports_by_file. */
    Observer recorder;
    LIST(Use) uses; /* In order. */
    Map checked, roles_by_identifier;
    uint32_t std_start, std_end;
} Analysis;

void analysis_add_draft(Analysis *analysis, const char *path, Str text, size_t edited_at);
/* Loads the game, and checks its signatures and the bodies in the drafts. */
void analysis_run(Analysis *analysis);
/* Checks the other bodies too, so that every use is known. */
void analysis_complete(Analysis *analysis);
/* Frees it too. Accepts NULL. */
void analysis_destroy(Analysis *analysis);

/* NULL if the game does not load that file. */
Source *analysis_source(const Analysis *analysis, const char *path);
/* The file that the span's origin is in; NULL in the standard library or a sheet. */
const GameFile *analysis_file(const Analysis *analysis, Span span);
/* The module that a file holds. */
Def *analysis_module(const Analysis *analysis, const GameFile *file);

static inline bool analysis_is_std(const Analysis *analysis, Span span) {
    return span.start >= analysis->std_start && span.start < analysis->std_end;
}

static inline bool is_screenplay(const char *file) {
    return path_has_extension(file, ".play");
}

static inline bool span_holds(Span span, uint32_t offset) {
    return span.start <= offset && offset <= span.end;
}

static inline bool is_spelt_at(const Analysis *analysis, Name name, Span span) {
    return str_equal(sources_text(&analysis->sources, span),
                     analysis->names.symbols.strings.items[name.symbol]);
}

/* Whether they mean the same declaration. */
static inline bool uses_agree(const Use *a, const Use *b) {
    return a->kind == b->kind && a->target.start == b->target.start && a->def == b->def;
}

/* uses.c */
void uses_begin(Analysis *analysis);
/* Adds the declarations, the imports and what the screenplays name. */
void uses_add_outline(Analysis *analysis);
/* Copies the types of the locals recorded since `first`, whose body is about to be freed. */
void uses_end_body(Analysis *analysis, uint32_t first);
void uses_sort(Analysis *analysis);
/* The first that ends at the offset or later; one past the last if there is none. */
uint32_t uses_from(const Analysis *analysis, uint32_t offset);
/* NULL if no name is there. */
const Use *use_at(const Analysis *analysis, uint32_t offset);
/* Resolves an import again, for an observer. */
void observe_import(Names *names, Observer *observer, Scope *scope, const Import *import);
/* The staging command that a line names, which may take the first of its operands. */
const Role *command_named(Production *p, Str name, Str *operands);

/* reports.c: LSP diagnostics, in an array for each file's URI. One that has no file of the game
 * goes to the root. Its "data" may hold "fixes" (a title and an edit each) and "stagings". */
json_t *reports_by_file(Diagnostics *diags, const Project *project, const char *root);
