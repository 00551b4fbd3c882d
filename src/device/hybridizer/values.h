// values.h: .NET's objects, arrays, strings and delegates on the device, laid out as manifest.h says, and making them.
#ifndef HYBRIDIZER_VALUES_H
#define HYBRIDIZER_VALUES_H

#include <hybridizer/arithmetic.h>
#include <hybridizer/thread.h>

#include <cstddef>
#include <string.h>

namespace hyb {

// C#'s bool, where it may hold any byte.
using Bool = uint8_t;

struct Object {
  int32_t type_id;
};

template <int Size> struct Literal {
  int32_t type_id;
  int32_t length;
  char16_t characters[Size];
  int32_t mark = -1; // see the kernel library's Identities
};

// An array is a value, so that its address and length can stay in registers.
template <class T, int Rank = 1> struct Array {
  T *data;
  int32_t length;
  int32_t type_id;
  int32_t lengths[Rank];
  HYB_INLINE T &operator[](int64_t index) const {
    return data[index];
  }
};

template <class T> struct Array<T, 1> {
  T *data;
  int32_t length;
  int32_t type_id;
  HYB_INLINE T &operator[](int64_t index) const {
    return data[index];
  }
};

struct Delegate {
  Object *target;
  int32_t method;
  int32_t type_id;
};

template <class T, int Rank> HYB_INLINE bool operator==(Array<T, Rank> array, std::nullptr_t) {
  return array.data == nullptr;
}
template <class T, int Rank> HYB_INLINE bool operator==(Array<T, Rank> first, Array<T, Rank> second) {
  return first.data == second.data;
}
template <class T, int Rank, class Other> HYB_INLINE bool operator!=(Array<T, Rank> array, Other other) {
  return !(array == other);
}
HYB_INLINE bool operator==(Delegate delegate, std::nullptr_t) {
  return delegate.method == 0;
}
HYB_INLINE bool operator==(Delegate first, Delegate second) {
  return first.method == second.method && first.target == second.target && first.type_id == second.type_id;
}
template <class Other> HYB_INLINE bool operator!=(Delegate delegate, Other other) {
  return !(delegate == other);
}

template <class To, class From, int Rank> HYB_INLINE Array<To, Rank> array_cast(Array<From, Rank> array) {
  Array<To, Rank> result{(To *)array.data, array.length, array.type_id};
  if constexpr (Rank > 1)
    for (int axis = 0; axis < Rank; axis++) result.lengths[axis] = array.lengths[axis];
  return result;
}

template <class T> HYB_INLINE Array<T> with_type(Array<T> array, int32_t type_id) {
  return {array.data, array.length, type_id};
}

template <class T, class... Lengths>
HYB_INLINE Array<T, sizeof...(Lengths)> make_array(T *data, int32_t type_id, Lengths... lengths) {
  if constexpr (sizeof...(Lengths) == 1)
    return {data, lengths..., type_id};
  else
    return {data, int32_t((uint32_t(lengths) * ...)), type_id, {lengths...}};
}

template <class T> HYB_INLINE T *stack_object(T &storage, int32_t type_id) {
  storage = T{type_id};
  return &storage;
}

template <class T, int Count> HYB_INLINE T *stack_bytes(T (&storage)[Count]) {
  for (int index = 0; index < Count; index++) storage[index] = T{};
  return storage;
}

template <class T, int Count, class... Lengths>
HYB_INLINE auto stack_array(T (&storage)[Count], int32_t type_id, Lengths... lengths) {
  return make_array(stack_bytes(storage), type_id, lengths...);
}

// `Heap` is a Thread or an Escaping, and the traits are those of memory.h.
template <uint32_t Traits = 0, class Heap>
HYB_INLINE uint8_t *new_bytes(Heap &&thread, int32_t position, int64_t count) {
  return static_cast<uint8_t *>(allocate<Traits | with_pointers>(thread, count, position));
}

template <class T, uint32_t Traits = 0, class Heap>
HYB_INLINE T *new_object(Heap &&thread, int32_t position, int32_t type_id) {
  T *object = static_cast<T *>(allocate<Traits | with_pointers>(thread, sizeof(T), position));
  object->type_id = type_id;
  return object;
}

template <class T, uint32_t Traits = 0, class Heap, class... Lengths>
HYB_INLINE auto new_array(Heap &&thread, int32_t position, int32_t type_id, Lengths... lengths) {
  constexpr int64_t too_many = int64_t{1} << 31;
  int64_t count = 1;
  ((count = count * lengths < too_many ? count * lengths : too_many), ...);
  if (count == too_many) fault(thread, HYB_FAULT_HEAP, position, count * int64_t{sizeof(T)});
  return make_array(static_cast<T *>(allocate<Traits>(thread, count * int64_t{sizeof(T)}, position)), type_id,
                    lengths...);
}

template <class String, uint32_t Traits = 0, class Heap>
HYB_INLINE String *new_string(Heap &&thread, int32_t position, int32_t type_id, int32_t length) {
  auto *string = static_cast<Literal<1> *>(
      allocate<Traits>(thread, sizeof(Literal<1>) + uint32_t(length) / 2 * int64_t{4}, position));
  string->type_id = type_id;
  string->length = length;
  return reinterpret_cast<String *>(string);
}

template <class T> HYB_INLINE Array<T> shared_array(Thread &thread, int32_t position, int32_t type_id, int32_t length) {
  return {static_cast<T *>(allocate_shared(thread, length * int64_t{sizeof(T)}, alignof(T), position)), length,
          type_id};
}

enum class Escapes { None, Spared };

// Gives back all that the thread allocates during its life, or all but what is Escaping.
class HeapScope {
public:
  HYB_INLINE explicit HeapScope(Thread &owner, Escapes escapes = Escapes::None)
      : thread(owner), mark(heap_mark(owner)), outer_spares(owner.spared.is_in_use) {
    thread.spared.is_in_use = escapes == Escapes::Spared;
    if (escapes == Escapes::Spared) thread.spared.published = thread.spared.arena.top;
  }
  HYB_INLINE ~HeapScope() {
    heap_release(thread, mark);
    thread.spared.is_in_use = outer_spares;
  }

private:
  Thread &thread;
  machinery::HeapMark mark;
  bool outer_spares;
};

// nvcc takes a typed pointer as a promise of alignment, even in memcpy; volatile bytes are what it cannot merge.
template <class T> HYB_INLINE T load_unaligned(const T *address) {
  T value;
#ifdef __CUDACC__
  if (reinterpret_cast<uintptr_t>(address) % alignof(T) == 0) return *address;
  uint8_t bytes[sizeof(T)];
  for (size_t index = 0; index < sizeof(T); index++)
    bytes[index] = reinterpret_cast<const volatile uint8_t *>(address)[index];
  memcpy(&value, bytes, sizeof(T));
#else
  Copier<T>::copy(&value, static_cast<const void *>(address));
#endif
  return value;
}

template <class T> HYB_INLINE void store_unaligned(T *address, T value) {
#ifdef __CUDACC__
  if (reinterpret_cast<uintptr_t>(address) % alignof(T) == 0) {
    *address = value;
    return;
  }
  uint8_t bytes[sizeof(T)];
  memcpy(bytes, &value, sizeof(T));
  for (size_t index = 0; index < sizeof(T); index++)
    reinterpret_cast<volatile uint8_t *>(address)[index] = bytes[index];
#else
  Copier<T>::copy(static_cast<void *>(address), &value);
#endif
}

} // namespace hyb

#endif
