/* `butai voices`: writes the recording scripts, and reports on the recordings. */
#include "studio/voices.h"

#include "cli/json.h"
#include "cli/studio.h"

#define SCRIPT_FOLDER "voice-scripts"

static ExitStatus write_scripts(const Voices *voices, const char *folder) {
    Arena *arena = &voices->languages->arena;
    const char *failure = file_make_directory(folder);
    if (failure) return usage_error("cannot create `%s`: %s", folder, failure);
    LIST_EACH (role, voices->roles) {
        const char *path = path_join(arena, folder, str_format(arena, "%s.xlsx", role->stem));
        Problem problem;
        if (!role_write_sheet(voices, role, path, &problem))
            return usage_error("cannot refresh `%s`: %s", path, problem.text);
        Buffer html = {0};
        role_write_page(voices, role, &html);
        path = path_join(arena, folder, str_format(arena, "%s.html", role->stem));
        failure = file_write(path, buffer_str(&html));
        buffer_free(&html);
        if (failure) return usage_error("cannot write `%s`: %s", path, failure);
    }
    return EXIT_OK;
}

/* On one line, as editors and scripts expect. */
static void print_safely(const char *line) {
    Buffer safe = {0};
    buffer_add_printable(&safe, str_from(line));
    for (size_t i = 0; i < safe.size; i++) {
        if (safe.data[i] == '\n') safe.data[i] = ' ';
    }
    puts(buffer_str(&safe).data);
    buffer_free(&safe);
}

static void print_take(const Voices *voices, const Take *take, bool as_json) {
    Arena *arena = &voices->languages->arena;
    Location place = sources_locate(voices->languages->diags->sources, take->text->span);
    const char *state = TAKE_STATE_NAMES[take->state];
    const char *speaker = str_copy(arena, take->speaker);
    if (as_json) {
        json_print_line(json_pack(
            "{ss ss ss? ss si ss ss ss*}", "status", state, "id", corpus_id(arena, take->text).data,
            "who", *speaker ? speaker : NULL, "file", place.file, "line", (int)place.line, "text",
            take->words.data, "voice", take->file, "recorded", take->recorded_words.data));
    } else if (take->state == TAKE_MISSING || take->state == TAKE_OUTDATED) {
        print_safely(str_format(arena, "%s:%u: %s %s: %s%s%s", place.file, place.line, state,
                                take->file, speaker, *speaker ? ": " : "", take->words.data));
        if (take->state == TAKE_OUTDATED)
            print_safely(str_format(arena, "  recorded as: %s", take->recorded_words.data));
    }
}

static void print_report(const Voices *voices, const char *folder, bool as_json) {
    uint32_t counts[TAKE_UNVOICED + 1] = {0};
    LIST_EACH (take, voices->takes) {
        counts[take->state]++;
        print_take(voices, take, as_json);
    }
    LIST_EACH (file, voices->unused) {
        if (as_json)
            json_print_line(json_pack("{ss so?}", "status", "unused", "voice", json_string(*file)));
        else
            print_safely(str_format(&voices->languages->arena, "unused %s", *file));
    }
    if (as_json) return;
    printf("%u recorded", counts[TAKE_RECORDED]);
    for (TakeState state = TAKE_MISSING; state <= TAKE_UNTRANSLATED; state++) {
        if (counts[state]) printf(", %u %s", counts[state], TAKE_STATE_NAMES[state]);
    }
    if (voices->unused.count) printf(", %u unused", voices->unused.count);
    printf("; the scripts are in %s\n", folder);
}

static ExitStatus check_accepted(const Voices *voices, const NameList *accepted) {
    LIST_EACH (id, *accepted) {
        bool is_known = false;
        LIST_EACH (take, voices->takes)
            is_known |= take->has_file && take->text->id == stable_id_parse(str_from(*id));
        if (!is_known) return usage_error("no recorded line has the id `%s`", *id);
    }
    return EXIT_OK;
}

static ExitStatus run(Studio *studio, const char *folder, const NameList *accepted, bool as_json) {
    Arena *arena = &studio->languages.arena;
    if (studio->game.diags.error_count) {
        game_print_diagnostics(&studio->game, false, false);
        return EXIT_GAME_ERRORS;
    }
    if (!folder) {
        folder = path_join(arena, studio->game.project.folder, SCRIPT_FOLDER);
        if (studio->edition != studio->languages.editions.items)
            folder = path_join(arena, folder, studio->edition->code);
    }
    Voices voices;
    Problem problem;
    voices_collect(&voices, &studio->languages, studio->edition);
    ExitStatus status = check_accepted(&voices, accepted);
    if (status == EXIT_OK && !voices_date(&voices, accepted, &problem))
        status = usage_error("cannot update `" VOICE_LOG_NAME "`: %s", problem.text);
    if (status == EXIT_OK) status = write_scripts(&voices, folder);
    if (status == EXIT_OK) print_report(&voices, folder, as_json);
    return status;
}

int command_voices(int argc, char **argv) {
    ProjectDesc desc = {0};
    const char *language = NULL;
    const char *folder = NULL;
    NameList accepted = {0};
    bool as_json = false;
    const Option options[] = {
        {"--lang", "TAG", "The language to record (default: the script's own)", .text = &language},
        {"-o", "DIR", "Where the scripts go (default: " SCRIPT_FOLDER " in the project)",
         .text = &folder},
        {"--accept", "ID", "Keep this line's recording although its words have changed",
         .list = &accepted},
        {"--json", NULL, "Print one JSON object for each line and unused file", .flag = &as_json},
        PROJECT_OPTIONS(desc),
    };
    Syntax syntax =
        GAME_SYNTAX("voices [PATH] [OPTIONS]",
                    "Writes recording scripts, and lists missing, unused and outdated recordings.",
                    options, desc);
    int status;
    if (parse_arguments(&syntax, argc, argv, &status)) {
        Studio studio;
        status = studio_open(&studio, &desc, language, false);
        if (status == EXIT_OK) status = run(&studio, folder, &accepted, as_json);
        studio_close(&studio);
    }
    LIST_FREE(accepted);
    return status;
}
