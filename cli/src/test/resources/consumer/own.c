#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

static int hidden(int value) { return value + 1; }

EXPORT long long Java_consumer_Main_ownFunction(void *env, void *type) { return (long long)hidden; }
