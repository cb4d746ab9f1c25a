/* What every page is made of. The pages have no scripts, and tell the browser to run none. */
#include <errno.h>
#include <inttypes.h>

#include "cli/report/report.h"
#include "story/locale.h"

static const struct {
    const char *file, *title;
} MENU[] = {
    {"index.html", "Overview"},  {"flowchart.html", "Flowchart"}, {"storyboard.html", "Storyboard"},
    {"endings.html", "Endings"}, {"warnings.html", "Warnings"},   {"events.html", "Events"},
    {"counts.html", "Counts"},
};

void html_text(Report *r, Str text) {
    static const char *const ESCAPES[UINT8_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
    size_t start = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = (uint8_t)text.data[at];
        const char *escape = byte < ' ' && byte != '\n' && byte != '\t' ? "�" : ESCAPES[byte];
        if (!escape) continue;
        buffer_add(&r->page, (Str){text.data + start, at - start});
        buffer_add(&r->page, str_from(escape));
        start = at + 1;
    }
    buffer_add(&r->page, (Str){text.data + start, text.size - start});
}

void html_element(Report *r, const char *tag, const char *text) {
    HTML(r, "<%s>", tag);
    html_text(r, str_from(text));
    HTML(r, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static const char *grouped(Report *r, uint64_t number) {
    if (number < 1000) return str_format(&r->arena, "%" PRIu64, number);
    return str_format(&r->arena, "%s,%03" PRIu64, grouped(r, number / 1000), number % 1000);
}

void html_number(Report *r, const char *tag, uint64_t number) {
    html_element(r, tag, grouped(r, number));
}

const char *counted(Report *r, uint64_t number, const char *noun) {
    return str_format(&r->arena, "%s %s%s", grouped(r, number), noun, number == 1 ? "" : "s");
}

void html_place(Report *r, Span span) {
    Location at = sources_locate(&r->game->sources, span);
    if (!at.line) return;
    HTML(r, "<code class=place>");
    html_text(r, str_from(at.file));
    HTML(r, ":%u</code>", at.line);
}

void html_picture(Report *r, uint32_t picture) {
    if (picture) HTML(r, "<img loading=lazy alt=\"\" src=\"pictures/%u.jpg\">", picture);
}

void html_scene_link(Report *r, uint32_t scene) {
    html_element(r, str_format(&r->arena, "a href=\"scene-%u.html\"", scene + 1),
                 r->scenes.items[scene].name);
}

void page_begin(Report *r, const char *section, const char *title) {
    const Project *project = &r->game->project;
    buffer_truncate(&r->page, 0);
    HTML(r, "<!DOCTYPE html>\n<html lang=\"");
    html_text(r, str_from(locale_language(r->game->runtime->locale, 0)->code));
    HTML(r, "\"><meta charset=utf-8>\n"
            "<meta http-equiv=Content-Security-Policy content=\"script-src 'none'\">\n"
            "<meta name=viewport content=\"width=device-width\">\n"
            "<meta name=generator content=\"Butai " BUTAI_VERSION "\">\n"
            "<link rel=stylesheet href=\"report.css\">\n");
    html_element(r, "title", title);
    HTML(r, "\n<nav>");
    html_element(r, "b", project->name);
    for (size_t i = 0; i < COUNT_OF(MENU); i++) {
        if (strcmp(MENU[i].file, "events.html") == 0 && !r->has_events) continue;
        HTML(r, "<a href=\"%s\"%s>%s</a>", MENU[i].file,
             strcmp(MENU[i].file, section) == 0 ? " aria-current=page" : "", MENU[i].title);
    }
    HTML(r, "</nav>\n<main>");
    html_element(r, "h1", title);
    HTML(r, "\n");
}

void page_end(Report *r, const char *file) {
    HTML(r, "</main></html>\n");
    report_write_file(r, file, buffer_str(&r->page));
}

void report_write_file(Report *r, const char *name, Str contents) {
    FILE *file = install_create(&r->install, name, false);
    if (!file) return;
    /* Not install_close, whose wait for the disk would be most of the time that a report takes. */
    bool is_whole = fwrite(contents.data, 1, contents.size, file) == contents.size;
    if (fclose(file) != 0 || !is_whole)
        r->install.failure =
            str_format(&r->arena, "cannot write `%s`: %s",
                       path_join(&r->arena, r->install.folder, name), strerror(errno));
}
