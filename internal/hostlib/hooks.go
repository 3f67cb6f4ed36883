package hostlib

import (
	"github.com/runswhen/runswhen/internal/eventloop"
	"github.com/runswhen/runswhen/internal/syntax"
)

const (
	promiseModule = "core/promise"
	processModule = "core/process"
	// lifecycleModule handles the end of Node's process, and errorsModule a page's errors.
	lifecycleModule = "core/lifecycle"
	errorsModule    = "web/errors"

	unsettledExitCode = 13
)

// hooks passes what the loop tells the host on to the library.
type hooks[V any] struct {
	*Realm[V]
}

type promiseClass[V any] struct {
	constructor, prototype V
}

func (h hooks[V]) PromisePrototype() (V, error) {
	if h.promise == nil {
		constructor, err := h.Load(Export{promiseModule, "Promise"})
		if err != nil {
			return constructor, err
		}
		prototype, err := h.engine.Get(constructor, "prototype")
		if err != nil {
			return prototype, err
		}
		h.promise = &promiseClass[V]{constructor, prototype}
	}
	return h.promise.prototype, nil
}

func (h hooks[V]) IsPlainPromise(promise V) (bool, error) {
	if _, err := h.PromisePrototype(); err != nil {
		return false, err
	}
	constructor, err := h.engine.Get(promise, "constructor")
	return err == nil && h.engine.SameObject(constructor, h.promise.constructor), err
}

// tell calls the function of the given name that handles errors in this host.
func (h hooks[V]) tell(name string, args ...V) error {
	module := lifecycleModule
	if h.config.Host == syntax.Browser {
		module = errorsModule
	}
	_, err := h.Invoke(Export{module, name}, args...)
	return err
}

func (h hooks[V]) Uncaught(exception V, byModule bool) error {
	if byModule && h.config.Host != syntax.Browser {
		return h.tell("reportException", exception, h.engine.ToValue("unhandledRejection"))
	}
	return h.tell("reportException", exception)
}

func (h hooks[V]) UnhandledRejection(promise, reason V) error {
	return h.tell("unhandledRejection", promise, reason)
}

func (h hooks[V]) RejectionHandled(promise, reason V) error {
	return h.tell("rejectionHandled", promise, reason)
}

// WatchesExit loads nothing for a program that never touched process, and so has no listener.
func (h hooks[V]) WatchesExit() bool {
	if !h.Loaded(processModule) {
		return false
	}
	watches, err := h.Invoke(Export{lifecycleModule, "watchesExit"})
	return err != nil || h.engine.ToGo(watches) != false
}

func (h hooks[V]) BeforeExit() error { return h.tell("beforeExit") }

func (h hooks[V]) Exit(unsettled bool) error {
	code := 0
	if unsettled {
		code = unsettledExitCode
	}
	if !h.Loaded(processModule) && !unsettled {
		return h.Loop.Exit(eventloop.Done, code)
	}
	return h.tell("finish", h.engine.ToValue(code))
}
