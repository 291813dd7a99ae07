// The built-in containers. `key`, `element` and `item` stand for `range`, `<-` and indexing.

type Slice[T any] interface {
	key() int
	element() T
	item() T
}

type Map[K any, V any] interface {
	key() K
	element() V
	item() V
}

type Channel[T any] interface {
	key() T
}

func append[S any](list S, items ...any) S
