/* Who is doing what, and who waits for whom, in words. */
#include "actor/troupe.h"
#include "vm/text.h"

enum { TOLD_ERRANDS = 40 };

static void add_actor(const Troupe *troupe, uint32_t actor, Buffer *out) {
    text_flatten(actor_name(troupe->repertoire, actor), out);
}

static void add_task(const Troupe *troupe, const Errand *errand, Buffer *out) {
    const Function *task =
        troupe->repertoire->vm->program.functions.items[errand_deed(troupe, errand)->task];
    buffer_format(out, task->is_closure ? "a closure" : "`%s`", function_short_name(task));
    buffer_format(out, errand->level == IDLE_LEVEL ? " while idle" : " at level %u", errand->level);
}

static void add_awaited(const Troupe *troupe, uint32_t actor, uint32_t ticket, Buffer *out) {
    buffer_add(out, str_from("waits for "));
    add_actor(troupe, actor, out);
    buffer_add(out, str_from(" to finish "));
    EACH_ERRAND (errand, troupe, actor) {
        if (errand->ticket == ticket) add_task(troupe, errand, out);
    }
    if (troupe_position(troupe, actor, ticket) == 1) return;
    buffer_add(out, str_from(", which is behind "));
    add_task(troupe, troupe_top(troupe, actor), out);
}

static void add_errand(const Troupe *troupe, uint32_t actor, const Errand *errand, bool waits,
                       Buffer *out) {
    add_actor(troupe, actor, out);
    buffer_add(out, str_from(", in "));
    add_task(troupe, errand, out);
    buffer_add(out, str_from(", "));
    if (waits)
        add_awaited(troupe, deed_job(errand_deed(troupe, errand), actor).actor, errand->awaited,
                    out);
}

static bool add_story(Troupe *troupe, Buffer *out) {
    if (!troupe_story_waits(troupe)) return false;
    buffer_add(out, str_from("the story "));
    if (troupe->story.joins)
        buffer_add(out, str_from("waits for every task to finish"));
    else
        add_awaited(troupe, troupe->story.actor, troupe->story.ticket, out);
    return true;
}

/* A task that never ends may wait again and again, but then for ever newer tickets. */
static bool waits_for_ever(Troupe *troupe, uint32_t actor, Errand *errand, uint32_t old_ticket) {
    return troupe_errand_waits(troupe, actor, errand) && errand->awaited <= old_ticket;
}

static Span first_wait(Troupe *troupe, uint32_t old_ticket, Span otherwise) {
    for (uint32_t actor = 0; actor < troupe->repertoire->actors.count; actor++) {
        EACH_ERRAND (errand, troupe, actor) {
            if (waits_for_ever(troupe, actor, errand, old_ticket))
                return errand_deed(troupe, errand)->span;
        }
    }
    return otherwise;
}

Diagnostic *troupe_report_deadlock(Troupe *troupe, Diagnostics *diags, Span story) {
    Random random = random_seeded(1);
    troupe_run_down(troupe, &random);
    uint32_t old_ticket = troupe->last_ticket, told = 0;
    troupe_run_down(troupe, &random);
    Diagnostic *diag = diag_report(diags, E8201, first_wait(troupe, old_ticket, story),
                                   "deadlock: this wait never ends");
    Buffer words = {0};
    bool is_endless = false;
    for (uint32_t actor = 0; actor < troupe->repertoire->actors.count; actor++) {
        EACH_ERRAND (errand, troupe, actor) {
            bool waits = waits_for_ever(troupe, actor, errand, old_ticket);
            bool runs = errand == troupe_top(troupe, actor) && errand->level != IDLE_LEVEL;
            if ((!waits && !runs) || told++ >= TOLD_ERRANDS) continue;
            is_endless |= !waits;
            add_errand(troupe, actor, errand, waits, &words);
            diag_note(diag, errand_deed(troupe, errand)->span, "%s%s", words.data,
                      waits ? "" : "is kept busy for ever");
            buffer_truncate(&words, 0);
        }
    }
    if (story.start && add_story(troupe, &words)) diag_note(diag, story, "%s", words.data);
    diag_help(diag, is_endless
                        ? "make what never ends the actor's `idle` task, or do not wait for it"
                        : "make one of these requests more urgent than the task that it "
                          "is behind, or use `req`, which does not wait");
    buffer_free(&words);
    return diag;
}

static const char *activity(const Troupe *troupe, uint32_t actor, const Errand *errand) {
    static const char *const ACTIONS[DEED_END + 1] = {
        [DEED_WAIT] = "pauses", [DEED_MOVE] = "walks", [DEED_GLIDE] = "glides",
        [DEED_HOP] = "hops",    [DEED_POSE] = "poses", [DEED_PLAY_SOUND] = "plays a sound",
        [DEED_SAY] = "speaks"};
    const char *action = ACTIONS[errand_deed(troupe, errand)->kind];
    if (errand->awaited) return "";
    if (!errand->has_begun) return "waits its turn";
    return errand != troupe_top(troupe, actor) ? "is interrupted" : action ? action : "runs";
}

void troupe_describe(Troupe *troupe, Sources *sources, Buffer *out) {
    uint32_t told = 0;
    if (add_story(troupe, out)) buffer_add_char(out, '\n');
    for (uint32_t actor = 0; actor < troupe->repertoire->actors.count; actor++) {
        EACH_ERRAND (errand, troupe, actor) {
            if (told++ >= TOLD_ERRANDS) continue;
            add_errand(troupe, actor, errand, troupe_errand_waits(troupe, actor, errand), out);
            Location at = sources_locate(sources, errand_deed(troupe, errand)->span);
            buffer_format(out, "%s (%s:%u)\n", activity(troupe, actor, errand), at.file, at.line);
        }
    }
    if (told > TOLD_ERRANDS) buffer_format(out, "and %u more\n", told - TOLD_ERRANDS);
    if (!told) buffer_add(out, str_from("no actor has anything to do\n"));
    buffer_truncate(out, out->size - 1);
}
