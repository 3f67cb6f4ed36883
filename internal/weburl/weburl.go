// Package weburl parses and changes URLs for the host library's URL class, in a real run and in a prediction alike.
package weburl

import (
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Parse takes the arguments of `new URL`: an input, and perhaps a base. It gives the properties of the URL.
func Parse(arguments ...string) (map[string]any, error) {
	parsed, err := whatwg.Parse(arguments[len(arguments)-1])
	if err == nil && len(arguments) > 1 {
		parsed, err = parsed.Parse(arguments[0])
	}
	if err != nil {
		return nil, err
	}
	return properties(parsed), nil
}

// Update gives the properties of a URL after an assignment to one of them.
func Update(href, property, value string) (map[string]any, error) {
	parsed, err := whatwg.Parse(href)
	if err != nil {
		return nil, err
	}
	setters[property](parsed, value)
	return properties(parsed), nil
}

var setters = map[string]func(*whatwg.Url, string){
	"protocol": (*whatwg.Url).SetProtocol,
	"username": (*whatwg.Url).SetUsername,
	"password": (*whatwg.Url).SetPassword,
	"host":     (*whatwg.Url).SetHost,
	"hostname": (*whatwg.Url).SetHostname,
	"port":     (*whatwg.Url).SetPort,
	"pathname": (*whatwg.Url).SetPathname,
	"search":   (*whatwg.Url).SetSearch,
	"hash":     (*whatwg.Url).SetHash,
}

func properties(u *whatwg.Url) map[string]any {
	return map[string]any{
		"href": u.Href(false), "origin": origin(u), "protocol": u.Protocol(),
		"username": u.Username(), "password": u.Password(), "host": u.Host(), "hostname": u.Hostname(), "port": u.Port(),
		"pathname": u.Pathname(), "search": u.Search(), "hash": u.Hash(),
	}
}

func origin(u *whatwg.Url) string {
	if u.Scheme() == "blob" {
		if inner, err := whatwg.Parse(u.Pathname()); err == nil && strings.HasPrefix(inner.Scheme(), "http") {
			return origin(inner)
		}
	}
	if !u.IsSpecialScheme() || u.Scheme() == "file" {
		return "null"
	}
	return u.Protocol() + "//" + u.Host()
}
