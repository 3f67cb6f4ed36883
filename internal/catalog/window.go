package catalog

// WindowTexts are the window's properties that hold only strings: after `var name = 1`, name is '1'.
var WindowTexts = map[string]bool{"name": true, "status": true}

// WindowFixtures are the window's properties that an assignment does not replace: after `var top = 1`, top is the window.
var WindowFixtures = map[string]bool{
	"top": true, "location": true, "history": true, "closed": true, "navigator": true, "localStorage": true, "sessionStorage": true,
}
