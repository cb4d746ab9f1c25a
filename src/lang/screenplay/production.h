/* All that the files beside this one share: a game's screenplays as lines, and what they name. */
#pragma once

#include "lang/screenplay/output.h"
#include "lang/screenplay/screenplay.h"
#include "lang/screenplay/spelling.h"

typedef enum {
    LINE_BROKEN, /* Already reported. */
    LINE_SCENE,
    LINE_TEXT,
    LINE_CAPTION,
    LINE_ARM,
    LINE_STAGING,
    /* The rest are commands about the story. */
    LINE_IF,
    LINE_ELIF,
    LINE_ELSE,
    LINE_SET,
    LINE_UNSET,
    LINE_ADD,
    LINE_JUMP,
    LINE_CALL,
    LINE_RETURN,
    LINE_END,
    LINE_EVENT,
    LINE_UNLOCK,
    LINE_REQUIRE,
    LINE_VOICE,
    /* These declare something, and are no part of a scene's flow. */
    LINE_VAR,
    LINE_WORK,
    LINE_NAME,
    LINE_INCLUDE,
    LINE_ALLOW,
    LINE_ENTRY,
    LINE_KIND_COUNT
} LineKind;

/* What follows an arm's label or a jump's target. Data that is NULL was not written. */
typedef struct {
    Str target, guard, after, hotspot, id;
    bool is_once;
} Options;

/* Every Str lies in the source's text. */
typedef struct {
    LineKind kind;
    uint32_t indent;
    const Source *source;
    Str all;
    Str name, face;   /* Of a speaker; a scene or a command has a name too. */
    Str text;         /* What is shown, or a command's operands. */
    bool is_doubtful; /* It is narration unless `name` turns out to be somebody. */
    const Options *options;
    struct Role *scene; /* That it begins. */
} Line;

typedef enum { ROLE_SCENE, ROLE_VARIABLE, ROLE_COMMAND, ROLE_UNLOCK, ROLE_ENDING } RoleKind;
typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_FLAG,
    HOLDS_NUMBER,
    HOLDS_WORDS,
    HOLDS_TYPED_NAME,
    HOLDS_OTHER
} Holds;

/* Something that a writer can name. */
typedef struct Role {
    RoleKind kind;
    Str written;
    Span span;
    const char *identifier;
    const Def *module;
    const Def *def; /* If it is written in Kagari. */
    struct Role *namesake;
    /* Of a scene. One that `yields` returns an Ending, which is `None` unless it `can_end`. */
    bool is_entry, can_end, yields;
    /* Of a variable. */
    Holds holds;
    bool is_declared, is_work, has_range, can_fall;
    Str initial;
    int64_t low, high, largest, gains;
} Role;

typedef enum { MEDIUM_OTHER, MEDIUM_IMAGE, MEDIUM_AUDIO } Medium;

/* A name for an asset file, or a row of the names sheet. */
typedef struct Term {
    Str name, value;
    Folded folded; /* Empty if it is never offered as a near miss. */
    Key kind;      /* A row's, or the top folder of a file. */
    Medium medium; /* Of a file. */
    uint32_t row;  /* In the sheet; 0 for a file. */
    uint32_t rank; /* Among files of one name, the lowest is meant. */
    Span cell;     /* Of a row that is a mistake unless the script uses it. */
    bool is_used;
    struct Term *namesake;
} Term;

typedef struct {
    Str name;
    Folded folded;
    Str spoken_as;          /* The spelling of their first line, which all their lines show. */
    const char *identifier; /* Once it is staged. */
    uint32_t entity;
    const Def *declared_in; /* The module last expanded that has its constant. */
    StrList aliases;        /* The other names that they speak under. */
} Person;

typedef struct {
    Str name;
    const char *identifier;
    const Def *def; /* If it is written in Kagari. */
} Variant;

typedef LIST(Variant) VariantList;

/* An enum without fields, whose variants a writer can give to a command. */
typedef struct {
    const char *identifier;
    const Def *module;
    bool is_pub;
    VariantList variants;
    bool is_declared; /* In the game's Kagari, and not by a sheet or `std`. */
} Enumeration;

/* An enum whose variants are whatever a column holds. */
typedef struct {
    VariantList variants;
    Map by_key, taken;
} Column;

typedef struct {
    uint32_t number, time, place;
    IndexList people;
    Span people_cell, condition_cell, scene_cell;
} EventRow;

