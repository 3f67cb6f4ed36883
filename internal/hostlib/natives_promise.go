package hostlib

import (
	"errors"

	"github.com/runswhen/runswhen/internal/eventloop"
)

// errNotPromise can only come from an engine that does not know a value: the library checks with isPromise first.
var errNotPromise = errors.New("a promise native was given a value that is not known to be a promise")

func (r *Realm[V]) promiseNative(name string) native[V] {
	switch name {
	case "isPromise": // isPromise(value)
		return func(args arguments[V]) (any, error) { return r.engine.PromiseOf(args.value(0)) != nil, nil }
	case "promiseState": // promiseState(promise) is ["pending" | "fulfilled" | "rejected", value].
		return r.promiseState
	case "newPromise": // newPromise(prototype, executor) is new Promise(executor).
		return func(args arguments[V]) (any, error) {
			promise := r.Loop.NewPromiseWith(args.value(0))
			return promise.Object, r.Loop.Execute(promise, args.value(1), r.engine.Undefined())
		}
	case "promiseResolve": // promiseResolve(value) is Promise.resolve(value).
		return func(args arguments[V]) (any, error) {
			promise, err := r.Loop.PromiseResolve(args.value(0))
			if err != nil {
				return nil, err
			}
			return promise.Object, nil
		}
	case "promiseThen": // promiseThen(label, promise, onFulfilled, onRejected) returns a new promise of the class Promise.
		return r.promiseThen
	}
	return nil
}

func (r *Realm[V]) promiseState(args arguments[V]) (any, error) {
	promise := r.engine.PromiseOf(args.value(0))
	switch {
	case promise == nil:
		return nil, errNotPromise
	case promise.State == eventloop.Pending:
		return []any{promise.State.String(), nil}, nil
	}
	return []any{promise.State.String(), promise.Value}, nil
}

func (r *Realm[V]) promiseThen(args arguments[V]) (any, error) {
	promise := r.engine.PromiseOf(args.value(1))
	if promise == nil {
		return nil, errNotPromise
	}
	derived, err := r.Loop.NewPromise()
	if err != nil {
		return nil, err
	}
	r.Loop.Then(promise, args.text(0), args.value(2), args.value(3), derived)
	return derived.Object, nil
}
