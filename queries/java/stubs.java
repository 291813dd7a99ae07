// The standard types that carry a project's types through them. `item` stands for indexing an array.

class Object {
    public String toString() {}
    public boolean equals(Object other) {}
    public int hashCode() {}
    public Class getClass() {}
}
class String { int length() {} boolean isEmpty() {} String trim() {} String substring(int... range) {} String toLowerCase(Object... locale) {} static String format(Object... parts) {} static String valueOf(Object value) {} char charAt(int index) {} Array<byte> getBytes(Object... charset) {} }
class Class<T> { T cast(Object value) {} String getName() {} String getSimpleName() {} }
class Enum { String name() {} int ordinal() {} }
class Array<T> { int length; T item() {} Iterator<T> iterator() {} Array<T> clone() {} }

interface Runnable { void run(); }
interface Callable<R> { R call(); }
interface Supplier<R> { R get(); }
interface Consumer<T> { void accept(T value); }
interface BiConsumer<T, U> { void accept(T one, U other); }
interface Predicate<T> { boolean test(T value); }
interface BiPredicate<T, U> { boolean test(T one, U other); }
interface Function<T, R> { R apply(T value); }
interface BiFunction<T, U, R> { R apply(T one, U other); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface Comparator<T> { int compare(T one, T other); }

interface Iterator<T> { T next(); boolean hasNext(); }
interface ListIterator<T> extends Iterator<T> { T previous(); }
interface Enumeration<T> { T nextElement(); }
interface Iterable<T> { Iterator<T> iterator(); void forEach(Consumer<T> visit); }
interface Collection<T> extends Iterable<T> {
    int size();
    boolean isEmpty();
    Stream<T> stream();
    Stream<T> parallelStream();
    boolean removeIf(Predicate<T> test);
}
interface List<T> extends Collection<T> {
    static <E> List<E> of(E... items) {}
    static <E> List<E> copyOf(Collection<E> items) {}
    T get(int index);
    T remove(int index);
    T getFirst();
    T getLast();
    List<T> subList(int from, int to);
    ListIterator<T> listIterator(int... index);
    void sort(Comparator<T> order);
}
interface Set<T> extends Collection<T> { static <E> Set<E> of(E... items) {} }
interface SortedSet<T> extends Set<T> { T first(); T last(); }
interface NavigableSet<T> extends SortedSet<T> { T pollFirst(); T pollLast(); }
interface Queue<T> extends Collection<T> { T peek(); T poll(Object... wait); T remove(); T element(); }
interface BlockingQueue<T> extends Queue<T> { T take(); }
interface Deque<T> extends Queue<T> {
    T pop();
    T getFirst();
    T getLast();
    T peekFirst();
    T peekLast();
    T pollFirst();
    T pollLast();
    T removeFirst();
    T removeLast();
}
class ArrayList<T> implements List<T> { ArrayList(Collection<T>... items) {} }
class CopyOnWriteArrayList<T> implements List<T> {}
class LinkedList<T> implements List<T>, Deque<T> {}
class Vector<T> implements List<T> { T elementAt(int index) {} }
class Stack<T> extends Vector<T> { T pop() {} T peek() {} }
class HashSet<T> implements Set<T> {}
class LinkedHashSet<T> implements Set<T> {}
class TreeSet<T> implements NavigableSet<T> {}
class ArrayDeque<T> implements Deque<T> {}
class PriorityQueue<T> implements Queue<T> {}
class ConcurrentLinkedQueue<T> implements Queue<T> {}
class ConcurrentLinkedDeque<T> implements Deque<T> {}
class LinkedBlockingQueue<T> implements BlockingQueue<T> {}

interface Map<K, V> {
    interface Entry<K, V> { K getKey(); V getValue(); }
    int size();
    V get(Object key);
    V getOrDefault(Object key, V otherwise);
    V put(K key, V value);
    V putIfAbsent(K key, V value);
    V remove(Object key);
    V computeIfAbsent(K key, Function<K, V> make);
    V computeIfPresent(K key, BiFunction<K, V, V> change);
    V compute(K key, BiFunction<K, V, V> change);
    Set<K> keySet();
    Collection<V> values();
    Set<Entry<K, V>> entrySet();
    void forEach(BiConsumer<K, V> visit);
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> { Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); }
interface ConcurrentMap<K, V> extends Map<K, V> {}
class HashMap<K, V> implements Map<K, V> {}
class LinkedHashMap<K, V> implements Map<K, V> {}
class IdentityHashMap<K, V> implements Map<K, V> {}
class WeakHashMap<K, V> implements Map<K, V> {}
class EnumMap<K, V> implements Map<K, V> {}
class Hashtable<K, V> implements Map<K, V> {}
class TreeMap<K, V> implements NavigableMap<K, V> {}
class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}

