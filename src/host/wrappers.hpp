// What the C++ headers of all kernel targets have in common. Each holds a copy, so that it needs no other file.
#ifndef HYBRIDIZER_HOST_WRAPPERS
#define HYBRIDIZER_HOST_WRAPPERS

#include <cstring>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace hybridizer {

// A call that failed. The status is HYBRIDIZER_FAULTED where the kernel did what would be an exception in .NET.
class Error : public std::runtime_error {
public:
  Error(HybridizerStatus cause, const std::string &text) : std::runtime_error(text), status_(cause) {}
  HybridizerStatus status() const noexcept {
    return status_;
  }

private:
  HybridizerStatus status_;
};

// Where memory is, unless on the GPU with that ordinal.
enum : int32_t { on_host = -1 };

// Elements that a kernel is given. It is made from a std::vector, std::array, std::span or C array, from any other
// container with data() and size(), from a device buffer, or from {pointer, count}.
template <class T> class Span {
  template <class Element>
  using IfSame = typename std::enable_if<std::is_convertible<Element (*)[], T (*)[]>::value, int>::type;
  template <class Container>
  using IfHeld = IfSame<typename std::remove_pointer<decltype(std::declval<Container &>().data())>::type>;

public:
  Span() = default;
  template <class Element, IfSame<Element> = 0>
  Span(Element *first, size_t count, int32_t gpu = on_host) : data_(first), size_(count), device_(gpu) {}
  template <size_t Count> Span(T (&array)[Count]) : Span(array + 0, Count) {}
  template <class Container, IfHeld<Container> = 0>
  Span(Container &&container)
      : Span(container.data(), static_cast<size_t>(container.size()), device_of(container, 0)) {}

  T *data() const noexcept {
    return data_;
  }
  size_t size() const noexcept {
    return size_;
  }
  int32_t hybridizer_device() const noexcept {
    return device_;
  }

  Span subspan(size_t start, size_t count) const {
    if (start > size_ || count > size_ - start) throw Error(HYBRIDIZER_ERROR_ARGUMENT, "a subspan is out of range");
    return Span(data_ + start, count, device_);
  }

private:
  template <class Container>
  static auto device_of(const Container &container, int) -> decltype(container.hybridizer_device()) {
    return container.hybridizer_device();
  }
  template <class Container> static int32_t device_of(const Container &, long) {
    return on_host;
  }

  T *data_ = nullptr;
  size_t size_ = 0;
  int32_t device_ = on_host;
};

namespace detail {

template <class Target> void check(HybridizerStatus status) {
  if (status != HYBRIDIZER_OK) throw Error(status, Target::message());
}

template <class Target> bool is_on_gpu() {
  const char *flavor = Target::flavor();
  return flavor != nullptr && std::strcmp(flavor, "CUDA") == 0;
}

// `devices` has that of each array or span.
template <class Target> HybridizerLaunch place(HybridizerLaunch launch, std::initializer_list<int32_t> devices) {
  const int last_bit = 63;
  int bit = 0;
  bool is_chosen = launch.device != 0;
  for (int32_t device : devices) {
    if (device != on_host) {
      if ((is_chosen && device != launch.device) || !is_on_gpu<Target>())
        throw Error(HYBRIDIZER_ERROR_ARGUMENT, "a buffer is on another device than the kernel");
      launch.device = device;
      launch.device_arrays |= uint64_t{1} << bit;
      is_chosen = true;
    }
    if (bit < last_bit) bit++;
  }
  return launch;
}

inline void require_elements(const char *name, size_t size, std::initializer_list<size_t> lengths) {
  double count = 1;
  for (size_t length : lengths) count *= static_cast<double>(length);
  if (count > static_cast<double>(size))
    throw Error(HYBRIDIZER_ERROR_ARGUMENT,
                std::string("argument '") + name + "' has fewer elements than its lengths need");
}

} // namespace detail

// Owns elements where the target's kernels run: on a GPU, or in the host's memory. They start as zeros.
template <class T, class Target> class DeviceBuffer {
  static_assert(std::is_trivially_copyable<T>::value, "the elements are copied as bytes");

public:
  DeviceBuffer() = default;

  explicit DeviceBuffer(size_t count, int32_t gpu = 0) {
    if (count > SIZE_MAX / sizeof(T)) throw Error(HYBRIDIZER_ERROR_MEMORY, "a device buffer is too large");
    void *memory = nullptr;
    const HybridizerLaunch launch = on(gpu, HybridizerLaunch());
    detail::check<Target>(Target::allocate(&memory, count * sizeof(T), &launch));
    elements_ = Span<T>(static_cast<T *>(memory), count, detail::is_on_gpu<Target>() ? gpu : int32_t{on_host});
  }

  explicit DeviceBuffer(Span<const T> values, int32_t gpu = 0) : DeviceBuffer(values.size(), gpu) {
    copy_from(values);
  }
  DeviceBuffer(std::initializer_list<T> values) : DeviceBuffer(Span<const T>(values.begin(), values.size())) {}
  DeviceBuffer(const DeviceBuffer &) = delete;
  DeviceBuffer(DeviceBuffer &&other) noexcept {
    std::swap(elements_, other.elements_);
  }
  DeviceBuffer &operator=(const DeviceBuffer &) = delete;

  DeviceBuffer &operator=(DeviceBuffer &&other) noexcept {
    DeviceBuffer old(std::move(other));
    std::swap(elements_, old.elements_);
    return *this;
  }

  ~DeviceBuffer() {
    const HybridizerLaunch launch = on(hybridizer_device(), HybridizerLaunch());
    Target::release(elements_.data(), &launch);
  }

  // On a GPU, a device pointer.
  T *data() noexcept {
    return elements_.data();
  }
  const T *data() const noexcept {
    return elements_.data();
  }
  size_t size() const noexcept {
    return elements_.size();
  }
  int32_t hybridizer_device() const noexcept {
    return elements_.hybridizer_device();
  }
  Span<T> subspan(size_t start, size_t count) {
    return elements_.subspan(start, count);
  }
  Span<const T> subspan(size_t start, size_t count) const {
    return elements_.subspan(start, count);
  }

  // Each takes as many elements as the buffer has, first waits for the launch's stream, and throws a fault of that.
  void copy_from(Span<const T> values, const HybridizerLaunch &launch = HybridizerLaunch()) {
    copy(elements_, values, launch);
  }
  void copy_to(Span<T> values, const HybridizerLaunch &launch = HybridizerLaunch()) const {
    copy(values, elements_, launch);
  }
  std::vector<T> to_vector(const HybridizerLaunch &launch = HybridizerLaunch()) const {
    std::vector<T> values(size());
    copy_to(values, launch);
    return values;
  }

private:
  static HybridizerLaunch on(int32_t gpu, HybridizerLaunch launch) noexcept {
    launch.device = gpu;
    return launch;
  }

  void copy(Span<T> to, Span<const T> from, HybridizerLaunch launch) const {
    if (to.size() != from.size()) throw Error(HYBRIDIZER_ERROR_ARGUMENT, "the two sides of a copy differ in size");
    launch = detail::place<Target>(on(0, launch), {hybridizer_device() != on_host      ? hybridizer_device()
                                                   : to.hybridizer_device() != on_host ? to.hybridizer_device()
                                                                                       : from.hybridizer_device()});
    detail::check<Target>(Target::copy(to.data(), from.data(), to.size() * sizeof(T), &launch));
  }

  Span<T> elements_;
};

} // namespace hybridizer

#endif
