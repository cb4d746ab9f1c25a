/* What a language is, apart from its words: `lang/CODE.toml`, and the defaults without it. */
#include <unicode/uchar.h>
#include <unicode/uloc.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

#include "base/folder.h"
#include "lang/manifest/toml.h"
#include "studio/languages.h"

enum { SAMPLED_LINES = 200 };

static UScriptCode telling_script(Str text) {
    UScriptCode found = USCRIPT_LATIN;
    for (int32_t at = 0; at < (int32_t)text.size;) {
        UChar32 c;
        U8_NEXT((const uint8_t *)text.data, at, (int32_t)text.size, c);
        UScriptCode script =
            c < 0x80 ? USCRIPT_LATIN : uscript_getScript(c, &(UErrorCode){U_ZERO_ERROR});
        if (script == USCRIPT_HIRAGANA || script == USCRIPT_KATAKANA) return USCRIPT_HIRAGANA;
        if (script == USCRIPT_HANGUL) return script;
        if (script == USCRIPT_HAN) found = script;
    }
    return found;
}

const char *guess_language(const Program *program, const Sources *sources) {
    uint32_t kana = 0, hangul = 0, han = 0, others = 0;
    for (uint32_t i = 0; i < program->lines.count; i += 1 + program->lines.count / SAMPLED_LINES) {
        const Source *source = sources_find(sources, program->lines.items[i]);
        if (!source || str_starts_with(str_from(source->name), "std/")) continue;
        UScriptCode script = telling_script(sources_text(sources, program->lines.items[i]));
        kana += script == USCRIPT_HIRAGANA;
        hangul += script == USCRIPT_HANGUL;
        han += script == USCRIPT_HAN;
        others += script == USCRIPT_LATIN;
    }
    if (kana + hangul + han <= others) return "en";
    return hangul > kana ? "ko" : 10 * kana >= han ? "ja" : "zh";
}

const char *language_own_name(Arena *arena, const char *code) {
    /* Most games are in one of the first two alone, and need not page in ICU's names. */
    static const char *const NAMES[][2] = {
        {"en", "English"}, {"ja", "日本語"}, {"und", "Original"}};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        if (strcmp(code, NAMES[i][0]) == 0) return NAMES[i][1];
    }
    UChar wide[128];
    char name[3 * COUNT_OF(wide)];
    UErrorCode status = U_ZERO_ERROR;
    int32_t size = uloc_getDisplayName(code, code, wide, COUNT_OF(wide), &status);
    if (U_FAILURE(status) || !size) return code;
    wide[0] = (UChar)u_totitle(wide[0]);
    u_strToUTF8(name, sizeof name, &size, wide, size, &status);
    return U_SUCCESS(status) ? str_copy(arena, (Str){name, (size_t)size}) : code;
}

typedef struct {
    Languages *languages;
    Edition *edition;
    Source *source;
} Reader;

static const char *add_font(Reader *reader, const char *written, Span span) {
    Languages *languages = reader->languages;
    Arena *arena = &languages->arena;
    const char *root = path_join(arena, languages->project->folder, languages->project->assets);
    const char *path = path_normalize(arena, str_from(written));
    if (path) path = folder_find(arena, root, path);
    if (!path || !folder_holds(arena, root, path_join(arena, root, path)))
        return str_format(arena, "there is no font `%s` in the asset folder", written);
    if (reader->edition->fonts.count == LANGUAGE_FONT_LIMIT) return "a language can have 16 fonts";
    LIST_ADD(arena, reader->edition->fonts, languages_add_asset(languages, ASSET_FONT, path, span));
    return NULL;
}

/* Returns what is wrong with the entry, if anything. */
static const char *take_entry(Reader *reader, const TomlEntry *entry, Span span) {
    Arena *arena = &reader->languages->arena;
    if (entry->kind == TOML_MALFORMED) return entry->text;
    if (*entry->table) return NULL;
    if (strcmp(entry->key, "name") == 0) {
        if (entry->kind != TOML_STRING || !*entry->text) return "`name` must be a string";
        reader->edition->name = str_copy(arena, str_from(entry->text));
    } else if (strcmp(entry->key, "text-size") == 0) {
        if (entry->kind != TOML_INTEGER || entry->number < 25 || entry->number > 400)
            return "`text-size` must be a percentage from 25 to 400";
        reader->edition->scale = (uint32_t)entry->number * 10;
    } else if (strcmp(entry->key, "fonts") != 0) {
        return str_format(arena, "unknown key `%s`", entry->key);
    } else if (entry->kind == TOML_STRING) {
        return add_font(reader, entry->text, span);
    } else if (entry->kind != TOML_ARRAY || entry->is_element) {
        return "`fonts` must be a list of paths";
    }
    return NULL;
}

static void read_entry(void *context, const TomlEntry *entry) {
    Reader *reader = context;
    Span span = source_span_at(reader->source, entry->line, entry->column);
    const char *problem = take_entry(reader, entry, span);
    if (problem)
        diag_help(
            diag_report(reader->languages->diags, E8540, span, "%s", problem),
            "for example: `name = \"Deutsch\"`, `fonts = [\"fonts/a.ttf\"]`, `text-size = 90`");
}

void edition_read_settings(Languages *languages, Edition *edition) {
    Source *source =
        project_read(languages->project, edition->settings, E8540, (Span){0}, languages->diags);
    if (source && source->text.size > TOML_SIZE_LIMIT)
        diag_report(languages->diags, E8540, source_span_at(source, 1, 1),
                    "this file is over %d KiB", TOML_SIZE_LIMIT >> 10);
    else if (source)
        toml_visit(source->text.data, source->text.size, read_entry,
                   &(Reader){languages, edition, source});
}
