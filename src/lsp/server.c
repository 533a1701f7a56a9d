/* The server's loop. It reads all that has arrived before it deals with the next message, so that a
 * request can be cancelled while it waits, and a burst of edits is checked once. */
#include "base/interrupt.h"
#include "lsp/dispatch.h"
#include "lsp/frames.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

typedef struct {
    Server server;
    int input; /* or -1, once it has ended */
    Frames frames;
    GQueue waiting; /* messages that have arrived; NULL for one that could not be read */
    GQueue put_off; /* requests that wait for a check */
} Loop;

void server_send(Server *server, json_t *message) {
    json_object_set_new(message, "jsonrpc", json_string("2.0"));
    if (message && !frames_write(server->output, message))
        server->exited = true;
    json_decref(message);
}

static void cancel_in(Loop *loop, GQueue *queue, const json_t *id) {
    for (GList *link = queue->head; link; link = link->next) {
        if (dispatch_cancel(&loop->server, link->data, id)) {
            json_decref(link->data);
            g_queue_delete_link(queue, link);
            return;
        }
    }
}

static void read_input(Loop *loop) {
    char bytes[64 << 10];
    ssize_t count = read(loop->input, bytes, sizeof bytes);
    if (count > 0)
        frames_feed(&loop->frames, bytes, (size_t)count);
    else if (count == 0 || errno != EINTR)
        loop->input = -1;
    for (json_t *message; frames_next(&loop->frames, &message);) {
        const json_t *id = dispatch_cancelled_id(message);
        if (id) {
            cancel_in(loop, &loop->waiting, id);
            cancel_in(loop, &loop->put_off, id);
        }
        g_queue_push_tail(&loop->waiting, message);
    }
}

/* A document whose latest text has not been tried as a draft, or NULL. */
static Document *edited_document(const Server *server) {
    GHashTableIter all;
    void *document;
    g_hash_table_iter_init(&all, server->documents);
    while (g_hash_table_iter_next(&all, NULL, &document))
        if (((Document *)document)->undrafted)
            return document;
    return NULL;
}

/* Milliseconds until there is work, or -1 if only news can bring some. */
static int idle_time(const Loop *loop) {
    if (loop->waiting.length || edited_document(&loop->server))
        return 0;
    int64_t due = INT64_MAX;
    LIST_EACH (const Folder, folder, loop->server.folders)
        if (folder->check_due && !folder->check)
            due = MIN(due, folder->check_due);
    if (due == INT64_MAX)
        return -1;
    return (int)MAX((due - g_get_monotonic_time()) / G_TIME_SPAN_MILLISECOND + 1, 0);
}

static void await_news(Loop *loop) {
    Server *server = &loop->server;
    unsigned folders = server->folders->len;
    g_autofree struct pollfd *files = g_new(struct pollfd, folders + 2);
    struct pollfd *input = &files[folders], *check_done = &files[folders + 1];
    for (unsigned i = 0; i < folders; i++) {
        const Folder *folder = server->folders->pdata[i];
        files[i] = (struct pollfd){.fd = watcher_descriptor(folder->watcher), .events = POLLIN};
    }
    *input = (struct pollfd){.fd = loop->input, .events = POLLIN};
    *check_done = (struct pollfd){.fd = server->check_done, .events = POLLIN};
    if (poll(files, folders + 2, idle_time(loop)) <= 0)
        return;
    if (input->revents)
        read_input(loop);
    if (check_done->revents)
        eventfd_read(server->check_done, &(eventfd_t){0});
    /* After the input, so that a request sees each file that was written before it was sent. */
    LIST_EACH (Folder, folder, server->folders)
        if (watcher_read(folder->watcher, server->documents))
            folder_outdate(folder);
}

static void take_message(Loop *loop) {
    json_t *message = g_queue_pop_head(&loop->waiting);
    if (dispatch_message(&loop->server, message))
        json_decref(message);
    else
        g_queue_push_tail(&loop->put_off, message);
}

static void take_turn(Loop *loop) {
    await_news(loop);
    if (loop->waiting.length) {
        take_message(loop);
        return;
    }
    Document *edited = edited_document(&loop->server);
    if (edited)
        folder_report(edited);
    LIST_EACH (Folder, folder, loop->server.folders)
        if (folder_advance(folder))
            while (loop->put_off.length)
                g_queue_push_head(&loop->waiting, g_queue_pop_tail(&loop->put_off));
}

static void loop_clear(Loop *loop) {
    Server *server = &loop->server;
    /* Stops a check that is reading a seed or waiting for the binder. */
    interrupt_raise();
    g_ptr_array_unref(server->folders);
    g_hash_table_unref(server->documents);
    json_decref(server->capabilities);
    arena_free(server->arena);
    close(server->check_done);
    frames_clear(&loop->frames);
    g_queue_clear_full(&loop->waiting, (GDestroyNotify)json_decref);
    g_queue_clear_full(&loop->put_off, (GDestroyNotify)json_decref);
}

bool lsp_serve(int input, int output, const LoadOptions *options) {
    Loop loop = {.input = input, .frames = frames_new()};
    loop.server = (Server){
        .output = output,
        .check_done = eventfd(0, EFD_CLOEXEC),
        .arena = arena_new(),
        .options = *options,
        .folders = g_ptr_array_new_with_free_func((GDestroyNotify)folder_free),
        .documents =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)document_free),
    };
    while (!loop.server.exited && (loop.input >= 0 || loop.waiting.length) && !interrupt_raised())
        take_turn(&loop);
    loop_clear(&loop);
    return loop.server.shut_down;
}
