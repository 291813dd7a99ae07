// The standard types that carry a project's types through them. `element`, `item` and `awaited` stand for syntax.

class Object {
  String toString();
}

class String {}

class Enum {}

abstract class Iterable<T> {
  T element();
  T get first;
  T get last;
  T get single;
  T? get firstOrNull;
  T? get lastOrNull;
  T elementAt(int index);
  T firstWhere(bool Function(T) test);
  T? firstWhereOrNull(bool Function(T) test);
  bool any(bool Function(T) test);
  bool every(bool Function(T) test);
  void forEach(void Function(T) visit);
  Iterable<T> where(bool Function(T) test);
  Iterable<R> whereType<R>();
  Iterable<R> map<R>(R Function(T) map);
  Iterable<R> expand<R>(Iterable<R> Function(T) map);
  Iterable<T> get reversed;
  List<T> toList();
  Set<T> toSet();
}

abstract class List<T> extends Iterable<T> {
  T item();
  T removeAt(int index);
  T removeLast();
  void removeWhere(bool Function(T) test);
  void sort(int Function(T, T) compare);
}

abstract class Set<T> extends Iterable<T> {}

abstract class Stream<T> extends Iterable<T> {
  void listen(void Function(T) visit);
}

abstract class MapEntry<K, V> {
  K get key;
  V get value;
}

abstract class Map<K, V> {
  V item();
  V remove(K key);
  V putIfAbsent(K key, V Function() make);
  Iterable<K> get keys;
  Iterable<V> get values;
  Iterable<MapEntry<K, V>> get entries;
  void forEach(void Function(K, V) visit);
}

abstract class Future<T> {
  T awaited();
  Future<R> then<R>(R Function(T) next);
}
