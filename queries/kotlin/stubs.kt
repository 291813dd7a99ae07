// The standard types that carry a project's types through them. `__Self` is the receiver's own type.

class Any {
    fun toString(): String {}
    fun <R> let(block: (__Self) -> R): R {}
    fun <R> run(block: __Self.() -> R): R {}
    fun <R> use(block: (__Self) -> R): R {}
    fun also(block: (__Self) -> Unit): __Self {}
    fun apply(block: __Self.() -> Unit): __Self {}
    fun takeIf(test: (__Self) -> Boolean): __Self {}
    fun takeUnless(test: (__Self) -> Boolean): __Self {}
    fun <B> to(other: B): Pair<__Self, B> {}
    // Java's way to an object.
    val INSTANCE: __Self
}

class String {
    val length: Int
    fun trim(): String {}
    fun replace(old: Any, new: Any): String {}
    fun substring(start: Any, end: Int = 0): String {}
    fun split(vararg separators: Any): List<String> {}
}
class Enum
class StringBuilder

class Pair<A, B>(val first: A, val second: B)

interface Iterable<T> {
    fun element(): T
    fun get(index: Int): T
    fun first(test: (T) -> Boolean = null): T
    fun firstOrNull(test: (T) -> Boolean = null): T
    fun last(test: (T) -> Boolean = null): T
    fun lastOrNull(test: (T) -> Boolean = null): T
    fun single(test: (T) -> Boolean = null): T
    fun find(test: (T) -> Boolean): T
    fun getOrNull(index: Int): T
    fun any(test: (T) -> Boolean = null): Boolean
    fun all(test: (T) -> Boolean): Boolean
    fun none(test: (T) -> Boolean = null): Boolean
    fun count(test: (T) -> Boolean = null): Int
    fun forEach(visit: (T) -> Unit)
    fun forEachIndexed(visit: (Int, T) -> Unit)
    fun onEach(visit: (T) -> Unit): List<T>
    fun filter(test: (T) -> Boolean): List<T>
    fun filterNot(test: (T) -> Boolean): List<T>
    fun filterNotNull(): List<T>
    fun <R> filterIsInstance(): List<R>
    fun <R> map(map: (T) -> R): List<R>
    fun <R> mapNotNull(map: (T) -> R): List<R>
    fun <R> mapIndexed(map: (Int, T) -> R): List<R>
    fun <R> flatMap(map: (T) -> Iterable<R>): List<R>
    fun <K> associateBy(key: (T) -> K): Map<K, T>
    fun <K> groupBy(key: (T) -> K): Map<K, List<T>>
    fun <R> sortedBy(key: (T) -> R): List<T>
    fun reversed(): List<T>
    fun distinct(): List<T>
    fun drop(count: Int): List<T>
    fun take(count: Int): List<T>
    fun <R> sortedByDescending(key: (T) -> R): List<T>
    fun <R> distinctBy(key: (T) -> R): List<T>
    fun <R> maxByOrNull(key: (T) -> R): T
    fun <R> minByOrNull(key: (T) -> R): T
    fun <R> sumOf(number: (T) -> R): R
    fun <R> fold(first: R, next: (R, T) -> R): R
    fun <K, V> associate(pair: (T) -> Pair<K, V>): Map<K, V>
    fun indexOfFirst(test: (T) -> Boolean): Int
    fun joinToString(separator: String = "", prefix: String = "", postfix: String = "", transform: (T) -> Any = null): String
    fun toList(): List<T>
    fun toMutableList(): MutableList<T>
    fun toSet(): Set<T>
    fun toTypedArray(): Array<T>
    fun asSequence(): Sequence<T>
}
interface Collection<T> : Iterable<T> {
    val size: Int
    fun plus(other: Any): List<T>
}
interface List<T> : Collection<T>
interface Set<T> : Collection<T>
interface MutableCollection<T> : Collection<T>
interface MutableList<T> : List<T>, MutableCollection<T>
interface MutableSet<T> : Set<T>, MutableCollection<T>
interface Array<T> : Iterable<T>
interface Sequence<T> : Iterable<T>
typealias ArrayList<T> = MutableList<T>
typealias HashSet<T> = MutableSet<T>
typealias LinkedHashSet<T> = MutableSet<T>

class MapEntry<K, V>(val key: K, val value: V)
interface Map<K, V> {
    val keys: List<K>
    val values: List<V>
    val entries: List<MapEntry<K, V>>
    fun element(): MapEntry<K, V>
    fun get(key: K): V
    fun getValue(key: K): V
    fun getOrPut(key: K, make: () -> V): V
    fun remove(key: K): V
    fun filter(test: (MapEntry<K, V>) -> Boolean): Map<K, V>
    fun filterValues(test: (V) -> Boolean): Map<K, V>
    fun <R> mapValues(map: (MapEntry<K, V>) -> R): Map<K, R>
    fun forEach(visit: (MapEntry<K, V>) -> Unit)
    fun <R> map(map: (MapEntry<K, V>) -> R): List<R>
}
interface MutableMap<K, V> : Map<K, V>
typealias HashMap<K, V> = MutableMap<K, V>
typealias LinkedHashMap<K, V> = MutableMap<K, V>
typealias ConcurrentHashMap<K, V> = MutableMap<K, V>

class WeakReference<T>(target: T) {
    fun get(): T {}
}

fun <T> listOf(vararg items: T): List<T> {}
fun <T> mutableListOf(vararg items: T): MutableList<T> {}
fun <T> arrayOf(vararg items: T): Array<T> {}
fun <T> setOf(vararg items: T): Set<T> {}
fun <T> mutableSetOf(vararg items: T): MutableSet<T> {}
fun <T> listOfNotNull(vararg items: T): List<T> {}
fun <T> emptySet(): Set<T> {}
fun <T> emptyList(): List<T> {}
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V> {}
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): MutableMap<K, V> {}
fun buildString(block: StringBuilder.() -> Unit): String {}
fun <T> lazy(make: () -> T): T {}
fun <T, R> with(receiver: T, block: T.() -> R): R {}
fun <T> requireNotNull(value: T, message: Any = null): T {}
fun <T> checkNotNull(value: T, message: Any = null): T {}
