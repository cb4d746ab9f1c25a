/* Lines, words and characters, by speaker, route and language. */

#include "base/sort.h"
#include "cli/report/report.h"
#include "story/catalog.h"
#include "story/locale.h"

#define COLUMNS "<th class=n>Lines<th class=n>Words<th class=n>Characters"

static void add_line(LineTally *tally, uint32_t words, uint64_t characters) {
    tally->lines++;
    tally->words += words;
    tally->characters += characters;
}

void tallies_add(Tallies *tallies, Str speaker, uint32_t words, Str line) {
    uint32_t number = interner_add(&tallies->speakers, speaker);
    if (number == tallies->rows.count)
        LIST_PUSH(tallies->rows,
                  (LineTally){.speaker = tallies->speakers.strings.items[number].data});
    uint64_t characters = str_count_characters(line);
    add_line(&tallies->rows.items[number], words, characters);
    add_line(&tallies->total, words, characters);
}

static void add_cells(Report *r, const LineTally *tally) {
    html_number(r, "td class=n", tally->lines);
    html_number(r, "td class=n", tally->words);
    html_number(r, "td class=n", tally->characters);
}

static int compare_rows(const void *left, const void *right) {
    const LineTally *a = left, *b = right;
    if (a->words != b->words) return a->words < b->words ? 1 : -1;
    return strcmp(a->speaker, b->speaker);
}

void tallies_write(Report *r, Tallies *tallies) {
    LIST_SORT(tallies->rows, compare_rows);
    HTML(r, "<table><thead><tr><th>Speaker" COLUMNS "<th>Share of words<tbody>\n");
    LIST_EACH (row, tallies->rows) {
        HTML(r, "<tr>");
        html_element(r, *row->speaker ? "td" : "td class=faint",
                     *row->speaker ? row->speaker : "Narration");
        add_cells(r, row);
        HTML(r, "<td class=bar><i style=\"width:%.1f%%\"></i>\n",
             100.0 * (double)row->words / (double)MAX(tallies->total.words, 1));
    }
    HTML(r, "<tfoot><tr><td>All");
    add_cells(r, &tallies->total);
    HTML(r, "<td></table>\n");
    interner_free(&tallies->speakers);
    LIST_FREE(tallies->rows);
}

/* Of the script's lines, reached or not. In a translation, only those that it has. */
static Tallies count_language(Report *r, uint32_t language) {
    Runtime *runtime = r->game->runtime;
    Locale *locale = runtime->locale;
    locale_select(locale, locale_language(locale, language)->code);
    const Catalog *catalog = runtime_catalog(runtime);
    Tallies tallies = {0};
    Sources cells = {0};
    Buffer text = {0};
    LIST_EACH (entry, catalog->entries) {
        if (entry->kind != CATALOG_LINE || entry->is_std || !entry->source.size ||
            (language && !locale_cell(locale, entry->text, &cells).start))
            continue;
        const ReportStep *step = entry->site == NO_SITE ? NULL : &r->steps[entry->site];
        bool is_reached = step && step->is_reached;
        buffer_truncate(&text, 0);
        if (language) locale_flatten(locale, entry->text, &text);
        Str line = language     ? buffer_str(&text)
                   : is_reached ? str_from(step->words)
                                : entry->source;
        tallies_add(
            &tallies, is_reached && !entry->speaker.size ? str_from(step->who) : entry->speaker,
            is_reached && !language ? step->word_count : count_words(r->counter, line), line);
    }
    buffer_free(&text);
    sources_destroy(&cells);
    locale_select(locale, locale_language(locale, 0)->code);
    return tallies;
}

static void add_routes(Report *r) {
    HTML(r, "<h2>By route</h2><table><thead><tr><th>Shortest route found to" COLUMNS
            "<th class=n>Choices<tbody>\n");
    for (uint32_t i = 0; i < r->endings.count; i++) {
        const ReportEnding *ending = &r->endings.items[i];
        HTML(r, "<tr><td>");
        html_element(r, str_format(&r->arena, "a href=\"ending-%u.html\"", i + 1), ending->name);
        add_cells(r, &ending->tally);
        html_number(r, "td class=n", ending->choices);
    }
    HTML(r, "</table>\n");
}

void report_counts(Report *r) {
    Locale *locale = r->game->runtime->locale;
    uint32_t count = locale_count(locale);
    Tallies *languages = ARENA_ARRAY(&r->arena, Tallies, count);
    page_begin(r, "counts.html", "Counts");
    HTML(r, "<p class=lead>Spoken and narrated lines, without ruby, menus or the interface.</p>\n"
            "<h2>By language</h2><table><thead><tr><th>Language" COLUMNS
            "<th class=n>Lines translated<tbody>\n");
    for (uint32_t i = 0; i < count; i++) {
        languages[i] = count_language(r, i);
        HTML(r, "<tr>");
        html_element(r, "td", locale_language(locale, i)->name);
        add_cells(r, &languages[i].total);
        if (i)
            HTML(r, "<td class=n>%u%%\n",
                 (unsigned)(100 * languages[i].total.lines / MAX(languages->total.lines, 1)));
        else
            HTML(r, "<td class=\"n faint\">The script\n");
    }
    HTML(r, "</table>\n");
    if (r->endings.count) add_routes(r);
    for (uint32_t i = 0; i < count; i++) {
        html_element(r, "h2",
                     str_format(&r->arena, "By character: %s", locale_language(locale, i)->name));
        tallies_write(r, &languages[i]);
    }
    page_end(r, "counts.html");
}
