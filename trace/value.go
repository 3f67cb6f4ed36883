package trace

// ScopeID refers to an entry of Trace.Scopes.
type ScopeID int32

// Scope is a function's variables at one moment. Steps between which nothing changed share one.
type Scope []Variable

// Variable is a variable, or a property of an Object.
type Variable struct {
	Name string `json:"name"`
	// Value is a bounded preview: a primitive as in source code, or an object's Class.
	Value string `json:"value"`
	// Length is that of a string of which Value has only the start.
	Length int `json:"length,omitempty"`
	// Object is the object that it points to, where it is one and was near enough to record.
	Object ObjectID `json:"object,omitempty"`
	// Outer marks a variable of an enclosing function.
	Outer bool `json:"outer,omitempty"`
}

// ObjectID refers to an entry of Trace.Objects.
type ObjectID int32

// Object is the state of an object at one moment.
type Object struct {
	// Identity is the same for all states of one object.
	Identity int32 `json:"identity"`
	// Class is a short title, such as "Array(3)", "Promise <pending>" or "Order".
	Class      string     `json:"class"`
	Properties []Variable `json:"properties,omitempty"`
	// More counts the properties that were left out.
	More int `json:"more,omitempty"`
}
