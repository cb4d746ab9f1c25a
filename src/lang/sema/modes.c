/* The graph of modes: which can be reached, left, or pushed without end.
 *
 * A mode owns its component and all that this calls or mentions, except other modes that it only
 * mentions: those are targets, for a navigation that takes its target as a value. */
#include "lang/sema/modes.h"

#include "lang/types/lower.h"

typedef struct {
    ModeTrace trace;
    Diagnostics *diags;
    Code *boot;  /* Owns `main`. */
    Code *theme; /* Owns `standard`, whose parts may end up in any mode. */
    Code *game;  /* Owns the game views and the exit handlers that have turned up so far. */
    Code *any[MODE_COUNT]; /* Each pushes every mode of its kind. */
    LIST(Code *) reached;
    LIST(Code *) shut_in;
    LIST(Code *) mentioned;
    uint32_t visit;
    bool starts_game, binds_back, uses_standard;
} Modes;

static const char *const MODE_NOUNS[MODE_COUNT] = {
    [MODE_ROOT] = "root page", [MODE_OVERLAY] = "overlay", [MODE_GAME_OVERLAY] = "game overlay",
    [MODE_DIALOG] = "dialog",  [MODE_VIEW] = "game view",
};

static const char *describe_mode(Modes *m, const Code *mode) {
    if (!mode->def) return str_format(&m->trace.arena, "this %s", MODE_NOUNS[mode->mode]);
    return str_format(&m->trace.arena, "the %s `%s`", MODE_NOUNS[mode->mode],
                      def_name(m->trace.sema->types->names, mode->def));
}

static void reach(Modes *m, Code *mode) {
    if (mode->is_reached) return;
    mode->is_reached = true;
    LIST_ADD(&m->trace.arena, m->reached, mode);
}

static void give_to_game(Modes *m, Code *code) {
    if (code->is_reached) return;
    code->is_reached = true;
    LIST_ADD(&m->trace.arena, m->game->links, (Link){LINK_CALLS, code->span, .target = code});
}

static void report_back(Modes *m, const Code *mode, Span span) {
    Diagnostic *diag = diag_report(m->diags, E6002, span,
                                   "`nav::back` does nothing here, for nothing lies beneath %s",
                                   mode == m->game ? "the game" : describe_mode(m, mode));
    diag_help(diag, "leave with `nav::goto`, or open this page as an `Overlay`");
    if (mode != m->game) diag_note(diag, mode->span, "this page uses that code");
}

/* Notes what a link of `mode`'s code does. Returns the code that `mode` owns through it, if any. */
static Code *follow(Modes *m, Code *mode, Link link, bool *can_leave) {
    Code *target = link.target ? link.target : m->any[link.any];
    switch (link.kind) {
    case LINK_CALLS: return target;
    case LINK_MENTIONS:
        if (!target->mode || (target->mode == MODE_VIEW && mode != m->boot)) return target;
        if (target->mode == MODE_VIEW)
            give_to_game(m, target);
        else if (target->mode == MODE_ROOT && mode == m->boot)
            reach(m, target);
        else
            LIST_ADD(&m->trace.arena, m->mentioned, target);
        break;
    case LINK_EXIT_HANDLER: give_to_game(m, target); break;
    case LINK_PUSHES:
        link.target = target;
        LIST_ADD(&m->trace.arena, mode->pushes, link);
        reach(m, target);
        break;
    case LINK_GOES_TO:
    case LINK_BINDS:
    case LINK_CALLS_PAGE: reach(m, target); break;
    case LINK_BACK:
        if (mode == m->game || mode->mode == MODE_ROOT) report_back(m, mode, link.span);
        break;
    case LINK_BINDS_BACK: m->binds_back = true; break;
    case LINK_STARTS_GAME: m->starts_game = true; break;
    case LINK_LEAVES: break;
    case LINK_STANDARD_PART:
    case LINK_STANDARD_SYSTEM:
        m->starts_game = m->uses_standard = true;
        m->binds_back |= link.kind == LINK_STANDARD_SYSTEM;
        break;
    }
    *can_leave |=
        link.kind == LINK_GOES_TO || (link.kind >= LINK_BACK && link.kind != LINK_BINDS_BACK);
    return NULL;
}

/* Goes through all the code that `mode` owns. */
static void explore(Modes *m, Code *mode) {
    LIST(Code *) waiting = {0};
    bool can_leave = false;
    mode->visit = ++m->visit;
    mode->pushes.count = 0;
    LIST_PUSH(waiting, mode);
    while (waiting.count) {
        Code *code = LIST_POP(waiting);
        code->is_used = true;
        code_trace(&m->trace, code);
        /* The game's links can grow meanwhile. */
        for (uint32_t i = 0; i < code->links.count; i++) {
            Code *owned = follow(m, mode, code->links.items[i], &can_leave);
            if (!owned || owned->visit == m->visit) continue;
            owned->visit = m->visit;
            LIST_PUSH(waiting, owned);
        }
    }
    LIST_FREE(waiting);
    if (!can_leave && mode->mode > MODE_ROOT) LIST_ADD(&m->trace.arena, m->shut_in, mode);
}

