// The standard types that carry a project's types through them. `__await` stands for syntax.

use Option::{None, Some};
use Result::{Err, Ok};

/// What every type may have by a derive or a blanket `impl`.
trait Anything {
    fn clone(&self) -> Self;
    fn to_owned(&self) -> Self;
    fn default() -> Self;
    fn to_string(&self) -> String;
    fn into(self);
    fn try_into(self);
    /// A `thread_local!` static, which is read as the type that it holds.
    fn with<R>(&self, f: fn(Self) -> R) -> R;
}

trait Deref { type Target; fn deref(&self) -> &Self::Target; }
trait Future { type Output; fn poll(self) -> Poll<Self::Output>; fn __await(self) -> Self::Output; }

enum Poll<T> { Ready(T), Pending }
impl<T> Poll<T> {
    fn unwrap(self) -> T;
    fn map<U>(self, f: fn(T) -> U) -> Poll<U>;
}

enum Option<T> { None, Some(T) }
impl<T> Option<T> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or(self) -> T;
    fn unwrap_or_else(self) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_unchecked(self) -> T;
    fn insert(self) -> T;
    fn get_or_insert(self) -> T;
    fn get_or_insert_with(self) -> T;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn as_deref(self) -> Self;
    fn as_deref_mut(self) -> Self;
    fn as_pin_mut(self) -> Self;
    fn cloned(self) -> Self;
    fn copied(self) -> Self;
    fn take(self) -> Self;
    fn replace(self) -> Self;
    fn or(self) -> Self;
    fn or_else(self) -> Self;
    fn flatten(self) -> T;
    fn filter(self, f: fn(T)) -> Self;
    fn inspect(self, f: fn(T)) -> Self;
    fn is_some_and(self, f: fn(T)) -> bool;
    fn is_none_or(self, f: fn(T)) -> bool;
    fn map<U>(self, f: fn(T) -> U) -> Option<U>;
    fn map_or<U>(self, default: U, f: fn(T) -> U) -> U;
    fn map_or_else<U>(self, default: fn() -> U, f: fn(T) -> U) -> U;
    fn and_then<U>(self, f: fn(T) -> U) -> U;
    fn ok_or<E>(self, error: E) -> Result<T, E>;
    fn ok_or_else<E>(self, error: fn() -> E) -> Result<T, E>;
    fn context(self) -> Result<T>;
    fn with_context(self) -> Result<T>;
    fn iter(self) -> Iterator<T>;
    fn into_iter(self) -> Iterator<T>;
}

enum Result<T, E> { Ok(T), Err(E) }
impl<T, E> Result<T, E> {
    fn unwrap(self) -> T;
    fn expect(self) -> T;
    fn unwrap_or(self) -> T;
    fn unwrap_or_else(self, f: fn(E)) -> T;
    fn unwrap_or_default(self) -> T;
    fn unwrap_err(self) -> E;
    fn expect_err(self) -> E;
    fn ok(self) -> Option<T>;
    fn err(self) -> Option<E>;
    fn as_ref(self) -> Self;
    fn as_mut(self) -> Self;
    fn or_else(self, f: fn(E)) -> Result<T>;
    fn is_ok_and(self, f: fn(T)) -> bool;
    fn map<U>(self, f: fn(T) -> U) -> Result<U, E>;
    fn map_or<U>(self, default: U, f: fn(T) -> U) -> U;
    fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
    fn and_then<U>(self, f: fn(T) -> U) -> U;
    fn context(self) -> Result<T>;
    fn with_context(self) -> Result<T>;
}

