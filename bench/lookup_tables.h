/* Tables for the lookup benchmark, made straight from rows. The inner headers are C only. */
#ifndef BENCH_LOOKUP_TABLES_H
#define BENCH_LOOKUP_TABLES_H

#include <rowcast/lookup.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lookup_record {
    int32_t id;
    int32_t price;
    const char *name;
    char other_fields[48];
} lookup_record;

/** The tables of lookup_schema. Each has its field as the key, and as its one `@index`. */
enum { LOOKUP_BY_ID, LOOKUP_BY_NAME, LOOKUP_TABLES };

extern const rowcast_schema lookup_schema;

/** A db with one of the tables, over borrowed rows, and no index built. Exits on failure. */
rowcast_db *lookup_open(size_t table, const lookup_record *rows, size_t count);
void lookup_build_key(rowcast_db *db);
void lookup_build_index(rowcast_db *db);
void lookup_close(rowcast_db *db);

#ifdef __cplusplus
}
#endif

#endif
