#pragma once

#include "engine/containers/slab.hpp"

namespace usher::engine {

template <class T>
struct Links {
  Handle<T> previous;
  Handle<T> next;
};

// A doubly linked list through Links inside the records. `links_of(handle)` returns those Links.
template <class T>
struct List {
  Handle<T> first;
  Handle<T> last;

  void push_back(Handle<T> handle, auto&& links_of) {
    links_of(handle) = {.previous = last, .next = {}};
    (last ? links_of(last).next : first) = handle;
    last = handle;
  }

  void erase(Handle<T> handle, auto&& links_of) {
    const Links<T> links = links_of(handle);
    (links.previous ? links_of(links.previous).next : first) = links.next;
    (links.next ? links_of(links.next).previous : last) = links.previous;
  }
};

}  // namespace usher::engine
