/* Targets for the files that lie around a game's sources. */
#include "fuzz.h"
#include "player/script.h"
#include "story/ids.h"
#include "story/locale.h"
#include "studio/voices.h"

static void run_manifest(Str input) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    Project project;
    put_file("kagari.toml", input);
    REQUIRE(project_open(&project, &(ProjectDesc){.path = "."}, &diags) == !diags.error_count);
    drain_diagnostics(&diags);
    project_destroy(&project);
    sources_destroy(&sources);
}

static void refresh_sheet(Game *game, Languages *languages, Translation *translation) {
    uint32_t count = languages_corpus(languages)->texts.count;
    bool *is_wanted = ARENA_ARRAY(&languages->arena, bool, count);
    for (uint32_t i = 0; i < count; i++) is_wanted[i] = !translation->corpus->texts.items[i].is_std;
    translation_refresh(translation, &game->sources, is_wanted,
                        ARENA_ARRAY(&languages->arena, Extent, count));
    Buffer out = {0};
    workbook_write(&translation->book, SHEET_CSV, &out, &(Problem){0});
    buffer_free(&out);
}

/* A Locale reads the program's languages only once, so each input needs a new one. */
static void translate(const char *file, Str input) {
    Game *game = shared_game();
    Runtime *runtime = game->runtime;
    put_file(file, input);
    Languages languages;
    languages_open(&languages, runtime, &game->project, &game->diags, NULL);
    Edition *edition = languages_find(&languages, "ja");
    languages_attach(&languages, edition);
    if (edition->translation) refresh_sheet(game, &languages, edition->translation);
    Locale *locale = locale_create(runtime->vm);
    REQUIRE(locale_select(locale, "ja"));
    Buffer words = {0};
    LIST_EACH (text, languages_corpus(&languages)->texts)
        locale_flatten(locale, text->text, &words);
    buffer_free(&words);
    locale_destroy(locale);
    languages_close(&languages);
    drain_diagnostics(&game->diags);
    vm_collect(runtime->vm);
}

static void run_translation(Str input) {
    translate("lang/ja.csv", input);
}

static void run_language(Str input) {
    translate("lang/ja.toml", input);
}

static void run_ids(Str input) {
    Runtime *runtime = shared_game()->runtime;
    put_file(IDS_FILE_NAME, input);
    if (ids_update(runtime)) return;
    Map seen = {0};
    LIST_EACH (entry, runtime->catalog->entries) {
        REQUIRE(entry->id && !map_get(&seen, entry->id));
        map_put(&seen, entry->id, 1);
    }
    map_free(&seen);
    REQUIRE(!ids_update(runtime));
}

static void date_voices(void) {
    Game *game = shared_game();
    Languages languages;
    Voices voices;
    languages_open(&languages, game->runtime, &game->project, &game->diags, NULL);
    languages_attach(&languages, languages.editions.items);
    voices_collect(&voices, &languages, languages.editions.items);
    voices_date(&voices, &(NameList){0}, &(Problem){0});
    languages_close(&languages);
}

static void run_voices(Str input) {
    put_file(VOICE_LOG_NAME, input);
    date_voices();
}

static void seed_voices(SeedTaker *take) {
    Buffer log = {0};
    date_voices();
    REQUIRE(!file_read(VOICE_LOG_NAME, SOURCE_SIZE_LIMIT, &log));
    take(buffer_str(&log));
    buffer_free(&log);
}

static void run_script(Str input) {
    Script script = {0};
    Buffer error = {0};
    REQUIRE(script_parse(&script, input, &error) == !error.size);
    script_destroy(&script);
    buffer_free(&error);
}

const Target PROJECT_TARGETS[] = {
    {"manifest", .run = run_manifest},
    {"translation", .run = run_translation},
    {"language", .run = run_language},
    {"ids", .run = run_ids},
    {"voices", run_voices, seed_voices},
    {"script", .run = run_script},
    {0},
};
