/* Which hitboxes overlap. Each goes into one cell of a grid that is about its own size, and looks
 * only into the neighbouring cells of its own grid and the coarser ones. */
#include <math.h>

#include "base/map.h"
#include "base/sort.h"
#include "vm/real.h"
#include "vm/signal.h"

/* Cells are from 2^-16 to 2^47 wide. */
enum { LEVEL_COUNT = 64, LEAST_EXPONENT = -16 };

/* A rectangle with rounded corners. */
typedef struct {
    double x, y, half_width, half_height, radius;
    int level;
    uint32_t next; /* In its cell, plus one. */
} Hitbox;

typedef struct {
    LIST(Hitbox) boxes;
    Map cells;       /* The first box plus one. */
    uint64_t levels; /* A bit for each that is in use. */
} Grid;

typedef LIST(uint64_t) Pairs;

static uint64_t cell_key(const Hitbox *box, int level, int dx, int dy) {
    double cells[] = {floor(ldexp(box->x, -level - LEAST_EXPONENT)) + dx,
                      floor(ldexp(box->y, -level - LEAST_EXPONENT)) + dy, level};
    return hash_bytes((Str){(const char *)cells, sizeof cells});
}

static Grid grid_of(Value list) {
    Grid grid = {0};
    for (uint32_t i = 0; i < value_count(list); i++) {
        Value center = value_field(value_field(list, i), 0);
        Value size = value_field(value_field(list, i), 1);
        Hitbox box = {.x = value_real(value_field(center, 0)),
                      .y = value_real(value_field(center, 1)),
                      .half_width = fabs(value_real(value_field(size, 0))) / 2,
                      .half_height = fabs(value_real(value_field(size, 1))) / 2,
                      .radius = fabs(value_real(value_field(value_field(list, i), 2)))};
        frexp(2 * (fmax(box.half_width, box.half_height) + box.radius) + ldexp(1, LEAST_EXPONENT),
              &box.level);
        box.level = MIN(box.level - LEAST_EXPONENT, LEVEL_COUNT - 1);
        uint64_t key = cell_key(&box, box.level, 0, 0);
        box.next = (uint32_t)map_get(&grid.cells, key);
        LIST_PUSH(grid.boxes, box);
        map_put(&grid.cells, key, grid.boxes.count);
        grid.levels |= (uint64_t)1 << box.level;
    }
    return grid;
}

static bool overlap(const Hitbox *a, const Hitbox *b) {
    double dx = fmax(fabs(a->x - b->x) - a->half_width - b->half_width, 0);
    double dy = fmax(fabs(a->y - b->y) - a->half_height - b->half_height, 0);
    return dx * dx + dy * dy <= (a->radius + b->radius) * (a->radius + b->radius);
}

/* The second pass swaps the lists, and leaves out the pairs of equal level that the first found. */
static void find_pairs(const Grid *from, const Grid *in, bool is_second, int64_t *fuel,
                       Pairs *pairs) {
    for (uint32_t i = 0; i < from->boxes.count && *fuel >= 0; i++) {
        const Hitbox *box = &from->boxes.items[i];
        for (uint64_t levels = in->levels >> box->level >> is_second << is_second << box->level;
             levels; levels &= levels - 1) {
            for (int cell = 0; cell < 9; cell++) {
                uint64_t key = cell_key(box, __builtin_ctzll(levels), cell % 3 - 1, cell / 3 - 1);
                for (uint32_t link = (uint32_t)map_get(&in->cells, key); link;
                     link = in->boxes.items[link - 1].next) {
                    --*fuel;
                    if (overlap(box, &in->boxes.items[link - 1]))
                        LIST_PUSH(*pairs,
                                  is_second ? map_pair(link - 1, i) : map_pair(i, link - 1));
                }
            }
        }
        if (pairs->count > LIST_LENGTH_LIMIT / 2) *fuel = -1;
    }
}

static bool collisions(NativeCall *call) {
    Heap *heap = &call->vm->heap;
    Grid grids[] = {grid_of(call->args[0]), grid_of(call->args[1])};
    Pairs pairs = {0};
    for (int i = 0; i < 2; i++) find_pairs(&grids[i], &grids[!i], i, &call->vm->fuel, &pairs);
    if (call->vm->fuel < 0) pairs.count = 0;
    LIST_SORT(pairs, compare_u64);
    Object *list = heap_alloc(heap, OBJECT_RECORD, pairs.count);
    for (uint32_t i = 0; i < pairs.count; i++) {
        /* Far enough out, neighbouring cells are the same number. */
        if (i && pairs.items[i] == pairs.items[i - 1]) continue;
        list->items[list->count++] =
            HEAP_RECORD(heap, 0, value_from_int((int64_t)(pairs.items[i] >> 32)),
                        value_from_int((uint32_t)pairs.items[i]));
    }
    call->result = value_from_object(list);
    for (int i = 0; i < 2; i++) {
        call->vm->fuel -= grids[i].boxes.count;
        LIST_FREE(grids[i].boxes);
        map_free(&grids[i].cells);
    }
    LIST_FREE(pairs);
    return true;
}

void hitboxes_register_builtins(Vm *vm) {
    static const Native native = {"signal::hitboxes::collisions", 2, collisions, NULL};
    vm_register(vm, &native, 1, NULL);
}
