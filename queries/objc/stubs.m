// The classes of Foundation that carry a project's types through them. `subscript` stands for `[]`.

@interface NSObject
+ (instancetype)alloc;
+ (instancetype)new;
- (instancetype)init;
- (instancetype)self;
- (instancetype)class;
- (instancetype)copy;
@end

@interface NSString : NSObject
@end

@interface NSMutableString : NSString
@end

@interface NSArray<T> : NSObject
- (T)subscript;
- (T)nextObject;
- (T)firstObject;
- (T)lastObject;
- (T)objectAtIndex:(int)index;
@end

@interface NSMutableArray<T> : NSArray<T> <NSCopying>
- (T)subscript;
- (T)nextObject;
- (T)firstObject;
- (T)lastObject;
- (T)objectAtIndex:(int)index;
@end

@interface NSSet<T> : NSObject
- (T)nextObject;
- (T)anyObject;
@end

@interface NSDictionary<K, V> : NSObject
- (V)subscript;
- (V)objectForKey:(K)key;
- (NSArray<V> *)allValues;
@end

@interface NSMutableDictionary<K, V> : NSDictionary<K, V> <NSCopying>
- (V)subscript;
- (V)objectForKey:(K)key;
- (NSArray<V> *)allValues;
@end
