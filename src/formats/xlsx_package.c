/* The zip archive of a workbook, and the relations between its parts. */
#include <zip.h>

#include "base/file.h"
#include "formats/xlsx.h"

/* 2000-01-01, so that the same workbook is always the same bytes. */
enum { PART_TIME = 946728000 };
enum { LARGE_PART_SIZE = 1 << 16 };

bool package_open(Package *package, Str bytes, Arena *arena, Problem *problem) {
    *package = (Package){.arena = arena, .problem = problem};
    zip_error_t error;
    zip_error_init(&error);
    package->source = zip_source_buffer_create(bytes.data, bytes.size, 0, &error);
    if (package->source)
        package->zip = zip_open_from_source(package->source, bytes.size ? 0 : ZIP_TRUNCATE, &error);
    if (package->zip)
        zip_source_keep(package->source);
    else
        problem_set(problem, "the workbook is damaged or cut short");
    zip_error_fini(&error);
    return package->zip != NULL;
}

void package_close(Package *package) {
    if (package->zip) zip_discard(package->zip);
    zip_source_free(package->source);
    LIST_EACH (buffer, package->kept) buffer_free(buffer);
    LIST_FREE(package->kept);
}

const char *package_keep(Package *package, Buffer buffer) {
    LIST_PUSH(package->kept, buffer);
    return buffer_str(&buffer).data;
}

static zip_int64_t locate(const Package *package, const char *part) {
    zip_int64_t index = zip_name_locate(package->zip, part, 0);
    return index >= 0 ? index : zip_name_locate(package->zip, part, ZIP_FL_NOCASE);
}

bool package_has(const Package *package, const char *part) {
    return locate(package, part) >= 0;
}

typedef struct {
    Package *package;
    zip_file_t *file;
    zip_uint64_t left; /* Of the size that the archive states. */
    const XmlDesc *stream;
} Reading;

static int64_t read_block(void *context, char *block, size_t size) {
    Reading *reading = context;
    zip_int64_t count = zip_fread(reading->file, block, size);
    if (count < 0 || (zip_uint64_t)count > reading->left) {
        problem_set(reading->package->problem, "the workbook is damaged");
        return -1;
    }
    reading->left -= (zip_uint64_t)count;
    return count;
}

static bool take_element(void *context, XmlNode *node) {
    const XmlDesc *stream = ((Reading *)context)->stream;
    return stream->take(stream->context, node);
}

XmlNode *package_read(Package *package, const char *part, const XmlDesc *stream) {
    zip_int64_t index = locate(package, part);
    zip_stat_t info;
    if (index < 0 || zip_stat_index(package->zip, (zip_uint64_t)index, 0, &info) != 0) {
        problem_set(package->problem, "it is not a whole .xlsx workbook: `%s` is missing", part);
        return NULL;
    }
    if (info.size > SHEET_UNPACKED_LIMIT - package->unpacked) {
        problem_set(package->problem, "it unpacks to over %d MiB", SHEET_UNPACKED_LIMIT >> 20);
        return NULL;
    }
    package->unpacked += info.size;
    Reading reading = {package, zip_fopen_index(package->zip, info.index, 0), info.size, stream};
    if (!reading.file) {
        problem_set(package->problem, "it cannot be unpacked: %s", zip_strerror(package->zip));
        return NULL;
    }
    XmlNode *root = xml_read(&(XmlDesc){package->arena, read_block, stream ? stream->each : NULL,
                                        take_element, &reading},
                             package->problem);
    zip_fclose(reading.file);
    return root;
}

const char *package_relations_part(Package *package, const char *part) {
    return path_join(package->arena, path_parent(package->arena, part),
                     str_format(package->arena, "_rels/%s.rels", path_name(part)));
}

bool package_relations(Package *package, const char *part, Relations *relations) {
    Arena *arena = package->arena;
    const char *list = package_relations_part(package, part);
    *relations = (Relations){0};
    if (!package_has(package, list)) return true;
    XmlNode *root = package_read(package, list, NULL);
    XML_EACH(node, root) {
        const char *id = xml_get(node, "Id");
        const char *type = xml_get(node, "Type");
        const char *target = xml_get(node, "Target");
        if (!id || !type || !target) continue;
        target = *target == '/' ? target + 1 : path_join(arena, path_parent(arena, part), target);
        target = path_normalize(arena, str_from(target));
        if (target) LIST_ADD(arena, *relations, (Relation){id, path_name(type), target});
    }
    return root != NULL;
}

const char *relations_find(const Relations *relations, const char *type) {
    LIST_EACH (relation, *relations) {
        if (strcmp(relation->type, type) == 0) return relation->part;
    }
    return NULL;
}

void package_put(Package *package, const char *part, const XmlNode *root) {
    Buffer text = {0};
    /* Excel's drawings of notes have no declaration. */
    if (!xml_is(root, "xml"))
        buffer_format(&text, "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n");
    xml_write(root, &text);
    zip_source_t *source =
        zip_source_buffer(package->zip, package_keep(package, text), text.size, 0);
    /* libzip ignores the level for a part that it replaces, which matters only for a large one. */
    if (text.size > LARGE_PART_SIZE) package_remove(package, part);
    zip_int64_t index = locate(package, part);
    if (index >= 0)
        zip_file_replace(package->zip, (zip_uint64_t)index, source, 0);
    else
        index = zip_file_add(package->zip, part, source, ZIP_FL_ENC_UTF_8);
    /* Higher levels take several times as long, to save a fifth. */
    zip_set_file_compression(package->zip, (zip_uint64_t)index, ZIP_CM_DEFLATE, 1);
    zip_file_set_mtime(package->zip, (zip_uint64_t)index, PART_TIME, 0);
}

void package_remove(Package *package, const char *part) {
    if (package_has(package, part)) zip_delete(package->zip, (zip_uint64_t)locate(package, part));
}

bool package_finish(Package *package, Buffer *out) {
    if (zip_close(package->zip) != 0)
        return problem_set(package->problem, "it cannot be packed: %s", zip_strerror(package->zip));
    package->zip = NULL;
    zip_stat_t info;
    bool complete =
        zip_source_stat(package->source, &info) == 0 && !zip_source_open(package->source);
    if (complete) {
        buffer_reserve(out, info.size);
        complete = zip_source_read(package->source, out->data, info.size) == (zip_int64_t)info.size;
        buffer_truncate(out, info.size);
        zip_source_close(package->source);
    }
    return complete || problem_set(package->problem, "it cannot be packed");
}
