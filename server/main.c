#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "commands.h"
#include "flags.h"

static const struct {
    const char *name;
    Command *run;
    const char *summary;
} COMMANDS[] = {
    {"serve", command_serve, "Serve the HTTP API and the upload page"},
    {"render", command_render, "Render scenes, models or whole folders"},
    {"diff", command_diff, "Show what changed between two models"},
    {"inspect", command_inspect, "Print what a scene or model holds, as JSON"},
    {"health", command_health, "Ask a running server whether it is ready"},
};

static void print_help(FILE *out) {
    fputs("raypost ray-traces scenes and 3D models into pictures.\n\n"
          "Usage: raypost COMMAND [ARGUMENT]...\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(out, "  %-10s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n`raypost COMMAND --help` lists a command's flags; `raypost --version` prints the "
          "version.\n",
          out);
}

static int run(const char *command, char **arguments) {
    if (flag_asks_help(command) || strcmp(command, "help") == 0) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    const char *wanted = getenv("RAYPOST_KERNEL");
    const Kernel *kernel = kernel_choose(wanted && *wanted ? wanted : NULL);
    if (!kernel) {
        complain(
            "RAYPOST_KERNEL=%s is no kernel that this CPU runs; unset it, or try avx512, avx2, "
            "neon or baseline",
            wanted);
        return EXIT_USAGE;
    }
    if (strcmp(command, "--version") == 0) {
        printf("raypost %s (%s kernel)\n", RAYPOST_VERSION, kernel_name(kernel));
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(command, COMMANDS[i].name) == 0)
            return COMMANDS[i].run(kernel, arguments);
    complain("there is no command '%s'; see raypost --help", command);
    return EXIT_USAGE;
}

int main(int count, char **arguments) {
    /* Names in archives, and escaping, need UTF-8. Numbers stay in the C locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* Nothing shows local time, and without TZ libc checks the disk for each date in a zip. */
    setenv("TZ", "UTC0", true);
    tzset();
    if (count < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    return run(arguments[1], arguments + 2);
}
