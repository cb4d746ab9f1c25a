/* The two flowcharts: of the whole story, by scenes, and of one scene, by runs of lines. */
#include <math.h>

#include "cli/report/chart.h"
#include "cli/report/report.h"

enum {
    EVERY_CHOICE_LIMIT = 40, /* A longer story's chart has only the choices that decide a scene. */
    VIEW_WIDTH = 1180,       /* Of the window that the whole of a chart is fitted to. */
    VIEW_HEIGHT = 640,
};

typedef enum {
    BOX_START,
    BOX_SCENE,
    BOX_ORIGIN,
    BOX_LINES,
    BOX_CHOICE,
    BOX_ARM,
    BOX_ENDING
} BoxKind;

static const struct {
    const char *style;
    int width, height;
} LOOKS[] = {
    [BOX_START] = {"start", 84, 28},    [BOX_SCENE] = {"scene", 264, 66},
    [BOX_ORIGIN] = {"scene", 264, 66},  [BOX_LINES] = {"lines", 300, 66},
    [BOX_CHOICE] = {"choice", 264, 58}, [BOX_ARM] = {"arm", 180, 42},
    [BOX_ENDING] = {"ending", 264, 66},
};

/* `item` is a scene, a site, an arm or an ending. */
typedef struct {
    BoxKind kind;
    uint32_t item;
} Box;

typedef struct {
    Report *report;
    Chart chart;
    LIST(Box) boxes; /* One for each node. */
    Map by_item;
    /* For the chart of the story, by site. */
    bool *is_shown;
    uint32_t *walked_in, walk;
} Flow;

static uint32_t box_of(Flow *f, BoxKind kind, uint32_t item) {
    uint64_t key = map_pair(kind, item);
    if (!map_get(&f->by_item, key)) {
        LIST_ADD(&f->chart.arena, f->boxes, (Box){.kind = kind, .item = item});
        map_put(&f->by_item, key, chart_add(&f->chart, LOOKS[kind].width, LOOKS[kind].height) + 1);
    }
    return (uint32_t)map_get(&f->by_item, key) - 1;
}

static const Site *site_of(const Report *r, uint32_t site) {
    return &r->game->runtime->vm->program.sites.items[site];
}

static bool is_choice(const Report *r, uint32_t site) {
    return site_of(r, site)->kind == SITE_CHOICE;
}

static bool leaves(const Report *r, uint32_t scene, const Link *link) {
    return link->ends || r->steps[link->to].scene != scene;
}

/* Whether the step's box goes on to the next step too. */
static bool runs_on(const Report *r, uint32_t site) {
    const ReportStep *step = &r->steps[site];
    if (is_choice(r, site) || step->links.count != 1 || leaves(r, step->scene, step->links.items))
        return false;
    uint32_t next = step->links.items->to;
    return !is_choice(r, next) && r->steps[next].ways_in == 1 && !r->steps[next].is_start;
}

static uint32_t count_lines(const Report *r, uint32_t site) {
    for (uint32_t lines = 0;; site = r->steps[site].links.items->to) {
        lines += *r->steps[site].words != '\0';
        if (!runs_on(r, site)) return lines;
    }
}

static void write_box(Report *r, const Box *box, const char *position) {
    const char *title = "Start", *remark = "", *page = NULL;
    uint32_t picture = 0;
    if (box->kind == BOX_SCENE || box->kind == BOX_ORIGIN) {
        const ReportScene *scene = &r->scenes.items[box->item];
        page = "scene", title = scene->name, picture = scene->picture;
        remark = counted(r, scene->lines, "line");
        if (scene->choices)
            remark = str_format(&r->arena, "%s, %s", remark, counted(r, scene->choices, "choice"));
    } else if (box->kind == BOX_ENDING) {
        const ReportEnding *ending = &r->endings.items[box->item];
        page = "ending", title = ending->name, picture = ending->picture, remark = "Ending";
    } else if (box->kind == BOX_ARM) {
        title = r->arms.items[box->item].label;
    } else if (box->kind != BOX_START) {
        const ReportStep *step = &r->steps[box->item];
        Location at = sources_locate(&r->game->sources, site_of(r, box->item)->span);
        bool is_lines = box->kind == BOX_LINES;
        uint32_t lines = is_lines ? count_lines(r, box->item) : 0;
        title = *step->words                   ? step->words
                : site_of(r, box->item)->waits ? "(actors' event)"
                : is_lines                     ? "(no words)"
                                               : "Choice";
        picture = is_lines ? step->picture : 0;
        remark = str_format(&r->arena, "%s%s%s:%u", lines ? counted(r, lines, "line") : "",
                            lines ? " from " : "", path_name(at.file), at.line);
    }
    HTML(r, "<a class=\"box %s\" style=\"%s\" title=\"", LOOKS[box->kind].style, position);
    html_text(r, str_from(title));
    HTML(r, "\"");
    if (page) HTML(r, " href=\"%s-%u.html\"", page, box->item + 1);
    HTML(r, ">");
    html_picture(r, picture);
    HTML(r, "<span>");
    html_element(r, "b dir=auto", title);
    if (*remark) html_element(r, "small", remark);
    HTML(r, "</span></a>\n");
}