/* A module that is a screenplay or an event sheet. */
typedef struct {
    const Def *module;
    const char *file;
    Span span; /* Its start. */
    bool is_sheet, is_broken;
    LIST(Line) lines;
    Map identifiers;
    Column times, places, people;
    LIST(EventRow) rows;
    Role run; /* Stands for a sheet's `run` among the scenes. */
} Script;

typedef struct {
    Role *from, *to;
    bool is_jump;
} Passage;

/* A name that was found. Its text may lie in a source, or have been made up. */
typedef struct {
    Str name;
    const Role *role;
} Mention;

struct Production {
    Names *names;
    Diagnostics *diags;
    Arena arena;
    LIST(Script *) scripts;
    Script *script;       /* The one being worked on, */
    const Source *source; /* and the text that its Strs lie in. */

    LIST(Role *) roles;
    Map roles_by_key, kagari_names;
    LIST(Enumeration) enums;
    StrList unplanned_events; /* The operands of each `@event` that no sheet has. */
    LIST(Passage) passages;
    LIST(Mention) mentions; /* In the arena; only for an editor. */
    const Def *ending_module;

    LIST(Term *) terms;
    Map terms_by_key, found_files, placeholders, animations;
    Map first_faces; /* From the key of a file's folder, or of the start of its name, to a Term. */
    const char *sheet_file;
    uint32_t value_column;
    uint32_t screen_width, screen_height;
    LIST(Person *) people;
    Map people_by_key, likenesses, person_identifiers, entities;
};

#define REPORT_AT(p, code, text, ...) diag_report((p)->diags, code, span_of(p, text), __VA_ARGS__)

static inline Span span_in(const Source *source, Str text) {
    uint32_t start = source->base + (uint32_t)(text.data - source->text.data);
    return (Span){start, start + (uint32_t)text.size};
}

static inline Span span_of(const Production *p, Str text) {
    return span_in(p->source, text);
}

/* Makes a cell the current source, and returns its text. */
Str enter_cell(Production *p, Span cell);

/* read.c */
bool is_comment(Str text);
/* Adds the lines of that file alone to the current script. */
void read_lines(Production *p, Source *source, bool is_included);
void read_screenplay(Production *p, Source *source, Output *modules);
/* NULL for a kind of line that is no command about the story. */
const char *story_command_name(LineKind kind);
/* speech.c */
/* Finds the speaker, if it has one. False if its quotation is left open. */
bool split_speech(Production *p, Line *line);
/* Decides each doubtful line, now that the game's people are known. */
void settle_speech(Production *p);

/* roles.c */
Role *role_add(Production *p, RoleKind kind, Str name, Span span);
/* The one nearest to the current module, or NULL. */
Role *role_find(Production *p, RoleKind kind, Str name);
/* The same, but a failure is reported. */
Role *role_require(Production *p, RoleKind kind, Str name);
void report_unknown_role(Production *p, RoleKind kind, Str name);
void add_kagari_roles(Production *p);
/* Whether any Kagari item or import is spelt just so. */
bool kagari_has_name(const Production *p, Str name);
/* Whether the game's own Kagari declares such an enum without fields. */
bool kagari_has_enum(const Production *p, const char *name);
/* How the current module can name an item of `module`. */
const char *path_to(Production *p, const Def *module, const char *identifier, bool is_pub);
const char *role_path(Production *p, const Role *role);
/* `wanted`, altered if it is among those `taken`, which it joins. */
const char *unique_identifier(Production *p, Map *taken, const char *wanted);
/* The last name in a type's path; empty for other types. */
Str written_type(const Production *p, const TypeExpr *type);
/* The name before that, if there is one. */
Str written_qualifier(const Production *p, const TypeExpr *type);

/* glossary_load.c */
void glossary_load(Production *p);
/* Whether an .asd file lies beside the picture. */
bool glossary_has_animation(const Production *p, const char *path);
/* Such as `1920x1080`. Changes nothing if it is not one. */
bool read_size(Str text, uint32_t *width, uint32_t *height);
/* glossary.c */
/* The value of the names sheet's row of that kind; its data is NULL if there is none. */
Str glossary_value(const Production *p, const char *kind, Str name);
/* The same, for a row that glossary_report_idle_rows would otherwise report. */
Str glossary_use(Production *p, const char *kind, Str name);
/* Once every screenplay is expanded. */
void glossary_report_idle_rows(Production *p);
/* Whom an alias stands for; any other name is itself. */
Str real_name(const Production *p, Str name);
Person *person_add(Production *p, Str name);
Person *person_find(const Production *p, Str name);
/* The name that their lines show. */
Str person_shown_name(const Production *p, const Person *person);

