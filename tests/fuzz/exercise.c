/* What the targets do with a game once it is read. */
#include <ctype.h>
#include <stdlib.h>

#include "cli/json.h"
#include "fuzz.h"
#include "player/player.h"
#include "story/locale.h"

enum { STEPS = 24, KEY_MS = 200, USES_OF_A_GAME = 1000 };

void put_file(const char *path, Str contents) {
    REQUIRE(!file_write(path, contents));
}

void drain_diagnostics(Diagnostics *diags) {
    Buffer text = {0};
    diag_sort(diags);
    LIST_EACH (diag, diags->list) {
        diag_render(*diag, false, &text);
        json_t *object = json_of_diagnostic(*diag);
        REQUIRE(object);
        json_decref(object);
    }
    buffer_free(&text);
    Sources *sources = diags->sources;
    diag_destroy(diags);
    *diags = (Diagnostics){.sources = sources};
}

/* It is compiled again now and then, since a program never frees what is added to it. */
Game *shared_game(void) {
    static Game game;
    static uint32_t uses;
    if (uses++ % USES_OF_A_GAME) return &game;
    if (game.runtime) game_close(&game);
    REQUIRE(game_compile(&game, &(ProjectDesc){.path = "."}) == EXIT_OK);
    return &game;
}

static void read_text(Runtime *runtime, Value text) {
    Buffer words = {0};
    locale_flatten(runtime->locale, text, &words);
    buffer_free(&words);
}

static void move_on(Session *session, uint32_t turn) {
    const Story *story = session_story(session);
    if (story->status == STORY_AT_LINE) {
        session_advance(session);
        return;
    }
    for (uint32_t i = 0; i < story->menu.count; i++) {
        uint32_t row = (turn + i) % story->menu.count;
        if (!story->menu.items[row].is_enabled) continue;
        session_choose(session, row);
        return;
    }
}

void exercise_session(Runtime *runtime, Session *session) {
    Buffer save = {0};
    for (uint32_t turn = 0, choices = 0; turn < STEPS; turn++) {
        const Story *story = session_story(session);
        if (!story || !story_is_at_step(story)) break;
        read_text(runtime, value_field(story->step.text, 0));
        LIST_EACH (row, story->menu) read_text(runtime, row->label);
        for (uint32_t i = 0; turn % 8 == 0 && i < session_history_count(session); i++)
            read_text(runtime, value_field(session_history(session, i).text, 0));
        if (turn % 8 == 0 && session_roll_back(session)) continue;
        if (turn == STEPS / 2 && !session_export(session, &(SaveDesc){0}, &save))
            session_import(session, buffer_str(&save), true);
        else
            move_on(session, story->status == STORY_AT_CHOICE ? choices++ / 2 : 0);
    }
    buffer_free(&save);
}

static bool find_start(Runtime *runtime, StoryDesc *desc) {
    const Entry *entry = story_find_entry(&runtime->vm->program, NULL);
    return entry && entry->arguments->size && entry->arguments->size != SHAPE_UNLISTABLE &&
           choose_start(runtime->vm, &(StartDesc){0}, desc) == EXIT_OK;
}

void exercise_story(Runtime *runtime) {
    StoryDesc desc = {.seed = 1};
    if (!find_start(runtime, &desc)) return;
    Session *session = session_create(&(SessionDesc){runtime, NULL, STEPS});
    session_start(session, &desc, 0);
    exercise_session(runtime, session);
    session_destroy(session);
}

Player *open_player(Game *game, const char *data_folder) {
    PlayerDesc desc = {.runtime = game->runtime, .diags = &game->diags, .data_folder = data_folder};
    desc.starts_story = find_start(game->runtime, &desc.story);
    Player *player = NULL;
    Buffer error = {0};
    REQUIRE(player_create(&desc, &player, &error) == RUN_FINISHED);
    return player;
}

/* Starting the GPU takes far longer than any input, so one renderer serves every player. */
static Renderer *renderer;

static void destroy_renderer(void) {
    renderer_destroy(renderer);
}

static Button button_of(char key) {
    if (key == '.' || key == '!') return key == '.' ? KEY_ENTER : KEY_ESCAPE;
    char name[8];
    snprintf(name, sizeof name, "%s%c", isdigit(key) ? "Digit" : "", key);
    return button_from_name(DEVICE_KEYBOARD, str_from(name));
}

void exercise_player(Player *player, const char *keys) {
    Buffer error = {0};
    RendererDesc desc = {
        .design_width = player->width, .design_height = player->height, .context = player};
    if (renderer) renderer_hand_over(renderer, &desc, false);
    player->renderer = renderer;
    REQUIRE(player_start(player, (NativeWindow){0}, &error) == RUN_FINISHED);
    if (!renderer) atexit(destroy_renderer);
    for (; *keys && !player->wants_to_quit; keys++) {
        player_input(player, &(InputEvent){.kind = INPUT_PRESS, .button = button_of(*keys)});
        player_update(player, KEY_MS);
        player_input(player, &(InputEvent){.kind = INPUT_RELEASE, .button = button_of(*keys)});
        player_draw(player, 0, 0, NULL, &error);
    }
    renderer = player->renderer;
    player->renderer = NULL;
    player->state = PLAYER_CRASHED; /* Or it would draw a last thumbnail. */
    Diagnostics *diags = player->desc.diags;
    player_destroy(player);
    drain_diagnostics(diags);
    buffer_free(&error);
}
