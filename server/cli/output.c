#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "catalog/paths.h"
#include "flags.h"

static atomic_int writers, pending_signal;

static void obey_pending_signal(void) {
    if (pending_signal && writers == 0) {
        signal(pending_signal, SIG_DFL);
        raise(pending_signal);
    }
}

static void on_signal(int number) {
    pending_signal = number;
    obey_pending_signal();
}

void output_guard_signals(void) {
    static const int ENDING[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(ENDING); i++) {
        struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
        if (sigaction(ENDING[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(ENDING[i], &action, NULL);
    }
}

bool output_is_standard(const char *output) {
    return strcmp(output, "-") == 0 || strcmp(output, "/dev/stdout") == 0;
}

static bool choose_format(const char *output, Options *options) {
    const char *slash = strrchr(output, '/'), *name = slash ? slash + 1 : output;
    PictureFormat named = picture_format_by_name(name);
    if (named == FORMAT_AUTO)
        return !strchr(name + 1, '.') ||
               complain(
                   "%s is named like no format that raypost writes; end it in .png, .jpg or .webp",
                   output);
    if (options->format != FORMAT_AUTO && options->format != named)
        return complain("--format is %s, but %s is named like another format",
                        picture_format_info(options->format)->name, output);
    options->format = named;
    return true;
}

bool output_choose(const char *output, Options *options) {
    if (output_is_standard(output))
        return !isatty(STDOUT_FILENO) ||
               complain("a picture would garble the terminal; redirect it, or name a file with -o");
    struct stat status;
    if (output[strlen(output) - 1] == '/' ||
        (stat(output, &status) == 0 && S_ISDIR(status.st_mode)))
        return complain("-o takes a file; for a folder, use --out-dir %s", output);
    return choose_format(output, options);
}

bool output_is_free(const Invocation *invocation, const DiskView *view) {
    const char *output = view->input->output;
    if (view->output_is_source && !output_is_standard(output))
        return job_fail(view->job, FAULT_AMBIGUOUS, NOWHERE,
                        "the picture would replace %s, which the input uses; choose another place "
                        "with -o or --out-dir",
                        output);
    return invocation->wanted.output || invocation->overwrite ||
           occupant_of(output) != OCCUPANT_FOREIGN ||
           job_fail(view->job, FAULT_AMBIGUOUS, NOWHERE,
                    "the picture would replace %s, which raypost didn't make; choose another place "
                    "with -o or --out-dir, or pass --overwrite",
                    output);
}

/* This and the next functions return 0 or an errno. */
static int write_all(int file, Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(file, bytes.data + done, bytes.size - done);
        if (written < 0)
            return errno;
        done += (size_t)written;
    }
    return 0;
}

static int write_and_close(int file, Bytes bytes) {
    if (file < 0)
        return errno;
    int error = write_all(file, bytes);
    return close(file) != 0 && !error ? errno : error;
}

static int create_with_folders(char *path) {
    const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int file = open(path, flags, 0666);
    if (file >= 0 || errno != ENOENT)
        return file;
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            return -1;
    }
    return open(path, flags, 0666);
}

int output_replace_file(Job *job, const char *path, Bytes content) {
    const char *folder = folder_of(job, path);
    char *draft = folder ? text_printed(job, "%s/.raypost-%d-%.9f", *folder ? folder : ".",
                                        gettid(), clock_seconds())
                         : NULL;
    if (!draft)
        return ENOMEM;
    writers++;
    int error = pending_signal ? EINTR : write_and_close(create_with_folders(draft), content);
    if (!error && rename(draft, path) != 0)
        error = errno;
    if (error)
        unlink(draft);
    writers--;
    obey_pending_signal();
    while (pending_signal)
        pause(); /* until the last writer is done */
    return error;
}

/* Only what -o names is followed, through a link or into a pipe. */
static int write_picture(const Invocation *invocation, const DiskView *view, Bytes picture) {
    const Input *input = view->input;
    struct stat status;
    if (!invocation->wanted.output)
        return output_replace_file(view->job, input->output, picture);
    if (output_is_standard(input->output))
        return write_all(STDOUT_FILENO, picture);
    if (stat(input->output, &status) == 0 && !S_ISREG(status.st_mode))
        return write_and_close(open(input->output, O_WRONLY | O_CLOEXEC), picture);
    return output_replace_file(view->job, input->real_output, picture);
}

static bool write_or_fail(const Invocation *invocation, const DiskView *view, Bytes picture) {
    int error = write_picture(invocation, view, picture);
    return !error || job_fail(view->job, FAULT_REQUEST, NOWHERE, "can't write %s: %s",
                              view->input->output, strerror(error));
}

bool output_write(const Invocation *invocation, const DiskView *view, Bytes picture) {
    Input *input = view->input;
    if (!output_is_free(invocation, view))
        return false;
    if (view->workspace->outputs.names.count == 1 || occupant_of(input->output) != OCCUPANT_FOREIGN)
        return write_or_fail(invocation, view, picture);
    input->held_back = (Bytes){job_string(view->workspace->arena, picture), picture.size};
    return input->held_back.data ||
           job_fail(view->job, FAULT_MEMORY, NOWHERE, "there is no memory to keep the picture");
}

static bool write_held_back(const Invocation *invocation, const DiskView *view) {
    const Workspace *workspace = view->workspace;
    const Input *input = view->input;
    const Input *reader =
        workspace->readers[names_find(&workspace->outputs, bytes_of(input->real_output))];
    if (reader)
        return job_fail(view->job, FAULT_AMBIGUOUS, NOWHERE,
                        "the picture would replace %s, which %s uses; choose another place with "
                        "--out-dir",
                        input->output, reader->path);
    return write_or_fail(invocation, view, input->held_back);
}

void output_release_held_back(const Invocation *invocation, Catalog *catalog, Step step) {
    for (size_t i = 0; i < catalog->inputs.count && job_continues(catalog->arena); i++) {
        Input *input = &catalog->inputs.items[i];
        if (!input->held_back.data)
            continue;
        Job job;
        DiskView view;
        catalog_begin_job(catalog, input, &job, &view);
        view.entry = input->entry;
        write_held_back(invocation, &view);
        input->held_back = (Bytes){0};
        step.conclude(step.context, &view);
        job_end(&job);
    }
}
