package catalog

import "strings"

// SelfRaisedEvents are raised by a browser with no help from its user, for work that the host library does not do:
// loading, drawing, animating and playing.
var SelfRaisedEvents = names(`load error abort scroll scrollend resize select selectionchange slotchange
	transitionrun transitionstart transitionend transitioncancel webkitTransitionEnd
	animationstart animationiteration animationend animationcancel webkitAnimationEnd
	loadstart loadeddata loadedmetadata canplay canplaythrough durationchange emptied ended pause play playing progress
	ratechange seeked seeking stalled suspend timeupdate volumechange waiting cuechange
	securitypolicyviolation contentvisibilityautostatechange pagereveal`)

// WindowEvents are those of them that the host library does raise on the window.
var WindowEvents = names("load error")

// MultipleResolvesEvent is one of process that the host library does not raise.
const MultipleResolvesEvent = "multipleResolves"

// FakeClockPackages replace the timers and the clock.
var FakeClockPackages = names("@sinonjs/fake-timers lolex mockdate timekeeper")

// FakesClock reports whether a callee such as "t.mock.timers.enable" replaces the timers, or runs fake ones.
func FakesClock(callee string) bool {
	for name := range FakeClockNames {
		if strings.Contains("."+callee+".", "."+name+".") {
			return true
		}
	}
	return false
}
