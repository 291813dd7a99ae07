// The standard classes that carry a project's types through them.

type
  TObject = class
    constructor Create;
    procedure Free;
  end;

  // These tell overloads apart, in whatever letter case they are written.
  AnsiString = record end;
  Boolean = record end;
  Char = record end;
  Integer = record end;
  LongInt = Integer;

  TList<T> = class
    function First: T;
    function Last: T;
    function Extract(Item: T): T;
    property Items[Index: Integer]: T read GetItem; default;
  end;

  TObjectList<T> = class(TList<T>) end;
  TFPGList<T> = class(TList<T>) end;
  TFPGObjectList<T> = class(TList<T>) end;
  TArray<T> = array of T;

  TQueue<T> = class
    function Dequeue: T;
    function Peek: T;
  end;

  TStack<T> = class
    function Pop: T;
    function Peek: T;
  end;

  TDictionary<K, V> = class
    property Items[Key: K]: V read GetItem; default;
  end;

  TObjectDictionary<K, V> = class(TDictionary<K, V>) end;
