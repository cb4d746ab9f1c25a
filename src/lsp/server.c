/* The message loop. A request that needs an up-to-date Analysis waits in a queue until there is
 * one, so nothing that comes after it is held up. */
#include "lsp/server.h"

#include "lsp/request.h"

enum {
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_NO_METHOD = -32601,
    ERROR_INVALID_PARAMS = -32602,
    ERROR_NOT_INITIALIZED = -32002,
    ERROR_CANCELLED = -32800,
    ERROR_CONTENT_MODIFIED = -32801,
    ERROR_FAILED = -32803,
};

enum { PLAYTEST_POLL_MS = 100 };

typedef struct {
    Workspace workspace;
    json_t *waiting;
    LIST(Playtest) playtests;
    const char *version;
    bool is_initialized, is_shut_down, has_exited, can_watch_files;
} Server;

typedef enum { NEEDS_TEXT, NEEDS_ANY_ANALYSIS, NEEDS_CURRENT_ANALYSIS, NEEDS_EVERY_GAME } Needs;

static const struct Method {
    const char *name;
    json_t *(*handle)(Request *request);
    Needs needs;
    bool has_position;
} METHODS[] = {
    {"textDocument/completion", handle_completion, NEEDS_ANY_ANALYSIS, true},
    {"textDocument/signatureHelp", handle_signature, NEEDS_ANY_ANALYSIS, true},
    {"textDocument/hover", handle_hover, NEEDS_CURRENT_ANALYSIS, true},
    {"textDocument/definition", handle_definition, NEEDS_CURRENT_ANALYSIS, true},
    {"textDocument/references", handle_references, NEEDS_CURRENT_ANALYSIS, true},
    {"textDocument/documentHighlight", handle_highlight, NEEDS_CURRENT_ANALYSIS, true},
    {"textDocument/prepareRename", handle_prepare_rename, NEEDS_CURRENT_ANALYSIS, true},
    {"textDocument/rename", handle_rename, NEEDS_CURRENT_ANALYSIS, true},
    {"textDocument/documentSymbol", handle_document_symbols, NEEDS_CURRENT_ANALYSIS, false},
    {"textDocument/semanticTokens/full", handle_tokens, NEEDS_CURRENT_ANALYSIS, false},
    {"textDocument/codeAction", handle_code_actions, NEEDS_CURRENT_ANALYSIS, false},
    {"textDocument/formatting", handle_formatting, NEEDS_TEXT, false},
    {"workspace/symbol", handle_workspace_symbols, NEEDS_EVERY_GAME, false},
    {"workspace/executeCommand", NULL, NEEDS_CURRENT_ANALYSIS, false},
};

static void reply(json_t *id, json_t *result) {
    send_message(json_pack("{sO so?}", "id", id, "result", result));
}

static void refuse(json_t *id, int code, const char *message) {
    send_message(json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message",
                           json_text(str_from(message))));
}

static Str text_of(const json_t *object) {
    const json_t *text = json_object_get(object, "text");
    return (Str){json_string_value(text), json_string_length(text)};
}

static Document *document_of(const Server *server, const json_t *params) {
    const json_t *uri = json_object_get(json_object_get(params, "textDocument"), "uri");
    if (!uri) uri = json_array_get(json_object_get(params, "arguments"), 0);
    return document_find(&server->workspace, json_string_value(uri));
}

static json_t *initialize(Server *server, const json_t *params) {
    const json_t *workspace = json_object_get(json_object_get(params, "capabilities"), "workspace");
    server->can_watch_files = json_is_true(json_object_get(
        json_object_get(workspace, "didChangeWatchedFiles"), "dynamicRegistration"));
    server->is_initialized = true;
    json_t *capabilities = json_loads(
        "{\"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
        " \"completionProvider\": {\"triggerCharacters\": [\".\", \":\", \"@\", \"＠\", \"■\", "
        "\"/\"]},"
        " \"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]},"
        " \"hoverProvider\": true, \"definitionProvider\": true, \"referencesProvider\": true,"
        " \"documentHighlightProvider\": true, \"renameProvider\": {\"prepareProvider\": true},"
        " \"documentSymbolProvider\": true, \"workspaceSymbolProvider\": true,"
        " \"codeActionProvider\": true, \"documentFormattingProvider\": true,"
        " \"executeCommandProvider\": {\"commands\": [\"" PLAY_COMMAND "\"]}}",
        0, NULL);
    json_object_set_new(capabilities, "semanticTokensProvider",
                        json_pack("{so sb}", "legend", token_legend(), "full", true));
    return json_pack("{so s{ss ss}}", "capabilities", capabilities, "serverInfo", "name", "butai",
                     "version", server->version);
}

