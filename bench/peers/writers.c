/* Times writing a tree that is already parsed: as JSON with cJSON, or with libxlsxwriter. */
#include <cJSON.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xlsxwriter.h>

#include "measure.h"

static lxw_error write_cell(lxw_worksheet *sheet, lxw_row_t y, lxw_col_t x, const cJSON *value)
{
    if (cJSON_IsNumber(value))
        return worksheet_write_number(sheet, y, x, value->valuedouble, NULL);
    if (cJSON_IsBool(value))
        return worksheet_write_boolean(sheet, y, x, cJSON_IsTrue(value), NULL);
    if (cJSON_IsString(value))
        return worksheet_write_string(sheet, y, x, value->valuestring, NULL);
    char *json = cJSON_PrintUnformatted(value);
    lxw_error error = worksheet_write_string(sheet, y, x, json, NULL);
    free(json);
    return error;
}

static bool write_workbook(const cJSON *records)
{
    lxw_workbook_options options = {.constant_memory = LXW_TRUE};
    lxw_workbook *book = workbook_new_opt("/dev/null", &options);
    lxw_worksheet *sheet = workbook_add_worksheet(book, NULL);
    bool is_sound = true;
    lxw_row_t y = 0;
    for (const cJSON *record = records->child; record; record = record->next, y++) {
        lxw_col_t x = 0;
        for (const cJSON *value = record->child; value; value = value->next, x++)
            is_sound &= write_cell(sheet, y, x, value) == LXW_NO_ERROR;
    }
    return workbook_close(book) == LXW_NO_ERROR && is_sound;
}

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    char *text = NULL;
    size_t room = 0;
    cJSON *tree = file && getdelim(&text, &room, '\0', file) > 0 ? cJSON_Parse(text) : NULL;
    if (!tree)
        bench_fail("arguments: json|xlsx FILE.json");
    bench_cost cost = bench_start();
    bool is_written =
        strcmp(argv[1], "xlsx") == 0 ? write_workbook(tree) : cJSON_PrintUnformatted(tree) != NULL;
    bench_stop(&cost);
    if (!is_written)
        bench_fail("cannot write the records");
    bench_print("ms", cost.ms);
    return fclose(file);
}