trait IntoIterator { type Item; fn into_iter(self) -> Iterator<Self::Item>; }
trait Iterator {
    type Item;
    fn into_iter(self) -> Self;
    fn by_ref(self) -> Self;
    fn next(self) -> Option<Self::Item>;
    fn next_back(self) -> Option<Self::Item>;
    fn peek(self) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn nth(self) -> Option<Self::Item>;
    fn min(self) -> Option<Self::Item>;
    fn max(self) -> Option<Self::Item>;
    fn find(self, f: fn(Self::Item)) -> Option<Self::Item>;
    fn min_by_key(self, f: fn(Self::Item)) -> Option<Self::Item>;
    fn max_by_key(self, f: fn(Self::Item)) -> Option<Self::Item>;
    fn position(self, f: fn(Self::Item)) -> Option<usize>;
    fn any(self, f: fn(Self::Item)) -> bool;
    fn all(self, f: fn(Self::Item)) -> bool;
    fn for_each(self, f: fn(Self::Item));
    fn try_for_each(self, f: fn(Self::Item));
    fn rev(self) -> Iterator<Self::Item>;
    fn skip(self) -> Iterator<Self::Item>;
    fn take(self) -> Iterator<Self::Item>;
    fn step_by(self) -> Iterator<Self::Item>;
    fn chain(self) -> Iterator<Self::Item>;
    fn cloned(self) -> Iterator<Self::Item>;
    fn copied(self) -> Iterator<Self::Item>;
    fn peekable(self) -> Iterator<Self::Item>;
    fn fuse(self) -> Iterator<Self::Item>;
    fn filter(self, f: fn(Self::Item)) -> Iterator<Self::Item>;
    fn inspect(self, f: fn(Self::Item)) -> Iterator<Self::Item>;
    fn take_while(self, f: fn(Self::Item)) -> Iterator<Self::Item>;
    fn skip_while(self, f: fn(Self::Item)) -> Iterator<Self::Item>;
    fn enumerate(self) -> Iterator<(usize, Self::Item)>;
    fn zip<U>(self, other: IntoIterator<U>) -> Iterator<(Self::Item, U)>;
    fn map<U>(self, f: fn(Self::Item) -> U) -> Iterator<U>;
    fn filter_map<U>(self, f: fn(Self::Item) -> Option<U>) -> Iterator<U>;
    fn find_map<U>(self, f: fn(Self::Item) -> Option<U>) -> Option<U>;
    fn flat_map<U>(self, f: fn(Self::Item) -> IntoIterator<U>) -> Iterator<U>;
    fn fold<U>(self, first: U, f: fn(U, Self::Item)) -> U;
    fn collect<C>(self) -> C;
}
type ExactSizeIterator<Item> = Iterator<Item>;
type DoubleEndedIterator<Item> = Iterator<Item>;

/// What the standard sequences and sets have in common.
trait Slice<T>: IntoIterator<T> {
    fn new() -> Self;
    fn with_capacity() -> Self;
    fn index(self) -> T;
    fn get(self) -> Option<T>;
    fn get_mut(self) -> Option<T>;
    fn get_unchecked(self) -> T;
    fn first(self) -> Option<T>;
    fn first_mut(self) -> Option<T>;
    fn last(self) -> Option<T>;
    fn last_mut(self) -> Option<T>;
    fn front(self) -> Option<T>;
    fn front_mut(self) -> Option<T>;
    fn back(self) -> Option<T>;
    fn back_mut(self) -> Option<T>;
    fn peek(self) -> Option<T>;
    fn pop(self) -> Option<T>;
    fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>;
    fn swap_remove(self) -> T;
    fn iter(self) -> Iterator<T>;
    fn iter_mut(self) -> Iterator<T>;
    fn drain(self) -> Iterator<T>;
    fn chunks(self) -> Iterator<Slice<T>>;
    fn windows(self) -> Iterator<Slice<T>>;
    fn as_slice(self) -> Slice<T>;
    fn to_vec(self) -> Vec<T>;
    fn into_boxed_slice(self) -> Slice<T>;
    fn retain(self, f: fn(T));
    fn sort_by(self, f: fn(T, T));
    fn sort_by_key(self, f: fn(T));
    fn sort_unstable_by_key(self, f: fn(T));
}
trait Vec<T>: Slice<T> { fn remove(self) -> T; }
trait VecDeque<T>: Slice<T> {}
trait BinaryHeap<T>: Slice<T> {}
trait HashSet<T>: Slice<T> {}
trait BTreeSet<T>: Slice<T> {}

trait HashMap<K, V>: IntoIterator<(K, V)> {
    fn new() -> Self;
    fn index(self) -> V;
    fn get(self) -> Option<V>;
    fn get_mut(self) -> Option<V>;
    fn insert(self) -> Option<V>;
    fn remove(self) -> Option<V>;
    fn entry(self) -> MapEntry<V>;
    fn iter(self) -> Iterator<(K, V)>;
    fn iter_mut(self) -> Iterator<(K, V)>;
    fn drain(self) -> Iterator<(K, V)>;
    fn keys(self) -> Iterator<K>;
    fn values(self) -> Iterator<V>;
    fn values_mut(self) -> Iterator<V>;
    fn into_values(self) -> Iterator<V>;
    fn retain(self, f: fn(K, V));
}
trait BTreeMap<K, V>: HashMap<K, V> {}
trait FxHashMap<K, V>: HashMap<K, V> {}
trait IndexMap<K, V>: HashMap<K, V> {}
trait MapEntry<V> { fn or_insert(self) -> V; fn or_insert_with(self) -> V; fn or_default(self) -> V; }

