/* `butai doc`: writes the reference of the standard library. */
#include "cli/command.h"
#include "lang/docs/reference.h"

int command_doc(int argc, char **argv) {
    const char *folder = NULL;
    const Option options[] = {{"-o", "DIR", "The folder for the pages", .text = &folder}};
    Syntax syntax = {.usage = "doc -o DIR",
                     .summary = "Writes the reference of the standard library, as Markdown.",
                     .options = options,
                     .option_count = COUNT_OF(options)};
    int status;
    if (!parse_arguments(&syntax, argc, argv, &status)) return status;
    if (!folder) return usage_error("name the folder for the pages with `-o DIR`");
    Arena arena = {0};
    PageList pages = reference_pages(&arena);
    const char *path = folder;
    const char *failure = file_make_directory(folder);
    Buffer old = {0};
    LIST_EACH (page, pages) {
        if (failure) break;
        path = path_join(&arena, folder, page->name);
        if (file_kind(path) != FILE_MISSING &&
            (file_read(path, SIZE_MAX, &old) ||
             !str_starts_with(buffer_str(&old), REFERENCE_NOTICE)))
            failure = "a file of that name is there already, and is no page of the reference";
    }
    LIST_EACH (page, pages) {
        if (!failure)
            failure = file_write(path = path_join(&arena, folder, page->name), page->contents);
    }
    status = failure ? usage_error("cannot write `%s`: %s", path, failure) : EXIT_OK;
    buffer_free(&old);
    arena_destroy(&arena);
    return status;
}
