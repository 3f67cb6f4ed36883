package catalog

import "strings"

// Thenable is the kind of thing that can be awaited.
type Thenable uint8

// The kinds, each a weaker claim than the one before.
const (
	NoThenable     Thenable = iota // it is none, or that is not known
	NativePromise                  // it has then, catch and finally, and nothing else
	LazyQuery                      // its work starts only when it is awaited, as with Knex, Mongoose and Prisma
	LibraryPromise                 // it has then, and may have any other method, as Bluebird's and jQuery's have
)

// EitherThenable is what can be said of a value that is one or the other.
func EitherThenable(a, b Thenable) Thenable {
	switch {
	case a == b:
		return a
	case a == NoThenable || b == NoThenable:
		return NoThenable
	}
	return LibraryPromise
}

// QueryMethods mark a thenable as a LazyQuery: they run it, or show what it would run.
var QueryMethods = []string{"exec", "execute", "toSQL"}

// IsLazyType reports whether a thenable of this name is a LazyQuery, although it has none of QueryMethods.
func IsLazyType(name string) bool { return name == "PrismaPromise" }

// TypeNamed gives the instance that a type stands for, or nil. The path starts at the exports of a module or, where
// specifier is empty, at the globals.
func TypeNamed(specifier string, path []string) *API {
	owner := GlobalObject()
	if specifier != "" {
		owner = Module(specifier)
	}
	if owner == nil {
		return nil
	}
	if len(path) > 0 && path[0] == "default" {
		path = path[1:]
	}
	name := strings.Join(path, ".")
	if instance := owner.types[name]; instance != "" {
		return Lookup(instance)
	}
	for _, key := range path {
		owner = owner.Member(key)
	}
	if owner == nil || owner.Promise || owner.Result() == nil || !owner.Result().IsInstance() {
		return nil
	}
	return owner.Result()
}

// addTypes says which instance each of a module's types stands for. A class needs no such row.
func (t *table) addTypes(module, names, instance string) {
	owner := t.rows[module]
	if owner.types == nil {
		owner.types = map[string]string{}
	}
	for name := range strings.FieldsSeq(names) {
		owner.types[name] = instance
	}
}

// addTypeNames names the instances of the language, of the hosts and of the web frameworks.
func (t *table) addTypeNames() {
	t.rows[PromiseInstance].Thenable = NativePromise
	t.rows["bluebird#"].Thenable = LibraryPromise
	t.rows["jquery.Deferred#"].Thenable = LibraryPromise
	t.addTypes("globalThis", "Promise", PromiseInstance)
	t.addTypes("globalThis", "Response", "Response#")
	t.addTypes("http", "IncomingMessage", requestInstance)
	t.addTypes("http", "ServerResponse", responseInstance)
	t.addTypes("express", "Express Application", appInstance)
	t.addTypes("fastify", "FastifyInstance", appInstance)
	t.addTypes("net", "Socket", socketInstance)
	t.addTypes("fs", "WriteStream", "fs.WriteStream#")
	t.addTypes("fs/promises", "FileHandle", "fs.FileHandle#")
}