static void watch_files(void) {
    static const char glob[] =
        "**/"
        "*.{kis,kix,play,toml,csv,tsv,xlsx,hsl,hslb,asd,ks,wgsl,png,jpg,jpeg,"
        "webp,ogg,oga,opus,flac,mp3,wav,ttf,otf}";
    send_message(json_pack("{ss ss s{s[{ss ss s{s[{ss}]}}]}}", "id", "watch", "method",
                           "client/registerCapability", "params", "registrations", "id", "watch",
                           "method", "workspace/didChangeWatchedFiles", "registerOptions",
                           "watchers", "globPattern", glob));
}

static bool is_ready(const Server *server, Needs needs, const Document *document) {
    LIST_EACH (game, server->workspace.games) {
        if (needs == NEEDS_EVERY_GAME && !open_game_is_current(*game)) return false;
    }
    const OpenGame *game = document ? document->game : NULL;
    if (needs == NEEDS_TEXT || !game || open_game_is_current(game)) return true;
    return needs == NEEDS_ANY_ANALYSIS && game->latest &&
           analysis_source(game->latest, document->path);
}

static json_t *execute_command(Server *server, Request *request) {
    const char *command = json_string_value(json_object_get(request->params, "command"));
    const json_t *line = json_array_get(json_object_get(request->params, "arguments"), 1);
    Playtest playtest = {0};
    request->refusal = command && strcmp(command, PLAY_COMMAND) == 0 && json_is_integer(line)
                           ? playtest_start(&playtest, request, json_integer_value(line))
                           : "the command is `" PLAY_COMMAND "`, with a document and a line";
    if (!request->refusal) LIST_PUSH(server->playtests, playtest);
    return NULL;
}

/* False if it must wait. */
static bool answer(Server *server, const char *name, json_t *id, const json_t *params) {
    const struct Method *method = METHODS;
    while (method < METHODS + COUNT_OF(METHODS) && strcmp(method->name, name) != 0) method++;
    if (method == METHODS + COUNT_OF(METHODS)) {
        refuse(id, ERROR_NO_METHOD, "there is no such method");
        return true;
    }
    Document *document = document_of(server, params);
    Request request = {.workspace = &server->workspace, .params = params, .document = document};
    if (document) request.text = buffer_str(&document->text);
    if (method->needs != NEEDS_EVERY_GAME && !document) {
        refuse(id, ERROR_INVALID_PARAMS, "the document is not open");
        return true;
    }
    if (!is_ready(server, method->needs, document)) return false;
    if (method->has_position &&
        !offset_of_position(request.text, json_object_get(params, "position"), &request.offset)) {
        refuse(id, ERROR_INVALID_PARAMS, "the position is missing");
        return true;
    }
    Analysis *analysis = document && document->game ? document->game->latest : NULL;
    if (analysis && request.text.size <= SOURCE_SIZE_LIMIT)
        request.source = analysis_source(analysis, document->path);
    if (request.source) request.analysis = analysis;
    json_t *result = method->handle ? method->handle(&request) : execute_command(server, &request);
    if (request.refusal)
        refuse(id, ERROR_FAILED, request.refusal);
    else
        reply(id, result);
    arena_destroy(&request.arena);
    return true;
}

static void answer_waiting(Server *server) {
    for (size_t i = 0; i < json_array_size(server->waiting);) {
        json_t *message = json_array_get(server->waiting, i);
        if (answer(server, json_string_value(json_object_get(message, "method")),
                   json_object_get(message, "id"), json_object_get(message, "params")))
            json_array_remove(server->waiting, i);
        else
            i++;
    }
}

/* Gives up on the waiting requests that have that id, or are about that document. */
static void drop_waiting(Server *server, const json_t *id, const Document *document) {
    for (size_t i = json_array_size(server->waiting); i-- > 0;) {
        json_t *message = json_array_get(server->waiting, i);
        json_t *own = json_object_get(message, "id");
        if (document ? document_of(server, json_object_get(message, "params")) != document
                     : !json_equal(own, id))
            continue;
        refuse(own, document ? ERROR_CONTENT_MODIFIED : ERROR_CANCELLED,
               document ? "the document has changed" : "cancelled");
        json_array_remove(server->waiting, i);
    }
}

