/* Calls back into Java from two native frames. */
#include <jni.h>

static __attribute__((noinline)) jint inner(JNIEnv *env, jclass type, jint depth) {
  jmethodID method = (*env)->GetStaticMethodID(env, type, "calledBack", "(I)I");
  return (*env)->CallStaticIntMethod(env, type, method, depth) + 1;
}

JNIEXPORT jint JNICALL Java_dev_stackdecoder_process_NativeStackTest_00024Host_down(
    JNIEnv *env, jclass type, jint depth) {
  return inner(env, type, depth) + 1;
}
