package catalog

// Leaving a page.
const (
	Location        = "location" // assigning it loads another page
	Address         = "href"     // of the location: so does assigning this
	TypeOption      = "type"     // jQuery's older name for the method of a request
	SendRequest     = "send"     // of an XMLHttpRequest
	RequestInstance = "XMLHttpRequest#"
	KeepAlive       = "keepalive" // the option that lets a request outlive its page
)

// PageChanges are the methods of the location that unload the page.
var PageChanges = names("assign replace reload")
