// The standard types that carry a project's types through them. `element` stands for `<-`.

class Any {
  def toString: String
  // Java's way to an object.
  val MODULE$: this.type
}
class String
class Class[T]

trait Iterable[T] {
  def element: T
  def apply(index: Int): T
  def head: T
  def last: T
  def get: T
  def getOrElse(otherwise: Any): T
  def orNull: T
  def headOption: Iterable[T]
  def lastOption: Iterable[T]
  def tail: Iterable[T]
  def reverse: Iterable[T]
  def distinct: Iterable[T]
  def toList: Iterable[T]
  def toSeq: Iterable[T]
  def toSet: Iterable[T]
  def toArray: Iterable[T]
  def iterator: Iterable[T]
  def zipWithIndex: Iterable[(T, Int)]
  def foreach(visit: T => Any): Unit
  def exists(test: T => Boolean): Boolean
  def forall(test: T => Boolean): Boolean
  def count(test: T => Boolean): Int
  def find(test: T => Boolean): Iterable[T]
  def filter(test: T => Boolean): Iterable[T]
  def filterNot(test: T => Boolean): Iterable[T]
  def sortBy(key: T => Any): Iterable[T]
  def map[R](map: T => R): Iterable[R]
  def flatMap[R](map: T => Iterable[R]): Iterable[R]
}
class Seq[T](items: T*) extends Iterable[T]
class List[T](items: T*) extends Iterable[T]
class Vector[T](items: T*) extends Iterable[T]
class Array[T](items: T*) extends Iterable[T]
class Set[T](items: T*) extends Iterable[T]
class ArrayBuffer[T](items: T*) extends Iterable[T]
class ListBuffer[T](items: T*) extends Iterable[T]
class Option[T](value: T) extends Iterable[T]
class Some[T](value: T) extends Option[T]
class Try[T](value: T) extends Iterable[T]
class Future[T](value: T) extends Iterable[T]

class Map[K, V] {
  def element: (K, V)
  def apply(key: K): V
  def get(key: K): Option[V]
  def getOrElse(key: K, otherwise: Any): V
  def getOrElseUpdate(key: K, make: Any): V
  def keys: Iterable[K]
  def values: Iterable[V]
}
class HashMap[K, V] extends Map[K, V]
class LinkedHashMap[K, V] extends Map[K, V]
