/* The standard library under the compiler's full checks. Games trust it, and check only the parts
 * that they use. */
#include "lang/compile.h"
#include "story/runtime.h"
#include "unit.h"

/* Compiles a game against std with `old` changed to `new` in its root, and checks the codes. */
static void check_std(const char *old, const char *new, const char *expected) {
    Arena arena = {0};
    LIST(EmbeddedFile) files = {0};
    for (const EmbeddedFile *file = STD_FILES; file->name; file++) {
        LIST_ADD(&arena, files, *file);
        if (strcmp(file->name, "lib.kis") != 0) continue;
        const char *text = file->contents.data;
        const char *at = strstr(text, old);
        assert_non_null(at);
        LIST_LAST(files).contents =
            str_from(str_format(&arena, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old)));
    }
    LIST_ADD(&arena, files, (EmbeddedFile){0});

    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    Project project;
    assert_true(
        project_open(&project, &(ProjectDesc){.path = "tests/games/language/control.kis"}, &diags));
    Runtime *runtime = runtime_create();
    compile(&(CompileDesc){
        .project = &project, .diags = &diags, .vm = runtime->vm, .std_files = files.items});
    Buffer found = {0};
    LIST_EACH (diag, diags.list) {
        if (*expected)
            buffer_add(&found, str_from(diag_code_name((*diag)->code)));
        else
            diag_render(*diag, false, &found);
    }
    assert_string_equal(buffer_str(&found).data, expected);

    buffer_free(&found);
    runtime_destroy(runtime);
    project_destroy(&project);
    diag_destroy(&diags);
    sources_destroy(&sources);
    arena_destroy(&arena);
}

TEST(is_clean) {
    check_std("", "", "");
}

TEST(unused_functions_are_checked) {
    check_std("", "fn unused() -> bool { 1 }", "E2001");
}

TEST(traits_must_be_builtin) {
    check_std("", "trait Extra {}", "E1013");
}

TEST(known_items_must_exist) {
    check_std("pub struct Range<", "pub struct Span<", "E1026");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_clean),
        cmocka_unit_test(unused_functions_are_checked),
        cmocka_unit_test(traits_must_be_builtin),
        cmocka_unit_test(known_items_must_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
