// PHP cannot declare a generic, so its stubs are written in Java.

class array<T> { T __element(); T __item(); }
