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

class String
class Enum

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
    fun toList(): List<T>
    fun toMutableList(): List<T>
    fun toSet(): List<T>
    fun toTypedArray(): List<T>
    fun asSequence(): List<T>
}
interface List<T> : Iterable<T>
typealias Array<T> = List<T>
typealias Collection<T> = List<T>
typealias MutableCollection<T> = List<T>
typealias MutableList<T> = List<T>
typealias ArrayList<T> = List<T>
typealias Set<T> = List<T>
typealias MutableSet<T> = List<T>
typealias HashSet<T> = List<T>
typealias Sequence<T> = List<T>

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
    fun forEach(visit: (MapEntry<K, V>) -> Unit)
    fun <R> map(map: (MapEntry<K, V>) -> R): List<R>
}
typealias MutableMap<K, V> = Map<K, V>
typealias HashMap<K, V> = Map<K, V>

class WeakReference<T>(target: T) {
    fun get(): T {}
}

fun <T> listOf(vararg items: T): List<T> {}
fun <T> mutableListOf(vararg items: T): List<T> {}
fun <T> arrayOf(vararg items: T): List<T> {}
fun <T> setOf(vararg items: T): List<T> {}
fun <T> mutableSetOf(vararg items: T): List<T> {}
fun <T> emptyList(): List<T> {}
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V> {}
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V> {}
fun <T> lazy(make: () -> T): T {}
fun <T, R> with(receiver: T, block: T.() -> R): R {}
fun <T> requireNotNull(value: T, message: Any = null): T {}
fun <T> checkNotNull(value: T, message: Any = null): T {}
