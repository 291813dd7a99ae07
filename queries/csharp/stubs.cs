// The standard types that carry a project's types through them. LINQ's methods are written as members.

class IEnumerator<T> { T Current { get; } T get_Current(); }

class IEnumerable<T>
{
    IEnumerator<T> GetEnumerator();
    IEnumerable<T> Where(Func<T, bool> keeps);
    IEnumerable<R> Select<R>(Func<T, R> map);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> map);
    IEnumerable<T> OrderBy<K>(Func<T, K> key);
    IEnumerable<T> OrderByDescending<K>(Func<T, K> key);
    IEnumerable<T> ThenBy<K>(Func<T, K> key);
    IEnumerable<T> Skip(int count);
    IEnumerable<T> Take(int count);
    IEnumerable<T> Distinct();
    IEnumerable<T> Concat(IEnumerable<T> others);
    IEnumerable<R> OfType<R>();
    IEnumerable<R> Cast<R>();
    T First(Func<T, bool> fits = null);
    T FirstOrDefault(Func<T, bool> fits = null);
    T Last(Func<T, bool> fits = null);
    T LastOrDefault(Func<T, bool> fits = null);
    T Single(Func<T, bool> fits = null);
    T SingleOrDefault(Func<T, bool> fits = null);
    bool Any(Func<T, bool> fits = null);
    bool All(Func<T, bool> fits);
    IEnumerable<T> AsEnumerable();
    IEnumerable<T> Reverse();
    IEnumerable<T> Append(T item);
    IEnumerable<T> Union(IEnumerable<T> others);
    IEnumerable<T> Except(IEnumerable<T> others);
    IEnumerable<T> TakeWhile(Func<T, bool> fits);
    IEnumerable<T> SkipWhile(Func<T, bool> fits);
    T ElementAt(int index);
    List<T> ToList();
    T[] ToArray();
}

class IQueryable<T> : IEnumerable<T> { }
class IAsyncEnumerable<T> : IEnumerable<T> { }
class IReadOnlyCollection<T> : IEnumerable<T> { int Count { get; } }
class ICollection<T> : IReadOnlyCollection<T> { void Add(T item); }
class IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
class IList<T> : ICollection<T>, IReadOnlyList<T> { }
class Array<T> : IList<T> { int Length { get; } }
class Span<T> : IList<T> { }
class ReadOnlySpan<T> : IList<T> { }
class List<T> : IList<T> { void ForEach(Action<T> action); T Find(Predicate<T> fits); void Sort(Func<T, T, int> order = null); }
class ISet<T> : ICollection<T> { }
class HashSet<T> : ISet<T> { }
class Queue<T> : ICollection<T> { T Dequeue(); T Peek(); }
class Stack<T> : ICollection<T> { T Pop(); T Peek(); }

record KeyValuePair<K, V>(K Key, V Value);

class IReadOnlyDictionary<K, V> : ICollection<KeyValuePair<K, V>>
{
    V this[K key] { get; }
    ICollection<K> Keys { get; }
    ICollection<V> Values { get; }
    bool TryGetValue(K key, out V value);
}

class IDictionary<K, V> : IReadOnlyDictionary<K, V> { void Add(K key, V value); }
class Dictionary<K, V> : IDictionary<K, V> { }
class ConcurrentDictionary<K, V> : IDictionary<K, V> { V GetOrAdd(K key, object value); }

class Task<T> { T Result { get; } T GetResult(); Task<T> ConfigureAwait(bool resumes); Task<T> GetAwaiter(); }
class ValueTask<T> : Task<T> { }
class Lazy<T> { T Value { get; } }
class ThreadLocal<T> { T Value { get; } }
class IOptions<T> { T Value { get; } }