class Optional<T> {
    static <E> Optional<E> of(E value) {}
    static <E> Optional<E> ofNullable(E value) {}
    T get() {}
    T orElse(T otherwise) {}
    T orElseGet(Supplier<T> otherwise) {}
    T orElseThrow(Object... error) {}
    void ifPresent(Consumer<T> visit) {}
    void ifPresentOrElse(Consumer<T> visit, Runnable otherwise) {}
    Optional<T> filter(Predicate<T> test) {}
    <R> Optional<R> map(Function<T, R> map) {}
    <R> Optional<R> flatMap(Function<T, Optional<R>> map) {}
    Stream<T> stream() {}
}

interface Stream<T> {
    static <E> Stream<E> of(E... items) {}
    Stream<T> filter(Predicate<T> test);
    Stream<T> peek(Consumer<T> visit);
    Stream<T> sorted(Comparator<T>... order);
    Stream<T> distinct();
    Stream<T> limit(long count);
    Stream<T> skip(long count);
    <R> Stream<R> map(Function<T, R> map);
    <R> Stream<R> flatMap(Function<T, Stream<R>> map);
    Stream mapToInt(Function<T, Object> map);
    Stream mapToLong(Function<T, Object> map);
    void forEach(Consumer<T> visit);
    void forEachOrdered(Consumer<T> visit);
    boolean anyMatch(Predicate<T> test);
    boolean allMatch(Predicate<T> test);
    boolean noneMatch(Predicate<T> test);
    Optional<T> findFirst();
    Optional<T> findAny();
    List<T> toList();
}

interface Future<T> { T get(Object... wait); }
interface CompletionStage<T> {
    <R> CompletableFuture<R> thenApply(Function<T, R> next);
    <R> CompletableFuture<R> thenApplyAsync(Function<T, R> next, Object... executor);
    <R> CompletableFuture<R> thenCompose(Function<T, CompletionStage<R>> next);
    <R> CompletableFuture<R> thenComposeAsync(Function<T, CompletionStage<R>> next, Object... executor);
    CompletableFuture<Void> thenAccept(Consumer<T> next);
    <R> CompletableFuture<R> handle(BiFunction<T, Throwable, R> next);
    <R> CompletableFuture<R> handleAsync(BiFunction<T, Throwable, R> next, Object... executor);
    CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> next);
    CompletableFuture<T> whenCompleteAsync(BiConsumer<T, Throwable> next, Object... executor);
    CompletableFuture<T> exceptionally(Function<Throwable, T> recover);
    CompletableFuture<T> toCompletableFuture();
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
    static <E> CompletableFuture<E> completedFuture(E value) {}
    T join() {}
}

class Reference<T> { T get() {} }
class WeakReference<T> extends Reference<T> {}
class SoftReference<T> extends Reference<T> {}
class ThreadLocal<T> { T get() {} }
class AtomicReference<T> { T get() {} T getAndSet(T value) {} }

class Objects { static <E> E requireNonNull(E value, Object... message) {} }
class Collections {
    static <E> List<E> singletonList(E item) {}
    static <E> List<E> unmodifiableList(List<E> items) {}
}
class Arrays { static <E> List<E> asList(E... items) {} static <E> Stream<E> stream(Array<E> items) {} }
