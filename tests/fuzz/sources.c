/* Targets for what the compiler reads. A game that compiles is then proved and played. */
#include "base/unicode.h"
#include "cli/prove.h"
#include "fuzz.h"
#include "lang/format/format.h"

/* Enough for both checkers to do some work on a small story. */
enum { STATE_CAP = 300 };

static bool format_once(const char *name, Str text, Buffer *out) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    bool is_formatted = format_source(sources_add(&sources, name, text), &diags, out);
    drain_diagnostics(&diags);
    sources_destroy(&sources);
    return is_formatted;
}

static void format_twice(const char *name, Str input) {
    Buffer text = {0}, once = {0}, twice = {0};
    if (unicode_decode(input, NULL, &text) && format_once(name, buffer_str(&text), &once)) {
        REQUIRE(format_once(name, buffer_str(&once), &twice));
        REQUIRE(str_equal(buffer_str(&once), buffer_str(&twice)));
    }
    buffer_free(&text);
    buffer_free(&once);
    buffer_free(&twice);
}

static void check_game(const char *entry, const char *file, Str input) {
    Game game;
    put_file(file, input);
    if (game_compile(&game, &(ProjectDesc){.path = entry}) == EXIT_OK) {
        game.project.state_cap = STATE_CAP;
        CheckerKind checker = input.size % 2 ? CHECKER_SYMBOLIC : CHECKER_AUTOMATIC;
        game_prove(&game, &(ProofOptions){.checker = checker});
        exercise_story(game.runtime);
    }
    drain_diagnostics(&game.diags);
    game_close(&game);
}

static void run_syntax(Str input) {
    format_twice("lone.kix", input);
}

static void run_screenplay_syntax(Str input) {
    format_twice("lone.play", input);
}

static void run_kagari(Str input) {
    check_game("lone.kix", "lone.kix", input);
}

static void run_screenplay(Str input) {
    check_game("lone.play", "lone.play", input);
}

/* The screenplay alone, which is much quicker to compile than the whole game. */
static void check_story_with(const char *file, Str input) {
    put_file("lone.kix", str_from("mod events; mod story;\n"
                                  "#[entry] #[scene] pushdown fn Main() { story::Cape(); }"));
    check_game("lone.kix", file, input);
}

static void run_events(Str input) {
    check_story_with("events.csv", input);
}

static void run_names(Str input) {
    check_story_with("names.csv", input);
}

static void run_data_sheet(Str input) {
    check_game("tables.kis", "items.csv", input);
}

static void run_data_hsl(Str input) {
    check_game("tables.kis", "coast.hsl", input);
}

const Target SOURCE_TARGETS[] = {
    {"syntax", .run = run_syntax},
    {"kagari", .run = run_kagari},
    {"screenplay-syntax", .run = run_screenplay_syntax},
    {"screenplay", .run = run_screenplay},
    {"events", .run = run_events},
    {"names", .run = run_names},
    {"data-sheet", .run = run_data_sheet},
    {"data-hsl", .run = run_data_hsl},
    {0},
};