static void write_zoom(Report *r, const Chart *chart) {
    static const int PERCENTS[] = {25, 50, 75, 100, 150};
    int usual = chart->width * 0.75 > VIEW_WIDTH ? 50 : chart->width > VIEW_WIDTH ? 75 : 100;
    HTML(r,
         "<section class=chart style=\"--w:%.0fpx;--h:%.0fpx;--whole:%f\">"
         "<div class=zoom role=radiogroup aria-label=Zoom>"
         "<label><input type=radio name=zoom value=whole>Whole</label>",
         chart->width, chart->height,
         fmin(1, fmin(VIEW_WIDTH / fmax(chart->width, 1), VIEW_HEIGHT / chart->height)));
    for (size_t i = 0; i < COUNT_OF(PERCENTS); i++)
        HTML(r, "<label><input type=radio name=zoom value=%d%s>%d%%</label>", PERCENTS[i],
             PERCENTS[i] == usual ? " checked" : "", PERCENTS[i]);
    HTML(r, "</div>\n");
}

static void finish_chart(Flow *f) {
    Report *r = f->report;
    Chart *chart = &f->chart;
    chart_lay_out(chart);
    write_zoom(r, chart);
    HTML(r,
         "<div class=view><div class=sheet><div class=plane><svg width=%.0f height=%.0f>"
         "<marker id=tip viewBox=\"0 0 8 8\" refX=7 refY=4 markerWidth=5 markerHeight=5 "
         "orient=auto-start-reverse><polygon points=\"0,0 8,4 0,8\"/></marker>\n",
         chart->width, chart->height);
    LIST_EACH (edge, chart->edges) {
        HTML(r, "<path %s=\"url(#tip)\" d=\"",
             edge->goes_back ? "class=back marker-start" : "marker-end");
        chart_trace(chart, edge, &r->page);
        HTML(r, "\"/>\n");
    }
    HTML(r, "</svg>\n");
    for (uint32_t i = 0; i < f->boxes.count; i++) {
        const ChartNode *node = &chart->nodes.items[i];
        write_box(r, &f->boxes.items[i],
                  str_format(&chart->arena, "left:%.0fpx;top:%.0fpx;width:%dpx;height:%dpx",
                             node->x - node->width / 2.0, node->y - node->height / 2.0, node->width,
                             node->height));
    }
    HTML(r, "</div></div></div></section>\n");
    map_free(&f->by_item);
    chart_destroy(chart);
}

static uint32_t outer_box(Flow *f, const Link *link) {
    return link->ends ? box_of(f, BOX_ENDING, link->to)
                      : box_of(f, BOX_SCENE, f->report->steps[link->to].scene);
}

/* The box that a link from `box` really starts at. */
static uint32_t through_arm(Flow *f, uint32_t box, const Link *link) {
    uint32_t arm = link->arm ? box_of(f, BOX_ARM, link->arm - 1) : box;
    chart_connect(&f->chart, box, arm);
    return arm;
}

#define NO_BOX UINT32_MAX

static uint64_t exit_hash(const Report *r, const Link *link) {
    return hash_mix(link->ends ? link->to : r->steps[link->to].scene, link->ends);
}

/* Follows a link through its scene. Given a box, it connects that to each shown choice, scene and
 * ending that can come next. Without one it passes all choices, and gives a hash of the ways out.
 */
static uint64_t walk(Flow *f, uint32_t scene, Link first, uint32_t box) {
    const Report *r = f->report;
    LIST(Link) waiting = {0};
    Map exits = {0};
    uint64_t sum = 0;
    LIST_PUSH(waiting, first);
    while (waiting.count) {
        Link link = LIST_POP(waiting);
        if (leaves(r, scene, &link)) {
            if (box != NO_BOX) chart_connect(&f->chart, box, outer_box(f, &link));
            if (!map_get(&exits, exit_hash(r, &link))) sum += exit_hash(r, &link);
            map_put(&exits, exit_hash(r, &link), 1);
        } else if (box != NO_BOX && f->is_shown[link.to]) {
            chart_connect(&f->chart, box, box_of(f, BOX_CHOICE, link.to));
        } else if (f->walked_in[link.to] != f->walk) {
            f->walked_in[link.to] = f->walk;
            LIST_EACH (next, r->steps[link.to].links) LIST_PUSH(waiting, *next);
        }
    }
    LIST_FREE(waiting);
    map_free(&exits);
    return sum;
}

