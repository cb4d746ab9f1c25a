/* `each` and `show`. An item is known by its value, so one that stays in the list keeps its child,
 * with that child's signals, focus and scroll position, wherever in the list it moves to. */
#include "base/map.h"
#include "ui/mount.h"

typedef struct {
    Value item; /* Its watcher roots it. */
    Watcher *watcher;
    Element *slot;
    uint32_t next_alike; /* An index plus one: the next row whose item has the same hash. */
} Row;

typedef LIST(Row) RowList;

typedef struct {
    Element *holder;
    Value make_item;
    Watcher *scope; /* Owns the rows, which outlive each run of the list's closure. */
    RowList rows;
} MountedList;

#define NO_ROW UINT32_MAX

static void release(void *data) {
    MountedList *list = data;
    LIST_FREE(list->rows);
    memory_free(list);
}

/* Takes the first row that is left for an item out of `old`. Its watcher is NULL if none is. */
static Row take_row(RowList *old, Map *first_by_hash, Value item) {
    uint64_t hash = value_hash(item), at = map_get(first_by_hash, hash);
    if (!at || at == NO_ROW) return (Row){.item = item};
    Row *row = &old->items[at - 1], taken = *row;
    map_put(first_by_hash, hash, row->next_alike ? row->next_alike : NO_ROW);
    if (!values_are_same(row->item, item)) return (Row){.item = item};
    row->watcher = NULL;
    return taken;
}

static void drop_rows(const RowList *old) {
    LIST(Watcher *) watchers = {0};
    LIST_EACH (row, *old) {
        if (row->watcher) LIST_PUSH(watchers, row->watcher);
    }
    watcher_destroy_all(watchers.items, watchers.count);
    LIST_FREE(watchers);
    LIST_EACH (row, *old) {
        if (row->watcher) element_destroy(row->slot);
    }
}

static void follow_items(void *target, Value items) {
    MountedList *list = target;
    Element *holder = list->holder;
    const Reactor *reactor = holder->ui->context->reactor;
    RowList old = list->rows;
    Map first_by_hash = {0};
    for (uint32_t i = old.count; i-- > 0;) {
        uint64_t hash = value_hash(old.items[i].item);
        old.items[i].next_alike = (uint32_t)map_get(&first_by_hash, hash);
        map_put(&first_by_hash, hash, i + 1);
    }
    list->rows = (RowList){0};
    for (uint32_t i = 0; i < MIN(value_count(items), WATCHER_LIMIT); i++)
        LIST_PUSH(list->rows, take_row(&old, &first_by_hash, value_field(items, i)));
    drop_rows(&old);
    LIST_FREE(old);
    map_free(&first_by_hash);

    holder->children.count = 0;
    holder->ui->needs_layout = true;
    LIST_EACH (row, list->rows) {
        if (row->watcher) {
            LIST_PUSH(holder->children, row->slot);
        } else if (!reactor->has_failed) {
            row->watcher = mount_slot(holder, list->scope, list->make_item, &row->item);
            row->slot = LIST_LAST(holder->children);
        }
    }
}

void mount_list(Element *holder, Value items, Value make_item) {
    Reactor *reactor = holder->ui->context->reactor;
    MountedList *list = NEW(MountedList);
    *list = (MountedList){.holder = holder, .make_item = make_item};
    /* The list is refreshed before its rows, so that a row which is about to go does not run. */
    Watcher *first = watcher_create(reactor, reactor->owner, NULL);
    list->scope = watcher_create(reactor, reactor->owner, NULL);
    watcher_on_destroy(list->scope, release, list);
    watcher_create(reactor, first, &(WatcherDesc){items, NULL, follow_items, list});
}
