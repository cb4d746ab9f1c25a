/* Loading fonts, and refusing those that cannot be used. */
#include "text/font_faces.h"

#include <stdatomic.h>

#include "base/file.h"
#include "formats/bytes.h"

static const char *check_signature(Str bytes) {
    static const char signatures[][4] = {"\0\1\0\0", "true", "OTTO", "ttcf"};
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        if (bytes.size >= 4 && memcmp(bytes.data, signatures[i], 4) == 0) return NULL;
    }
    if (str_starts_with(bytes, "wOF")) return "it is a WOFF font; convert it to TTF or OTF";
    return "it is not a TTF, OTF or TTC font";
}

/* FreeType opens a font without the tables that a cut has taken, and it then lacks glyphs. */
static bool has_every_table(Str font) {
    size_t start = bytes_match(font, 0, "ttcf") ? bytes_big_endian(font, 12, 4) : 0;
    for (size_t i = 0, count = bytes_big_endian(font, start + 4, 2); i < count; i++) {
        Str entry = bytes_from(font, start + 12 + i * 16);
        uint64_t offset = bytes_big_endian(entry, 8, 4);
        if (offset + bytes_big_endian(entry, 12, 4) > font.size) return false;
    }
    return true;
}

static void read_metrics(Font *font) {
    float ascent = font->face->ascender;
    float descent = -(float)font->face->descender;
    font->units_per_em = font->face->units_per_EM;
    font->is_bold = font->face->style_flags & FT_STYLE_FLAG_BOLD;
    font->is_italic = font->face->style_flags & FT_STYLE_FLAG_ITALIC;
    bool is_sane = ascent > 0 && descent >= 0 && ascent + descent <= 4 * font->units_per_em;
    font->ascent = is_sane ? ascent / font->units_per_em : 0.8f;
    font->descent = is_sane ? descent / font->units_per_em : 0.2f;
}

static const char *open_faces(Font *font) {
    static const char damaged[] = "the font is damaged or cut short";
    if (font->bytes.size > FONT_FILE_LIMIT) return "the font is over 128 MiB";
    const char *reason = check_signature(buffer_str(&font->bytes));
    if (reason) return reason;
    if (!has_every_table(buffer_str(&font->bytes))) return damaged;
    if (FT_Init_FreeType(&font->library) ||
        FT_New_Memory_Face(font->library, (const FT_Byte *)font->bytes.data,
                           (FT_Long)font->bytes.size, 0, &font->face))
        return damaged;
    if (!FT_IS_SCALABLE(font->face) || font->face->units_per_EM == 0)
        return FT_HAS_FIXED_SIZES(font->face) ? "the font has bitmaps but no outlines" : damaged;
    if (FT_Select_Charmap(font->face, FT_ENCODING_UNICODE))
        return "the font has no Unicode character map";
    read_metrics(font);

    hb_blob_t *blob = hb_blob_create(font->bytes.data, (unsigned)font->bytes.size,
                                     HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    font->shaper = hb_font_create(face);
    hb_font_set_scale(font->shaper, font->face->units_per_EM, font->face->units_per_EM);
    bool has_glyphs = hb_face_get_glyph_count(face) > 0;
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return has_glyphs ? NULL : damaged;
}

/* Takes over the bytes. */
static const char *adopt(Buffer bytes, Font **font) {
    static atomic_uint_fast64_t fonts_loaded;
    *font = NEW(Font);
    (*font)->serial = ++fonts_loaded;
    (*font)->bytes = bytes;
    const char *reason = open_faces(*font);
    if (reason) {
        font_destroy(*font);
        *font = NULL;
    }
    return reason;
}

const char *font_load(Str bytes, Font **font) {
    Buffer copy = {0};
    buffer_add(&copy, (Str){bytes.data, MIN(bytes.size, (size_t)FONT_FILE_LIMIT + 1)});
    return adopt(copy, font);
}

static const char *default_directory = FONT_DIRECTORY;

void font_set_default_directory(const char *directory) {
    default_directory = directory;
}

static Font *load_default_face(const char *name) {
    Buffer path = {0}, bytes = {0};
    buffer_format(&path, "%s/%s", default_directory, name);
    Font *font = NULL;
    if (file_read(path.data, FONT_FILE_LIMIT, &bytes))
        buffer_free(&bytes);
    else
        adopt(bytes, &font);
    buffer_free(&path);
    return font;
}

const char *font_load_default(Font **font) {
    *font = load_default_face("BIZUDPGothic-Regular.ttf");
    if (!*font) return "the default font, BIZUDPGothic-Regular.ttf, is missing or damaged";
    (*font)->bold_file = "BIZUDPGothic-Bold.ttf";
    return NULL;
}

Font *font_bold_face(Font *font) {
    if (font->bold_file) font->bold = load_default_face(font->bold_file);
    font->bold_file = NULL;
    return font->bold;
}

void font_destroy(Font *font) {
    if (!font) return;
    font_destroy(font->bold);
    hb_font_destroy(font->shaper);
    if (font->library) FT_Done_FreeType(font->library);
    buffer_free(&font->bytes);
    memory_free(font);
}
