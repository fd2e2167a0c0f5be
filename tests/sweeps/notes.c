/* The results of a run, in a form that can be compared. */
#include <dirent.h>
#include <rowcast/index.h>
#include <stdlib.h>

#include "base/checksum.h"
#include "sweep.h"

void sweep_note_value(rowcast_value value)
{
    char text[4096];
    SWEEP_EXPECT(rowcast_value_json(value, text, sizeof text) < sizeof text);
    fprintf(sweep_notes(), "%s\n", text);
}

void sweep_note_tree(const cJSON *tree)
{
    char text[4096] = "";
    SWEEP_EXPECT(!tree || cJSON_PrintPreallocated((cJSON *)tree, text, sizeof text, false));
    fprintf(sweep_notes(), "%s\n", text);
}

void sweep_note_db(const rowcast_db *db)
{
    const rowcast_schema *schema = rowcast_db_schema(db);
    for (size_t i = 0; schema && i < schema->table_count; i++) {
        const char *table = schema->tables[i].type->name;
        for (size_t row = 0; row < rowcast_db_table(db, table)->count; row++)
            sweep_note_value(rowcast_db_record(db, table, row));
    }
    sweep_note_tree(db ? rowcast_index_get(db, "") : NULL);
}

static uint64_t file_sum(const char *folder, const char *name)
{
    char block[4096];
    snprintf(block, sizeof block, "%s/%s", folder, name);
    uint64_t sum = rc_checksum(name, strlen(name), 0);
    FILE *file = fopen(block, "rb");
    for (size_t size; file && (size = fread(block, 1, sizeof block, file));)
        sum = rc_checksum(block, size, sum);
    if (file)
        fclose(file);
    return sum;
}

uint64_t sweep_folder_sum(const char *folder)
{
    uint64_t sum = 0;
    DIR *listing = opendir(folder);
    if (!listing)
        abort();
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (entry->d_type != DT_DIR)
            sum += file_sum(folder, entry->d_name);
    closedir(listing);
    return sum;
}
