// The standard types that carry a project's types through them. An optional stands for what it holds.

struct IndexingIterator<Element> {
    func next() -> Element {}
}

class Sequence<Element> {
    var first: Element
    var last: Element
    func makeIterator() -> IndexingIterator<Element> {}
    func forEach(_ body: (Element) -> Void) {}
    func map<T>(_ transform: (Element) -> T) -> [T] {}
    func compactMap<T>(_ transform: (Element) -> T) -> [T] {}
    func flatMap<T>(_ transform: (Element) -> [T]) -> [T] {}
    func filter(_ keeps: (Element) -> Bool) -> [Element] {}
    func first(where fits: (Element) -> Bool) -> Element {}
    func last(where fits: (Element) -> Bool) -> Element {}
    func contains(where fits: (Element) -> Bool) -> Bool {}
    func allSatisfy(_ fits: (Element) -> Bool) -> Bool {}
    func removeAll(where fits: (Element) -> Bool) {}
    func reduce<T>(_ initial: T, _ next: (T, Element) -> T) -> T {}
    func reduce<T>(into initial: T, _ next: (T, Element) -> Void) -> T {}
    func sorted(by precedes: (Element, Element) -> Bool = nil) -> [Element] {}
    func reversed() -> [Element] {}
    func dropFirst(_ count: Int = 1) -> [Element] {}
    func enumerated() -> [(Int, Element)] {}
    func removeFirst() -> Element {}
    func removeLast() -> Element {}
    func popLast() -> Element {}
}

class Collection<Element>: Sequence<Element> {}

class Array<Element>: Collection<Element> {
    subscript(index: Int) -> Element {}
    func remove(at index: Int) -> Element {}
}

class Set<Element>: Collection<Element> {}

class Dictionary<Key, Value>: Collection<(Key, Value)> {
    var keys: [Key]
    var values: [Value]
    subscript(key: Key) -> Value {}
    func removeValue(forKey key: Key) -> Value {}
    func mapValues<T>(_ transform: (Value) -> T) -> [Key: T] {}
}

struct Result<Success, Failure> {
    func get() -> Success {}
}
