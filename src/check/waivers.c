#include "check/waivers.h"

void waivers_begin(const CheckDesc *desc) {
    desc->runtime->stage.is_checking = true;
}

/* After an error or an open question, a warning may be missing only because nobody looked. */
static bool everything_was_asked(const Findings *findings) {
    const Diagnostics *diags = findings->desc->diags;
    if (diags->error_count || diags->overflowed || findings->undecided.count) return false;
    LIST_EACH (diag, diags->list) {
        if ((*diag)->code == W5007) return false;
    }
    LIST_EACH (waiver, diags->waivers) {
        if (waiver->code == W5007 && map_get(&diags->used_waivers, waiver->span.start))
            return false;
    }
    return true;
}

void waivers_finish(const Findings *findings) {
    Diagnostics *diags = findings->desc->diags;
    Stage *stage = &findings->desc->runtime->stage;
    stage->is_checking = false;
    if (!everything_was_asked(findings)) return;
    LIST_EACH (waiver, diags->waivers) {
        if (waiver->is_dormant || map_get(&diags->used_waivers, waiver->span.start)) continue;
        diag_suggest(diag_report(diags, W5016, waiver->span, "there is no %s here to waive",
                                 diag_code_name(waiver->code)),
                     waiver->span, "", "remove the waiver");
    }
    for (uint32_t i = 0; i < stage->variations.count; i++) {
        if (variation_is_needed(stage, i)) continue;
        diag_help(diag_report(diags, W5016, stage->variations.items[i].span,
                              "this `may_vary` covers no difference between screens"),
                  "remove it, so that the property is checked again");
    }
}
