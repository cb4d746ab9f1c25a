/* Targets for the assets that are text: sprite animations, maps and shaders. */
#include "base/unicode.h"
#include "check/sprites.h"
#include "field/body.h"
#include "field/map_sheet.h"
#include "fuzz.h"
#include "shader/arguments.h"
#include "shader/wgsl.h"

enum { WALKED_TILE_LIMIT = 5000, WALKED_TICKS = 20, PATH_EFFORT = 300 };

static bool has_no_settings(void *context __attribute__((unused)),
                            uint64_t name __attribute__((unused)),
                            AsdValue *value __attribute__((unused))) {
    return false;
}

/* The check also plays what it is given. */
static void run_asd(Str input) {
    Program program = {0};
    SpriteLibrary library = {.program = &program};
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    put_file("assets/nagi.asd", input);
    LIST_PUSH(program.assets,
              (Asset){.kind = ASSET_IMAGE, .path = "nagi.png", .file = "assets/nagi.png"});
    sprites_discover(&library, "assets", "assets");
    SpriteImage *image = sprite_library_find(&library, str_from("nagi.png"));
    REQUIRE(image);
    SpriteUse use = {USE_CLIP, image, 1, asd_find_label(image->file, str_from("talk")),
                     .window = {0, 0, 4, 4}};
    for (; use.label && use.kind <= USE_WAIT; use.kind++) sprite_library_note(&library, use);
    check_sprites(&library, (AsdSettings){has_no_settings, NULL}, &diags);
    drain_diagnostics(&diags);
    sources_destroy(&sources);
    sprite_library_free(&library);
    program_destroy(&program);
}

static void walk_about(const FieldMap *map) {
    Surface surface;
    Body body = {.speed = 4};
    surface_init(&surface, map);
    for (uint32_t i = 0; i < MIN(map->places.count, 4); i++) {
        const MapPlace *place = &map->places.items[i];
        Goal goal = {place->kind == PLACE_AREA ? GOAL_AREA : GOAL_THING, place->at, place};
        body_move_to(&body, &surface, &goal, PATH_EFFORT);
        for (int tick = 0; tick < WALKED_TICKS; tick++) body_tick(&body, &surface);
        body_place(&body, &surface, place->at, place->heading);
        for (int tick = 0; tick < WALKED_TICKS; tick++) body_steer(&body, &surface, place->heading);
        surface_cast(&surface, (Vec3){body.at.x, body.at.y + 3, body.at.z}, (Vec3){0.6, -0.8, 0});
    }
    body_free(&body);
    surface_free(&surface);
}

static bool use_compiled_map(Str bytes) {
    FieldMap map = {0};
    bool is_read = field_map_read(&map, bytes);
    if (is_read && map.tiles.count <= WALKED_TILE_LIMIT) walk_about(&map);
    field_map_free(&map);
    return is_read;
}

static bool compile_map(Buffer *compiled) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    FieldMap map = {0};
    bool is_read = map_sheet_read(
        &map, &(MapSheetDesc){
                  .root = "assets", .path = "yard.csv", .shown_root = "assets", .diags = &diags});
    Program program = {0};
    if (is_read) field_map_attach(&map, &program, str_from("yard.csv"));
    if (is_read) buffer_add(compiled, field_map_attachment(&program, str_from("yard.csv")));
    program_destroy(&program);
    field_map_free(&map);
    drain_diagnostics(&diags);
    sources_destroy(&sources);
    return is_read;
}

static void run_map(Str input) {
    Buffer compiled = {0};
    put_file("assets/yard.csv", input);
    if (compile_map(&compiled)) REQUIRE(use_compiled_map(buffer_str(&compiled)));
    buffer_free(&compiled);
}

static void run_compiled_map(Str input) {
    use_compiled_map(input);
}

static void seed_compiled_map(SeedTaker *take) {
    Buffer compiled = {0};
    REQUIRE(compile_map(&compiled));
    take(buffer_str(&compiled));
    buffer_free(&compiled);
}

/* `struct { color: Color, amount: Decimal, taps: [Point; 2] }` */
static Value sample_layout(Heap *heap) {
    return HEAP_RECORD(
        heap, LAYOUT_STRUCT, heap_bytes(heap, OBJECT_STRING, str_from("color")),
        value_from_int(LAYOUT_COLOR), heap_bytes(heap, OBJECT_STRING, str_from("amount")),
        value_from_int(LAYOUT_NUMBER), heap_bytes(heap, OBJECT_STRING, str_from("taps")),
        HEAP_RECORD(heap, LAYOUT_ARRAY, value_from_int(LAYOUT_PAIR), value_from_int(2)));
}

static void run_wgsl(Str input) {
    Buffer text = {0}, bounded = {0};
    Vm *vm = vm_create();
    Wgsl wgsl;
    WgslFault fault;
    uint32_t size;
    unicode_decode(input, NULL, &text);
    wgsl_read(&wgsl, buffer_str(&text));
    wgsl_match_arguments(&wgsl, sample_layout(&vm->heap), "Tint", input.size % 2, &size, &fault);
    if (wgsl_is_within_bounds(&wgsl, &fault)) wgsl_add_with_bounded_loops(&wgsl, &bounded);
    wgsl_free(&wgsl);
    vm_destroy(vm);
    buffer_free(&text);
    buffer_free(&bounded);
}

const Target ASSET_TARGETS[] = {
    {"asd", .run = run_asd},
    {"map", .run = run_map},
    {"compiled-map", run_compiled_map, seed_compiled_map},
    {"wgsl", .run = run_wgsl},
    {0},
};