typedef struct {
    Str kind;
    Medium medium;
    Str owner; /* Whose face it is, if it is one. */
    Str name;
    Str written; /* Where to report. */
} Wanted;

/* The asset's path if the name has one just as it is, and otherwise NULL. */
const char *glossary_match(Production *p, const Wanted *wanted);
/* A picture of the character for when no face is named; NULL if there is none. */
const char *glossary_usual_face(Production *p, Str owner);
/* Like glossary_match, but it reports W8503, and then returns the only near miss if there is one.
 */
const char *glossary_resolve(Production *p, const Wanted *wanted);

/* expression.c */
/* Adds the Kagari for the text, or `true` after a report. */
void write_condition(Production *p, Output *out, Str text);
/* Adds nothing after a report, and returns false. */
bool write_expression(Production *p, Output *out, Str text);
/* What the value would be, as far as its spelling tells. Notes its largest number. */
Holds guess_holds(Production *p, Str text, int64_t *largest);
/* Lets each counter that the condition names reach the numbers in it. */
void note_comparisons(Production *p, Str text);
/* Moves past a variable's name. */
Str take_name(Str *text);

/* variables.c */
void declare_variables(Production *p);
void write_variables(Production *p, Output *out);
void write_assignment(Production *p, Output *out, const Line *line);

/* The staging that waits for the next step, and the renders that a module has so far. */
typedef struct {
    Output pending, renders;
    uint32_t marks;
    Str title; /* The first command's words, to name the render by. */
    Map by_body, statements;
} Staging;

/* staging.c */
const Role *find_command(Production *p, Str name);
/* `speaker` is who the command is about if it names nobody; it may be empty. */
void stage_command(Production *p, Staging *staging, Str name, Str operands, Str speaker);
void stage_face(Production *p, Staging *staging, const Line *line);
/* Returns the recording's code or, if there is none, NULL, and stages a notice. */
const char *stage_voice(Production *p, Staging *staging, Str name);
/* slots.c */
/* Each is NULL if the text is not of that form. */
const char *point_code(Production *p, Str text);
const char *color_code(Production *p, Str word);
const char *decimal_code(Production *p, Str word);
const char *asset_code(Production *p, const char *path);

/* renders.c */
/* The commands that follow run when the text reaches the next mark. */
void staging_at_mark(Staging *staging, Span origin);
/* Adds the name of a render for what is pending, and forgets that. */
void write_render(Production *p, Staging *staging, Output *out);
/* Adds the module that holds the renders, and frees the staging. */
void staging_finish(Staging *staging, Output *out);

/* markup.c */
/* Adds `t![...]`. Commands within it join `staging`, without which they are refused. */
void write_text(Production *p, Output *out, Str text, Staging *staging, Str speaker);

/* scenes.c */
void declare_scenes(Production *p);
void connect_scenes(Production *p);
/* The scene that a jump, a call or a cell names; NULL if it is none that we know. */
Role *find_target(Production *p, Str target);
/* Adds the statement that runs a scene from `from`, which passes on any ending. */
void write_passage(Production *p, Output *out, const Role *from, Str target, bool is_jump);
/* These go around a call that is written otherwise. `callee` may be NULL. */
void begin_call(Output *out, const Role *callee, Span origin);
void end_call(Production *p, Output *out, const Role *callee);
void write_return(Production *p, Output *out, const Role *scene, Span origin);
void write_ending(Production *p, Output *out, Str name, Span origin);
/* Declares `Ending`, if this is its module. */
void write_endings(Production *p, Output *out);
/* ` -> Ending`, or nothing. */
const char *result_of(Production *p, const Role *scene);

/* flow.c */
void write_screenplay(Production *p, Output *out);

/* event_sheet.c */
Span file_span(Production *p, const char *file);
Span cell_span(Production *p, const char *file, const Table *table, const SheetRow *row,
               uint32_t column);
/* Opens a sheet of the project and finds the table with these columns, or reports why it cannot. */
bool open_table(Production *p, const char *file, Workbook *book, Table *table);
void read_event_sheet(Production *p);
/* The index of the variant of that name, plus one; 0 if there is none. */
uint32_t column_find(const Column *column, Str name);
/* events.c */
void write_events(Production *p, Output *out);
/* The sheet that an `@event` line means, or NULL. */
Script *find_event_sheet(Production *p, Str operands);
void write_event_call(Production *p, Output *out, Str operands);