static bool has_several_exits(const Report *r, uint32_t scene) {
    uint64_t known = 0;
    LIST_EACH (site, r->scenes.items[scene].steps) {
        LIST_EACH (link, r->steps[*site].links) {
            if (!leaves(r, scene, link)) continue;
            if (known && known != exit_hash(r, link)) return true;
            known = exit_hash(r, link);
        }
    }
    return false;
}

static bool decides_scene(Flow *f, const ReportStep *choice) {
    uint64_t first = 0;
    LIST_EACH (link, choice->links) {
        f->walk++;
        uint64_t exits = walk(f, choice->scene, *link, NO_BOX);
        if (link == choice->links.items) first = exits;
        if (exits != first) return true;
    }
    return false;
}

static void add_scene(Flow *f, uint32_t scene, bool shows_every_choice) {
    const Report *r = f->report;
    const IndexList *sites = &r->scenes.items[scene].steps;
    bool branches = has_several_exits(r, scene);
    LIST_EACH (site, *sites)
        f->is_shown[*site] =
            is_choice(r, *site) &&
            (shows_every_choice || (branches && decides_scene(f, &r->steps[*site])));
    uint32_t box = box_of(f, BOX_SCENE, scene);
    f->walk++;
    LIST_EACH (site, *sites) {
        if (!r->steps[*site].is_start) continue;
        chart_connect(&f->chart, box_of(f, BOX_START, 0), box);
        walk(f, scene, (Link){.to = *site}, box);
    }
    LIST_EACH (arrival, r->scenes.items[scene].arrivals)
        walk(f, scene, (Link){.to = arrival->site}, box);
    LIST_EACH (site, *sites) {
        if (!f->is_shown[*site]) continue;
        LIST_EACH (link, r->steps[*site].links) {
            f->walk++;
            walk(f, scene, *link, through_arm(f, box_of(f, BOX_CHOICE, *site), link));
        }
    }
}

void draw_story_chart(Report *r) {
    uint32_t site_count = r->game->runtime->vm->program.sites.count, choices = 0;
    Flow f = {.report = r};
    f.is_shown = ARENA_ARRAY(&f.chart.arena, bool, site_count);
    f.walked_in = ARENA_ARRAY(&f.chart.arena, uint32_t, site_count);
    LIST_EACH (scene, r->scenes) choices += scene->choices;
    HTML(r, "<p class=lead>Some playthrough takes each arrow; dashed ones lead back. %s</p>\n",
         choices <= EVERY_CHOICE_LIMIT
             ? "Open a scene for its own chart."
             : "The choices here decide which scene is next. Open a scene for the others.");
    box_of(&f, BOX_START, 0);
    for (uint32_t scene = 0; scene < r->scenes.count; scene++)
        add_scene(&f, scene, choices <= EVERY_CHOICE_LIMIT);
    finish_chart(&f);
}

static uint32_t inner_box(Flow *f, uint32_t site) {
    return box_of(f, is_choice(f->report, site) ? BOX_CHOICE : BOX_LINES, site);
}

static void add_run(Flow *f, uint32_t first) {
    const Report *r = f->report;
    uint32_t box = inner_box(f, first), last = first;
    while (runs_on(r, last)) last = r->steps[last].links.items->to;
    LIST_EACH (link, r->steps[last].links) {
        uint32_t from = through_arm(f, box, link);
        chart_connect(&f->chart, from,
                      leaves(r, r->steps[last].scene, link) ? outer_box(f, link)
                                                            : inner_box(f, link->to));
    }
}

void draw_scene_chart(Report *r, uint32_t scene) {
    Flow f = {.report = r};
    const ReportScene *own = &r->scenes.items[scene];
    Map followers = {0}, destinations = {0};
    LIST_EACH (site, own->steps) {
        if (r->steps[*site].is_start) {
            uint32_t start = box_of(&f, BOX_START, 0);
            chart_connect(&f.chart, start, inner_box(&f, *site));
        }
        if (runs_on(r, *site)) map_put(&followers, r->steps[*site].links.items->to, 1);
        LIST_EACH (link, r->steps[*site].links) {
            if (!link->ends) map_put(&destinations, r->steps[link->to].scene, 1);
        }
    }
    /* A scene that it calls has one box. The one that it first came from is at the top. */
    LIST_EACH (arrival, own->arrivals) {
        bool is_called = arrival->site != own->first_site && map_get(&destinations, arrival->scene);
        uint32_t from = box_of(&f, is_called ? BOX_SCENE : BOX_ORIGIN, arrival->scene);
        chart_connect(&f.chart, from, inner_box(&f, arrival->site));
    }
    LIST_EACH (site, own->steps) {
        if (!map_get(&followers, *site)) add_run(&f, *site);
    }
    map_free(&followers);
    map_free(&destinations);
    finish_chart(&f);
}
