/* Uses and closes the plugin, without and then with a cancel, and prints whether it is gone. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    for (int cancel = 0; cancel < 2; cancel++) {
        void *plugin = dlopen(PLUGIN, RTLD_NOW);
        void *address = plugin ? dlsym(plugin, "plugin_look_up") : NULL;
        if (!address)
            return 1;
        void (*look_up)(bool);
        memcpy((void *)&look_up, (void *)&address, sizeof address);
        look_up(cancel);
        dlclose(plugin);
        (void)puts(dlopen(PLUGIN, RTLD_NOW | RTLD_NOLOAD) ? "kept" : "gone");
    }
    return 0;
}
