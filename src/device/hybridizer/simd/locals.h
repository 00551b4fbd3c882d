// simd/locals.h: locals that need an address, once for each lane. Their constructors keep `{}` from clearing them.
#ifndef HYBRIDIZER_SIMD_LOCALS_H
#define HYBRIDIZER_SIMD_LOCALS_H

#include <hybridizer/simd/memory.h>

namespace hyb::simd {

// One lane's after another, as scalar code expects them. Every access is a gather or a scatter.
template <class T, int count> struct Separate {
  struct alignas(16) Own {
    T items[count];
  } lanes[lane_count];

  HYB_INLINE Separate() {}
};

template <class T, int count> HYB_INLINE Varying<T *> addresses(Separate<T, count> *local) {
  return ramp(&local->lanes[0].items[0], sizeof local->lanes[0]);
}

template <class T, int count> HYB_INLINE void clear(Separate<T, count> *local, Mask mask) {
  for (uint32_t left = bits(mask); left != 0; left &= left - 1) local->lanes[__builtin_ctz(left)] = {};
}

template <class T> HYB_INLINE Varying<T *> make_object(Varying<T *> object, int32_t type_id, Mask mask) {
  scatter(object.template as<int32_t *>(), spread(type_id), mask);
  return object;
}

template <class T, class... Lengths>
HYB_INLINE auto make_array(Varying<T *> data, int32_t type_id, Lengths... lengths) {
  return with<offsetof(Array<T>, data)>(spread(hyb::make_array((T *)nullptr, type_id, lengths...)), data);
}

// Word by word, for a local whose every access is known. Addresses are computed from `start` as if there were only one
// lane, and give the offsets.
template <class T, int count> struct Interleaved {
  // The bytes of a stackalloc are mostly used as wider values.
  using Word = std::conditional_t<sizeof(WordOf<T>) == 8, uint64_t, uint32_t>;
  Varying<Word> words[(count * sizeof(T) - 1) / sizeof(Word) + 1];

  HYB_INLINE Interleaved() {}

  HYB_INLINE size_t offset_of(const void *address) const {
    return size_t(static_cast<const uint8_t *>(address) - reinterpret_cast<const uint8_t *>(words));
  }

  // Calls copy(bytes of the lane, offset in the value, count) for the pieces of a value.
  template <class Value, class Copy> HYB_INLINE void visit(const Value *address, int lane, Copy copy) {
    constexpr size_t piece = alignof(Value) < sizeof(Word) ? alignof(Value) : sizeof(Word);
    for (size_t done = 0; done < sizeof(Value); done += piece) {
      const size_t offset = offset_of(address) + done;
      copy(reinterpret_cast<uint8_t *>(words + offset / sizeof(Word)) + lane * sizeof(Word) + offset % sizeof(Word),
           done, piece);
    }
  }
};

template <class T, int count> HYB_INLINE T *start(Interleaved<T, count> *local) {
  return reinterpret_cast<T *>(local->words);
}

template <class T, int count> HYB_INLINE void clear(Interleaved<T, count> *local) {
  for (auto &word : local->words) word = 0;
}

template <class T, int count> HYB_INLINE void clear(Interleaved<T, count> *local, Mask mask) {
  for (auto &word : local->words) word = select(mask, {}, word);
}

template <class T, int count, class Value>
HYB_INLINE Varying<Value> load(Interleaved<T, count> *local, Value *address, Mask) {
  return read<Value, alignof(Value)>(local->words, local->offset_of(address));
}

template <class T, int count, class Value>
HYB_INLINE void store(Interleaved<T, count> *local, Value *address, Varying<Value> value, Mask mask) {
  write<alignof(Value)>(local->words, local->offset_of(address), select(mask, value, load(local, address, mask)));
}

template <class T, int count, class Value>
HYB_INLINE Varying<Value> load(Interleaved<T, count> *local, Varying<Value *> address, Mask mask) {
  const auto load_own = [local](const Value *own, int32_t lane) {
    Value value;
    local->visit(own, lane, [&](const uint8_t *bytes, size_t offset, size_t size) {
      memcpy(reinterpret_cast<uint8_t *>(&value) + offset, bytes, size);
    });
    return load_one(&value);
  };
  return each_lane(mask, load_own, address, ramp(0));
}

template <class T, int count, class Value>
HYB_INLINE void store(Interleaved<T, count> *local, Varying<Value *> address, Varying<Value> value, Mask mask) {
  const auto store_own = [local](const Value *own, Value stored, int32_t lane) {
    local->visit(own, lane, [&](uint8_t *bytes, size_t offset, size_t size) {
      memcpy(bytes, reinterpret_cast<const uint8_t *>(&stored) + offset, size);
    });
  };
  each_lane(mask, store_own, address, value, ramp(0));
}

} // namespace hyb::simd

#endif
