/* Times XXH3 over some files, each read through a buffer that stays in cache: hash_files PATH... */
#include "measure.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>

int main(int argc, char **argv)
{
    static char buffer[128 << 10];
    uint64_t checksum = 0;
    bench_cost cost = bench_start();
    for (int i = 1; i < argc; i++) {
        int file = open(argv[i], O_RDONLY);
        ssize_t size;
        while ((size = read(file, buffer, sizeof buffer)) > 0)
            checksum += XXH3_64bits(buffer, (size_t)size);
        if (size < 0)
            bench_fail("cannot read a file");
        close(file);
    }
    bench_stop(&cost);
    bench_print("digest", (double)(uint32_t)checksum);
    bench_report(&cost, NULL);
    return 0;
}
