/* A walkthrough to each ending, and both pictures of each W5004. */
#include "cli/report/report.h"
#include "cli/walkthrough.h"

static void add_command(Report *r, const char *command, const char *route) {
    HTML(r, "<details><summary>Play this route</summary>");
    html_element(r, "pre", str_format(&r->arena, "butai %s --route %s", command, route));
    HTML(r, "</details>\n");
}

static void add_turn(Report *r, const Turn *turn) {
    HTML(r, "<tr><td>");
    bool is_step = turn->kind != TURN_START && r->steps[turn->site].is_charted;
    if (is_step) html_scene_link(r, r->steps[turn->site].scene);
    HTML(r, "<td>");
    if (is_step && turn->kind == TURN_CHOICE && *r->steps[turn->site].words)
        html_element(r, "small dir=auto", r->steps[turn->site].words);
    html_element(r, "p class=turn",
                 turn->kind == TURN_ARRIVAL ? "read on to the end" : turn->words);
    HTML(r, "<td>");
    html_place(r, turn->span);
    HTML(r, "\n");
}

static void write_ending(Report *r, uint32_t number) {
    ReportEnding *ending = &r->endings.items[number];
    Arena arena = {0};
    Walkthrough way = walk_through(r->game, &ending->route, &arena);
    Tallies tallies = {0};
    LIST_EACH (site, way.shown) {
        const ReportStep *step = &r->steps[*site];
        if (!step->is_reached || !*step->words) continue;
        tallies_add(&tallies, str_from(step->who), step->word_count, str_from(step->words));
    }
    LIST_EACH (turn, way.turns) ending->choices += turn->kind == TURN_CHOICE;
    ending->tally = tallies.total;
    page_begin(r, "endings.html", ending->name);
    HTML(r, "<p class=lead>The shortest route that was found: %s and %s.</p>\n<div class=hero>",
         counted(r, ending->choices, "choice"), counted(r, ending->tally.lines, "line"));
    html_picture(r, ending->picture);
    HTML(r, "</div>");
    Route played = ending->route;
    played.decisions.count = ending->last_seen.decisions;
    played.site = ending->last_seen.site;
    played.visits = ending->last_seen.visits;
    Buffer route = {0};
    route_format(&r->game->runtime->vm->program, &played, &route);
    if (played.visits) add_command(r, "run", route.data);
    buffer_free(&route);
    HTML(r, "<h2>Walkthrough</h2><table><thead><tr><th>Scene<th>What to do<th>Where<tbody>\n");
    LIST_EACH (turn, way.turns) add_turn(r, turn);
    HTML(r, "</table>\n<h2>Who speaks on this route</h2>");
    tallies_write(r, &tallies);
    page_end(r, str_format(&arena, "ending-%u.html", number + 1));
    arena_destroy(&arena);
}

void report_endings(Report *r) {
    for (uint32_t i = 0; i < r->endings.count; i++) write_ending(r, i);
    page_begin(r, "endings.html", "Endings");
    HTML(r, "<p class=lead>%s.</p>\n",
         r->endings.count ? "Open one for its walkthrough" : "No playthrough came to an end");
    if (r->has_more_endings) HTML(r, "<p class=note>These are the first %d.</p>\n", ENDING_LIMIT);
    HTML(r, "<div class=board>\n");
    for (uint32_t i = 0; i < r->endings.count; i++) {
        const ReportEnding *ending = &r->endings.items[i];
        HTML(r, "<a class=card href=\"ending-%u.html\">", i + 1);
        html_picture(r, ending->picture);
        html_element(r, "b", ending->name);
        HTML(r, "<small>%s, %s</small></a>\n", counted(r, ending->choices, "choice"),
             counted(r, ending->tally.lines, "line"));
    }
    HTML(r, "</div>\n");
    page_end(r, "endings.html");
}

/* Returns the hash of the picture, or 0 if there is none. */
static uint64_t add_way(Report *r, const char *text, const char *file, const char *caption) {
    Runtime *runtime = r->game->runtime;
    Route route;
    uint64_t pixels = 0;
    if (!route_parse(&runtime->vm->program, str_from(text), &route) && r->player) {
        Story *story = story_create(runtime, &(StoryDesc){.guide = &route});
        while (story_follow(story) == GUIDE_ONWARD) continue;
        if (story_is_at_step(story)) pixels = picture_write_large(r, story, file);
        story_destroy(story);
        runtime_discard_writes(runtime);
    }
    route_free(&route);
    HTML(r, "<figure>");
    if (pixels) HTML(r, "<img loading=lazy alt=\"%s\" src=\"%s\">", caption, file);
    HTML(r, "<figcaption><b>%s</b>", caption);
    add_command(r, "run", text);
    HTML(r, "</figcaption></figure>\n");
    return pixels;
}

static void add_both_ways(Report *r, const Diagnostic *diag, uint32_t number) {
    uint64_t pixels[2];
    HTML(r, "<div class=pair>");
    for (uint32_t i = 0; i < 2; i++)
        pixels[i] = add_way(r, diag->routes.items[i],
                            str_format(&r->arena, "pictures/way-%u-%u.jpg", number, i + 1),
                            i ? "The second way" : "The first way");
    HTML(r, "</div>");
    if (pixels[0] && pixels[0] == pixels[1])
        HTML(r, "<p class=note>The two look alike: what differs is heard, hidden, or part of the "
                "text window.</p>");
}

static void add_diagnostic(Report *r, const Diagnostic *diag, uint32_t number) {
    HTML(r, "<article class=%s><h2><code>%s</code> ",
         diag_is_error(diag->code) ? "error" : "warning", diag_code_name(diag->code));
    html_text(r, str_from(diag->message));
    HTML(r, "</h2><p>");
    html_place(r, diag->span);
    if (diag->label) html_element(r, "span class=label", diag->label);
    HTML(r, "</p>\n");
    if (diag->code == W5004 && diag->routes.count >= 2)
        add_both_ways(r, diag, number);
    else if (diag->routes.count)
        add_command(r, "play", diag->routes.items[0]);
    HTML(r, "<ul>");
    LIST_EACH (note, diag->notes) {
        HTML(r, "<li>");
        html_element(r, "span", note->message);
        html_place(r, note->span);
    }
    HTML(r, "</ul></article>\n");
}

void report_warnings(Report *r) {
    Diagnostics *diags = &r->game->diags;
    diag_sort(diags);
    page_begin(r, "warnings.html", "Warnings");
    HTML(r, "<p class=lead><code>butai check</code> gives %s%s.</p>\n",
         diags->overflowed ? "more than these " : "", counted(r, diags->list.count, "diagnostic"));
    /* Drawing may add to the list. */
    for (uint32_t i = 0; i < diags->list.count; i++) add_diagnostic(r, diags->list.items[i], i + 1);
    page_end(r, "warnings.html");
}
