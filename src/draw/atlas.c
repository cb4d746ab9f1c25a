/* Packs glyphs into pages. Only the last page takes new ones. */
#include "draw/atlas.h"

enum {
    PAGE_SIDE = 1024,
    /* Several thousand kanji with their outlines. Rasterising a screenful again is cheap. */
    PAGES_KEPT = 8,
    GLYPHS_KEPT = 1 << 16,
};

static bool make_room(AtlasPage *page, uint32_t width, uint32_t height) {
    if (page->x + width > PAGE_SIDE) {
        page->x = 0;
        page->shelf_top = page->shelf_bottom;
    }
    return page->shelf_top + height <= PAGE_SIDE;
}

static AtlasPage *find_page(Atlas *atlas, uint32_t width, uint32_t height) {
    AtlasPage *next = &atlas->pages[atlas->page_count];
    if (atlas->page_count && make_room(next - 1, width, height)) return next - 1;
    if (atlas->page_count == ATLAS_PAGE_LIMIT) return NULL;
    atlas->page_count++;
    *next =
        (AtlasPage){.texture = {.width = PAGE_SIDE, .height = PAGE_SIDE, .kind = TEXTURE_COVERAGE},
                    .pixels = memory_alloc((size_t)PAGE_SIDE * PAGE_SIDE)};
    return next;
}

static AtlasGlyph pack(Atlas *atlas, const GlyphBitmap *bitmap) {
    uint32_t width = bitmap->width + 2, height = bitmap->height + 2;
    if (width > PAGE_SIDE || height > PAGE_SIDE) return (AtlasGlyph){.is_oversized = true};
    AtlasPage *page = find_page(atlas, width, height);
    if (!page) {
        atlas->overflowed = true;
        return (AtlasGlyph){0};
    }
    uint32_t x = page->x, y = page->shelf_top;
    for (size_t row = 0; row < bitmap->height; row++)
        memcpy(page->pixels + (y + 1 + row) * PAGE_SIDE + x + 1,
               bitmap->coverage.data + row * bitmap->width, bitmap->width);
    page->x += width;
    page->shelf_bottom = MAX(page->shelf_bottom, y + height);
    if (!page->stale) page->stale_top = y;
    page->stale = true;
    return (AtlasGlyph){&page->texture,
                        {(int32_t)x, (int32_t)y, (int32_t)(x + width), (int32_t)(y + height)},
                        bitmap->left - 1,
                        bitmap->top - 1,
                        false};
}

AtlasGlyph atlas_get(Atlas *atlas, const GlyphDesc *desc) {
    uint64_t hash = glyph_hash(desc), known = map_get(&atlas->by_hash, hash);
    if (known) return atlas->glyphs.items[known - 1];
    AtlasGlyph glyph = {0};
    if (glyph_rasterize(desc, &atlas->bitmap)) glyph = pack(atlas, &atlas->bitmap);
    LIST_PUSH(atlas->glyphs, glyph);
    map_put(&atlas->by_hash, hash, atlas->glyphs.count);
    return glyph;
}

void atlas_upload(Atlas *atlas, Gpu *gpu) {
    for (AtlasPage *page = atlas->pages; page < atlas->pages + atlas->page_count; page++) {
        if (!page->stale) continue;
        texture_write(gpu, &page->texture, page->stale_top, page->shelf_bottom - page->stale_top,
                      page->pixels + (size_t)page->stale_top * PAGE_SIDE);
        page->stale = false;
    }
}

void atlas_trim(Atlas *atlas) {
    if (atlas->page_count > PAGES_KEPT || atlas->glyphs.count > GLYPHS_KEPT) atlas_free(atlas);
}

void atlas_free(Atlas *atlas) {
    for (uint32_t i = 0; i < atlas->page_count; i++) {
        texture_release(&atlas->pages[i].texture);
        memory_free(atlas->pages[i].pixels);
    }
    LIST_FREE(atlas->glyphs);
    map_free(&atlas->by_hash);
    glyph_bitmap_free(&atlas->bitmap);
    *atlas = (Atlas){0};
}
