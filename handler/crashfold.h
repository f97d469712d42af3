/* libcrashfold reports a program's crashes to crashfold. Loading it is enough: link it, or name it
 * in LD_PRELOAD. These calls are optional, and safe from any thread. */
#ifndef CRASHFOLD_H
#define CRASHFOLD_H

#ifdef __cplusplus
extern "C" {
#endif

/* Installs the handler, which loading the library has done unless this runs in an earlier
 * constructor. It also gives the calling thread a signal stack if it has none, which a thread that
 * is older than the library needs for its stack's overflow to be reported. */
void crashfold_install(void);

/* These label every later report, in place of CRASHFOLD_PROJECT, CRASHFOLD_RELEASE and a tag of
 * CRASHFOLD_TAG. The text is copied, and NULL removes the label. They return 0, or -1 for a label
 * over 255 bytes (a tag's "key=value"), a 33rd tag, or a key that is empty or has a '='. */
int crashfold_set_project(const char* project);
int crashfold_set_release(const char* release);
int crashfold_set_tag(const char* key, const char* value);

/* Reports an error that the program survives, with the caller on top of the stack. `message` may
 * be NULL, and is cut at 4,095 bytes. Returns 0 if the report was spooled or sent, else -1.
 * It is async-signal-safe, and leaves errno alone. */
int crashfold_report(const char* message);

#ifdef __cplusplus
}
#endif

#endif
