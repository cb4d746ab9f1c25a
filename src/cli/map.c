/* `butai map`: a picture of a map, or its tiles with every shape expanded. */
#include <stdlib.h>

#include "cli/game.h"
#include "cli/output.h"
#include "cli/start.h"
#include "draw/field.h"
#include "draw/renderer.h"
#include "field/map_sheet.h"
#include "lang/project.h"

enum { PICTURE_WIDTH = 1280, PICTURE_HEIGHT = 720 };

typedef struct {
    const char *sheet, *picture, *encoding;
    const char *yaw, *pitch, *distance, *view, *target;
    bool lists_tiles, is_orthographic;
    const char *root;
    int status;
    Arena arena;
} MapCommand;

/* Textures are named from the asset folder of the game that the sheet is in, if it is in one. */
static void find_root(MapCommand *command, MapSheetDesc *desc) {
    Arena *arena = &command->arena;
    desc->root = desc->shown_root = path_parent(arena, command->sheet);
    desc->path = path_name(command->sheet);
    const char *real = file_real_path(arena, command->sheet);
    const char *manifest = real ? project_find_manifest(arena, path_parent(arena, real)) : NULL;
    Sources sources = {0};
    Diagnostics unheard = {.sources = &sources};
    Project project = {0};
    const char *assets =
        manifest && project_open(&project, &(ProjectDesc){.path = manifest}, &unheard)
            ? file_real_path(arena, path_join(arena, project.folder, project.assets))
            : NULL;
    if (assets && str_starts_with(str_from(real), path_join(arena, assets, ""))) {
        desc->root = assets;
        desc->shown_root = str_copy(arena, str_from(project.assets));
        desc->path = real + strlen(assets) + 1;
        if (!desc->encoding && project.encoding)
            desc->encoding = str_copy(arena, str_from(project.encoding));
    }
    project_destroy(&project);
    diag_destroy(&unheard);
    sources_destroy(&sources);
    command->root = desc->root;
}

static void print_tiles(const FieldMap *map) {
    static const char *const FOOTINGS[] = {"yes", "no", "through"};
    puts("x1,y1,z1,x2,y2,z2,x3,y3,z3,x4,y4,z4,texture,walk");
    LIST_EACH (tile, map->tiles) {
        for (uint32_t i = 0; i < 4; i++) {
            Vec3 at = tile_corner(map, tile, i);
            printf("%.7g,%.7g,%.7g,", at.x, at.y, at.z);
        }
        Str texture = map->textures.items[tile->texture];
        bool is_quoted = strpbrk(texture.data, ",;\"\n") != NULL;
        /* `./` keeps a spreadsheet from taking a file's name for a formula. */
        printf("%s%s", is_quoted ? "\"" : "",
               !texture.size                   ? "none"
               : strchr("=+-@", *texture.data) ? "./"
                                               : "");
        for (size_t i = 0; i < texture.size; i++) {
            if (texture.data[i] == '"') putchar('"');
            putchar(texture.data[i]);
        }
        printf("%s,%s\n", is_quoted ? "\"" : "", FOOTINGS[tile->footing]);
    }
}

static bool load_image(void *context, Str path, Image *image) {
    MapCommand *command = context;
    const char *file = path_join(&command->arena, command->root, str_copy(&command->arena, path));
    Buffer bytes = {0};
    Problem problem;
    const char *failure = file_read(file, IMAGE_FILE_LIMIT, &bytes);
    if (!failure && !image_decode(buffer_str(&bytes), image, &problem)) failure = problem.text;
    buffer_free(&bytes);
    if (failure) command->status = usage_error("cannot load `%s`: %s", file, failure);
    return !failure;
}

/* Leaves the numbers alone if the option was not given. */
static void read_numbers(MapCommand *command, const char *option, const char *text, double *numbers,
                         int count) {
    for (int i = 0; text && i < count; i++) {
        char *end;
        numbers[i] = strtod(text, &end);
        if (end == text || *end != (i + 1 < count ? ',' : 0) || !(fabs(numbers[i]) <= 1e5)) {
            command->status = usage_error("`%s` takes %s", option,
                                          count > 1 ? "three numbers, as in 1,0,-2.5" : "a number");
            return;
        }
        text = end + 1;
    }
}

