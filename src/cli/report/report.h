/* What the parts of `butai report` share: what playing the story has shown, and the site that is
 * being written. All of a Report's lists grow in its arena. */
#pragma once

#include "base/install.h"
#include "cli/game.h"
#include "story/story.h"
#include "text/word_count.h"

enum { ENDING_LIMIT = 200, SCREEN_LIMIT = 20000, BOARD_PAGE_SIZE = 120 };

/* A way on from a step that some playthrough took. */
typedef struct {
    uint32_t to; /* A site or, if `ends`, an ending. */
    bool ends;
    uint32_t arm; /* In `arms`, plus one; zero after a line. */
} Link;

typedef struct {
    const char *label;
    uint32_t times_taken;
} ReportArm;

/* A step with a picture that the one before did not have. Pictures are numbered from 1. */
typedef struct {
    uint32_t site, picture;
    bool is_first; /* Of that picture. */
} Shot;

/* A way into a scene, from another. */
typedef struct {
    uint32_t scene, site;
} Arrival;

/* Its words and picture are those of the first visit. */
typedef struct {
    bool is_reached, is_start;
    bool is_charted; /* One that only stages is not: it has no scene, and links pass over it. */
    uint32_t scene, picture, ways_in, word_count;
    const char *who, *words; /* Empty if there are none. */
    LIST(Link) links;
} ReportStep;

typedef struct {
    const char *name;
    IndexList steps; /* Those that are charted, in the order of the source. */
    LIST(Shot) shots;
    LIST(Arrival) arrivals;
    uint32_t first_site; /* That was met. */
    uint32_t lines, words, choices, picture;
} ReportScene;

typedef struct {
    const char *speaker;
    uint64_t lines, words, characters;
} LineTally;

/* A step that a route passes, in the terms of a Route. */
typedef struct {
    uint32_t decisions, site, visits;
} RouteEnd;

typedef struct {
    const char *name;
    Route route;        /* The one with the fewest decisions. On the heap. */
    RouteEnd last_seen; /* By a player. Steps that only stage may follow. */
    uint32_t picture;
    /* On that route, once its page is written. */
    LineTally tally;
    uint64_t choices;
} ReportEnding;

typedef struct {
    Game *game;
    Arena arena;
    WordCounter *counter;
    /* survey.c */
    ReportStep *steps; /* By site. */
    LIST(ReportScene) scenes;
    LIST(ReportArm) arms;
    LIST(ReportEnding) endings;
    IndexList missed; /* The sites that are not reached. */
    bool is_complete; /* Those are proved unreachable. */
    bool has_more_endings;
    /* pictures.c */
    struct Player *player;
    uint32_t screen_limit, screens_drawn, picture_count;
    bool has_more_screens;
    Map by_screen, by_pixels;
    Buffer gpu_failure;
    /* html.c */
    Install install;
    Buffer page;
    bool has_events;
} Report;

/* survey.c: plays the story until every reachable step and every arm on offer has been seen. */
void report_survey(Report *r);

/* pictures.c. Without a screen limit there are no pictures, and each is numbered 0. */
void pictures_open(Report *r);
void pictures_close(Report *r);
/* The thumbnail of the story's screen. It is written if it is new. */
uint32_t picture_of(Report *r, const Story *story);
/* A larger one, for the file `name`. Returns the hash of its pixels, or 0. */
uint64_t picture_write_large(Report *r, const Story *story, const char *name);

/* html.c. Nothing of the game's may go into a format: it goes through html_text. */
#define HTML(r, ...) buffer_format(&(r)->page, __VA_ARGS__)
void html_text(Report *r, Str text);
/* An element with only text in it. `tag` may have attributes. */
void html_element(Report *r, const char *tag, const char *text);
/* The same for a number, with its thousands parted. */
void html_number(Report *r, const char *tag, uint64_t number);
void html_place(Report *r, Span span);
void html_picture(Report *r, uint32_t picture);
void html_scene_link(Report *r, uint32_t scene);
/* `section` is the file that the menu marks. */
void page_begin(Report *r, const char *section, const char *title);
void page_end(Report *r, const char *file);
void report_write_file(Report *r, const char *name, Str contents);
/* Such as "1 line" or "20 lines", in the arena. */
const char *counted(Report *r, uint64_t number, const char *noun);

/* counts.c: lines by their speakers. A zeroed one is empty, and writing it as a table frees it. */
typedef struct {
    Interner speakers;
    LIST(LineTally) rows;
    LineTally total;
} Tallies;

void tallies_add(Tallies *tallies, Str speaker, uint32_t words, Str line);
void tallies_write(Report *r, Tallies *tallies);

/* flow.c */
void draw_story_chart(Report *r);
void draw_scene_chart(Report *r, uint32_t scene);

/* Each writes its pages. Scenes come before the storyboard, and endings before the counts. */
void report_scenes(Report *r);
void report_storyboard(Report *r);
void report_endings(Report *r);
void report_warnings(Report *r);
void report_counts(Report *r);
void report_overview(Report *r);
/* It comes first: it sets `has_events`, and writes nothing if there is no sheet. */
void report_events(Report *r);
