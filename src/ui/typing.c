/* Typing into a text input. Its text belongs to the game, which is only told what it should become.
 * The caret is always at the end. */
#include "ui/typing.h"

#include "story/system_builtins.h"
#include "ui/ui_private.h"

static void flatten(const UiHost *host, Value text, Buffer *out) {
    text_flatten(host->localize ? host->localize(host->context, text) : text, out);
}

/* Where each character ends, in bytes. The caller frees the list. */
static IndexList find_character_ends(const UiHost *host, Str words) {
    IndexList ends = {0};
    for (size_t at = 0; at < words.size;)
        LIST_PUSH(ends, (uint32_t)(at = text_next_grapheme(host->typesetter, words, at)));
    return ends;
}

void ui_set_input_text(Ui *ui, Element *input, const TextStyle *style) {
    Buffer words = {0};
    flatten(ui->context->host, input->words, &words);
    if (input == ui->typing_in) buffer_add(&words, buffer_str(&ui->composition));
    TextStyle line = *style;
    line.vertical = false;
    rich_text_set_plain(&input->text, buffer_str(&words), &line);
    buffer_free(&words);
}

/* Control characters, line ends among them, have no place on one line. */
static void add_printable(Buffer *out, Str typed) {
    for (size_t i = 0; i < typed.size; i++) {
        if ((uint8_t)typed.data[i] >= ' ' && typed.data[i] != 0x7F)
            buffer_add_char(out, typed.data[i]);
    }
}

/* Adds `typed`, takes off `erased` characters, and keeps within the limit. */
static void edit(Ui *ui, Str typed, uint32_t erased) {
    const Element *input = ui->typing_in;
    if (!input) return;
    Buffer words = {0};
    flatten(ui->context->host, input->words, &words);
    add_printable(&words, typed);
    IndexList ends = find_character_ends(ui->context->host, buffer_str(&words));
    int64_t kept = MIN((int64_t)ends.count - erased, input->control->high);
    Str text = {buffer_str(&words).data, kept > 0 ? ends.items[kept - 1] : 0};
    ui_call(ui, input->control->on_change,
            heap_bytes(&ui->context->reactor->vm->heap, OBJECT_STRING, text), 1);
    LIST_FREE(ends);
    buffer_free(&words);
}

void ui_compose(Ui *ui, Str composition) {
    buffer_truncate(&ui->composition, 0);
    if (!ui->typing_in) return;
    add_printable(&ui->composition, composition);
    ui->typing_in->is_text_stale = true;
}

void ui_type(Ui *ui, Str typed) {
    ui_compose(ui, (Str){0});
    edit(ui, typed, 0);
}

void ui_erase(Ui *ui) {
    edit(ui, (Str){0}, 1);
}

void ui_submit(Ui *ui) {
    if (ui->typing_in) ui_click(ui, ui->typing_in);
}

static bool characters(NativeCall *call) {
    Heap *heap = &call->vm->heap;
    Buffer words = {0};
    const UiHost *host = ((UiContext *)call->context)->host;
    flatten(host, call->args[0], &words);
    IndexList ends = find_character_ends(host, buffer_str(&words));
    Object *list = heap_alloc(heap, OBJECT_RECORD, ends.count);
    for (uint32_t start = 0; list->count < ends.count; start = ends.items[list->count++]) {
        list->items[list->count] = heap_bytes(
            heap, OBJECT_STRING, (Str){words.data + start, ends.items[list->count] - start});
    }
    call->result = value_from_object(list);
    call->vm->fuel -= ends.count / 8;
    LIST_FREE(ends);
    buffer_free(&words);
    return true;
}

static bool join(NativeCall *call) {
    Buffer words = {0};
    uint32_t count = value_count(call->args[0]);
    for (uint32_t i = 0; i < count && words.size < TEXT_SIZE_LIMIT; i++)
        flatten(((UiContext *)call->context)->host, value_field(call->args[0], i), &words);
    bool fits = words.size < TEXT_SIZE_LIMIT;
    if (fits) call->result = heap_bytes(&call->vm->heap, OBJECT_STRING, buffer_str(&words));
    call->vm->fuel -= count / 8;
    buffer_free(&words);
    return fits || vm_fail(call->vm, E4014, "a text can hold %d KiB", TEXT_SIZE_LIMIT >> 10);
}

void typing_bind_builtins(UiContext *context) {
    static const BuiltinBinding BINDINGS[] = {{BUILTIN_CHARACTERS, characters},
                                              {BUILTIN_JOIN, join}};
    system_builtins_bind(context->reactor->vm, BINDINGS, COUNT_OF(BINDINGS), context);
}
