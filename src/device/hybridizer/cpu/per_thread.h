// cpu/per_thread.h: HYB_THREAD_LOCAL(Type, name) declares a thread_local variable of a type that has a destructor.
#ifndef HYBRIDIZER_CPU_PER_THREAD_H
#define HYBRIDIZER_CPU_PER_THREAD_H

#ifdef __MINGW32__
// MinGW frees such a variable before it destroys it. These are declared as in windows.h, whose macros would clash with
// users' names.
extern "C" {
__declspec(dllimport) unsigned long FlsAlloc(void (*)(void *));
__declspec(dllimport) int FlsFree(unsigned long);
__declspec(dllimport) void *FlsGetValue(unsigned long);
__declspec(dllimport) int FlsSetValue(unsigned long, void *);
}

namespace hyb::machinery {

template <class T> class PerThread {
public:
  ~PerThread() {
    FlsFree(slot_);
  }

  T &own() {
    void *value = FlsGetValue(slot_);
    if (value == nullptr) FlsSetValue(slot_, value = new T);
    return *static_cast<T *>(value);
  }

private:
  const unsigned long slot_ = FlsAlloc([](void *value) { delete static_cast<T *>(value); });
};

} // namespace hyb::machinery

#define HYB_THREAD_LOCAL(Type, name)                                                                                   \
  static hyb::machinery::PerThread<Type> name##_of_threads;                                                            \
  Type &name = name##_of_threads.own()
#else
#define HYB_THREAD_LOCAL(Type, name) thread_local Type name
#endif

#endif