struct Box<T>;
impl<T> Box<T> {
    fn new(value: T) -> Box<T>;
    fn pin(value: T) -> Pin<Box<T>>;
    fn leak(value: Box<T>) -> T;
    fn into_raw(value: Box<T>) -> Pointer<T>;
    fn from_raw(pointer: Pointer<T>) -> Box<T>;
    fn deref(&self) -> T;
    fn as_ref(&self) -> T;
    fn as_mut(&self) -> T;
}

struct Arc<T>;
type Rc<T> = Arc<T>;
impl<T> Arc<T> {
    fn new(value: T) -> Arc<T>;
    fn clone(value: Arc<T>) -> Arc<T>;
    fn downgrade(value: Arc<T>) -> Weak<T>;
    fn from_raw(pointer: Pointer<T>) -> Arc<T>;
    fn try_unwrap(value: Arc<T>) -> Result<T>;
    fn get_mut(value: Arc<T>) -> Option<T>;
    fn make_mut(value: Arc<T>) -> T;
    fn deref(&self) -> T;
    fn as_ref(&self) -> T;
}
trait Weak<T> { fn upgrade(&self) -> Option<Arc<T>>; }

/// References are not told from what they refer to, so a `Pin<&mut T>` is a `Pin<T>`.
struct Pin<T>;
impl<T> Pin<T> {
    fn new(value: T) -> Pin<T>;
    fn new_unchecked(value: T) -> Pin<T>;
    fn into_inner(value: Pin<T>) -> T;
    fn deref(&self) -> T;
    fn as_ref(&self) -> Pin<T>;
    fn as_mut(&self) -> Pin<T>;
    fn get_ref(self) -> T;
    fn get_mut(self) -> T;
    fn get_unchecked_mut(self) -> T;
    fn map_unchecked_mut<U>(self, f: fn(T) -> U) -> Pin<U>;
    fn set(&self);
}
/// What `pin_project` generates: a view with the same fields.
impl<T> Projected for Pin<T> {
    fn project(self) -> T;
    fn project_ref(self) -> T;
}

/// A guard, or any other wrapper that only points to its content.
struct MutexGuard<T>;
impl<T> MutexGuard<T> {
    fn new(value: T) -> MutexGuard<T>;
    fn deref(&self) -> T;
}
type RwLockReadGuard<T> = MutexGuard<T>;
type RwLockWriteGuard<T> = MutexGuard<T>;
type Ref<T> = MutexGuard<T>;
type RefMut<T> = MutexGuard<T>;
type Cow<T> = MutexGuard<T>;
type ManuallyDrop<T> = MutexGuard<T>;
type LazyLock<T> = MutexGuard<T>;

/// The standard lock's result must be unwrapped, and that of `parking_lot` must not.
struct LockResult<T>;
impl<T> LockResult<T> {
    fn unwrap(self) -> MutexGuard<T>;
    fn expect(self) -> MutexGuard<T>;
    fn unwrap_or_else(self) -> MutexGuard<T>;
    fn deref(&self) -> T;
}
trait Mutex<T> {
    fn new(value: T) -> Mutex<T>;
    fn lock(&self) -> LockResult<T>;
    fn try_lock(&self) -> LockResult<T>;
    fn read(&self) -> LockResult<T>;
    fn write(&self) -> LockResult<T>;
}
type RwLock<T> = Mutex<T>;

trait RefCell<T> {
    fn new(value: T) -> RefCell<T>;
    fn borrow(&self) -> MutexGuard<T>;
    fn borrow_mut(&self) -> MutexGuard<T>;
    fn get_mut(&self) -> T;
    fn take(&self) -> T;
    fn replace(&self) -> T;
    fn into_inner(self) -> T;
}
trait Cell<T>: RefCell<T> { fn new(value: T) -> Cell<T>; fn get(&self) -> T; }
trait UnsafeCell<T>: RefCell<T> { fn new(value: T) -> UnsafeCell<T>; fn get(&self) -> Pointer<T>; }
trait OnceLock<T> { fn get(&self) -> Option<T>; fn get_or_init(&self) -> T; }
type OnceCell<T> = OnceLock<T>;

/// A raw pointer. Only `*` follows it, never a method call.
trait Pointer<T> { fn as_ref(self) -> Option<T>; fn as_mut(self) -> Option<T>; fn add(self) -> Self; fn read(self) -> T; fn __target(self) -> T; }
trait NonNull<T> {
    fn new(pointer: Pointer<T>) -> Option<NonNull<T>>;
    fn new_unchecked(pointer: Pointer<T>) -> NonNull<T>;
    fn from(value: T) -> NonNull<T>;
    fn as_ref(&self) -> T;
    fn as_mut(&self) -> T;
    fn as_ptr(self) -> Pointer<T>;
    fn cast<U>(self) -> NonNull<U>;
}

fn replace<T>(place: T, value: T) -> T;
fn take<T>(place: T) -> T;
