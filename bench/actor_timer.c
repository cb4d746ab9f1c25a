/* actor_timer PATH TICKS: runs the field and the actors of a game's first step, without drawing. It
 * prints the seconds of those ticks, the bytes that the actors and their walkers take, and the sum
 * of everyone's x. */
#include <malloc.h>
#include <stdio.h>

#include "actor/company.h"
#include "cli/game.h"
#include "stage/timeline_parts.h"
#include "timing.h"

static size_t bytes_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static bool time_ticks(const Story *story, uint64_t ticks) {
    FieldPlay field = {.stage = &story->runtime->stage};
    Timeline *timeline = timeline_create(&(TimelineDesc){
        .stage = field.stage, .before = story->previous_screen, .screen = story->screen});
    timeline_finish(timeline, 0);
    timeline_place(timeline);
    size_t before = bytes_in_use();
    Company company;
    company_init(&company, &field, (CompanyHost){0});
    field_play_enter(&field, timeline);
    bool is_sound = company_enter(&company, &(CompanyEntrance){.orders = &story->orders});
    field_play_obey(&field, 0, true);
    double start = now_ms(CLOCK_THREAD_CPUTIME_ID), sum = 0;
    for (uint64_t i = 0; i < ticks && is_sound; i++) {
        field_play_tick(&field, 0, (Steering){0});
        is_sound = company_tick(&company);
    }
    double seconds = (now_ms(CLOCK_THREAD_CPUTIME_ID) - start) / 1000;
    LIST_EACH (member, field.members) sum += member->body.at.x;
    printf("%.6f\n%zu\n%.3f\n", seconds, bytes_in_use() - before, sum);
    company_destroy(&company);
    field_play_free(&field);
    timeline_destroy(timeline);
    return is_sound;
}

int main(int argc, char **argv) {
    uint64_t ticks = 0;
    if (argc != 3 || !str_to_unsigned(str_from(argv[2]), &ticks)) {
        fputs("usage: actor_timer PATH TICKS\n", stderr);
        return EXIT_USAGE;
    }
    Game game;
    StoryDesc desc = {.is_played = true};
    int status = game_open_to_run(&game, &(ProjectDesc){.path = argv[1]});
    if (status == EXIT_OK) status = game_choose_start(&game, &(StartDesc){0}, &desc);
    Story *story = status == EXIT_OK ? story_create(game.runtime, &desc) : NULL;
    if (story && (!story_is_at_step(story) || !time_ticks(story, ticks)))
        status = game_print_fault(&game);
    story_destroy(story);
    game_close(&game);
    return status;
}