/* Without a distance, it goes back until the whole map is in the picture. */
static FieldCamera choose_camera(MapCommand *command, const FieldMap *map) {
    FieldCamera camera = FIRST_CAMERA;
    Bounds all = field_map_bounds(map);
    double target[3] = {0};
    for (int i = 0; i < 3 && !command->distance; i++) target[i] = (all.low[i] + all.high[i]) / 2;
    camera.is_orthographic = command->is_orthographic;
    read_numbers(command, "--yaw", command->yaw, &camera.yaw, 1);
    read_numbers(command, "--pitch", command->pitch, &camera.pitch, 1);
    read_numbers(command, "--fov", command->view, &camera.view, 1);
    read_numbers(command, "--distance", command->distance, &camera.distance, 1);
    read_numbers(command, "--target", command->target, target, 3);
    camera.target = (Vec3){target[0], target[1], target[2]};
    if (command->distance) return camera;
    Lens lens = lens_of(&camera, (double)PICTURE_WIDTH / PICTURE_HEIGHT);
    camera.distance = 1;
    LIST_EACH (vertex, map->vertices) {
        Vec3 at = vec3_sub((Vec3){vertex->at[0], vertex->at[1], vertex->at[2]}, camera.target);
        double reach =
            fmax(fabs(vec3_dot(at, lens.right)) / lens.aspect, fabs(vec3_dot(at, lens.up)));
        double nearness = -vec3_dot(at, lens.forward), needed = 1.05 * reach / lens.slope;
        camera.distance = fmax(camera.distance, camera.is_orthographic ? fmax(needed, nearness + 1)
                                                                       : needed + nearness);
    }
    return camera;
}

static void draw(MapCommand *command, const FieldMap *map) {
    FieldView view = {.map = map,
                      .camera = choose_camera(command, map),
                      .light = FIRST_LIGHT,
                      .smoothing = SMOOTHING_ON};
    if (command->status != EXIT_OK) return;
    Buffer error = {0}, bytes = {0};
    Image image = {0};
    Renderer *renderer = renderer_create(&(RendererDesc){.design_width = PICTURE_WIDTH,
                                                         .design_height = PICTURE_HEIGHT,
                                                         .load_image = load_image,
                                                         .context = command},
                                         &error);
    if (renderer) canvas_field(renderer_begin(renderer, PICTURE_WIDTH, PICTURE_HEIGHT), &view);
    if (!renderer || !renderer_end(renderer, &image, &error)) {
        command->status = usage_error("%s", buffer_str(&error).data);
    } else if (command->status == EXIT_OK) {
        image_encode_png(&image, &bytes);
        const char *failure = file_write(command->picture, buffer_str(&bytes));
        if (failure)
            command->status = usage_error("cannot write `%s`: %s", command->picture, failure);
    }
    renderer_destroy(renderer);
    image_free(&image);
    buffer_free(&error);
    buffer_free(&bytes);
}

static void run(MapCommand *command) {
    Sources sources = {0};
    Diagnostics diags = {.sources = &sources};
    MapSheetDesc desc = {.encoding = command->encoding, .diags = &diags};
    FieldMap map = {0};
    find_root(command, &desc);
    if (map_sheet_read(&map, &desc)) {
        if (command->lists_tiles) print_tiles(&map);
        if (command->picture) draw(command, &map);
        if (!command->lists_tiles && !command->picture)
            printf("%u tiles, %u vertices, %u textures\n", map.tiles.count, map.vertices.count,
                   map.textures.count);
    } else {
        print_diagnostics(&diags, true);
        command->status = EXIT_GAME_ERRORS;
    }
    field_map_free(&map);
    diag_destroy(&diags);
    sources_destroy(&sources);
}

int command_map(int argc, char **argv) {
    MapCommand command = {0};
    const Option options[] = {
        {"-o", "FILE", "The PNG file to write", .text = &command.picture},
        {"--tiles", NULL, "Print every tile, as CSV", .flag = &command.lists_tiles},
        {"--yaw", "DEGREES", "0 looks from +z, and 90 from +x", .text = &command.yaw},
        {"--pitch", "DEGREES", "90 looks straight down (default: 30)", .text = &command.pitch},
        {"--distance", "TILES", "From the target (default: the whole map fits)",
         .text = &command.distance},
        {"--target", "X,Y,Z", "Default: the origin with --distance, else the map's centre",
         .text = &command.target},
        {"--fov", "DEGREES", "The field of view, top to bottom (default: 30)",
         .text = &command.view},
        {"--orthographic", NULL, "Without perspective", .flag = &command.is_orthographic},
        ENCODING_OPTION(command.encoding),
    };
    const Syntax syntax = {"map FILE [-o FILE] [--tiles] [OPTIONS]",
                           "Checks a field's map, and draws it or lists its tiles.",
                           options,
                           COUNT_OF(options),
                           &command.sheet,
                           1,
                           1};
    if (!parse_arguments(&syntax, argc, argv, &command.status)) return command.status;
    if (check_encoding(command.encoding) != EXIT_OK) return EXIT_USAGE;
    if (file_kind(command.sheet) != FILE_REGULAR)
        return usage_error("there is no file `%s`", command.sheet);
    if (check_output(command.picture, ".png") != EXIT_OK) return EXIT_USAGE;
    command.status = EXIT_OK;
    run(&command);
    arena_destroy(&command.arena);
    return command.status;
}
