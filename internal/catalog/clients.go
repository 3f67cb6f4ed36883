package catalog

import "github.com/runswhen/runswhen/internal/syntax"

// addClients adds the common packages that talk to a server or a database.
func (t *table) addClients() {
	t.host = ""
	reply := API{Promise: true, Settles: IO, Subject: "has its reply"}
	change := reply
	change.Writes = true
	t.addPackage("axios", reply)
	t.add("axios", "create", API{Returns: "axios#"})
	for _, owner := range []string{"axios", "axios#"} {
		t.add(owner, "get head options request", reply)
		t.add(owner, "post put patch delete", change)
	}

	t.host = syntax.Node
	query := API{When: IO, Callbacks: Last, Subject: "has its reply"}
	t.instance("mysql#", EmitterInstance)
	t.add("mysql#", "query execute connect end", query)
	for _, module := range []string{"mysql", "mysql2"} {
		t.addPackage(module, API{})
		t.add(module, "createConnection createPool", API{Returns: "mysql#"})
	}
	t.add("mysql2/promise#", "query execute end", reply)
	t.addPackage("mysql2/promise", API{})
	t.add("mysql2/promise", "createPool", API{Returns: "mysql2/promise#"})
	t.add("mysql2/promise", "createConnection", API{Promise: true, Settles: IO, Returns: "mysql2/promise#"})

	t.instance("sqlite3#", EmitterInstance)
	t.add("sqlite3#", "run get all exec close", query)
	t.addPackage("sqlite3", API{})
	t.add("sqlite3", "verbose", API{Returns: "sqlite3"})
	t.add("sqlite3", "Database", API{When: IO, Callbacks: Last, Returns: "sqlite3#", Subject: "has opened its file"})

	query.OrPromise, query.Settles = true, IO
	t.instance("pg#", EmitterInstance)
	t.add("pg#", "query", query)
	t.addPackage("pg", API{})
	t.add("pg", "Client Pool", API{Returns: "pg#"})
}
