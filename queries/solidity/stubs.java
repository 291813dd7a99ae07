// Solidity cannot declare a generic, so its stubs are written in Java.

class Array<T> { T item(); T push(); void push(T item); void pop(); uint256 length; }
class mapping<V> { V item(); }
class ValueType {}
class msg { static address sender; static uint256 value; static bytes data; static bytes4 sig; }
