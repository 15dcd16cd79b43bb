/* A Windows program that breaks a limit: it fills memory, or waits for a child that never ends. */
#include <process.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "parent") == 0) {
        return (int)_spawnl(_P_WAIT, arguments[0], arguments[0], "child", NULL);
    }
    if (count > 1 && strcmp(arguments[1], "memory") == 0) {
        size_t size = 200 << 20;
        volatile char *bytes = malloc(size);
        for (size_t at = 0; at < size; at += 1024) bytes[at] = 1;
    }
    Sleep(60000);
    return 0;
}
