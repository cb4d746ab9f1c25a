#include "story/narrative.h"

/* An Arm is the step's number above the row's. A menu has at most its arms and CUE_LIMIT more. */
enum { ROW_BITS = 24 };

NarrativeLine narrative_words(const Narrative *narrative) {
    Step step = narrative->story->step;
    return (NarrativeLine){step.who, step.text, step.voice};
}

bool narrative_line(const Narrative *narrative, NarrativeLine *line) {
    if (narrative->story->status != STORY_AT_LINE) return false;
    *line = narrative_words(narrative);
    return true;
}

bool narrative_menu(const Narrative *narrative, NarrativeMenu *menu) {
    const Story *story = narrative->story;
    if (story->status != STORY_AT_CHOICE) return false;
    *menu = (NarrativeMenu){story->menu.count, story->menu_align, narrative_words(narrative)};
    return true;
}

MenuArm narrative_menu_arm(const Narrative *narrative, uint32_t row) {
    const Story *story = narrative->story;
    if (story->status != STORY_AT_CHOICE || row >= story->menu.count) return (MenuArm){0};
    const MenuRow *shown = &story->menu.items[row];
    return (MenuArm){shown->label, shown->is_enabled ? story->steps_shown << ROW_BITS | row : 0};
}

static Value screen_property(const Story *story, Property property) {
    return owner_get(&story->runtime->stage,
                     owners_find(screen_owners(story->screen), WHOLE_SCREEN),
                     property_key(property, 0));
}

HudState narrative_hud(const Narrative *narrative) {
    enum { VISIBILITY_SHOWN };
    const Story *story = narrative->story;
    Value side = screen_property(story, PROPERTY_SIDE_IMAGE);
    return (HudState){
        value_tag(screen_property(story, PROPERTY_TEXT_WINDOW)) == VISIBILITY_SHOWN,
        value_tag(screen_property(story, PROPERTY_QUICK_MENU)) == VISIBILITY_SHOWN,
        value_tag(side) == CONTENT_IMAGE ? value_field(side, 0) : VALUE_NONE,
    };
}

PlayMode narrative_mode(const Narrative *narrative) {
    return narrative->mode;
}

void narrative_set_mode(Narrative *narrative, PlayMode mode) {
    narrative->mode = mode;
}

void narrative_advance(Narrative *narrative) {
    narrative->request = (NarrativeRequest){REQUEST_ADVANCE, 0};
}

void narrative_select(Narrative *narrative, Arm arm) {
    uint32_t row = (uint32_t)(arm & ((1u << ROW_BITS) - 1));
    if (arm && narrative_menu_arm(narrative, row).arm == arm)
        narrative->request = (NarrativeRequest){REQUEST_SELECT, row};
}

NarrativeRequest narrative_take_request(Narrative *narrative) {
    NarrativeRequest request = narrative->request;
    narrative->request = (NarrativeRequest){0};
    return request;
}
