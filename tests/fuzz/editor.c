/* Targets for the language server, which they run from its start to its end. */
#include "base/fields.h"
#include "fuzz.h"
#include "lsp/protocol.h"
#include "lsp/server.h"

/* The game's folder, wherever that is. */
#define FOLDER_URI "file:///proc/self/cwd/"
#define CURSOR '\1'
enum { CURSOR_LIMIT = 3 };

static const char *const METHODS[] = {
    "completion",    "signatureHelp",  "hover",  "definition", "references", "documentHighlight",
    "prepareRename", "documentSymbol", "rename", "codeAction", "formatting", "semanticTokens/full",
};

static Str unsent;

/* A line that begins with a brace is sent as a message, and any other as it is. Nothing is sent
 * while the server analyses, which it polls for at the shortest wait, so every request is answered.
 */
static bool send_line(Buffer *bytes, int timeout_ms) {
    if (timeout_ms == 1) return true;
    if (!unsent.size) return false;
    Str line = str_take_field(&unsent, '\n');
    bool is_message = str_starts_with(line, "{");
    if (is_message) buffer_format(bytes, "Content-Length: %zu\r\n\r\n", line.size);
    buffer_add(bytes, line);
    if (!is_message) buffer_add(bytes, str_from("\r\n"));
    return true;
}

static void run_messages(Str input) {
    unsent = input;
    lsp_serve("0", send_line);
}

static void add_message(Buffer *lines, const char *method, bool is_request, json_t *params) {
    json_t *message =
        json_pack("{ss so* so}", "method", method, "id",
                  is_request ? json_integer((json_int_t)lines->size) : NULL, "params", params);
    size_t size = json_dumpb(message, NULL, 0, JSON_COMPACT);
    buffer_reserve(lines, size);
    json_dumpb(message, lines->data + lines->size, size, JSON_COMPACT);
    buffer_truncate(lines, lines->size + size);
    buffer_add_char(lines, '\n');
    json_decref(message);
}

static void ask_everything(Buffer *lines, const char *uri, json_t *range) {
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        add_message(lines, str_format(&arena, "textDocument/%s", METHODS[i]), true,
                    json_pack("{s{ss} sO sO ss}", "textDocument", "uri", uri, "position",
                              json_object_get(range, "start"), "range", range, "newName", "other"));
    }
    arena_destroy(&arena);
}

/* Opens the text, and asks at each of its cursors. */
static void write_session(const char *uri, Str marked, Buffer *lines) {
    Buffer text = {0};
    json_t *ranges = json_array();
    while (marked.size) {
        buffer_add(&text, str_take_field(&marked, CURSOR));
        if (json_array_size(ranges) < CURSOR_LIMIT)
            json_array_append_new(ranges, range_in_text(buffer_str(&text), text.size, text.size));
    }
    add_message(lines, "initialize", true, json_object());
    add_message(
        lines, "textDocument/didOpen", false,
        json_pack("{s{ss so}}", "textDocument", "uri", uri, "text", json_text(buffer_str(&text))));
    for (size_t i = 0; i < json_array_size(ranges); i++)
        ask_everything(lines, uri, json_array_get(ranges, i));
    add_message(lines, "workspace/symbol", true, json_pack("{ss}", "query", "a"));
    json_decref(ranges);
    buffer_free(&text);
}

static void edit(const char *uri, Str input) {
    Buffer lines = {0};
    REQUIRE(!file_delete("kagari.toml"));
    write_session(uri, input, &lines);
    run_messages(buffer_str(&lines));
    buffer_free(&lines);
}

static void run_editor(Str input) {
    edit(FOLDER_URI "lone.kix", input);
}

static void run_screenplay_editor(Str input) {
    edit(FOLDER_URI "lone.play", input);
}

static void seed_messages(SeedTaker *take) {
    Buffer lines = {0};
    write_session(FOLDER_URI "story.play", str_from("# Cape\n@bg \1cape\n"), &lines);
    buffer_add(&lines, str_from("Content-Length: 4\n\n[]\n"));
    add_message(&lines, "textDocument/didChange", false,
                json_pack("{s{ss si} s[{so ss}]}", "textDocument", "uri", FOLDER_URI "story.play",
                          "version", 2, "contentChanges", "range", json_range(0, 2, 1, 1), "text",
                          "😀\r\n"));
    add_message(&lines, "$/cancelRequest", false, json_pack("{si}", "id", 0));
    add_message(&lines, "textDocument/didSave", false, json_object());
    add_message(&lines, "textDocument/didClose", false,
                json_pack("{s{ss}}", "textDocument", "uri", FOLDER_URI "story.play"));
    add_message(&lines, "shutdown", true, json_object());
    add_message(&lines, "exit", false, json_object());
    take(buffer_str(&lines));
    buffer_free(&lines);
}

const Target EDITOR_TARGETS[] = {
    {"messages", run_messages, seed_messages},
    {"editor", .run = run_editor},
    {"screenplay-editor", .run = run_screenplay_editor},
    {0},
};