static void apply_changes(Server *server, Document *document, const json_t *params) {
    drop_waiting(server, NULL, document);
    document->version =
        json_integer_value(json_object_get(json_object_get(params, "textDocument"), "version"));
    const json_t *changes = json_object_get(params, "contentChanges");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const json_t *range = json_object_get(change, "range");
        if (text_of(change).data)
            document_edit(&server->workspace, document, json_is_null(range) ? NULL : range,
                          text_of(change));
    }
}

static void take_notification(Server *server, Str method, const json_t *params) {
    Document *document = document_of(server, params);
    const json_t *item = json_object_get(params, "textDocument");
    const char *uri = json_string_value(json_object_get(item, "uri"));
    if (str_is(method, "textDocument/didChange") && document) {
        apply_changes(server, document, params);
    } else if (str_is(method, "textDocument/didOpen") && uri && text_of(item).data) {
        document_open(&server->workspace, uri, text_of(item),
                      json_integer_value(json_object_get(item, "version")));
    } else if (str_is(method, "textDocument/didClose") && document) {
        drop_waiting(server, NULL, document);
        document_close(&server->workspace, document);
    } else if (str_is(method, "textDocument/didSave") ||
               str_is(method, "workspace/didChangeWatchedFiles")) {
        workspace_refresh(&server->workspace);
    } else if (str_is(method, "$/cancelRequest")) {
        drop_waiting(server, json_object_get(params, "id"), NULL);
    } else if (str_is(method, "initialized") && server->can_watch_files) {
        watch_files();
    }
}

static void take_message(Server *server, json_t *message) {
    json_t *id = json_object_get(message, "id");
    const json_t *params = json_object_get(message, "params");
    const char *method = json_string_value(json_object_get(message, "method"));
    if (!message) {
        refuse(NULL, ERROR_PARSE, "the message is not JSON");
    } else if (!method) {
        if (!json_object_get(message, "result") && !json_object_get(message, "error"))
            refuse(id, ERROR_INVALID_REQUEST, "the message has no method");
    } else if (!id) {
        server->has_exited = strcmp(method, "exit") == 0;
        if (server->is_initialized) take_notification(server, str_from(method), params);
    } else if (strcmp(method, "initialize") == 0) {
        reply(id, initialize(server, params));
    } else if (!server->is_initialized) {
        refuse(id, ERROR_NOT_INITIALIZED, "`initialize` comes first");
    } else if (server->is_shut_down) {
        refuse(id, ERROR_INVALID_REQUEST, "the server has shut down");
    } else if (strcmp(method, "shutdown") == 0) {
        server->is_shut_down = true;
        reply(id, NULL);
    } else if (!answer(server, method, id, params)) {
        json_array_append(server->waiting, message);
    }
}

static int tick(Server *server) {
    int wait = workspace_tick(&server->workspace);
    answer_waiting(server);
    for (uint32_t i = server->playtests.count; i-- > 0;) {
        if (playtest_poll(&server->playtests.items[i])) continue;
        server->playtests.items[i] = LIST_LAST(server->playtests);
        server->playtests.count--;
    }
    return server->playtests.count && wait == WAIT_FOR_EVER ? PLAYTEST_POLL_MS : wait;
}

int lsp_serve(const char *version, InputReader *read) {
    /* Before a second thread can race to do it. */
    json_object_seed(0);
    process_keep_freed_memory();
    Server server = {.waiting = json_array(), .version = version};
    workspace_init(&server.workspace);
    Inbox inbox = {0};
    while (!server.has_exited && read(&inbox.bytes, tick(&server))) {
        for (json_t *message; !server.has_exited && inbox_take(&inbox, &message);) {
            take_message(&server, message);
            json_decref(message);
        }
    }
    LIST_EACH (playtest, server.playtests) {
        process_leave(&playtest->process);
        buffer_free(&playtest->output);
    }
    LIST_FREE(server.playtests);
    workspace_destroy(&server.workspace);
    json_decref(server.waiting);
    buffer_free(&inbox.bytes);
    return !server.is_shut_down;
}
