/* The overview, the flowchart, a page for each scene, and the storyboard. */

#include "base/sort.h"
#include "cli/report/report.h"

static Span span_of(const Report *r, uint32_t site) {
    return r->game->runtime->vm->program.sites.items[site].span;
}

static void add_shot(Report *r, const Shot *shot) {
    const ReportStep *step = &r->steps[shot->site];
    HTML(r, "<figure>");
    html_picture(r, shot->picture);
    HTML(r, "<figcaption>");
    if (*step->who) html_element(r, "b dir=auto", step->who);
    html_element(r, "p dir=auto", step->words);
    html_place(r, span_of(r, shot->site));
    HTML(r, "</figcaption></figure>\n");
}

static int compare_shots(const void *left, const void *right) {
    uint64_t a = map_pair(((const Shot *)left)->site, ((const Shot *)left)->picture);
    uint64_t b = map_pair(((const Shot *)right)->site, ((const Shot *)right)->picture);
    return (a > b) - (a < b);
}

void report_scenes(Report *r) {
    enum { SHOT_LIMIT = 1000 };
    page_begin(r, "flowchart.html", "Flowchart");
    draw_story_chart(r);
    page_end(r, "flowchart.html");
    for (uint32_t i = 0; i < r->scenes.count; i++) {
        const ReportScene *scene = &r->scenes.items[i];
        page_begin(r, "flowchart.html", scene->name);
        HTML(r, "<p class=lead>%s, %s, %s. ", counted(r, scene->lines, "line"),
             counted(r, scene->words, "word"), counted(r, scene->choices, "choice"));
        html_place(r, span_of(r, scene->steps.items[0]));
        HTML(r, "</p>\n");
        draw_scene_chart(r, i);
        if (scene->shots.count) {
            LIST_SORT(scene->shots, compare_shots);
            HTML(r, "<h2>Where the picture changes</h2><div class=board>\n");
            for (uint32_t at = 0; at < MIN(scene->shots.count, SHOT_LIMIT); at++)
                add_shot(r, &scene->shots.items[at]);
            HTML(r, "</div>\n");
        }
        if (scene->shots.count > SHOT_LIMIT)
            HTML(r, "<p class=note>These are the first %d changes.</p>", SHOT_LIMIT);
        page_end(r, str_format(&r->arena, "scene-%u.html", i + 1));
    }
}

static const char *board_file(Report *r, uint32_t page) {
    return page ? str_format(&r->arena, "storyboard-%u.html", page + 1) : "storyboard.html";
}

static void add_pager(Report *r, uint32_t current) {
    if (r->picture_count <= BOARD_PAGE_SIZE) return;
    HTML(r, "<p class=pager>");
    for (uint32_t page = 0; page * BOARD_PAGE_SIZE < r->picture_count; page++)
        HTML(r, "<a href=\"%s\"%s>%u</a>", board_file(r, page),
             page == current ? " aria-current=page" : "", page + 1);
    HTML(r, "</p>\n");
}

static void write_board_page(Report *r, uint32_t page, const Shot *shots, uint32_t count) {
    page_begin(r, "storyboard.html", "Storyboard");
    HTML(r, "<p class=lead>%s, each in a scene that shows it.</p>\n",
         counted(r, r->picture_count, "distinct screen"));
    if (r->has_more_screens || !r->screen_limit)
        HTML(r, "<p class=note>Drawing stopped after %s; <code>--screens</code> sets that.</p>\n",
             counted(r, r->screen_limit, "screen"));
    add_pager(r, page);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t scene = r->steps[shots[i].site].scene;
        if (!i || scene != r->steps[shots[i - 1].site].scene) {
            HTML(r, "%s<h2>", i ? "</div>" : "");
            html_scene_link(r, scene);
            HTML(r, "</h2><div class=board>\n");
        }
        add_shot(r, &shots[i]);
    }
    if (count) HTML(r, "</div>\n");
    add_pager(r, page);
    page_end(r, board_file(r, page));
}

void report_storyboard(Report *r) {
    Shot *shots = ARENA_ARRAY(&r->arena, Shot, r->picture_count + 1);
    uint32_t count = 0;
    LIST_EACH (scene, r->scenes) {
        LIST_EACH (shot, scene->shots) {
            if (shot->is_first) shots[count++] = *shot;
        }
    }
    for (uint32_t at = 0; !at || at < count; at += BOARD_PAGE_SIZE)
        write_board_page(r, at / BOARD_PAGE_SIZE, shots + at, MIN(count - at, BOARD_PAGE_SIZE));
}

static void add_tile(Report *r, const char *file, uint64_t number, const char *noun) {
    HTML(r, "<a href=\"%s\">", file);
    html_number(r, "b", number);
    HTML(r, "%s%s</a>", noun, number == 1 ? "" : "s");
}

static void add_missed(Report *r) {
    enum { NAMED_STEPS = 200 };
    if (!r->missed.count) return;
    HTML(r, "<h2>Not in this report</h2><p>%s: %s.</p><p class=places>",
         counted(r, r->missed.count, "step"),
         r->is_complete ? "no playthrough reaches them"
                        : "no route was found, though some may have one");
    for (uint32_t i = 0; i < MIN(r->missed.count, NAMED_STEPS); i++)
        html_place(r, span_of(r, r->missed.items[i]));
    HTML(r, "%s</p>\n", r->missed.count > NAMED_STEPS ? "…" : "");
}

void report_overview(Report *r) {
    uint64_t lines = 0, words = 0, choices = 0;
    LIST_EACH (scene, r->scenes) {
        lines += scene->lines;
        words += scene->words;
        choices += scene->choices;
    }
    page_begin(r, "index.html", r->game->project.name);
    HTML(r, "<div class=tiles>");
    add_tile(r, "flowchart.html", r->scenes.count, "scene");
    add_tile(r, "flowchart.html", choices, "choice");
    add_tile(r, "endings.html", r->endings.count, "ending");
    add_tile(r, "storyboard.html", r->picture_count, "screen");
    add_tile(r, "counts.html", lines, "line");
    add_tile(r, "counts.html", words, "word");
    add_tile(r, "warnings.html", r->game->diags.list.count, "diagnostic");
    HTML(r, "</div>\n<h2>Scenes</h2><div class=board>\n");
    for (uint32_t i = 0; i < r->scenes.count; i++) {
        const ReportScene *scene = &r->scenes.items[i];
        HTML(r, "<a class=card href=\"scene-%u.html\">", i + 1);
        html_picture(r, scene->picture);
        html_element(r, "b", scene->name);
        HTML(r, "<small>%s, %s</small></a>\n", counted(r, scene->lines, "line"),
             counted(r, scene->choices, "choice"));
    }
    HTML(r, "</div>\n");
    add_missed(r);
    page_end(r, "index.html");
}
