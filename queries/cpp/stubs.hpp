// The standard types that carry a project's types through them. A pointer or a reference stands for what it holds.

template <class A, class B> struct pair { A first; B second; };
template <class T> struct __iterator { T operator*(); T operator->(); };

template <class T> struct unique_ptr { T operator->(); T get(); T release(); };
template <class T> struct shared_ptr { T operator->(); T get(); T release(); };
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct optional { T operator->(); T value(); T value_or(T other); };
template <class T> struct atomic { T operator->(); T load(...); T exchange(...); };
template <class T> struct reference_wrapper { T get(); };
template <class T> struct future { T get(); };
struct cstring {};
struct string { cstring c_str(); string substr(...); size_t size(); size_t length(); };
struct istream {};
struct ostream {};
struct ifstream : istream {};
struct ofstream : ostream {};
struct istringstream : istream {};
struct ostringstream : ostream { string str(); };
struct stringstream : istream, ostream { string str(); };

template <class T> struct __sequence {
  using iterator = __iterator<T>;
  using const_iterator = __iterator<T>;
  using reverse_iterator = __iterator<T>;
  __iterator<T> begin();
  __iterator<T> cbegin();
  __iterator<T> rbegin();
  __iterator<T> find(...);
  __iterator<T> lower_bound(...);
  __iterator<T> upper_bound(...);
  size_t size();
  bool empty();
  T front();
  T back();
  T top();
};
template <class T> struct vector : __sequence<T> { T operator[](int at); T at(int at); T data(); };
template <class T> struct deque : __sequence<T> { T operator[](int at); T at(int at); T data(); };
template <class T> struct array : __sequence<T> { T operator[](int at); T at(int at); T data(); };
template <class T> struct span : __sequence<T> { T operator[](int at); T at(int at); T data(); };
template <class T> struct list : __sequence<T> {};
template <class T> struct set : __sequence<T> {};
template <class T> struct multiset : __sequence<T> {};
template <class T> struct unordered_set : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct stack : __sequence<T> {};
template <class T> struct priority_queue : __sequence<T> {};
template <class T> struct initializer_list : __sequence<T> {};
template <class K, class V> struct map : __sequence<pair<K, V>> { V operator[](K key); V at(K key); };
template <class K, class V> struct multimap : __sequence<pair<K, V>> { V operator[](K key); V at(K key); };
template <class K, class V> struct unordered_map : __sequence<pair<K, V>> { V operator[](K key); V at(K key); };

template <class T> T move(T value) {}
template <class T> T forward(T value) {}
template <class T> unique_ptr<T> make_unique(...) {}
template <class T> shared_ptr<T> make_shared(...) {}
template <class T> shared_ptr<T> static_pointer_cast(...) {}
template <class T> shared_ptr<T> dynamic_pointer_cast(...) {}
template <class A, class B> pair<A, B> make_pair(A first, B second) {}
