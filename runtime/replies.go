package runtime

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Reply is the user's answer to the requests that match Method and URL.
type Reply struct {
	// URL is a whole address, or a path on any host. In it, * stands for any text. A request must have each parameter of
	// its query, and may have more.
	Method, URL string
	// Status is 0 for a network error.
	Status          int
	MediaType, Body string
	// DelayMs is how long it usually takes.
	DelayMs float64
}

// UsualReplyMs is how long a reply takes where nothing says otherwise.
const UsualReplyMs = 50

func (r Reply) matches(method string, address *url.URL) bool {
	place, query, _ := strings.Cut(r.URL, "?")
	actual := address.Path
	if !strings.HasPrefix(place, "/") {
		actual = address.Scheme + "://" + address.Host + actual
	}
	if decoded, err := url.PathUnescape(place); err == nil {
		place = decoded
	}
	if !strings.EqualFold(r.Method, method) || !fitsWildcard(strings.TrimSuffix(place, "/"), strings.TrimSuffix(actual, "/")) {
		return false
	}
	wanted, _ := url.ParseQuery(query) // what is wrong with it was reported when it was parsed
	for name, values := range wanted {
		if !slices.ContainsFunc(address.Query()[name], func(value string) bool { return fitsWildcard(values[0], value) }) {
			return false
		}
	}
	return true
}

func fitsWildcard(pattern, text string) bool {
	fits, _ := regexp.MatchString("(?s)^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+"$", text)
	return fits
}

// precision is greater for a reply that says more of the address.
func (r Reply) precision() int { return len(r.URL) - 2*strings.Count(r.URL, "*") }

// usedReplies counts the uses of each of a request's replies, by its index.
type usedReplies struct{ counts map[int]int }

// givenReply finds the most precise reply. Several for one address are given in turn, and then the last one repeats.
func (r *realm) givenReply(method, address string) (answer reply, ok bool) {
	parsed, err := url.Parse(address)
	if err != nil {
		return reply{}, false
	}
	used, replies, best := stateOf[usedReplies](r), r.request.Replies, -1
	for i, each := range replies {
		if !each.matches(method, parsed) {
			continue
		}
		if best < 0 || each.precision() > replies[best].precision() || each.URL == replies[best].URL && used.counts[best] > 0 {
			best = i
		}
	}
	if best < 0 {
		return reply{}, false
	}
	if used.counts == nil {
		used.counts = map[int]int{}
	}
	given := replies[best]
	if used.counts[best]++; used.counts[best] == 1 {
		r.recorder.AddPrivate([]byte(given.Body))
	}
	return reply{status: given.Status, mediaType: given.MediaType, body: given.Body, delayMs: &given.DelayMs}, true
}

func (r *realm) noteUnusedReplies() {
	for i, each := range r.request.Replies {
		if stateOf[usedReplies](r).counts[i] == 0 {
			r.recorder.Note(fmt.Sprintf("The reply for %s %s was never used: no request was left for it.", each.Method, each.URL))
		}
	}
}
