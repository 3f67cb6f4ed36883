package catalog

import "strings"

// CanFail reports whether the API's work can fail although its arguments are valid. OnOwn is what
// its first argument is known to name: "file" or "folder" for the running script's own, or "".
func (a *API) CanFail(onOwn string) bool {
	switch name := strings.TrimSuffix(a.ShortName(), "Sync"); {
	case a.module == "crypto", name == "exists":
		return false
	case name == "stat", name == "lstat", name == "access", name == "realpath":
		return onOwn == ""
	case name == "readFile", name == "open":
		return onOwn != "file"
	case name == "readdir":
		return onOwn != "folder"
	}
	return true
}

// ErrorFirst reports whether the API's callback takes an error, or null, before the result.
func (a *API) ErrorFirst() bool { return a.ShortName() != "exists" }

// Turns is the least number of turns of Node's loop that the API's I/O takes.
func (a *API) Turns() int {
	const openStatReadClose = 4
	if a.ShortName() == "readFile" && a.module != "" {
		return openStatReadClose
	}
	return 1
}

// KeepsPath reports whether the named function gives another form of the path that it is given.
func KeepsPath(name string) bool { return name == "URL" || strings.HasSuffix(name, ".fileURLToPath") }

// ReadsFile reports whether the API reads the file or folder that its first argument names.
func (a *API) ReadsFile() bool {
	later := Lookup("fs." + strings.TrimSuffix(a.ShortName(), "Sync"))
	return strings.HasPrefix(a.module, "fs") && later != nil && !later.Writes
}

// WritesNow reports whether the API writes its second argument to a descriptor before it returns.
func (a *API) WritesNow() bool { return a.Name == "fs.writeSync" }

// MayPrint reports whether the API can write to standard output, which its first argument may name.
func (a *API) MayPrint(namesOutput bool) bool {
	return a.module == "child_process" || a.module == "readline" || namesOutput && strings.HasPrefix(a.module, "fs")
}

// Sleeps reports whether the API blocks for the milliseconds in its fourth argument.
func (a *API) Sleeps() bool { return a.Name == "Atomics.wait" }

// GivesUniqueText reports whether the API returns a string that differs from every other.
func (a *API) GivesUniqueText() bool { return a.Name == "crypto.randomUUID" }
