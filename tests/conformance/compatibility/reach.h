// For ObjectsInHeaders.cs. Templates, since the generated types have no names that a header could know.
template <class Holder> __device__ void bump_held(Holder holder) {
  holder.Held->Count++;
}

template <class Counter> __device__ void bump_first(Counter **counters) {
  counters[0]->Count++;
}