/* Gives each stand-in for "any mode of a kind" the modes that it does not push yet. */
static void complete_stand_ins(Modes *m, uint32_t *seen) {
    for (; *seen < m->trace.all.count; ++*seen) {
        Code *code = m->trace.all.items[*seen];
        if (!code->mode || code->mode == MODE_VIEW) continue;
        LIST_ADD(&m->trace.arena, m->any[code->mode]->pushes, (Link){LINK_PUSHES, .target = code});
    }
    for (ModeKind kind = MODE_ROOT; kind < MODE_VIEW; kind++) {
        if (!m->any[kind]->is_reached) continue;
        LIST_EACH (link, m->any[kind]->pushes) reach(m, link->target);
    }
}

static void explore_all(Modes *m) {
    uint32_t explored = 0, game_links = 0, seen = 0;
    explore(m, m->boot);
    explore(m, m->theme);
    do {
        while (explored < m->reached.count) {
            Code *mode = m->reached.items[explored++];
            if (mode->mode) explore(m, mode);
        }
        if (game_links < m->game->links.count) explore(m, m->game);
        game_links = m->game->links.count;
        complete_stand_ins(m, &seen);
        /* The standard pages open whatever `standard` hands them. */
        while (m->uses_standard && m->mentioned.count) reach(m, LIST_POP(m->mentioned));
    } while (explored < m->reached.count);
}

static void report_unreached(Modes *m, const Def *boot) {
    LIST_EACH (each, m->trace.all) {
        const Code *code = *each;
        if (!code->def || !code->mode || code->mode == MODE_VIEW || code->is_used) continue;
        diag_report(m->diags, W6001, code->span, "nothing that the player can reach opens %s",
                    describe_mode(m, code));
    }
    if (m->starts_game) return;
    Span view = m->game->links.count ? m->game->links.items[0].span : boot->name.span;
    diag_help(diag_report(m->diags, W6001, view, "the game is never started"),
              "have a page call `nav::start` or `nav::load`");
}

static void report_shut_in(Modes *m) {
    if (m->binds_back) return;
    LIST_EACH (mode, m->shut_in) {
        diag_help(diag_report(m->diags, E6003, (*mode)->span, "the player cannot leave %s",
                              describe_mode(m, *mode)),
                  "give it a button that calls `nav::back()`, or bind an input to `Action::Back`");
    }
}

/* A depth-first search, which reports each push that leads back into the path. */
static void report_cycles_from(Modes *m, Code *first) {
    typedef struct {
        Code *mode;
        uint32_t next;
        Span entered_at;
    } Visit;
    LIST(Visit) path = {0};
    first->cycle_search = PROGRESS_UNDERWAY;
    LIST_PUSH(path, (Visit){.mode = first});
    while (path.count) {
        Visit *top = &LIST_LAST(path);
        if (top->next == top->mode->pushes.count) {
            LIST_POP(path).mode->cycle_search = PROGRESS_DONE;
            continue;
        }
        Link push = top->mode->pushes.items[top->next++];
        /* A stand-in has no place in the source. */
        Span span = push.span.start ? push.span : top->entered_at;
        if (push.target->cycle_search == PROGRESS_UNDERWAY) {
            const Code *again = push.target->mode ? push.target : top->mode;
            diag_help(diag_report(m->diags, W6004, span,
                                  "this can open %s above itself, so the stack can grow for ever",
                                  describe_mode(m, again)),
                      "return with `nav::back()`, or show the pages as tabs of one mode");
        } else if (push.target->cycle_search == PROGRESS_NONE) {
            push.target->cycle_search = PROGRESS_UNDERWAY;
            LIST_PUSH(path, (Visit){push.target, .entered_at = span});
        }
    }
    LIST_FREE(path);
}

static Code *empty_code(Modes *m) {
    return arena_copy(&m->trace.arena, &(Code){.is_traced = true}, sizeof(Code));
}

static Code *caller_of(Modes *m, Def *def) {
    Code *caller = empty_code(m);
    if (def)
        LIST_ADD(&m->trace.arena, caller->links,
                 (Link){LINK_CALLS, def->name.span, .target = code_of(&m->trace, def)});
    return caller;
}

void check_modes(Sema *sema) {
    Types *types = sema->types;
    Def *boot = find_main(types);
    Modes m = {.trace.sema = sema,
               .diags = types->diags,
               .starts_game = !boot,
               .binds_back = !boot,
               .uses_standard = !boot};
    LIST_EACH (def, types->names->defs) {
        if (!(*def)->is_std && (*def)->kind == DEF_FUNCTION &&
            mode_of_signature(def_type(types, *def)))
            code_of(&m.trace, *def);
    }
    if (boot || m.trace.all.count) {
        m.boot = caller_of(&m, boot);
        m.theme = caller_of(&m, find_customizer(types));
        m.game = empty_code(&m);
        for (ModeKind kind = 0; kind < MODE_COUNT; kind++) m.any[kind] = empty_code(&m);
        explore_all(&m);
        report_unreached(&m, boot);
        report_shut_in(&m);
        LIST_EACH (mode, m.reached) {
            if ((*mode)->mode && !(*mode)->cycle_search) report_cycles_from(&m, *mode);
        }
    }
    map_free(&m.trace.by_def);
    arena_destroy(&m.trace.arena);
}
